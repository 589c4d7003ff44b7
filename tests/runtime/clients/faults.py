"""Kills the child, loses its reply and takes its lease. `faults.mts` does the same."""

import os
import signal
import time
from pathlib import Path

from vocable_runtime import EffectRefusedError, Provider, Runtime, VocableError

runs = []


def kill_child():
    os.kill(int((home / "pid").read_text()), signal.SIGKILL)


class Mail(Provider):
    def run(self, effect):
        runs.append(effect["payload"])
        match effect["payload"]:
            case "kills":
                kill_child()
            case "unsendable":
                return {1j}
            case "refused":
                raise EffectRefusedError("no such address")
            case "lands" | "vanishes" if runs.count(effect["payload"]) == 1:
                raise TimeoutError
        return "sent"


class KeyedMail(Mail):
    refuses_repeats = True

    def read_back(self, effect):
        return (
            {"outcome": "committed", "output": "found"}
            if effect["payload"] == "lands"
            else {"outcome": "absent"}
        )


def refused(code, call, *arguments):
    try:
        call(*arguments)
    except VocableError as error:
        assert error.code == code, error
        return error
    raise AssertionError(f"it was not refused with {code}")


def turn(name, host):
    runtime.reset_failures("g")
    runtime.add_todo("g", {"text": name, "agent": name}, op=name)
    return runtime.run_turn("g", name, "1", host).settlement


def sends(provider, payload):
    runs.clear()
    return lambda _: {
        "kind": "completed",
        "effects": [{"provider": provider, "payload": payload}],
    }


home = Path.cwd()
runtime = Runtime(
    "sqlite:relative.db",
    providers={"blind": Mail(), "keyed": KeyedMail()},
    binary=str(home / "wrapper"),
)
os.chdir("/")
refused("store_missing", runtime.todos, "g")
runtime.create_goal("g", {"handoff_mode": "soft_claim", "lease_ms": 4000})

runtime.close()
(home / "lose-reply").touch()
added = runtime.add_todo("g", {"text": "é\n\u2028", "agent": "nobody"})
assert added.replayed and runtime.todos("g") == [added.result]
assert refused("todo_missing", runtime.drop_todo, "g", {"todo": "t9"}).op


def outlives_its_child_and_its_lease(work):
    runs.append("host")
    kill_child()
    time.sleep(6)
    assert not work.lost.is_set() and runtime.holders("g")[0]["owner"] == "slow"
    return {"kind": "completed"}


assert turn("slow", outlives_its_child_and_its_lease)[
    "result_kind"
] == "completed" and runs == ["host"]
runtime.update_goal("g", {"lease_ms": 60_000})
assert turn("a", sends("blind", "kills"))["external_effects"][0][
    "output"
] == "sent" and runs == ["kills"]
assert turn("b", sends("keyed", "lands"))["external_effects"][0][
    "output"
] == "found" and runs == ["lands"]
assert (
    turn("c", sends("keyed", "vanishes"))["result_kind"] == "completed"
    and runs == ["vanishes"] * 2
)
assert "no such address" in turn("d", sends("blind", "refused"))["summary"]
assert "ZeroDivisionError" in turn("e", lambda _: 1 / 0)["summary"]
assert turn("f", lambda _: None)["result_kind"] == "validation_failed"

cut = turn("k", lambda _: {"kind": "completed", "summary": "done \ud83c"})
assert (cut["result_kind"], cut["summary"]) == ("completed", "done \ufffd")
for name, summary in {"l": float("nan"), "m": {1}, "n": "x" * (9 << 20)}.items():
    odd = turn(name, lambda _, it=summary: {"kind": "completed", "summary": it})
    assert odd["result_kind"] == "validation_failed"
assert turn("o", sends("blind", "unsendable"))["result_kind"] == "completed"


async def never(_):
    runs.append("async")


try:
    turn("p", never)
except TypeError as error:
    assert "async" in str(error) and not runtime.unsettled_turns("g")
else:
    raise AssertionError("an async host was taken")
assert turn("p", lambda work: never(work))["result_kind"] == "host_broken"
assert "async" not in runs


def is_told_to_stop(work):
    if work.envelope["agent"] == "q":
        runtime.cancel_turn("g", {"agent": "q"})
    assert work.lost.wait(60)
    return {"kind": "completed"}


assert turn("q", is_told_to_stop)["result_kind"] == "cancelled"
runtime.update_goal("g", {"timeout_ms": 300})
assert turn("r", is_told_to_stop)["result_kind"] == "host_failed"
runtime.update_goal("g", {"timeout_ms": 600_000})
assert runtime.reopen_todo("g", {"todo": "t2"}).result["status"] == "open"

refused("effect_outcome_unknown", turn, "h", sends("blind", "vanishes"))
assert runtime.status()["attention_queue"]["items"][0]["status"] == "effect_unknown"
runtime.resolve_effect(
    "g",
    {
        "key": runtime.unsettled_turns("g")[0]["effects"][0]["key"],
        "resolution": "absent",
    },
)
assert (
    runtime.repair("g", runtime.hints("g")[0]["id"]).result["delta_present"]
    and runs == ["vanishes"] * 2
)


def is_interrupted(_):
    raise KeyboardInterrupt


try:
    turn("i", is_interrupted)
except KeyboardInterrupt:
    assert (
        turn(
            "i",
            lambda work: {
                "kind": "completed",
                "summary": str(work.envelope["attempt"]),
            },
        )["summary"]
        == "2"
    )
else:
    raise AssertionError("the interrupt was swallowed")


def loses_its_todo(work):
    runtime.acquire_lease(
        "g", {"todo": work.envelope["todo"]["id"], "agent": "rival", "take_over": True}
    )
    runs.append(work.lost.wait(60))
    return {"kind": "completed"}


runtime.update_goal("g", {"lease_ms": 3000})
refused("lease_lost", turn, "j", loses_its_todo)
assert runs[-1] is True

lease = runtime.acquire_lease("g", {"todo": "t1", "agent": "ada"}).result
lease = runtime.renew_lease("g", {"todo": "t1", "key": lease["key"]}).result
lease = runtime.transfer_lease(
    "g", {"todo": "t1", "key": lease["key"], "to": "bo"}
).result
assert not runtime.release_lease("g", {"todo": "t1", "key": lease["key"]}).result[
    "held"
]
scope = {"kind": "read", "granularity": "goal", "key": ""}
gate = runtime.open_gate("g", {"scope": scope, "question": "?"}).result
assert [
    runtime.decide_gate("g", {"gate": gate["id"], "verdict": "refused"}).result
] == runtime.gates("g")
assert runtime.void_spend(
    "g", {"spend": runtime.spends("g")[0]["id"]}
).result == runtime.quota("g")
runtime.declare_capabilities("g", {"agent": "ada", "capabilities": ["docker"]})
assert (
    runtime.complete_todo("g", {"todo": "t1"}, dry_run=True).result["status"] == "done"
)
assert "agent" not in runtime.update_todo("g", {"todo": "t1", "agent": None}).result
assert runtime.should_run("g", "ada")["todo"]["id"] == "t1" and runtime.goals() == [
    runtime.goal("g")["id"]
]
assert len(runtime.history("g", after=1)) + 1 == runtime.audit("g")["commits"]
assert len(runtime.todos("g", all=True)) == 19
print("all held", flush=True)
os._exit(0)
