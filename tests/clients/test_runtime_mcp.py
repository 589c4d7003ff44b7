"""`vocable-runtime mcp`, through the official client."""

import asyncio
import contextlib
import json
import os
import re
import shlex
import subprocess

import pytest
from mcp import Client, MCPError, StdioServerParameters

RUNTIME = os.environ["VOCABLE_RUNTIME"]


@pytest.fixture
def person(tmp_path):
    def run(line):
        command = [RUNTIME, "--json", *shlex.split(line)]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
        return json.loads(done.stdout)

    return run


@contextlib.asynccontextmanager
async def session(folder, *flags):
    server = StdioServerParameters(command=RUNTIME, args=["mcp", *flags], cwd=folder)
    async with Client(server) as client:

        async def call(tool, is_error=False, **arguments):
            result = await client.call_tool(tool, arguments)
            assert result.is_error == is_error, result.content
            return result.content[0].text

        call.client = client
        yield call


async def test_it_works_a_goal_to_its_end(tmp_path, person):
    async with session(tmp_path) as call:
        assert "store_missing" in await call("begin_turn", is_error=True)
        assert list(tmp_path.iterdir()) == []
        person("goal create g --validate 'echo no page; test -e page'")
        person("todo add g 'Write the page'")
        await call("add_todo", text="Publish it", waits_on=["t1"])

        first = await call("begin_turn")
        assert "Write the page" in first and "`finish_turn`" in first
        assert await call("begin_turn") == first
        said = await call("finish_turn", kind="completed", summary="Done")
        assert "validation_failed" in said and "| no page" in said
        assert "> no page" in await call("begin_turn")
        (tmp_path / "page").touch()
        report = {
            "kind": "completed",
            "summary": "Wrote it",
            "todos": [{"text": "Link it", "waits_on": ["t2"]}],
        }
        assert "added: t3" in await call("finish_turn", **report)
        assert "done before" in await call("finish_turn", **report)

        assert "> Wrote it" in await call("begin_turn")
        await call("ask", question="Which site?")
        waiting = await call("begin_turn")
        assert "Which site?" in waiting and "gate approve" not in waiting
        person("gate approve g g1 --answer 'The blue one'")
        assert "> The blue one" in await call("begin_turn")
        await call("finish_turn", kind="completed", summary="Published")
        assert "t3" in await call("list_todos")
        await call("begin_turn")
        assert "terminal" in await call(
            "finish_turn", kind="completed", summary="Linked"
        )
        assert (await call("begin_turn")).startswith("finished")
        [goal] = json.loads(await call("status"))["runtime_summaries"]["items"]
        assert (goal["status"], goal["done"]) == ("done", 3)
    assert person("quota show g")["spent"] == 4


async def test_an_agent_cannot_decide_a_gate_or_lift_a_hold(tmp_path, person):
    person("goal create g")
    for todo in ["held --hold Legal", "gated --requires publish:site", "free"]:
        person(f"todo add g {todo}")
    person("gate open g publish:site May?")
    person("gate refuse g g1")
    async with session(tmp_path) as call:
        tools = (await call.client.list_tools()).tools
        names = "begin_turn finish_turn ask add_todo list_todos status"
        assert " ".join(it.name for it in tools) == names
        with pytest.raises(MCPError, match="no tool"):
            await call("decide_gate", gate="g1", verdict="approved")
        for extra in [{"monitor": {"command": "true"}}, {"hold": "x"}]:
            await call("add_todo", is_error=True, text="x", **extra)
        await call("ask", question="Even now?")
        assert "todo is t3" in await call("begin_turn")
        for extra in [{"todo": "t1"}, {"effects": []}, {"kind": "approved"}]:
            await call("finish_turn", is_error=True, **{"kind": "completed", **extra})
        person("todo update g t3 --hold Wait")
        assert "is kept" in await call("finish_turn", kind="completed", summary="x")
        assert (await call("begin_turn")).startswith("ask_user")
    todos = person("todo list g")["todos"]
    assert [it["obstacle"] for it in todos] == ["hold", "refusal", "hold"]


async def test_sessions_hold_their_own_todos_for_as_long_as_they_last(tmp_path, person):
    person("goal create g --lease 2s")
    for text in ["one", "two"]:
        person(f"todo add g {text}")
    async with session(tmp_path) as call, session(tmp_path) as other:
        first, second = await call("begin_turn"), await other("begin_turn")
        assert "todo is t1" in first and "todo is t2" in second
        await asyncio.sleep(3)
        assert len(person("lease list g")["leases"]) == 2
    while person("lease list g")["leases"]:
        await asyncio.sleep(0.1)
    async with session(tmp_path) as call:
        turn = re.search(r"mcp-\w+", first)[0]
        said = await call("finish_turn", turn=turn, kind="completed", summary="Late")
        assert said.startswith("t1 completed")
        assert "interrupted" in await call("begin_turn")


async def test_it_asks_which_goal_and_pages_a_long_list(tmp_path, person):
    (tmp_path / "plan").write_text("work\n" * 120)
    for line in ["goal create a", "goal create b", "todo import b plan"]:
        person(line)
    async with session(tmp_path, "--agent", "bo", "--validate", "false") as call:
        assert "a, b" in await call("begin_turn", is_error=True)
        assert "agent bo" in await call("begin_turn", goal="b")
        assert "first finish" in await call("begin_turn", is_error=True, goal="a")
        assert "Opened g1" in await call("ask", goal="a", question="Elsewhere?")
        await call("finish_turn", is_error=True, goal="a", kind="completed")
        assert (await call("list_todos", page=3)).endswith("page 3 of 3.")
        assert "validator_failed" in await call(
            "finish_turn", kind="completed", summary="x"
        )


def test_a_line_that_is_no_json_gets_an_error(tmp_path):
    client = {"name": "raw", "version": "1"}
    params = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    with subprocess.Popen(
        [RUNTIME, "mcp"], cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:

        def ask(line):
            server.stdin.write(line.encode() + b"\n")
            server.stdin.flush()
            return json.loads(server.stdout.readline())

        request = {"jsonrpc": "2.0", "id": 1}
        assert "result" in ask(
            json.dumps({**request, "method": "initialize", "params": params})
        )
        assert "error" in ask("{not JSON") and "error" in ask("x" * (9 << 20))
        assert "result" in ask(json.dumps({**request, "method": "tools/list"}))
    assert server.returncode == 0
