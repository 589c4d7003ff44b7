"""One typed method for each of the runtime's."""

import os
import shutil
import sysconfig
import threading
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Self, TypedDict, TypeVar, Unpack, cast

from . import agent
from .agent import (
    AttemptMethod,
    AttemptParams,
    ChangeParams,
    CommandKind,
    QueryKind,
    QueryParams,
)
from .attempt import Host, Provider, drive, refuse_async
from .connection import Connection
from .loop import Looped, Turn, repeat

T = TypeVar("T")


class Options(TypedDict, total=False):
    op: str
    """Names the change, so that another run of your program replays it. The default is a new id."""
    dry_run: bool


@dataclass(frozen=True)
class Applied(Generic[T]):
    result: T
    replayed: bool


class Runtime:
    """A store. Its child process starts on demand, and ends with `close` or with this process."""

    def __init__(
        self,
        store: str | None = None,
        *,
        providers: Mapping[str, Provider] | None = None,
        binary: str | None = None,
    ) -> None:
        # The wheel's own command is not on the path until its environment is activated.
        own = shutil.which("vocable-runtime", path=sysconfig.get_path("scripts"))
        self._connection = Connection(
            binary or os.environ.get("VOCABLE_RUNTIME", own or "vocable-runtime"), store
        )
        self._providers = dict(providers or {})
        for name, provider in self._providers.items():
            for method in (provider.run, provider.read_back):
                refuse_async(f"the provider {name!r}", method)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def another(self, providers: Mapping[str, Provider]) -> "Runtime":
        """The same store, with a child process and providers of its own."""
        other = Runtime(providers=providers)
        other._connection = self._connection.another()
        return other

    def run_turn(self, goal: str, agent: str, turn: str, host: Host) -> Turn:
        """Runs one turn. After a crash or an error, the same names resume or replay it.

        An exception in `host` is a failed turn. After a KeyboardInterrupt the turn is left to resume.
        """
        refuse_async("the host", host)
        params: AttemptParams = {
            "attempt": uuid.uuid4().hex,
            "goal": goal,
            "agent": agent,
            "turn": turn,
        }
        step = drive(
            self._connection, AttemptMethod.RUN_TURN, params, self._providers, host
        )
        return Turn(step.get("settlement"), step.get("idle"), step["replayed"])

    def loop(
        self,
        goal: str,
        name: str,
        host: Host,
        *,
        wait: bool = False,
        max_turns: int | None = None,
        on_turn: Callable[[agent.Settlement], object] | None = None,
        stop: threading.Event | None = None,
    ) -> Looped:
        """Runs the turns of the agent with that name, and the repairs and monitors, as the command's `loop` does.

        With `wait`, it stays up while the goal needs a person. Setting `stop` ends it before its next turn.
        """
        refuse_async("the host", host)
        params: QueryParams = {"goal": goal, "agent": name, "wait": wait}
        return repeat(
            lambda: agent.parse_loop_step(self._query(QueryKind.NEXT_STEP, params)),
            lambda hint: self.repair(goal, hint).result,
            lambda turn: self.run_turn(goal, name, turn, host),
            max_turns,
            on_turn,
            stop or threading.Event(),
        )

    def repair(
        self, goal: str, hint: str, *, force: bool = False
    ) -> Applied[agent.RepairDeltaContract]:
        """Makes the repair that a hint's id names. `force` is a person's word."""
        params: AttemptParams = {
            "attempt": uuid.uuid4().hex,
            "goal": goal,
            "hint": hint,
            "force": force,
        }
        step = drive(
            self._connection, AttemptMethod.RUN_REPAIR, params, self._providers
        )
        return Applied(step["repair"], step["replayed"])

    def create_goal(
        self,
        goal: str,
        settings: agent.CreateGoal | None = None,
        **options: Unpack[Options],
    ) -> Applied[agent.Goal]:
        """Creates the store too, if there is none. Running it again is a replay."""
        return self._change(
            CommandKind.CREATE_GOAL, goal, settings or {}, options, agent.parse_goal
        )

    def update_goal(
        self, goal: str, request: agent.UpdateGoal, **options: Unpack[Options]
    ) -> Applied[agent.Goal]:
        return self._change(
            CommandKind.UPDATE_GOAL, goal, request, options, agent.parse_goal
        )

    def declare_capabilities(
        self, goal: str, request: agent.DeclareCapabilities, **options: Unpack[Options]
    ) -> Applied[None]:
        return self._change(
            CommandKind.DECLARE_CAPABILITIES, goal, request, options, lambda _: None
        )

    def add_todo(
        self, goal: str, request: agent.AddTodo, **options: Unpack[Options]
    ) -> Applied[agent.Todo]:
        return self._change(
            CommandKind.ADD_TODO, goal, request, options, agent.parse_todo
        )

    def update_todo(
        self, goal: str, request: agent.UpdateTodo, **options: Unpack[Options]
    ) -> Applied[agent.Todo]:
        return self._change(
            CommandKind.UPDATE_TODO, goal, request, options, agent.parse_todo
        )

    def complete_todo(
        self, goal: str, request: agent.CompleteTodo, **options: Unpack[Options]
    ) -> Applied[agent.Todo]:
        return self._change(
            CommandKind.COMPLETE_TODO, goal, request, options, agent.parse_todo
        )

    def drop_todo(
        self, goal: str, request: agent.DropTodo, **options: Unpack[Options]
    ) -> Applied[agent.Todo]:
        return self._change(
            CommandKind.DROP_TODO, goal, request, options, agent.parse_todo
        )

    def reopen_todo(
        self, goal: str, request: agent.ReopenTodo, **options: Unpack[Options]
    ) -> Applied[agent.Todo]:
        return self._change(
            CommandKind.REOPEN_TODO, goal, request, options, agent.parse_todo
        )

    def correct_summary(
        self, goal: str, request: agent.CorrectSummary, **options: Unpack[Options]
    ) -> Applied[agent.Todo]:
        return self._change(
            CommandKind.CORRECT_SUMMARY, goal, request, options, agent.parse_todo
        )

    def open_gate(
        self, goal: str, request: agent.OpenGate, **options: Unpack[Options]
    ) -> Applied[agent.Gate]:
        return self._change(
            CommandKind.OPEN_GATE, goal, request, options, agent.parse_gate
        )

    def decide_gate(
        self, goal: str, request: agent.DecideGate, **options: Unpack[Options]
    ) -> Applied[agent.Gate]:
        return self._change(
            CommandKind.DECIDE_GATE, goal, request, options, agent.parse_gate
        )

    def acquire_lease(
        self, goal: str, request: agent.AcquireLease, **options: Unpack[Options]
    ) -> Applied[agent.Lease]:
        return self._change(
            CommandKind.ACQUIRE_LEASE, goal, request, options, agent.parse_lease
        )

    def renew_lease(
        self, goal: str, request: agent.RenewLease, **options: Unpack[Options]
    ) -> Applied[agent.Lease]:
        return self._change(
            CommandKind.RENEW_LEASE, goal, request, options, agent.parse_lease
        )

    def transfer_lease(
        self, goal: str, request: agent.TransferLease, **options: Unpack[Options]
    ) -> Applied[agent.Lease]:
        return self._change(
            CommandKind.TRANSFER_LEASE, goal, request, options, agent.parse_lease
        )

    def release_lease(
        self, goal: str, request: agent.ReleaseLease, **options: Unpack[Options]
    ) -> Applied[agent.Lease]:
        return self._change(
            CommandKind.RELEASE_LEASE, goal, request, options, agent.parse_lease
        )

    def void_spend(
        self, goal: str, request: agent.VoidSpend, **options: Unpack[Options]
    ) -> Applied[agent.Quota]:
        return self._change(
            CommandKind.VOID_SPEND, goal, request, options, agent.parse_quota
        )

    def reset_failures(
        self, goal: str, **options: Unpack[Options]
    ) -> Applied[agent.Quota]:
        return self._change(
            CommandKind.RESET_FAILURES, goal, {}, options, agent.parse_quota
        )

    def cancel_turn(
        self, goal: str, request: agent.CancelTurn, **options: Unpack[Options]
    ) -> Applied[agent.UnsettledTurn]:
        return self._change(
            CommandKind.CANCEL_TURN, goal, request, options, agent.parse_unsettled_turn
        )

    def resolve_effect(
        self, goal: str, request: agent.ResolveEffect, **options: Unpack[Options]
    ) -> Applied[agent.Effect]:
        return self._change(
            CommandKind.RESOLVE_EFFECT, goal, request, options, agent.parse_effect
        )

    def goals(self) -> list[str]:
        return self._list(QueryKind.LIST_GOALS, {}, str)

    def todos(self, goal: str, *, all: bool = False) -> list[agent.Todo]:
        """With `all`, done and dropped ones too."""
        return self._list(
            QueryKind.LIST_TODOS, {"goal": goal, "all": all}, agent.parse_todo
        )

    def gates(self, goal: str) -> list[agent.Gate]:
        """The gates that no later one has replaced."""
        return self._list(QueryKind.LIST_GATES, {"goal": goal}, agent.parse_gate)

    def holders(self, goal: str) -> list[agent.Holder]:
        return self._list(QueryKind.LIST_LEASES, {"goal": goal}, agent.parse_holder)

    def spends(self, goal: str) -> list[agent.Spend]:
        return self._list(QueryKind.LIST_SPENDS, {"goal": goal}, agent.parse_spend)

    def unsettled_turns(self, goal: str) -> list[agent.UnsettledTurn]:
        return self._list(
            QueryKind.LIST_TURNS, {"goal": goal}, agent.parse_unsettled_turn
        )

    def turn_records(self, goal: str, *, all: bool = False) -> list[agent.TurnRecord]:
        """The last 20 turns to settle, or `all`, and after them those that have not."""
        return self._list(
            QueryKind.LIST_RECORDS, {"goal": goal, "all": all}, agent.parse_turn_record
        )

    def turn_record(self, goal: str, name: str, turn: str) -> agent.TurnRecord:
        """With the end of what its host and its validator printed."""
        params: QueryParams = {"goal": goal, "agent": name, "turn": turn}
        return agent.parse_turn_record(self._query(QueryKind.SHOW_TURN, params))

    def events(self, goal: str, *, cursor: str = "0") -> list[agent.ToldEvent]:
        """The next events after a cursor, in order. It is empty once there are no more."""
        return self._list(
            QueryKind.LIST_EVENTS,
            {"goal": goal, "cursor": cursor},
            agent.parse_told_event,
        )

    def hints(self, goal: str) -> list[agent.RepairHint]:
        """What needs repair now."""
        return self._list(QueryKind.LIST_HINTS, {"goal": goal}, agent.parse_repair_hint)

    def goal(self, goal: str) -> agent.Goal:
        return agent.parse_goal(self._query(QueryKind.SHOW_GOAL, {"goal": goal}))

    def quota(self, goal: str) -> agent.Quota:
        return agent.parse_quota(self._query(QueryKind.SHOW_QUOTA, {"goal": goal}))

    def audit(self, goal: str) -> agent.Audit:
        return agent.parse_audit(self._query(QueryKind.AUDIT, {"goal": goal}))

    def should_run(self, goal: str, name: str) -> agent.RunDecision:
        """What a turn of the agent with that name would decide now."""
        return agent.parse_run_decision(
            self._query(QueryKind.SHOULD_RUN, {"goal": goal, "agent": name})
        )

    def history(self, goal: str, *, after: int = 0) -> list[agent.HistoryEntry]:
        return self._list(
            QueryKind.HISTORY, {"goal": goal, "after": after}, agent.parse_history_entry
        )

    def status(
        self, goal: str | None = None, *, all: bool = False
    ) -> agent.StatusReport:
        """With `all`, no list is shortened."""
        params: QueryParams = (
            {"all": all} if goal is None else {"all": all, "goal": goal}
        )
        return agent.parse_status_report(self._query(QueryKind.STATUS, params))

    def _change(
        self,
        method: CommandKind,
        goal: str,
        request: object,
        options: Options,
        parse: Callable[[object], T],
    ) -> Applied[T]:
        op = options.pop("op", uuid.uuid4().hex)
        params: ChangeParams = {"goal": goal, "op": op, "request": request, **options}
        reply = cast(dict[str, Any], self._connection.call(method, params, op))
        return Applied(parse(reply["result"]), reply["replayed"])

    def _query(self, method: QueryKind, params: QueryParams) -> object:
        return self._connection.call(method, params)

    def _list(
        self, method: QueryKind, params: QueryParams, parse: Callable[[object], T]
    ) -> list[T]:
        return [parse(item) for item in cast(list[object], self._query(method, params))]
