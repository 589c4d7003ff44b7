/** One typed method for each of the runtime's. */

import { randomUUID } from "node:crypto";

import type * as agent from "./agent.js";
import { AttemptMethod, CommandKind, QueryKind } from "./agent.js";
import { type Host, type Provider, drive } from "./attempt.js";
import { Connection } from "./connection.js";
import { type LoopOptions, type Looped, type Turn, repeat } from "./loop.js";

export interface Settings {
  readonly providers?: Readonly<Record<string, Provider>>;
  /** The default is `VOCABLE_RUNTIME`, or else `vocable-runtime` on the path. */
  readonly binary?: string;
}

export interface Options {
  /** Names the change, so that another run of your program replays it. The default is a new id. */
  readonly op?: string;
  readonly dryRun?: boolean;
}

export interface Applied<T> {
  readonly result: T;
  readonly replayed: boolean;
}

/** A store. Its child process starts on demand, and ends with `close` or with this process. */
export class Runtime {
  readonly #connection: Connection;
  readonly #providers: ReadonlyMap<string, Provider>;

  constructor(store?: string, settings: Settings = {}) {
    this.#connection = new Connection(settings.binary ?? process.env["VOCABLE_RUNTIME"] ?? "vocable-runtime", store);
    this.#providers = new Map(Object.entries(settings.providers ?? {}));
  }

  close(): Promise<void> {
    return this.#connection.close();
  }

