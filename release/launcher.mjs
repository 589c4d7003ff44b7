#!/usr/bin/env node
// The npm package's `vocable`. It runs the binary in this platform's package, and ends as that does.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import process from "node:process";

const COULD_NOT_CHECK = 2;
/** @type {NodeJS.Signals[]} */
const FORWARDED = process.platform === "win32" ? ["SIGINT"] : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

/** @type {(message: string) => never} */
function fail(message) {
  process.stderr.write(`error: ${message}\n`);
  process.exit(COULD_NOT_CHECK);
}

function binary() {
  const name = `vocable-${process.platform}-${process.arch}`;
  try {
    return createRequire(import.meta.url).resolve(`${name}/vocable${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    fail(
      `the package ${name}, which has Vocable's binary, is not installed\n` +
        "help: install again with --include=optional and --allow-remote=all. " +
        "Where a release has no binary, as on Alpine, build Vocable from source",
    );
  }
}

// The handlers come first, so that no signal can end this process and leave the child running.
FORWARDED.forEach((signal) => process.on(signal, () => child.kill(signal)));
const child = spawn(binary(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot start Vocable: ${error.message}`));
child.on("exit", (status, signal) => {
  // Node ignores some signals, such as SIGPIPE. It then exits as a shell would report one.
  process.exitCode = signal ? 128 + constants.signals[signal] : (status ?? COULD_NOT_CHECK);
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
});
