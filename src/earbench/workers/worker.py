"""One object in a process of its own, whose calls can be given a time limit.

Only killing a process stops native code that hangs. The process starts from a module of ours, not through
`multiprocessing`, so the caller's script needs no `__main__` guard and a notebook's functions can be sent.
"""

import os
import pickle
import queue
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, Generic, TypeVar

import cloudpickle

from earbench.model.errors import InputError
from earbench.model.records import Seconds
from earbench.workers.child import kill_tree

Held = TypeVar("Held")
Result = TypeVar("Result")
START_LIMIT_S = 900


class WorkerLostError(Exception):
    """The process ended in the middle of a call."""


class WorkerTimeoutError(Exception):
    """The call ran past its limit, and the process was killed."""


class Worker(Generic[Held]):
    """After a time-out or a crash, `start` makes a fresh process with a fresh object."""

    def __init__(self, build: Callable[[], Held]) -> None:
        self._build = build
        self._process: subprocess.Popen[bytes] | None = None
        self._replies: queue.SimpleQueue[tuple[Any, Exception | None] | None] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._closed = False
        # A killed process cannot remove its temporary files, so they go where this one can.
        self._scratch = tempfile.TemporaryDirectory(prefix="earbench-", ignore_cleanup_errors=True)

    def start(self) -> None:
        """Builds the object, unless it is there already. The time this takes is part of no call."""
        with self._lock:
            if self._closed:
                raise WorkerLostError("the worker is closed")
            if self._process:
                return
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "earbench.workers.child"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"TMPDIR": self._scratch.name},
            )
            self._replies = queue.SimpleQueue()
            threading.Thread(target=_collect, args=(self._process.stdout, self._replies), daemon=True).start()
        self._send(sys.path)
        try:
            self.call(self._build, timeout_s=START_LIMIT_S)
        except (WorkerLostError, WorkerTimeoutError) as error:
            raise InputError(f"the target did not start: {error}.") from None

    def call(self, method: Callable[..., Result], *arguments: object, timeout_s: Seconds | None = None) -> Result:
        """Runs `method(held, *arguments)` in the process, and raises here what it raises there."""
        self._send(cloudpickle.dumps((method, arguments)))
        try:
            reply = self._replies.get(timeout=timeout_s)
        except queue.Empty:
            self._stop()
            raise WorkerTimeoutError(f"no answer within {timeout_s:g} s") from None
        if reply is None:
            raise WorkerLostError(f"the process ended with status {self._stop(wait_s=1)}")
        result: Result
        result, error = reply
        if error:
            raise error
        return result

    def close(self, *, wait_s: Seconds = 0) -> None:
        """Ends the process for good. With `wait_s`, it first gets the chance to flush its own files."""
        self._closed = True
        if wait_s:
            self._send(None)
        self._stop(wait_s)
        self._scratch.cleanup()

    def _send(self, message: object) -> None:
        # A dead process shows itself in the replies.
        with suppress(OSError, ValueError):
            if (process := self._process) and process.stdin:
                pickle.dump(message, process.stdin)
                process.stdin.flush()

    def _stop(self, wait_s: Seconds = 0) -> int | None:
        with self._lock:
            process, self._process = self._process, None
        if process is None:
            return None
        try:
            process.wait(wait_s)
        except subprocess.TimeoutExpired:
            kill_tree(process.pid)
        with suppress(OSError):
            if process.stdin:
                process.stdin.close()
        return process.wait()


def _collect(pipe: IO[bytes], replies: "queue.SimpleQueue[Any]") -> None:
    with pipe, suppress(Exception):
        while True:
            replies.put(pickle.load(pipe))
    replies.put(None)
