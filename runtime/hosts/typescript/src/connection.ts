/** The child process. Every call is safe to repeat, so one that it dies in is sent to the next. */

import { type ChildProcessByStdio, spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";

import { ErrorCode, type Failure, StoreOutcome } from "./agent.js";

const TRIES = 5;

/** A refusal, or a store's fault. After an ambiguous one, send the change again with this `op`. */
export class VocableError extends Error {
  override readonly name = "VocableError";
  readonly failure: Failure;
  readonly code: ErrorCode;
  readonly op: string | undefined;

  constructor(failure: Failure, op?: string) {
    super(`${failure.message}; ${failure.advice}`);
    this.failure = failure;
    this.code = failure.error_code;
    this.op = op;
  }
}

interface Child {
  readonly process: ChildProcessByStdio<Socket, Socket, null>;
  readonly lines: AsyncIterator<string, undefined>;
}

interface Reply {
  readonly result?: unknown;
  readonly error?: { readonly data: Failure };
}

/** A child that dies may leave half a line. */
function parse(line: string | undefined): Reply | undefined {
  try {
    return JSON.parse(line ?? "") as Reply;
  } catch {
    return undefined;
  }
}

export class Connection {
  readonly #binary: string;
  // Each child must find the same store. Arguments, unlike the environment, are public.
  readonly #place: { cwd: string; env: NodeJS.ProcessEnv };
  #child: Child | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(binary: string, store: string | undefined) {
    this.#binary = binary;
    this.#place = { cwd: process.cwd(), env: { ...process.env, ...(store !== undefined && { VOCABLE_STORE: store }) } };
  }

  async call(method: string, params: object, op?: string): Promise<unknown> {
    const request = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    for (let tried = 1; tried <= TRIES; tried++) {
      const reply = await this.#inTurn(() => this.#exchange(request));
      if (reply?.error) throw new VocableError(reply.error.data, op);
      if (reply) return reply.result;
      await setTimeout(50 * tried);
    }
    const failure: Failure = {
      error_code: ErrorCode.STORE_ERROR,
      outcome: StoreOutcome.AMBIGUOUS,
      message: `${this.#binary} ended ${TRIES} times without an answer`,
      advice: "see its standard error, and try again under the same id",
    };
    throw new VocableError(failure, op);
  }

  close(): Promise<void> {
    return this.#inTurn(() => this.#end());
  }

  #inTurn<T>(act: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(act);
    this.#queue = result.catch(() => undefined);
    return result;
  }

  async #start(): Promise<Child> {
    const child = spawn(this.#binary, ["serve"], { ...this.#place, stdio: ["pipe", "pipe", "inherit"] });
    await once(child, "spawn");
    // A write to a dead child fails, and the end of its output says so too.
    child.stdin.on("error", () => undefined);
    child.unref();
    return { process: child as Child["process"], lines: createInterface(child.stdout)[Symbol.asyncIterator]() };
  }

  /** The child keeps this process alive only while a reply is due. */
  async #exchange(request: string): Promise<Reply | undefined> {
    const child = (this.#child ??= await this.#start());
    child.process.stdout.ref();
    child.process.stdin.write(`${request}\n`);
    const reply = parse((await child.lines.next().catch(() => undefined))?.value);
    child.process.stdout.unref();
    if (!reply) await this.#end();
    return reply;
  }

  async #end(): Promise<void> {
    const child = this.#child?.process;
    this.#child = undefined;
    if (child?.exitCode !== null || child.signalCode !== null) return;
    child.ref();
    child.stdin.end();
    await once(child, "exit");
  }
}