  /**
   * Runs one turn. After a crash or an error, the same names resume or replay it.
   * An exception in `host` is a failed turn.
   */
  async runTurn(goal: string, agent: string, turn: string, host: Host): Promise<Turn> {
    const params = { attempt: randomUUID(), goal, agent, turn };
    const step = await drive(this.#connection, AttemptMethod.RUN_TURN, params, this.#providers, host);
    if (step.settlement) return { settlement: step.settlement, replayed: step.replayed === true };
    return { idle: step.idle as agent.RunDecision, replayed: false };
  }

  /** Runs that agent's turns, and the repairs and monitors, as the command's `loop` does. */
  loop(goal: string, agent: string, host: Host, options: LoopOptions = {}): Promise<Looped> {
    const steps = {
      ask: (): Promise<agent.LoopStep> => this.#query(QueryKind.NEXT_STEP, { goal, agent, wait: options.wait === true }),
      repair: async (hint: string): Promise<boolean> => (await this.repair(goal, hint)).result.delta_present,
      run: (turn: string): Promise<Turn> => this.runTurn(goal, agent, turn, host),
    };
    return repeat(steps, options);
  }

  /** Makes the repair that a hint's id names. `force` is a person's word. */
  async repair(goal: string, hint: string, { force = false } = {}): Promise<Applied<agent.RepairDeltaContract>> {
    const params = { attempt: randomUUID(), goal, hint, force };
    const step = await drive(this.#connection, AttemptMethod.RUN_REPAIR, params, this.#providers);
    return { result: step.repair as agent.RepairDeltaContract, replayed: step.replayed === true };
  }

  /** Creates the store too, if there is none. Running it again is a replay. */
  createGoal(goal: string, settings: agent.CreateGoal = {}, options?: Options): Promise<Applied<agent.Goal>> {
    return this.#change(CommandKind.CREATE_GOAL, goal, settings, options);
  }

  updateGoal(goal: string, request: agent.UpdateGoal, options?: Options): Promise<Applied<agent.Goal>> {
    return this.#change(CommandKind.UPDATE_GOAL, goal, request, options);
  }

  declareCapabilities(goal: string, request: agent.DeclareCapabilities, options?: Options): Promise<Applied<null>> {
    return this.#change(CommandKind.DECLARE_CAPABILITIES, goal, request, options);
  }

  addTodo(goal: string, request: agent.AddTodo, options?: Options): Promise<Applied<agent.Todo>> {
    return this.#change(CommandKind.ADD_TODO, goal, request, options);
  }

  updateTodo(goal: string, request: agent.UpdateTodo, options?: Options): Promise<Applied<agent.Todo>> {
    return this.#change(CommandKind.UPDATE_TODO, goal, request, options);
  }

  completeTodo(goal: string, request: agent.CompleteTodo, options?: Options): Promise<Applied<agent.Todo>> {
    return this.#change(CommandKind.COMPLETE_TODO, goal, request, options);
  }

  dropTodo(goal: string, request: agent.DropTodo, options?: Options): Promise<Applied<agent.Todo>> {
    return this.#change(CommandKind.DROP_TODO, goal, request, options);
  }

  reopenTodo(goal: string, request: agent.ReopenTodo, options?: Options): Promise<Applied<agent.Todo>> {
    return this.#change(CommandKind.REOPEN_TODO, goal, request, options);
  }

  correctSummary(goal: string, request: agent.CorrectSummary, options?: Options): Promise<Applied<agent.Todo>> {
    return this.#change(CommandKind.CORRECT_SUMMARY, goal, request, options);
  }

  openGate(goal: string, request: agent.OpenGate, options?: Options): Promise<Applied<agent.Gate>> {
    return this.#change(CommandKind.OPEN_GATE, goal, request, options);
  }

  decideGate(goal: string, request: agent.DecideGate, options?: Options): Promise<Applied<agent.Gate>> {
    return this.#change(CommandKind.DECIDE_GATE, goal, request, options);
  }

  acquireLease(goal: string, request: agent.AcquireLease, options?: Options): Promise<Applied<agent.Lease>> {
    return this.#change(CommandKind.ACQUIRE_LEASE, goal, request, options);
  }

  renewLease(goal: string, request: agent.RenewLease, options?: Options): Promise<Applied<agent.Lease>> {
    return this.#change(CommandKind.RENEW_LEASE, goal, request, options);
  }

  transferLease(goal: string, request: agent.TransferLease, options?: Options): Promise<Applied<agent.Lease>> {
    return this.#change(CommandKind.TRANSFER_LEASE, goal, request, options);
  }

  releaseLease(goal: string, request: agent.ReleaseLease, options?: Options): Promise<Applied<agent.Lease>> {
    return this.#change(CommandKind.RELEASE_LEASE, goal, request, options);
  }

  voidSpend(goal: string, request: agent.VoidSpend, options?: Options): Promise<Applied<agent.Quota>> {
    return this.#change(CommandKind.VOID_SPEND, goal, request, options);
  }

  resetFailures(goal: string, options?: Options): Promise<Applied<agent.Quota>> {
    return this.#change(CommandKind.RESET_FAILURES, goal, {}, options);
  }

  cancelTurn(goal: string, request: agent.CancelTurn, options?: Options): Promise<Applied<agent.UnsettledTurn>> {
    return this.#change(CommandKind.CANCEL_TURN, goal, request, options);
  }

  resolveEffect(goal: string, request: agent.ResolveEffect, options?: Options): Promise<Applied<agent.Effect>> {
    return this.#change(CommandKind.RESOLVE_EFFECT, goal, request, options);
  }

  goals(): Promise<string[]> {
    return this.#query(QueryKind.LIST_GOALS, {});
  }

  /** With `all`, done and dropped ones too. */
  todos(goal: string, { all = false } = {}): Promise<agent.Todo[]> {
    return this.#query(QueryKind.LIST_TODOS, { goal, all });
  }

  /** The gates that no later one has replaced. */
  gates(goal: string): Promise<agent.Gate[]> {
    return this.#query(QueryKind.LIST_GATES, { goal });
  }

  holders(goal: string): Promise<agent.Holder[]> {
    return this.#query(QueryKind.LIST_LEASES, { goal });
  }

  spends(goal: string): Promise<agent.Spend[]> {
    return this.#query(QueryKind.LIST_SPENDS, { goal });
  }

  unsettledTurns(goal: string): Promise<agent.UnsettledTurn[]> {
    return this.#query(QueryKind.LIST_TURNS, { goal });
  }

  /** The last 20 turns to settle, or `all`, and after them those that have not. */
  turnRecords(goal: string, { all = false } = {}): Promise<agent.TurnRecord[]> {
    return this.#query(QueryKind.LIST_RECORDS, { goal, all });
  }

  /** With the end of what its host and its validator printed. */
  turnRecord(goal: string, agent: string, turn: string): Promise<agent.TurnRecord> {
    return this.#query(QueryKind.SHOW_TURN, { goal, agent, turn });
  }

  /** The next events after a cursor, in order. It is empty once there are no more. */
  events(goal: string, { cursor = "0" } = {}): Promise<agent.ToldEvent[]> {
    return this.#query(QueryKind.LIST_EVENTS, { goal, cursor });
  }

  /** What needs repair now. */
  hints(goal: string): Promise<agent.RepairHint[]> {
    return this.#query(QueryKind.LIST_HINTS, { goal });
  }

  goal(goal: string): Promise<agent.Goal> {
    return this.#query(QueryKind.SHOW_GOAL, { goal });
  }

  quota(goal: string): Promise<agent.Quota> {
    return this.#query(QueryKind.SHOW_QUOTA, { goal });
  }

  audit(goal: string): Promise<agent.Audit> {
    return this.#query(QueryKind.AUDIT, { goal });
  }

  /** What a turn of that agent would decide now. */
  shouldRun(goal: string, agent: string): Promise<agent.RunDecision> {
    return this.#query(QueryKind.SHOULD_RUN, { goal, agent });
  }

  history(goal: string, { after = 0 } = {}): Promise<agent.HistoryEntry[]> {
    return this.#query(QueryKind.HISTORY, { goal, after });
  }

  /** With `all`, no list is shortened. */
  status(goal?: string, { all = false } = {}): Promise<agent.StatusReport> {
    return this.#query(QueryKind.STATUS, goal === undefined ? { all } : { all, goal });
  }

  #change<T>(method: CommandKind, goal: string, request: unknown, options: Options = {}): Promise<Applied<T>> {
    const { op = randomUUID(), dryRun = false } = options;
    const params: agent.ChangeParams = { goal, op, request, dry_run: dryRun };
    return this.#connection.call(method, params, op) as Promise<Applied<T>>;
  }

  #query<T>(method: QueryKind, params: agent.QueryParams): Promise<T> {
    return this.#connection.call(method, params) as Promise<T>;
  }
}
