"""Takes the steps of a loop, which the runtime chooses."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from .agent import (
    Decision,
    ErrorCode,
    LoopStep,
    RepairDeltaContract,
    ResultKind,
    RunDecision,
    Settlement,
)
from .connection import VocableError

PAUSE_SECONDS = 0.5
MAX_FAULTS = 7
"""Each is waited out for twice as long as the last, which is a minute in all."""
PASSING = {
    ErrorCode.STORE_UNREACHABLE,
    ErrorCode.STORE_LOCKED,
    ErrorCode.STORE_CONTENDED,
    ErrorCode.STORE_ERROR,
    ErrorCode.LEASE_LOST,
}


@dataclass(frozen=True)
class Turn:
    """It has a `settlement`, or else `idle` says why nothing ran, or why its result is kept for later."""

    settlement: Settlement | None
    idle: RunDecision | None
    replayed: bool


@dataclass(frozen=True)
class Looped:
    """How a loop ended."""

    decision: RunDecision
    """What the agent should do now."""
    turns: int
    last: Settlement | None

    @property
    def finished(self) -> bool:
        return self.decision["decision"] == Decision.FINISHED


def _mend(repair: Callable[[str], RepairDeltaContract], hint: str) -> bool:
    """The runtime counts a repair that it refuses, and soon leaves it to a person."""
    try:
        return repair(hint)["delta_present"]
    except VocableError as error:
        if "outcome" in error.failure:
            raise
        return False


def repeat(
    ask: Callable[[], LoopStep],
    repair: Callable[[str], RepairDeltaContract],
    run: Callable[[str], Turn],
    max_turns: int | None,
    on_turn: Callable[[Settlement], object] | None,
    stop: threading.Event,
) -> Looped:
    turns, faults = 0, 0
    last: Settlement | None = None
    while True:
        try:
            step = ask()
            mended = [_mend(repair, hint) for hint in step["repairs"]]
            is_broken = last and last["result_kind"] == ResultKind.HOST_BROKEN
            is_over = turns == max_turns or is_broken or stop.is_set()
            if is_over or "pause_ms" not in step:
                return Looped(step["decision"], turns, last)
            turn = run(step["turn"]) if "turn" in step else Turn(None, None, False)
        except VocableError as error:
            if error.code == ErrorCode.TURN_IN_PROGRESS:
                stop.wait(PAUSE_SECONDS)
            elif error.code in PASSING and faults < MAX_FAULTS and not stop.is_set():
                stop.wait(PAUSE_SECONDS * 2**faults)
                faults += 1
            else:
                raise
            continue
        faults = 0
        if turn.settlement and not turn.replayed:
            turns, last = turns + 1, turn.settlement
            if on_turn:
                on_turn(last)
        elif turn.idle and turn.idle.get("error_code") == ErrorCode.RESULT_KEPT:
            turns += 1
        elif not any(mended):
            stop.wait(step["pause_ms"] / 1000)
