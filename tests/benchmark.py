#!/usr/bin/env python3
"""Times the checker on a tree: beside other tools, and against ten times as much code.

The commands of a comparison take turns, so that all see the same load on the machine.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

REPOSITORY = Path(__file__).resolve().parent.parent
VOCABLE = str(REPOSITORY / "target/dist/vocable")
TOOLS = REPOSITORY / "target/benchmark"
RULE = '{id: call, language: python, rule: {pattern: "foo($A)"}}'
STATUS = "version: 1\nvocabularies:\n  status:\n    values: [ok, failed]\n    slots: [{ field: status }]\n"


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3f} s ({self.cpu_seconds:.3f} s of CPU), {self.mebibytes:.0f} MiB"


def measure(command: list[str]) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"{command} failed")
    seconds = time.perf_counter() - start
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def compare(commands: list[list[str]], turns: int) -> list[Cost]:
    """Each command's median times and highest memory."""
    rounds = [[measure(command) for command in commands] for _ in range(turns)]
    return [
        Cost(
            statistics.median(it.seconds for it in runs),
            statistics.median(it.cpu_seconds for it in runs),
            max(it.mebibytes for it in runs),
        )
        for runs in zip(*rounds)
    ]


def check(root: Path, registry: Path) -> list[str]:
    return [VOCABLE, "check", "--root", str(root), "--registry", str(registry)]


def beside_others(root: Path, registry: Path, turns: int) -> None:
    oxlint = [str(TOOLS / "node_modules/.bin/oxlint"), "--silent"]
    commands = {
        "check": check(root, registry),
        "ast-grep": [
            str(TOOLS / "bin/ast-grep"),
            "scan",
            "--inline-rules",
            RULE,
            str(root),
        ],
        "ruff": [
            str(TOOLS / "bin/ruff"),
            "check",
            "--isolated",
            "--no-cache",
            "--select",
            "F",
            str(root),
        ],
        "oxlint, with its default rules": [
            *oxlint,
            "--config",
            str(TOOLS / "oxlint.json"),
            "--disable-nested-config",
        ],
    }
    if (root / ".oxlintrc.json").exists():
        commands["oxlint, as the tree sets it up"] = oxlint
    costs = dict(zip(commands, compare(list(commands.values()), turns)))
    for name, cost in costs.items():
        print(f"{name}: {cost}")
    print(f"check / ast-grep: {costs['check'].seconds / costs['ast-grep'].seconds:.2f}")
    for name in [it for it in costs if it.startswith("oxlint")]:
        linters = costs["ruff"].cpu_seconds + costs[name].cpu_seconds
        print(
            f"check / (ruff + {name}), in CPU time: {costs['check'].cpu_seconds / linters:.2f}",
            flush=True,
        )


def growth(name: str, small: list[str], large: list[str], turns: int) -> None:
    one, ten = compare([small, large], turns)
    ratios = f"{ten.seconds / one.seconds:.1f} times the time, {ten.mebibytes / one.mebibytes:.1f} times the memory"
    print(f"{name}: {one} to {ten}: {ratios}", flush=True)


def returns(size: int) -> Iterator[str]:
    yield "def f0(x):\n    return x"
    yield from (f"def f{n + 1}(x):\n    return f{n}(x)" for n in range(size))
    yield f"row = {{'status': f{size}('ok')}}"


def callers(size: int) -> Iterator[str]:
    yield "function f0(x) {\n  return { status: x };\n}"
    yield from (f"function f{n + 1}(x) {{\n  f{n}(x);\n}}" for n in range(size))
    yield f"f{size}('ok');"


def choices(size: int) -> Iterator[str]:
    yield "def f(x):\n    if x is None:\n        y = 'ok'"
    yield from (f"    elif x == 'k{n}':\n        y = 'v{n}'" for n in range(size))
    yield "    return {'status': y}"


def conditions(size: int) -> Iterator[str]:
    yield "def f(x, row):\n    y = 'ok'"
    yield from (
        f"    if x[{n}]:\n        z{n} = y = 'failed'\n        row.status = z{n}"
        for n in range(size)
    )
    yield "    return {'status': y}"


