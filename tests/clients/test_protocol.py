"""What no real client would send. Each gets an error, and the server goes on."""

import json
import subprocess

import pytest
from shop import VOCABLE


def framed(body):
    body = (
        body
        if isinstance(body, bytes)
        else json.dumps({"jsonrpc": "2.0", **body}).encode()
    )
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


class Wire:
    def __init__(self, process):
        self.process = process

    def send(self, *frames):
        self.process.stdin.write(b"".join(frames))
        self.process.stdin.flush()

    def answer(self):
        while True:
            length = int(self.process.stdout.readline().split()[1])
            message = json.loads(self.process.stdout.read(length + 2))
            if "method" not in message:
                return message["id"], message.get("error", {}).get("code")

    def ask(self, method, params=None):
        self.send(framed({"id": 1, "method": method, "params": params}))
        return self.answer()[1]


def started(shop, command):
    pipe = subprocess.PIPE
    return subprocess.Popen([VOCABLE, command], cwd=shop.root, stdin=pipe, stdout=pipe)


@pytest.fixture
def wire(shop):
    with started(shop, "server") as process:
        wire = Wire(process)
        assert wire.ask("shutdown") == -32002
        assert wire.ask("initialize", {"capabilities": {}}) is None
        yield wire
        assert wire.ask("shutdown") is None
        assert wire.ask("shutdown") == -32600
        wire.send(framed({"method": "exit"}))
        assert process.wait() == 0


@pytest.mark.parametrize(
    ("sent", "answer"),
    [
        (framed(b"{ no json"), (None, -32700)),
        (framed(b'"\xff"'), (None, -32700)),
        (framed(b"[" * 100_000), (None, -32700)),
        (b"Content-Length: 99999999999999\r\n\r\n", (None, -32700)),
        (b'Content-Type: text\r\n\r\n{"id": 7}', (None, -32700)),
        (framed(b"[1]"), (None, -32600)),
        (framed({"id": 7, "method": 3}), (7, -32600)),
        (framed({"id": "a", "method": "no/such"}), ("a", -32601)),
        (framed({"id": 7, "method": "textDocument/hover", "params": {}}), (7, -32602)),
    ],
    ids=range(9),
)
def test_a_malformed_message_to_the_language_server(wire, sent, answer):
    wire.send(sent)
    assert wire.answer() == answer


def test_places_that_do_not_exist(wire, shop):
    wire.send(framed({"method": "textDocument/didChange", "params": 3}))
    files = [
        (shop.root / it).as_uri() for it in ("api/orders.py", "semantics.yaml", "no.py")
    ]
    for uri in [*files, "untitled:one"]:
        for line, character in [(0, 999), (999, 0), (999, 5)]:
            position = {"line": line, "character": character}
            at = {"textDocument": {"uri": uri}, "position": position}
            for method in ("hover", "completion", "definition"):
                assert wire.ask(f"textDocument/{method}", at) is None


def test_work_is_dropped_once_it_is_outdated_or_cancelled(wire, shop):
    """Fixes wait for a check of the whole, which an edit just before them has put off."""
    document = {"uri": (shop.root / "worker/new.py").as_uri(), "version": 1}
    start = {"line": 0, "character": 0}
    params = {
        "textDocument": document,
        "range": {"start": start, "end": start},
        "context": {},
    }

    def edit(text):
        changed = {"textDocument": document, "contentChanges": [{"text": text}]}
        return framed({"method": "textDocument/didChange", "params": changed})

    fixes = framed({"id": 7, "method": "textDocument/codeAction", "params": params})
    wire.send(edit("a = 1"), fixes, edit("a = 2"))
    assert wire.answer() == (7, -32801)
    wire.send(
        edit("a = 3"), fixes, framed({"method": "$/cancelRequest", "params": {"id": 7}})
    )
    assert wire.answer() == (7, -32800)


def test_the_language_server_ends_with_its_input(shop):
    with started(shop, "server") as process:
        process.stdin.close()
        assert process.wait() == 1


def test_a_malformed_message_to_the_mcp_server(shop):
    def ask(line):
        process.stdin.write(line + b"\n")
        process.stdin.flush()
        return json.loads(process.stdout.readline())

    def request(method, **params):
        return json.dumps(
            {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        ).encode()

    with started(shop, "mcp") as process:
        assert "error" in ask(b"{ no json")
        who = {"name": "test", "version": "1"}
        hello = request(
            "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=who
        )
        assert ask(hello)["result"]["serverInfo"]["name"] == "vocable"
        for line in [
            b"{ no json",
            b"\xff",
            b"[1]",
            b'"%s"' % (b"x" * 3_000_000),
            request("no/such"),
        ]:
            assert "error" in ask(line)
        assert "paid" in str(
            ask(request("tools/call", name="values", arguments={"name": "status"}))
        )
        process.stdin.close()
        assert process.wait() == 0
