"""The client for asyncio. Hosts and providers run on the event loop, and cancelling a task stops its turn."""

import asyncio
import concurrent.futures
import inspect
import threading
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from .agent import (
    CancelTurn,
    EffectOutcome,
    EffectReport,
    EffectTry,
    Envelope,
    HostResultKind,
    RepairDeltaContract,
    Settlement,
    TurnResult,
)
from .attempt import Provider, Work
from .connection import VocableError
from .loop import Looped, Turn
from .runtime import Applied, Runtime

P = ParamSpec("P")
T = TypeVar("T")

LOOK_SECONDS = 0.05


@dataclass(frozen=True)
class AsyncWork:
    """One attempt at a turn. Its host's task is cancelled at a cancel, a timeout or a lost lease."""

    envelope: Envelope


AsyncHost = Callable[[AsyncWork], Awaitable[TurnResult]]


class AsyncProvider(ABC):
    """A `Provider` whose methods are coroutines."""

    refuses_repeats = False

    @abstractmethod
    async def run(self, effect: EffectTry) -> object:
        """Returns JSON to store. Any exception but `EffectRefusedError` means that it may have happened."""

    async def read_back(self, effect: EffectTry) -> EffectReport:
        """Says whether an earlier `run` with this key happened."""
        return {"outcome": EffectOutcome.UNKNOWN}


class _Left(BaseException):
    """Ends an attempt as a crash would, so that its turn can be resumed."""


class _Bridge:
    """Lets the thread of one call run coroutines on the event loop, until that call is cancelled."""

    def __init__(self, runtime: Runtime) -> None:
        self.stop = threading.Event()
        self._runtime = runtime
        self._loop = asyncio.get_running_loop()
        self._turn: Envelope | None = None
        self._task: asyncio.Task[Any] | None = None

    def wait(
        self, start: Callable[[], Awaitable[T]], lost: threading.Event | None = None
    ) -> T:
        """Returns only once the coroutine has ended, so that its `finally` has run before the todo is free."""

        async def run() -> T:
            self._task = asyncio.current_task()
            if self.stop.is_set():
                raise asyncio.CancelledError
            return await start()

        future = asyncio.run_coroutine_threadsafe(run(), self._loop)
        while not future.done():
            with suppress(concurrent.futures.CancelledError, TimeoutError):
                future.exception(LOOK_SECONDS)
            if lost and lost.is_set():
                self._loop.call_soon_threadsafe(self.cancel)
                lost = None
        if future.cancelled():
            raise _Left
        return future.result()

    def cancel(self) -> None:
        if self._task and not self._task.cancelling():
            self._task.cancel()

    def host(self, host: AsyncHost) -> Callable[[Work], TurnResult]:
        def work(given: Work) -> TurnResult:
            self._turn = given.envelope
            result: TurnResult = {
                "kind": HostResultKind.HOST_FAILED,
                "summary": "the host's task was cancelled",
            }
            try:
                with suppress(_Left):
                    result = self.wait(
                        lambda: host(AsyncWork(given.envelope)), given.lost
                    )
            finally:
                if self.stop.is_set():
                    self.release()
            return result

        return work

    def release(self) -> None:
        """Settles the turn as cancelled and leaves its todo open, unless it has a result already."""
        if turn := self._turn:
            request: CancelTurn = {
                "agent": turn["agent"],
                "turn": turn["turn"],
                "release": True,
            }
            with suppress(VocableError):
                self._runtime.cancel_turn(turn["goal"], request)

    async def call(self, work: Callable[[], T]) -> T:
        """On a thread of its own, since a pool's few threads would limit how many turns run at once."""
        outcome: concurrent.futures.Future[T] = concurrent.futures.Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except _Left:
                outcome.cancel()
            except BaseException as error:  # noqa: BLE001 - it is raised in the caller's task
                outcome.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        ended = asyncio.wrap_future(outcome)
        try:
            return await asyncio.shield(ended)
        except asyncio.CancelledError:
            self.stop.set()
            self.cancel()
            if not self._task or self._task.done():
                # The goal's validator may be running.
                await asyncio.to_thread(self.release)
            await asyncio.gather(ended, return_exceptions=True)
            raise


class _Bridged(Provider):
    def __init__(self, provider: AsyncProvider, bridge: _Bridge) -> None:
        self.refuses_repeats = provider.refuses_repeats
        self._provider = provider
        self._bridge = bridge

    def run(self, effect: EffectTry) -> object:
        return self._bridge.wait(lambda: self._provider.run(effect))

    def read_back(self, effect: EffectTry) -> EffectReport:
        return self._bridge.wait(lambda: self._provider.read_back(effect))


