"""For each folder named on standard input, runs its program and prints what each site wrote.

It also plays `outside`, the library that the programs import and the checker cannot see.
"""

import contextlib
import enum
import json
import random
import resource
import signal
import sys
import types
import warnings
from collections.abc import Callable
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from pathlib import Path
from typing import Any

RUNS = 8
SECONDS = 0.1


class Spent(BaseException):
    """The program has had its time."""


class Program(Loader):
    """Imports the package `app`, and records its writes."""

    def __init__(self, root: Path) -> None:
        self.code = {
            f"app.{it.stem}": compile(it.read_text(), it.name, "exec")
            for it in root.glob("app/*.py")
        }
        self.writes: dict[int, set[str]] = {}
        self.is_spent = False

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return (
            ModuleSpec(name, self, is_package=name == "app")
            if name == "app" or name in self.code
            else None
        )

    def exec_module(self, module: types.ModuleType) -> None:
        if module.__name__ != "app":
            exec(self.code[module.__name__], vars(module))  # noqa: S102

    def note(self, site: int, value: object) -> None:
        for item in value if isinstance(value, list | tuple | set) else [value]:
            text = item.value if isinstance(item, enum.Enum) else item
            if isinstance(text, str) and text and not self.is_spent:
                self.writes.setdefault(site, set()).add(text[:5000])

    def stop(self, *_: object) -> None:
        self.is_spent = True
        raise Spent

    def run(self, seed: int) -> None:
        sys.modules["outside"] = library(random.Random(seed), self.note)
        with contextlib.suppress(Exception, Spent):
            signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS, SECONDS / 100)
            try:
                __import__("app.main")
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        for name in ["app", *self.code]:
            sys.modules.pop(name, None)


def library(chance: random.Random, note: Callable[[int, object], None]) -> Any:
    def text() -> str:
        return chance.choice(["v0", "v1", "v2", "v3", "a", "low", "high", "stranger"])

    class Row:
        def __init__(self, site: int) -> None:
            vars(self)["site"] = site

        def __setattr__(self, key: str, value: object) -> None:
            if key == "phase":
                note(vars(self)["site"], value)

        __setitem__ = setdefault = __setattr__

        def update(
            self, entries: dict[str, object] | None = None, **more: object
        ) -> None:
            self.phase = {**(entries or {}), **more}.get("phase")

    class Sink:
        def __getitem__(self, site: int) -> Row:
            return Row(site)

    def poke(container: Any) -> None:
        container[0 if isinstance(container, list) else "a"] = text()

    return types.SimpleNamespace(
        note=note,
        sink=Sink(),
        emit=lambda site, *entries, **more: Row(site).update(*entries, **more),
        coin=lambda: chance.random() < 0.5,
        rare=lambda: chance.random() < 0.2,
        text=text,
        row=lambda: types.SimpleNamespace(level=chance.choice(["low", "high"])),
        poke=poke,
        call=lambda function: function(text()),
        same=lambda value: value,
    )


def main() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    sys.setrecursionlimit(120)
    sys.unraisablehook = lambda _: None
    warnings.simplefilter("ignore")
    for line in sys.stdin:
        try:
            program = Program(Path(line.rstrip("\n")))
        except (SyntaxError, RecursionError):
            print("null", flush=True)
            continue
        signal.signal(signal.SIGVTALRM, program.stop)
        sys.meta_path.insert(0, program)
        for seed in range(RUNS):
            if not program.is_spent:
                program.run(seed)
        sys.meta_path.remove(program)
        print(
            json.dumps(
                {site: sorted(values) for site, values in program.writes.items()}
            ),
            flush=True,
        )


if __name__ == "__main__":
    main()
