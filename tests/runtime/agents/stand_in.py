#!/usr/bin/env python3
"""Stands in for `claude -p`, `codex exec` or any prompted command, by the name that it is run under.

Its lines have the shapes that those programs' own types give. `$WORK` names a module whose `work(envelope, prompt)`
does the todo, and gives a report or the name of a mishap. With none, the todo's text is that name.
"""

import json
import os
import runpy
import sys
import time
from pathlib import Path

COST = 0.25
TOKENS = (1000, 200)


def say(**line):
    print(json.dumps(line), flush=True)


def flag(name):
    return sys.argv[sys.argv.index(name) + 1]


def claude(outcome):
    assert "-p" in sys.argv and "--verbose" in sys.argv
    assert flag("--output-format") == "stream-json"
    assert "kind" in json.loads(flag("--json-schema"))["required"]

    def assistant(text, **rest):
        content = [{"type": "text", "text": text}]
        say(
            type="assistant",
            message={"content": content},
            **{"parent_tool_use_id": None, **rest},
        )

    models = {
        "m": {"inputTokens": 900, "cacheReadInputTokens": 100, "outputTokens": 200}
    }
    result = {
        "type": "result",
        "subtype": "success",
        "is_error": False,
        "total_cost_usd": COST,
        "modelUsage": models,
        "permission_denials": [],
    }
    done = {"kind": "completed", "summary": "Done", "question": None, "todos": []}
    say(type="system", subtype="init")
    # A subagent's error that the run gets over.
    assistant("API Error", error="rate_limit", parent_tool_use_id="toolu_1")
    match outcome:
        case "refuses":
            assistant("I will not do that.")
            result["result"] = "I will not do that."
        case "denied":
            denial = {"tool_name": "Edit", "tool_use_id": "toolu_2", "tool_input": {}}
            result |= {"permission_denials": [denial], "structured_output": done}
        case "limited":
            info = {
                "status": "rejected",
                "resetsAt": time.time() + float(os.environ.get("REST", "7200")),
            }
            say(type="rate_limit_event", rate_limit_info=info)
            assistant("Limit reached", error="rate_limit")
            result |= {"is_error": True, "result": "Limit reached"}
        case "bad key":
            assistant("Invalid API key", error="authentication_failed")
            result |= {"is_error": True, "result": "Invalid API key"}
        case "breaks":
            result |= {
                "subtype": "error_during_execution",
                "is_error": True,
                "errors": ["It broke"],
            }
        case report:
            assistant("Working on it.")
            result["structured_output"] = report if isinstance(report, dict) else done
    say(**result)


def codex(outcome):
    assert sys.argv[1] == "exec" and "--json" in sys.argv
    assert "kind" in json.loads(Path(flag("--output-schema")).read_text())["required"]

    def item(**fields):
        say(type="item.completed", item=fields)

    failures = {
        "limited": "exceeded retry limit, last status: 429 Too Many Requests",
        "bad key": "unexpected status 401 Unauthorized: Invalid API key",
        "breaks": "It broke",
    }
    report = (
        outcome
        if isinstance(outcome, dict)
        else {"kind": "completed", "summary": "Done"}
    )
    say(type="thread.started", thread_id="1")
    say(type="error", message="Reconnecting... 1/5")
    if isinstance(outcome, str) and outcome in failures:
        say(type="turn.failed", error={"message": failures[outcome]})
        sys.exit(1)
    if outcome != "sandboxed":
        item(type="command_execution", command="ls", exit_code=0, status="completed")
        item(type="command_execution", command="make", exit_code=2, status="failed")
    if outcome == "denied":
        item(
            type="file_change", changes=[{"path": "a", "kind": "add"}], status="failed"
        )
    text = "I will not do that." if outcome == "refuses" else json.dumps(report)
    item(type="agent_message", text=text)
    say(
        type="turn.completed",
        usage={"input_tokens": TOKENS[0], "output_tokens": TOKENS[1]},
    )


def prompted(report):
    assert os.environ["VOCABLE_RESULT"] in prompt
    Path(os.environ["VOCABLE_RESULT"]).write_text(
        json.dumps({**report, "cost_usd": COST})
    )


prompt = sys.stdin.read()
envelope = json.loads(Path(os.environ["VOCABLE_ENVELOPE"]).read_text())
assert envelope["todo"]["text"] in prompt
if arguments := os.environ.get("ARGUMENTS"):
    Path(arguments).write_text("\n".join(sys.argv[1:]))
if module := os.environ.get("WORK"):
    outcome = runpy.run_path(module)["work"](envelope, prompt)
else:
    outcome = envelope["todo"]["text"]
{"claude": claude, "codex": codex}.get(Path(sys.argv[0]).name, prompted)(outcome)
