"""Works the goal `g` to its end, beside `together.mts`."""

import itertools
import time

from vocable_runtime import Provider, Runtime
from vocable_runtime.agent import Decision, HostResultKind


class Ledger(Provider):
    def run(self, effect):
        with open("effects", "a") as file:
            file.write(f"{effect['payload']}\n")


def host(work):
    todo = work.envelope["todo"]
    if todo["text"] == "flaky" and "last_failure" not in todo:
        return {"kind": HostResultKind.VALIDATION_FAILED, "summary": "two tests fail"}
    return {
        "kind": HostResultKind.COMPLETED,
        "effects": [{"provider": "ledger", "payload": todo["id"]}],
    }


with Runtime(providers={"ledger": Ledger()}) as runtime:
    for number in itertools.count():
        turn = runtime.run_turn("g", "py", str(number), host)
        if turn.settlement:
            print(turn.settlement["result_kind"], turn.settlement["disposition"])
        elif turn.idle["decision"] is Decision.FINISHED:
            break
        for hint in runtime.hints("g"):
            runtime.repair("g", hint["id"])
        time.sleep(0.02)
print("finished")
