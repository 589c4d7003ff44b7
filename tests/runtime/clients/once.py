"""Takes one turn, whose host is a shell script and asks for an effect for each further argument.

Each effect is a shell script too. `once.mts` does the same.
"""

import json
import subprocess
import sys

from vocable_runtime import Provider, Runtime


class Shell(Provider):
    def run(self, effect):
        subprocess.run(effect["payload"], shell=True, check=True)


def host(_work):
    subprocess.run(sys.argv[1], shell=True, check=True)
    effects = [{"provider": "shell", "payload": it} for it in sys.argv[2:]]
    return {"kind": "completed", "effects": effects}


with Runtime(providers={"shell": Shell()}) as runtime:
    turn = runtime.run_turn("g", "ada", "1", host)
    print(json.dumps(turn.settlement or turn.idle))
