"""Works the goal that `clients.rs` has made, with `loop`."""

import threading
from pathlib import Path

from vocable_runtime import Runtime


def host(work):
    todo = work.envelope["todo"]
    Path("broken").unlink(missing_ok=True)
    if todo["id"] == "t2" and "repair_hints" not in work.envelope:
        Path("broken").touch()
    return {"kind": "completed", "summary": todo["id"], "cost_usd": 0.5}


with Runtime() as runtime:
    seen = []
    first = runtime.loop("g", "py", host, max_turns=1, on_turn=seen.append)
    assert (first.turns, first.finished, seen[0]["validation"]) == (1, False, "passed")
    second = runtime.loop("g", "py", host, on_turn=seen.append)
    assert (second.turns, second.decision["decision"]) == (3, "ask_user")
    assert seen[1]["repair_hint"]["cause"] == "validator_failed"

    verdict = {"gate": "g1", "verdict": "approved"}
    threading.Timer(1, runtime.decide_gate, ["g", verdict]).start()
    assert runtime.loop("g", "py", host, wait=True).finished
    assert "The goal is done" in Path("GOAL.md").read_text()

    records = runtime.turn_records("g")
    assert (
        sum(it["usage"]["cost_usd"] for it in records)
        == runtime.quota("g")["cost_usd"]
        == 2.5
    )
    assert runtime.turn_record("g", "py", records[0]["turn"]) == records[0]
    events = runtime.events("g")
    assert runtime.events("g", cursor=events[-2]["cursor"]) == events[-1:]
    corrected = runtime.correct_summary("g", {"todo": "t1", "summary": "Better"})
    assert corrected.result["last_progress"] == "Better"

    runtime.add_todo("g", {"text": "more"})
    stop = threading.Event()
    stop.set()
    assert runtime.loop("g", "py", host, stop=stop).turns == 0
    assert runtime.loop("g", "py", lambda _: {"kind": "host_broken"}).turns == 1
print("all held")
