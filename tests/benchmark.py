#!/usr/bin/env python3
"""Times `vocable check` beside one `ast-grep scan` pattern over the same tree.

The two take turns, so that both see the same load on the machine.
"""

import argparse
import os
import statistics
import subprocess
import sys
import time

RULE = '{id: call, language: python, rule: {pattern: "foo($A)"}}'


def measure(command: list[str]) -> tuple[float, int]:
    """The seconds that the command takes, and its peak memory in MiB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{command[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss // 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root")
    parser.add_argument("registry")
    parser.add_argument("--vocable", default="target/release/vocable")
    parser.add_argument("--ast-grep", default="ast-grep")
    parser.add_argument("--turns", type=int, default=9)
    args = parser.parse_args()

    ours = [args.vocable, "check", "--root", args.root, "--registry", args.registry]
    theirs = [args.ast_grep, "scan", "--inline-rules", RULE, args.root]
    turns = [(measure(ours), measure(theirs)) for _ in range(args.turns)]
    medians = []
    for name, runs in zip(("vocable", "ast-grep"), zip(*turns)):
        medians.append(statistics.median(seconds for seconds, _ in runs))
        print(f"{name}: {medians[-1]:.2f} s, {max(peak for _, peak in runs)} MiB")
    print(f"ratio: {medians[0] / medians[1]:.2f}")


if __name__ == "__main__":
    main()