def _awaited(
    method: Callable[Concatenate[Runtime, P], T],
) -> Callable[Concatenate["AsyncRuntime", P], Coroutine[Any, Any, T]]:
    async def call(self: "AsyncRuntime", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await asyncio.to_thread(method, self._runtime, *args, **kwargs)

    call.__doc__ = method.__doc__
    return call


class AsyncRuntime:
    """`Runtime`, with a coroutine for each of its methods."""

    def __init__(
        self,
        store: str | None = None,
        *,
        providers: Mapping[str, AsyncProvider] | None = None,
        binary: str | None = None,
    ) -> None:
        self._runtime = Runtime(store, binary=binary)
        self._providers = dict(providers or {})

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def run_turn(self, goal: str, agent: str, turn: str, host: AsyncHost) -> Turn:
        """Runs one turn. Cancelling the task cancels the host, and settles the turn with its todo left open.

        Once the turn has a result, a cancel only interrupts its effects, and the same names resume it.
        """
        return await self._attempt(
            lambda own, bridge: own.run_turn(goal, agent, turn, bridge.host(host))
        )

    async def loop(
        self,
        goal: str,
        agent: str,
        host: AsyncHost,
        *,
        wait: bool = False,
        max_turns: int | None = None,
        on_turn: Callable[[Settlement], object] | None = None,
    ) -> Looped:
        """Runs turns, repairs and monitors. Cancelling the task stops it as it does `run_turn`."""

        async def told(settlement: Settlement) -> None:
            if on_turn and inspect.isawaitable(value := on_turn(settlement)):
                await value

        def repeat(own: Runtime, bridge: _Bridge) -> Looped:
            def tell(settlement: Settlement) -> None:
                bridge.wait(lambda: told(settlement))

            return own.loop(
                goal,
                agent,
                bridge.host(host),
                wait=wait,
                max_turns=max_turns,
                on_turn=tell,
                stop=bridge.stop,
            )

        return await self._attempt(repeat)

    async def repair(
        self, goal: str, hint: str, *, force: bool = False
    ) -> Applied[RepairDeltaContract]:
        """Makes the repair that a hint's id names. `force` is a person's word."""
        return await self._attempt(lambda own, _: own.repair(goal, hint, force=force))

    async def _attempt(self, work: Callable[[Runtime, _Bridge], T]) -> T:
        """With a child process of its own, since one that waits for a validator answers no other call."""
        bridge = _Bridge(self._runtime)
        providers = {name: _Bridged(it, bridge) for name, it in self._providers.items()}

        def run() -> T:
            with self._runtime.another(providers) as own:
                return work(own, bridge)

        return await bridge.call(run)

    close = _awaited(Runtime.close)
    create_goal = _awaited(Runtime.create_goal)
    update_goal = _awaited(Runtime.update_goal)
    declare_capabilities = _awaited(Runtime.declare_capabilities)
    add_todo = _awaited(Runtime.add_todo)
    update_todo = _awaited(Runtime.update_todo)
    complete_todo = _awaited(Runtime.complete_todo)
    drop_todo = _awaited(Runtime.drop_todo)
    reopen_todo = _awaited(Runtime.reopen_todo)
    correct_summary = _awaited(Runtime.correct_summary)
    open_gate = _awaited(Runtime.open_gate)
    decide_gate = _awaited(Runtime.decide_gate)
    acquire_lease = _awaited(Runtime.acquire_lease)
    renew_lease = _awaited(Runtime.renew_lease)
    transfer_lease = _awaited(Runtime.transfer_lease)
    release_lease = _awaited(Runtime.release_lease)
    void_spend = _awaited(Runtime.void_spend)
    reset_failures = _awaited(Runtime.reset_failures)
    cancel_turn = _awaited(Runtime.cancel_turn)
    resolve_effect = _awaited(Runtime.resolve_effect)
    goals = _awaited(Runtime.goals)
    todos = _awaited(Runtime.todos)
    gates = _awaited(Runtime.gates)
    holders = _awaited(Runtime.holders)
    spends = _awaited(Runtime.spends)
    unsettled_turns = _awaited(Runtime.unsettled_turns)
    turn_records = _awaited(Runtime.turn_records)
    turn_record = _awaited(Runtime.turn_record)
    events = _awaited(Runtime.events)
    hints = _awaited(Runtime.hints)
    goal = _awaited(Runtime.goal)
    quota = _awaited(Runtime.quota)
    audit = _awaited(Runtime.audit)
    should_run = _awaited(Runtime.should_run)
    history = _awaited(Runtime.history)
    status = _awaited(Runtime.status)
