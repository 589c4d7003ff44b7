"""The work of `project.rs`. Each run is noted in `$LEDGER`, apart from anything that the runtime keeps."""

import os
import signal
import time
from pathlib import Path

LEDGER = Path(os.environ["LEDGER"])


def is_first(name):
    try:
        (LEDGER / name).touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def add_line(path, line):
    """It also resolves a conflict, by keeping both sides."""
    lines = path.read_text().splitlines() if path.exists() else []
    lines = [it for it in lines if it[0] not in "<=>"]
    path.write_text("".join(f"{it}\n" for it in lines + [line] * (line not in lines)))


def do(envelope, prompt):
    todo, text = envelope["todo"]["id"], envelope["todo"]["text"]
    report = {"kind": "completed", "summary": f"Wrote {todo}.txt"}
    for earlier in envelope.get("waited_on", []):
        assert earlier["summary"] in prompt and Path(f"{earlier['id']}.txt").exists()
    match text:
        case "collide":
            (LEDGER / f"began-{todo}").touch()
            while len(list(LEDGER.glob("began-*"))) < 2:
                time.sleep(0.02)
            if "<<<<<<<" in Path("shared.txt").read_text():
                assert "merge_conflict" in prompt and "shared.txt" in prompt
            add_line(Path("shared.txt"), todo)
        case "discover":
            report["todos"] = [
                {"text": "found later", "waits_on": ["found"]},
                {"text": "found", "name": "found", "waits_on": [todo]},
            ]
        case "stumble" if is_first("stumbled"):
            Path("half.txt").write_text("half\n")
            todos = [{"text": "groundwork", "first": True}]
            return {"kind": "progressed", "summary": "Half", "todos": todos}
        case "ask" if "Call it teal" not in prompt:
            return {"kind": "blocked", "summary": "Unsure", "question": "Which name?"}
        case "meet a limit" if is_first("limited"):
            return "limited"
        case "die at work" if is_first("died"):
            Path("before-death.txt").write_text("kept\n")
            os.kill(os.getppid(), signal.SIGKILL)
            time.sleep(60)
        case "fail once" if is_first("failed"):
            Path("broken").touch()
        case "fail once":
            assert "the build is broken" in prompt
            Path("broken").unlink()
    add_line(Path(f"{todo}.txt"), text)
    return report


def work(envelope, prompt):
    run = f"{envelope['agent']} {envelope['turn']} {envelope['attempt']}\n"
    with open(LEDGER / "started", "a") as started:
        started.write(run)
    outcome = do(envelope, prompt)
    with open(LEDGER / "paid", "a") as paid:
        paid.write(run)
    return outcome
