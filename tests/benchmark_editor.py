#!/usr/bin/env python3
"""Times the language server on a project: how soon an edit is answered, beside a cold check, and how its memory grows.

It opens one file after another and makes ten seeded edits in each, none of which is saved. Every other file has a site.
"""

import argparse
import json
import random
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parent.parent
EDITS_A_FILE = 10
STRING = re.compile(r"""(?<=["'])[A-Za-z_]+(?=["'])""")

Message = dict[str, Any]


class Server:
    def __init__(self, vocable: Path, root: Path) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([vocable, "server"], stdin=pipe, stdout=pipe)
        self.shown: dict[str, list[Message]] = {}
        hello = {"rootUri": root.as_uri(), "capabilities": {}}
        self.send({"id": 0, "method": "initialize", "params": hello})
        self.until(is_checked)

    def send(self, message: Message) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def tell(self, method: str, document: Message, **more: object) -> None:
        params = {"textDocument": document, **more}
        self.send({"method": f"textDocument/{method}", "params": params})

    def until(self, is_awaited: Callable[[Message], bool]) -> None:
        assert self.process.stdout
        while True:
            length = int(self.process.stdout.readline().split()[1])
            message = json.loads(self.process.stdout.read(length + 2))
            if message.get("method") == "textDocument/publishDiagnostics":
                self.shown[message["params"]["uri"]] = message["params"]["diagnostics"]
            if is_awaited(message):
                return

    def edit(self, uri: str, version: int, text: str) -> float:
        """The seconds until the file's diagnostics come."""
        start, document = time.perf_counter(), {"uri": uri, "version": version}
        self.tell("didChange", document, contentChanges=[{"text": text}])
        self.until(lambda it: document.items() <= it.get("params", {}).items())
        return time.perf_counter() - start

    def mebibytes(self) -> float:
        command = ["ps", "-o", "rss=", "-p", str(self.process.pid)]
        return int(subprocess.check_output(command)) / 1024


def is_checked(message: Message) -> bool:
    return message.get("method") == "vocable/checked"


def edited(rng: random.Random, text: str, lines: list[int]) -> str:
    """Misspells a string, on one of `lines` if any has one, or else adds a line."""
    strings = list(STRING.finditer(text))
    near = [it for it in strings if text.count("\n", 0, it.start()) + 1 in lines]
    if not strings or rng.random() < 0.3:
        return text + "\n"
    end = rng.choice(near or strings).end()
    return text[:end] + rng.choice("abcdefgh") + text[end:]


def cold(vocable: Path, root: Path) -> float:
    start = time.perf_counter()
    subprocess.run([vocable, "check"], cwd=root, capture_output=True, check=False)
    return time.perf_counter() - start


def milliseconds(times: list[float]) -> str:
    median, ninth = statistics.median(times), statistics.quantiles(times, n=10)[-1]
    return f"{median * 1000:.0f} ms at the median, and nine in ten within {ninth * 1000:.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path, help="a git repository with a registry")
    parser.add_argument(
        "--vocable", type=Path, default=REPOSITORY / "target/dist/vocable"
    )
    parser.add_argument("--edits", type=int, default=1000)
    args = parser.parse_args()
    vocable, root, rng = args.vocable.resolve(), args.root.resolve(), random.Random(1)

    def output(*command: str | Path) -> str:
        return subprocess.check_output(command, cwd=root, text=True)

    sites: dict[str, list[int]] = {}
    for site in json.loads(output(vocable, "sites", "--format", "json"))["sites"]:
        sites.setdefault(site["path"], []).append(site["line"])
    code = output("git", "ls-files", "-z", "*.py", "*.ts", "*.tsx", "*.rs").split("\0")[
        :-1
    ]

    server = Server(vocable, root)
    firsts: list[float] = []
    wholes, colds, memory, alike, with_findings = [], [], [], 0, 0
    for number in range(args.edits // EDITS_A_FILE):
        path = rng.choice(code if number % 2 else sorted(sites))
        uri, text = (root / path).as_uri(), (root / path).read_text()
        server.tell("didOpen", {"uri": uri, "version": 0, "text": text})
        for version in range(1, EDITS_A_FILE + 1):
            text = edited(rng, text, sites.get(path, []))
            firsts.append(server.edit(uri, version, text))
        start, first = time.perf_counter(), server.shown[uri]
        server.until(is_checked)
        wholes.append(firsts[-1] + time.perf_counter() - start)
        memory.append(server.mebibytes())
        with_findings += bool(first or server.shown[uri])
        alike += bool(first) and first == server.shown[uri]
        if number % 10 == 0:
            colds.append(cold(vocable, root))
        server.tell("didClose", {"uri": uri})
    server.process.kill()

    against = statistics.median(colds)
    print(f"A cold check: {against * 1000:.0f} ms")
    print(
        f"An edited file: {milliseconds(firsts)}: {statistics.median(firsts) / against:.1%}"
    )
    print(
        f"The whole project: {milliseconds(wholes)}: {statistics.median(wholes) / against:.0%}"
    )
    print(
        f"The first answer was the last in {alike} of the {with_findings} files with findings"
    )
    growth = f"{memory[-1] / memory[0]:.2f}, and at most {max(memory) / memory[0]:.2f}"
    print(
        f"Memory: {memory[0]:.0f} MiB after {EDITS_A_FILE} edits, {memory[-1]:.0f} MiB at the end: {growth}"
    )


if __name__ == "__main__":
    main()
