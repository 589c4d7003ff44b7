"""Takes the steps that the runtime asks for: the host's work, and effects."""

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
    EffectOutcome,
    EffectReport,
    EffectTry,
    Envelope,
    HostResultKind,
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
    """Set if the lease is lost. The host should then stop, since its result would be refused."""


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


def _run(provider: Provider, effect: EffectTry) -> EffectReport:
    try:
        return {"outcome": EffectOutcome.COMMITTED, "output": provider.run(effect)}
    except EffectRefusedError as refusal:
        return {"outcome": EffectOutcome.REFUSED, "output": str(refusal)}
    except Exception as error:  # noqa: BLE001 - whatever it is, the effect may have happened
        return {"outcome": EffectOutcome.UNKNOWN, "output": repr(error)}


def _work(host: Host, envelope: Envelope, ask: Callable[[], AttemptStep]) -> TurnResult:
    work, finished = Work(envelope, threading.Event()), threading.Event()
    errors: list[Exception] = []

    def watch() -> None:
        """Asking again also restarts a child that has died, and with it the renewal of the lease."""
        try:
            while not finished.wait(WATCH_SECONDS):
                if "work" not in ask():
                    return work.lost.set()
        except Exception as error:  # noqa: BLE001 - it is raised on the caller's thread
            errors.append(error)
            work.lost.set()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        result = host(work)
    except Exception:  # noqa: BLE001 - any failure of the host is a failed turn
        result = {"kind": HostResultKind.HOST_FAILED, "summary": traceback.format_exc()}
    finally:
        finished.set()
        watcher.join()
    if errors:
        raise errors[0]
    return result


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

    try:
        while True:
            step = ask()
            if host and "work" in step:
                params["report"] = {"result": _work(host, step["work"], ask)}
            elif effect := step.get("run"):
                params["report"] = {
                    "effect": effect["key"],
                    "ran": _run(providers[effect["provider"]], effect),
                }
            elif effect := step.get("read_back"):
                params["report"] = {
                    "effect": effect["key"],
                    "found": providers[effect["provider"]].read_back(effect),
                }
            else:
                return step
    except BaseException:
        with suppress(VocableError, OSError):
            connection.call(
                AttemptMethod.LEAVE_ATTEMPT,
                {"attempt": params["attempt"], "goal": params["goal"]},
            )
        raise
