/** Takes one turn, as `once.py` does. */

import { execSync } from "node:child_process";

import { type Provider, Runtime } from "vocable-runtime";

const run = (script: string): void => void execSync(script, { stdio: "inherit" });
const shell: Provider = { run: (effect) => run(effect.payload as string) };
const [script, ...effects] = process.argv.slice(2);

const turn = await new Runtime(undefined, { providers: { shell } }).runTurn("g", "ada", "1", () => {
  run(script);
  return { kind: "completed", effects: effects.map((payload) => ({ provider: "shell", payload })) };
});
console.log(JSON.stringify(turn.settlement ?? turn.idle));
