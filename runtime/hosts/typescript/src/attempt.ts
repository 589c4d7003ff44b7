/** Takes the steps that the runtime asks for: the host's work, and effects. */

import { setTimeout } from "node:timers/promises";

import type { AttemptParams, AttemptStep, EffectReport, EffectTry, Envelope, StepReport, TurnResult } from "./agent.js";
import { AttemptMethod, EffectOutcome, HostResultKind } from "./agent.js";
import type { Connection } from "./connection.js";

const WATCH_MS = 500;

/** One attempt at a turn, as its host sees it. The lease is renewed while the host works. */
export interface Work {
  readonly envelope: Envelope;
  /** Aborts if the lease is lost. The host should then stop, since its result would be refused. */
  readonly signal: AbortSignal;
}

export type Host = (work: Work) => TurnResult | Promise<TurnResult>;

/** The effect has not happened under its key, and will not. The turn settles as failed. */
export class EffectRefusedError extends Error {
  override readonly name = "EffectRefusedError";
}

/** Makes one kind of external effect. With only `run`, one that a crash interrupts waits for a person. */
export interface Provider {
  /** Returns JSON to store. Any exception but `EffectRefusedError` means that it may have happened. */
  run(effect: EffectTry): unknown;
  /** Says whether an earlier `run` with this key happened. */
  readBack?(effect: EffectTry): EffectReport | Promise<EffectReport>;
  /** Whether a second `run` with one key does nothing, even while the first is under way. */
  readonly refusesRepeats?: boolean;
}

async function run(provider: Provider, effect: EffectTry): Promise<EffectReport> {
  try {
    return { outcome: EffectOutcome.COMMITTED, output: await provider.run(effect) };
  } catch (error) {
    if (error instanceof EffectRefusedError) return { outcome: EffectOutcome.REFUSED, output: error.message };
    return { outcome: EffectOutcome.UNKNOWN, output: String(error) };
  }
}

async function work(host: Host, envelope: Envelope, ask: () => Promise<AttemptStep>): Promise<TurnResult> {
  const [lost, finished] = [new AbortController(), new AbortController()];
  const errors: unknown[] = [];
  // Asking again also restarts a child that has died, and with it the renewal of the lease.
  const watch = async (): Promise<void> => {
    while (await setTimeout(WATCH_MS, true, { signal: finished.signal }).catch(() => false)) {
      const step = await ask().catch((error: unknown) => void errors.push(error));
      if (!step?.work) return lost.abort(errors[0]);
    }
  };
  const watching = watch();
  let result: TurnResult;
  try {
    result = await host({ envelope, signal: lost.signal });
  } catch (error) {
    result = { kind: HostResultKind.HOST_FAILED, summary: (error instanceof Error && error.stack) || String(error) };
  }
  finished.abort();
  await watching;
  if (errors.length > 0) throw errors[0];
  return result;
}

export async function drive(
  connection: Connection,
  method: AttemptMethod,
  names: AttemptParams,
  providers: ReadonlyMap<string, Provider>,
  host?: Host,
): Promise<AttemptStep> {
  const offers = [...providers].map(([name, it]) => ({ name, refuses_repeats: it.refusesRepeats === true }));
  const ask = (report?: StepReport): Promise<AttemptStep> =>
    connection.call(method, { ...names, providers: offers, report }) as Promise<AttemptStep>;
  try {
    for (let step = await ask(); ; ) {
      const effect = step.run ?? step.read_back;
      const provider = effect && providers.get(effect.provider);
      if (step.work && host) {
        // JSON would leave out the `undefined` of a host that returns nothing.
        step = await ask({ result: (await work(host, step.work, ask)) ?? null });
      } else if (!provider) {
        return step;
      } else if (step.run) {
        step = await ask({ effect: effect.key, ran: await run(provider, effect) });
      } else {
        const found: EffectReport = (await provider.readBack?.(effect)) ?? { outcome: EffectOutcome.UNKNOWN };
        step = await ask({ effect: effect.key, found });
      }
    }
  } catch (error) {
    await connection.call(AttemptMethod.LEAVE_ATTEMPT, names).catch(() => undefined);
    throw error;
  }
}
