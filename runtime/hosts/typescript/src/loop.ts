/** Takes the steps of a loop, which the runtime chooses. */

import { setTimeout } from "node:timers/promises";

import { Decision, ErrorCode, type LoopStep, ResultKind, type RunDecision, type Settlement } from "./agent.js";
import { VocableError } from "./connection.js";

const PAUSE_MS = 500;
/** Each is waited out for twice as long as the last, which is a minute in all. */
const MAX_FAULTS = 7;
const PASSING: readonly ErrorCode[] = [
  ErrorCode.STORE_UNREACHABLE,
  ErrorCode.STORE_LOCKED,
  ErrorCode.STORE_CONTENDED,
  ErrorCode.STORE_ERROR,
  ErrorCode.LEASE_LOST,
];

/** It has a `settlement`, or else `idle` says why nothing ran, or why its result is kept for later. */
export type Turn =
  | { readonly settlement: Settlement; readonly replayed: boolean; readonly idle?: undefined }
  | { readonly idle: RunDecision; readonly replayed: false; readonly settlement?: undefined };

export interface LoopOptions {
  /** Stay up while the goal needs a person. */
  readonly wait?: boolean;
  readonly maxTurns?: number;
  readonly onTurn?: (settlement: Settlement) => unknown;
  /** Ends the loop before its next turn. */
  readonly signal?: AbortSignal;
}

/** How a loop ended. */
export interface Looped {
  /** What the agent should do now. */
  readonly decision: RunDecision;
  readonly finished: boolean;
  readonly turns: number;
  readonly last: Settlement | undefined;
}

interface Steps {
  ask(): Promise<LoopStep>;
  /** Says whether anything changed. */
  repair(hint: string): Promise<boolean>;
  run(turn: string): Promise<Turn>;
}

/** The runtime counts a repair that it refuses, and soon leaves it to a person. */
async function mend(steps: Steps, hints: readonly string[]): Promise<boolean> {
  let hasMended = false;
  for (const hint of hints) {
    try {
      hasMended = (await steps.repair(hint)) || hasMended;
    } catch (error) {
      if (!(error instanceof VocableError) || error.failure.outcome) throw error;
    }
  }
  return hasMended;
}

export async function repeat(steps: Steps, { maxTurns, onTurn, signal }: LoopOptions): Promise<Looped> {
  const pause = (ms: number): Promise<unknown> => setTimeout(ms, null, signal ? { signal } : {}).catch(() => null);
  let [turns, faults] = [0, 0];
  let last: Settlement | undefined;
  for (;;) {
    let turn: Turn | undefined;
    try {
      const { repairs, turn: id, pause_ms: pauseMs, decision } = await steps.ask();
      const hasMended = await mend(steps, repairs);
      const isOver = turns === maxTurns || last?.result_kind === ResultKind.HOST_BROKEN || signal?.aborted === true;
      if (isOver || pauseMs === undefined) {
        return { decision, finished: decision.decision === Decision.FINISHED, turns, last };
      }
      turn = id === undefined ? undefined : await steps.run(id);
      if (turn?.idle?.error_code === ErrorCode.RESULT_KEPT) turns++;
      else if (!turn?.settlement && !hasMended) await pause(pauseMs);
      faults = 0;
    } catch (error) {
      if (!(error instanceof VocableError)) throw error;
      if (error.code === ErrorCode.TURN_IN_PROGRESS) await pause(PAUSE_MS);
      else if (PASSING.includes(error.code) && faults < MAX_FAULTS) await pause(PAUSE_MS * 2 ** faults++);
      else throw error;
    }
    if (turn?.settlement && !turn.replayed) {
      [turns, last] = [turns + 1, turn.settlement];
      await onTurn?.(last);
    }
  }
}
