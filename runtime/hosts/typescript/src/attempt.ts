/** Takes the steps that the runtime asks for: the host's work, and effects. */

import { setTimeout } from "node:timers/promises";

import type { AttemptParams, AttemptStep, EffectReport, EffectTry, Envelope, StepReport, TurnResult } from "./agent.js";
import { AttemptMethod, CommandKind, EffectOutcome, ErrorCode, HostResultKind } from "./agent.js";
import { type Connection, VocableError } from "./connection.js";

const WATCH_MS = 500;

/** One attempt at a turn, as its host sees it. The lease is renewed while the host works. */
export interface Work {
  readonly envelope: Envelope;
  /** Aborts at a cancel, a timeout or a lost lease. The host should then stop, since its result would not count. */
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

/** Gives the result, and the attempt's last step if it ended meanwhile. */
async function work(
  connection: Connection,
  host: Host,
  envelope: Envelope,
  ask: () => Promise<AttemptStep>,
): Promise<[TurnResult, AttemptStep | undefined]> {
  const [lost, finished] = [new AbortController(), new AbortController()];
  const errors: unknown[] = [];
  let end: AttemptStep | undefined;
  // Asking again also restarts a child that has died, and with it the renewal of the lease.
  const watch = async (): Promise<void> => {
    while (await setTimeout(WATCH_MS, true, { signal: finished.signal }).catch(() => false)) {
      const step = await ask().catch((error: unknown) => void errors.push(error));
      if (step?.work) continue;
      end = step;
      return lost.abort(errors[0]);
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
  await charge(connection, envelope, result);
  if (errors.length > 0) throw errors[0];
  return [result, end];
}

/** The cost counts even if the turn has ended meanwhile. What is wrong with it is told with the result. */
async function charge(connection: Connection, { goal, key, attempt }: Envelope, result?: TurnResult): Promise<void> {
  const usage = { cost_usd: result?.cost_usd, input_tokens: result?.input_tokens, output_tokens: result?.output_tokens };
  if (Object.values(usage).every((it) => it === undefined)) return;
  await connection.call(CommandKind.CHARGE_RUN, { goal, request: { key, attempt, usage } }).catch(() => undefined);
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
  // What is not JSON, or is past a limit, must not leave the turn unsettled.
  const tell = (report: StepReport, bare: (why: string) => StepReport): Promise<AttemptStep> =>
    ask(report).catch((why: unknown) => {
      if (why instanceof VocableError && why.code !== ErrorCode.INVALID_REQUEST) throw why;
      return ask(bare(`the host's result is not valid: ${String(why)}`));
    });
  try {
    for (let step = await ask(); ; ) {
      const effect = step.run ?? step.read_back;
      const provider = effect && providers.get(effect.provider);
      if (step.work && host) {
        const [result, end] = await work(connection, host, step.work, ask);
        const failed = (summary: string): StepReport => ({ result: { kind: HostResultKind.VALIDATION_FAILED, summary } });
        // JSON would leave out the `undefined` of a host that returns nothing.
        step = end ?? (await tell({ result: result ?? null }, failed));
      } else if (!provider) {
        return step;
      } else if (step.run) {
        const ran = await run(provider, effect);
        step = await tell({ effect: effect.key, ran }, () => ({ effect: effect.key, ran: { outcome: ran.outcome } }));
      } else {
        const found: EffectReport = (await provider.readBack?.(effect)) ?? { outcome: EffectOutcome.UNKNOWN };
        const bare = (): StepReport => ({ effect: effect.key, found: { outcome: found.outcome } });
        step = await tell({ effect: effect.key, found }, bare);
      }
    }
  } catch (error) {
    await connection.call(AttemptMethod.LEAVE_ATTEMPT, names).catch(() => undefined);
    throw error;
  }
}
