"""The program that a worker process runs: it holds one object and calls its methods on request."""

import os
import pickle
import queue
import signal
import sys
import threading
from typing import IO, Any

import cloudpickle
import psutil


def kill_tree(pid: int) -> None:
    """Ends a process and whatever it started, such as a recogniser behind a shell script."""
    try:
        root = psutil.Process(pid)
        family = [*root.children(recursive=True), root]
    except psutil.NoSuchProcess:
        return
    for process in family:
        try:
            process.kill()
        except psutil.NoSuchProcess:
            continue


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    # Whatever the user's code prints or reads must not mix with the messages, or with `--json`.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return requests, replies


def _listen(requests: IO[bytes], inbox: "queue.SimpleQueue[bytes | None]") -> None:
    try:
        while True:
            inbox.put(pickle.load(requests))
    except (EOFError, pickle.UnpicklingError):
        # The bench was killed. Do not stay behind, even in the middle of a call that hangs.
        kill_tree(os.getpid())


def main() -> None:
    # Ctrl-C reaches every process of the terminal, and is for the bench to handle.
    signal.signal(signal.SIGINT, lambda *_: None)
    requests, replies = _take_pipes()
    sys.path[:] = pickle.load(requests)
    inbox: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    held: Any = None
    reply: tuple[Any, Exception | None]
    while (request := inbox.get()) is not None:
        try:
            function, arguments = pickle.loads(request)
            if held is None:
                held, reply = function(*arguments), (None, None)
            else:
                reply = (function(held, *arguments), None)
        except Exception as error:
            reply = (None, error)
        cloudpickle.dump(reply, replies)
        replies.flush()


if __name__ == "__main__":
    main()
