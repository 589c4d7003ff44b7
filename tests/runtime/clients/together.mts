/** Works the goal `g` to its end, beside `together.py`. */

import { appendFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

import { type Host, type Provider, Runtime, type agent } from "vocable-runtime";

const ledger: Provider = { run: (effect) => appendFileSync("effects", `${effect.payload}\n`) };

const host: Host = ({ envelope: { todo } }) => {
  if (todo.text === "flaky" && !todo.last_failure) return { kind: "finished" } as unknown as agent.TurnResult;
  return { kind: "completed", effects: [{ provider: "ledger", payload: todo.id }] };
};

const runtime = new Runtime(undefined, { providers: { ledger } });
for (let number = 0; ; number++) {
  const turn = await runtime.runTurn("g", "ts", String(number), host);
  if (turn.settlement) console.log(turn.settlement.result_kind, turn.settlement.disposition);
  else if (turn.idle.decision === "finished") break;
  for (const hint of await runtime.hints("g")) await runtime.repair("g", hint.id);
  await setTimeout(20);
}
console.log("finished");
