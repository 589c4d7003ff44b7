/** Kills the child, loses its reply and takes its lease. `faults.py` does the same. */

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

import { EffectRefusedError, type Host, type Provider, Runtime, type agent } from "vocable-runtime";

const home = process.cwd();
let runs: unknown[] = [];
const killChild = () => process.kill(Number(readFileSync(`${home}/pid`)), "SIGKILL");

const blind: Provider = {
  run({ payload }) {
    runs.push(payload);
    if (payload === "kills") killChild();
    else if (payload === "unsendable") return 1n;
    else if (payload === "refused") throw new EffectRefusedError("no such address");
    else if (runs.length === 1) throw new Error("timed out");
    return "sent";
  },
};
const keyed: Provider = {
  ...blind,
  refusesRepeats: true,
  readBack: ({ payload }) => (payload === "lands" ? { outcome: "committed", output: "found" } : { outcome: "absent" }),
};
const runtime = new Runtime("sqlite:relative.db", { providers: { blind, keyed }, binary: `${home}/wrapper` });

async function turn(name: string, host: Host) {
  runs = [];
  await runtime.resetFailures("g");
  await runtime.addTodo("g", { text: name, agent: name }, { op: name });
  return (await runtime.runTurn("g", name, "1", host)).settlement ?? assert.fail("it was idle");
}

const sends = (provider: string, payload: string): Host => () => ({ kind: "completed", effects: [{ provider, payload }] });

process.chdir("/");
await assert.rejects(new Runtime(undefined, { binary: "no-such-program" }).goals(), { code: "ENOENT" });
await assert.rejects(runtime.todos("g"), { code: "store_missing" });
await runtime.createGoal("g", { handoff_mode: "soft_claim", lease_ms: 4000 });

await runtime.close();
writeFileSync(`${home}/lose-reply`, "");
const added = await runtime.addTodo("g", { text: "é\n\u2028", agent: "nobody" });
assert.deepEqual([added.replayed, await runtime.todos("g")], [true, [added.result]]);
await assert.rejects(runtime.dropTodo("g", { todo: "t9" }), { code: "todo_missing", op: /./ });

const slow = await turn("slow", async (work) => {
  runs.push("host");
  killChild();
  await setTimeout(2000);
  // The lease is renewed even while the event loop is blocked.
  execSync("sleep 5");
  assert(!work.signal.aborted && (await runtime.holders("g"))[0]?.owner === "slow");
  return { kind: "completed" };
});
assert.deepEqual([slow.result_kind, runs], ["completed", ["host"]]);
await runtime.updateGoal("g", { lease_ms: 60_000 });
const output = (settlement: agent.Settlement) => [settlement.external_effects[0]?.output, runs.length];
assert.deepEqual(output(await turn("a", sends("blind", "kills"))), ["sent", 1]);
assert.deepEqual(output(await turn("b", sends("keyed", "lands"))), ["found", 1]);
assert.deepEqual(output(await turn("c", sends("keyed", "vanishes"))), ["sent", 2]);
assert.deepEqual(output(await turn("d", sends("blind", "refused"))), ["no such address", 1]);
assert.match((await turn("e", () => Promise.reject(new RangeError()))).summary ?? "", /RangeError/);
assert.equal((await turn("f", () => undefined as never)).result_kind, "validation_failed");

const cut = await turn("k", () => ({ kind: "completed", summary: "done 🎉".slice(0, 6) }));
assert.deepEqual([cut.result_kind, cut.summary], ["completed", "done \ufffd"]);
for (const [name, summary] of Object.entries({ l: 1n as never, m: "x".repeat(9 << 20) })) {
  assert.equal((await turn(name, () => ({ kind: "completed", summary }))).result_kind, "validation_failed");
}
assert.equal((await turn("o", sends("blind", "unsendable"))).result_kind, "completed");

const isToldToStop: Host = async ({ envelope, signal }) => {
  const stopped = once(signal, "abort");
  if (envelope.agent === "q") await runtime.cancelTurn("g", { agent: "q" });
  await stopped;
  return { kind: "completed" };
};
assert.equal((await turn("q", isToldToStop)).result_kind, "cancelled");
await runtime.updateGoal("g", { timeout_ms: 300 });
assert.equal((await turn("r", isToldToStop)).result_kind, "host_failed");
await runtime.updateGoal("g", { timeout_ms: 600_000 });
assert.equal((await runtime.reopenTodo("g", { todo: "t2" })).result.status, "open");

await assert.rejects(turn("h", sends("blind", "vanishes")), { code: "effect_outcome_unknown" });
assert.equal((await runtime.status()).attention_queue.items[0].status, "effect_unknown");
const { key } = (await runtime.unsettledTurns("g"))[0].effects[0];
await runtime.resolveEffect("g", { key, resolution: "absent" });
assert((await runtime.repair("g", (await runtime.hints("g"))[0].id)).result.delta_present);
assert.deepEqual(runs, ["vanishes", "vanishes"]);

const together = await Promise.all(["x", "y", "z"].map((name) => turn(name, () => setTimeout(50, { kind: "completed" }))));
assert.deepEqual(together.map((settlement) => settlement.agent), ["x", "y", "z"]);

await runtime.updateGoal("g", { lease_ms: 3000 });
const losesItsTodo: Host = async ({ envelope, signal }) => {
  await runtime.acquireLease("g", { todo: envelope.todo.id, agent: "rival", take_over: true });
  await once(signal, "abort");
  return { kind: "completed" };
};
await assert.rejects(turn("j", losesItsTodo), { code: "lease_lost" });

let lease = (await runtime.acquireLease("g", { todo: "t1", agent: "ada" })).result;
lease = (await runtime.renewLease("g", { todo: "t1", key: lease.key })).result;
lease = (await runtime.transferLease("g", { todo: "t1", key: lease.key, to: "bo" })).result;
assert(!(await runtime.releaseLease("g", { todo: "t1", key: lease.key })).result.held);
const gate = await runtime.openGate("g", { scope: { kind: "read", granularity: "goal", key: "" }, question: "?" });
const decided = await runtime.decideGate("g", { gate: gate.result.id, verdict: "refused" });
assert.deepEqual([decided.result], await runtime.gates("g"));
const voided = await runtime.voidSpend("g", { spend: (await runtime.spends("g"))[0].id });
assert.deepEqual(voided.result, await runtime.quota("g"));
await runtime.declareCapabilities("g", { agent: "ada", capabilities: ["docker"] });
assert.equal((await runtime.completeTodo("g", { todo: "t1" }, { dryRun: true })).result.status, "done");
assert(!("agent" in (await runtime.updateTodo("g", { todo: "t1", agent: null })).result));
assert.equal((await runtime.shouldRun("g", "ada")).todo?.id, "t1");
assert.deepEqual(await runtime.goals(), [(await runtime.goal("g")).id]);
assert.equal((await runtime.history("g", { after: 1 })).length + 1, (await runtime.audit("g")).commits);
assert.equal((await runtime.todos("g", { all: true })).length, 19);
console.log("all held");