def cases(size: int) -> Iterator[str]:
    yield "function f(row) {\n  switch (row.status) {"
    yield from (
        f"    case 'k{n}':\n      return {{ status: 'ok' }};" for n in range(size)
    )
    yield "  }\n}"


def lookups(size: int) -> Iterator[str]:
    yield "def f(row):"
    yield from (
        f"    if row.get('status') == 'ok':\n        g{n}(row.get('status'))"
        for n in range(size)
    )


SHAPES: dict[str, Callable[[int], Iterator[str]]] = {
    "returns.py": returns,
    "callers.ts": callers,
    "choices.py": choices,
    "conditions.py": conditions,
    "cases.ts": cases,
    "lookups.py": lookups,
}


def against_size(root: Path, registry: Path, turns: int, scratch: Path) -> None:
    status, tenfold = scratch / "status.yaml", scratch / "tenfold"
    status.write_text(STATUS)
    for name, shape in SHAPES.items():
        small, large = scratch / f"small-{name}", scratch / f"large-{name}"
        for size, folder in [(1_000, small), (10_000, large)]:
            folder.mkdir()
            (folder / name).write_text("\n".join(shape(size)) + "\n")
        growth(name, check(small, status), check(large, status), turns)
    for copy in ["", *(f"copy{n}" for n in range(9))]:
        shutil.copytree(root, tenfold / copy)
    # Each glob of the registry is to cover the copies too. Owners and other symbols stay in the first.
    folders = "|".join(re.escape(it.name) for it in root.iterdir())
    widened = scratch / "widened.yaml"
    widened.write_text(
        re.sub(
            rf"""(?<=[ \[])["']?((?:{folders})/[\w/.*]*)["']?(?=[\s,\]])""",
            r'"**/\1"',
            registry.read_text(),
        )
    )
    for name, file in [
        ("the tree", widened),
        ("the tree with a slot on `status`", status),
    ]:
        growth(name, check(root, file), check(tenfold, file), max(1, turns // 3))


def against_base(root: Path, registry: Path, turns: int, scratch: Path) -> None:
    """Commits a copy of the tree, and changes one of its files."""
    copy = scratch / "gate" / root.resolve().name
    shutil.copytree(root, copy, ignore=shutil.ignore_patterns(".git"))
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in ["init --quiet", "add --all", "commit --quiet --message Base"]:
        subprocess.run([*git, *words.split()], cwd=copy, check=True)
    changed = max(copy.rglob("*.py"), key=lambda it: it.stat().st_size)
    changed.write_bytes(changed.read_bytes() + b"\nadded = 1\n")
    command = check(copy, registry)
    plain, gated = compare([command, [*command, "--base", "HEAD"]], turns)
    print(f"--base: {gated} against {plain}: {gated.seconds / plain.seconds:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("registry", type=Path)
    parser.add_argument("--turns", type=int, default=9)
    parser.add_argument(
        "--no-growth", action="store_true", help="only compare with other tools"
    )
    args = parser.parse_args()

    build = ["cargo", "build", "--profile", "dist", "--package", "checker"]
    subprocess.run(build, cwd=REPOSITORY, check=True)
    subprocess.run([sys.executable, "-m", "venv", TOOLS], check=True)
    subprocess.run(
        [
            TOOLS / "bin/pip",
            "install",
            "--quiet",
            "ast-grep-cli==0.51.3",
            "ruff==0.17.8",
        ],
        check=True,
    )
    npm = ["npm", "install", "--silent", "--prefix", str(TOOLS), "oxlint@1.51.0"]
    subprocess.run(npm, check=True)
    (TOOLS / "oxlint.json").write_text("{}")
    # oxlint finds its settings from the current folder.
    args.root, args.registry = args.root.resolve(), args.registry.resolve()
    os.chdir(args.root)
    beside_others(args.root, args.registry, args.turns)
    if args.no_growth:
        return
    with tempfile.TemporaryDirectory() as scratch:
        against_base(args.root, args.registry, args.turns, Path(scratch))
        against_size(args.root, args.registry, args.turns, Path(scratch))


if __name__ == "__main__":
    main()
