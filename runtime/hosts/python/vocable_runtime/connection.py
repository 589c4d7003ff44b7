"""The child process. Every call is safe to repeat, so one that it dies in is sent to the next."""

import json
import os
import subprocess
import threading
import time
from collections.abc import Mapping
from contextlib import suppress

from .agent import ErrorCode, Failure, StoreOutcome, parse_failure

TRIES = 5


class VocableError(Exception):
    """A refusal, or a store's fault. After an ambiguous one, send the change again with this `op`."""

    def __init__(self, failure: Failure, op: str | None = None) -> None:
        super().__init__(failure, op)
        self.failure = failure
        self.code = failure["error_code"]
        self.op = op

    def __str__(self) -> str:
        return f"{self.failure['message']}; {self.failure['advice']}"


class Connection:
    def __init__(self, binary: str, store: str | None) -> None:
        self._binary = binary
        # Each child must find the same store. Arguments, unlike the environment, are public.
        self._folder = os.getcwd()
        self._environment = {
            **os.environ,
            **({} if store is None else {"VOCABLE_STORE": store}),
        }
        self._child: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def another(self) -> "Connection":
        other = Connection(self._binary, None)
        other._folder, other._environment = self._folder, self._environment
        return other

    def call(
        self, method: str, params: Mapping[str, object], op: str | None = None
    ) -> object:
        request = json.dumps(
            {"jsonrpc": "2.0", "id": 1, "method": method, "params": params},
            allow_nan=False,
        )
        for tried in range(TRIES):
            time.sleep(0.05 * tried)
            line = self._exchange(request)
            if line is not None:
                reply = json.loads(line)
                if "error" in reply:
                    raise VocableError(parse_failure(reply["error"]["data"]), op)
                return reply["result"]
        failure: Failure = {
            "error_code": ErrorCode.STORE_ERROR,
            "outcome": StoreOutcome.AMBIGUOUS,
            "message": f"{self._binary} ended {TRIES} times without an answer",
            "advice": "see its standard error, and try again under the same id",
        }
        raise VocableError(failure, op)

    def close(self) -> None:
        with self._lock:
            self._end()

    def _exchange(self, request: str) -> bytes | None:
        with self._lock:
            child = self._child = self._child or subprocess.Popen(
                [self._binary, "serve"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=self._folder,
                env=self._environment,
            )
            assert child.stdin and child.stdout
            line = b""
            try:
                with suppress(BrokenPipeError):
                    child.stdin.write(f"{request}\n".encode())
                    child.stdin.flush()
                    line = child.stdout.readline()
            finally:
                # After a KeyboardInterrupt too, or the next call would read this one's reply.
                if not line.endswith(b"\n"):
                    child.kill()
                    self._end()
            return line if line.endswith(b"\n") else None

    def _end(self) -> None:
        child, self._child = self._child, None
        if child:
            # Leaving the block closes its input, and waits for it.
            with suppress(BrokenPipeError), child:
                pass
