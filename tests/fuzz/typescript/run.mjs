// For each folder named on standard input, runs its program and prints what each site wrote.
// It also plays `outside`, the library that the programs import and the checker cannot see.

import { readFileSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { URL } from "node:url";
import vm from "node:vm";

const esbuild = createRequire(new URL("../../lint/", import.meta.url))("esbuild");
const RUNS = 8;
const MILLISECONDS = 50;

function compile(source) {
  const { code } = esbuild.transformSync(source, { loader: "ts", format: "cjs", target: "es2022", logLevel: "silent" });
  return new vm.Script(`(function (module, require) {"use strict";${code}\n})`);
}

function library(seed, note) {
  const random = () => (seed = (seed * 48271 + 11) % 2147483647) / 2147483647;
  const choose = (...choices) => choices[Math.floor(random() * choices.length)];
  const text = () => choose("v0", "v1", "v2", "v3", "a", "low", "high", "stranger");
  const row = (site) => ({
    set phase(value) {
      note(site, value);
    },
  });
  return {
    note,
    sink: new Proxy({}, { get: (_, site) => row(site) }),
    emit: (site, entries) => note(site, entries.phase),
    coin: () => random() < 0.5,
    rare: () => random() < 0.2,
    text,
    row: () => ({ level: choose("low", "high") }),
    poke: (container) => void (container[Array.isArray(container) ? 0 : "a"] = text()),
    call: (callback) => callback(text()),
    same: (value) => value,
  };
}

function run(root) {
  const writes = {};
  const note = (site, value) => {
    for (const item of Array.isArray(value) ? value : [value]) {
      if (typeof item === "string" && item) (writes[site] ??= new Set()).add(item.slice(0, 5000));
    }
  };
  const context = vm.createContext({ structuredClone: globalThis.structuredClone }, { microtaskMode: "afterEvaluate" });
  const code = new Map();
  for (const name of readdirSync(join(root, "app"))) {
    code.set(`./${name.replace(".ts", "")}`, compile(readFileSync(join(root, "app", name), "utf8")).runInContext(context));
  }
  for (let seed = 1; seed <= RUNS; seed++) {
    const modules = new Map([["outside", { exports: library(seed * 104729, note) }]]);
    context.load = (name) => {
      if (!modules.has(name)) code.get(name)(modules.set(name, { exports: {} }).get(name), context.load);
      return modules.get(name).exports;
    };
    try {
      vm.runInContext("try { load('./main') } catch {}", context, { timeout: MILLISECONDS });
    } catch {
      break;
    }
  }
  return writes;
}

process.on("unhandledRejection", () => {});
for await (const root of createInterface({ input: process.stdin })) {
  let writes = null;
  try {
    writes = run(root);
  } catch (error) {
    if (!error.errors && error.name !== "SyntaxError") throw error;
  }
  process.stdout.write(`${JSON.stringify(writes, (_, value) => (value instanceof Set ? [...value] : value))}\n`);
}
