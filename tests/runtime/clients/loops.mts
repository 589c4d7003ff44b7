// Works the goal that `clients.rs` has made, with `loop`.

import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";

import { type Host, Runtime, type agent } from "vocable-runtime";

const host: Host = ({ envelope }) => {
  rmSync("broken", { force: true });
  if (envelope.todo.id === "t2" && !envelope.repair_hints) writeFileSync("broken", "");
  return { kind: "completed", summary: envelope.todo.id, cost_usd: 0.5 };
};

const runtime = new Runtime();
const seen: agent.Settlement[] = [];
const onTurn = (settlement: agent.Settlement): number => seen.push(settlement);
const first = await runtime.loop("g", "ts", host, { maxTurns: 1, onTurn });
assert.deepEqual([first.turns, first.finished, seen[0].validation], [1, false, "passed"]);
const second = await runtime.loop("g", "ts", host, { onTurn });
assert.deepEqual([second.turns, second.decision.decision], [3, "ask_user"]);
assert.equal(seen[1].repair_hint?.cause, "validator_failed");

setTimeout(() => void runtime.decideGate("g", { gate: "g1", verdict: "approved" }), 1000);
assert.ok((await runtime.loop("g", "ts", host, { wait: true })).finished);
assert.match(readFileSync("GOAL.md", "utf8"), /The goal is done/);

const records = await runtime.turnRecords("g");
assert.deepEqual([records.length, (await runtime.quota("g")).cost_usd], [5, 2.5]);
assert.deepEqual(await runtime.turnRecord("g", "ts", records[0].turn), records[0]);
const events = await runtime.events("g");
assert.deepEqual(await runtime.events("g", { cursor: events[events.length - 2].cursor }), events.slice(-1));
assert.equal((await runtime.correctSummary("g", { todo: "t1", summary: "Better" })).result.last_progress, "Better");

await runtime.addTodo("g", { text: "more" });
assert.equal((await runtime.loop("g", "ts", host, { signal: AbortSignal.abort() })).turns, 0);
assert.equal((await runtime.loop("g", "ts", () => ({ kind: "host_broken" }))).turns, 1);
console.log("all held");
