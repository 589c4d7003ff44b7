"""Takes the steps that the runtime asks for: the host's work, and effects."""

import inspect
import threading
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from .agent import (
    AttemptMethod,
    AttemptParams,
    AttemptStep,
    CommandKind,
    EffectOutcome,
    EffectReport,
    EffectTry,
    Envelope,
    ErrorCode,
    HostResultKind,
    StepReport,
    TurnResult,
    parse_attempt_step,
)
from .connection import Connection, VocableError

WATCH_SECONDS = 0.5


@dataclass(frozen=True)
class Work:
    """One attempt at a turn, as its host sees it. The lease is renewed while the host works."""

    envelope: Envelope
    lost: threading.Event
    """Set at a cancel, a timeout or a lost lease. The host should then stop, since its result would not count."""


class EffectRefusedError(Exception):
    """The effect has not happened under its key, and will not. The turn settles as failed."""


class Provider(ABC):
    """Makes one kind of external effect. With the defaults, one that a crash interrupts waits for a person."""

    refuses_repeats = False
    """Whether a second `run` with one key does nothing, even while the first is under way."""

    @abstractmethod
    def run(self, effect: EffectTry) -> object:
        """Returns JSON to store. Any exception but `EffectRefusedError` means that it may have happened."""

    def read_back(self, effect: EffectTry) -> EffectReport:
        """Says whether an earlier `run` with this key happened."""
        return {"outcome": EffectOutcome.UNKNOWN}


Host = Callable[[Work], TurnResult]


NOT_AWAITED = "is async, and this client awaits nothing: use `AsyncRuntime`"


def refuse_async(what: str, function: object) -> None:
    if inspect.iscoroutinefunction(function):
        raise TypeError(f"{what} {NOT_AWAITED}")


def _is_unstarted(value: object) -> bool:
    """Closes a coroutine that a plain function returned, none of which has run."""
    if inspect.iscoroutine(value):
        value.close()
    return inspect.iscoroutine(value)


def _run(provider: Provider, effect: EffectTry) -> EffectReport:
    try:
        output = provider.run(effect)
        if _is_unstarted(output):
            raise EffectRefusedError(f"the provider {NOT_AWAITED}")
        return {"outcome": EffectOutcome.COMMITTED, "output": output}
    except EffectRefusedError as refusal:
        return {"outcome": EffectOutcome.REFUSED, "output": str(refusal)}
    except Exception as error:  # noqa: BLE001 - whatever it is, the effect may have happened
        return {"outcome": EffectOutcome.UNKNOWN, "output": repr(error)}


def _work(
    connection: Connection,
    host: Host,
    envelope: Envelope,
    ask: Callable[[], AttemptStep],
) -> tuple[TurnResult, AttemptStep | None]:
    """Gives the result, and the attempt's last step if it ended meanwhile."""
    work, finished = Work(envelope, threading.Event()), threading.Event()
    errors: list[Exception] = []
    ends: list[AttemptStep] = []

    def watch() -> None:
        """Asking again also restarts a child that has died, and with it the renewal of the lease."""
        try:
            while not finished.wait(WATCH_SECONDS):
                if "work" not in (step := ask()):
                    ends.append(step)
                    return work.lost.set()
        except Exception as error:  # noqa: BLE001 - it is raised on the caller's thread
            errors.append(error)
            work.lost.set()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        result = host(work)
        if _is_unstarted(result):
            why = f"the host {NOT_AWAITED}"
            result = {"kind": HostResultKind.HOST_BROKEN, "summary": why}
    except Exception:  # noqa: BLE001 - any failure of the host is a failed turn
        result = {"kind": HostResultKind.HOST_FAILED, "summary": traceback.format_exc()}
    finally:
        finished.set()
        watcher.join()
    _charge(connection, envelope, result)
    if errors:
        raise errors[0]
    return result, next(iter(ends), None)


def _charge(connection: Connection, envelope: Envelope, result: object) -> None:
    """The cost counts even if the turn has ended meanwhile. What is wrong with it is told with the result."""
    said = result if isinstance(result, dict) else {}
    names = ("cost_usd", "input_tokens", "output_tokens")
    if usage := {name: said[name] for name in names if name in said}:
        request = {
            "key": envelope["key"],
            "attempt": envelope["attempt"],
            "usage": usage,
        }
        with suppress(TypeError, ValueError, VocableError):
            connection.call(
                CommandKind.CHARGE_RUN, {"goal": envelope["goal"], "request": request}
            )


def drive(
    connection: Connection,
    method: AttemptMethod,
    params: AttemptParams,
    providers: Mapping[str, Provider],
    host: Host | None = None,
) -> AttemptStep:
    params["providers"] = [
        {"name": name, "refuses_repeats": it.refuses_repeats}
        for name, it in providers.items()
    ]

    def ask() -> AttemptStep:
        return parse_attempt_step(connection.call(method, params))

    def tell(report: StepReport, bare: Callable[[str], StepReport]) -> AttemptStep:
        """What is not JSON, or is past a limit, must not leave the turn unsettled."""
        try:
            params["report"] = report
            return ask()
        except (TypeError, ValueError, RecursionError, VocableError) as why:
            if isinstance(why, VocableError) and why.code != ErrorCode.INVALID_REQUEST:
                raise
            params["report"] = bare(f"the host's result is not valid: {why}")
            return ask()

    def take(step: AttemptStep) -> AttemptStep | None:
        if host and "work" in step:
            result, end = _work(connection, host, step["work"], ask)
            failed = HostResultKind.VALIDATION_FAILED
            return end or tell(
                {"result": result},
                lambda why: {"result": {"kind": failed, "summary": why}},
            )
        if effect := step.get("run"):
            key, ran = effect["key"], _run(providers[effect["provider"]], effect)
            return tell(
                {"effect": key, "ran": ran},
                lambda _: {"effect": key, "ran": {"outcome": ran["outcome"]}},
            )
        if effect := step.get("read_back"):
            key, found = effect["key"], providers[effect["provider"]].read_back(effect)
            return tell(
                {"effect": key, "found": found},
                lambda _: {"effect": key, "found": {"outcome": found["outcome"]}},
            )
        return None

    try:
        step = ask()
        while following := take(step):
            step = following
        return step
    except BaseException:
        with suppress(VocableError, OSError):
            connection.call(
                AttemptMethod.LEAVE_ATTEMPT,
                {"attempt": params["attempt"], "goal": params["goal"]},
            )
        raise
