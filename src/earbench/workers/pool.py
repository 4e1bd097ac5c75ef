"""Spreads items over workers."""

import queue
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from typing import Generic, Self, TypeVar

from earbench.workers.worker import Held, Result, Worker

Item = TypeVar("Item")


class Pool(Generic[Held]):
    """`jobs` workers, each holding what `build` returns. Entering starts them, and raises if one cannot."""

    def __init__(self, build: Callable[[], Held], jobs: int) -> None:
        self._workers = [Worker(build) for _ in range(jobs)]
        self._threads = ThreadPoolExecutor(jobs)

    def __enter__(self) -> Self:
        try:
            list(self._threads.map(Worker.start, self._workers))
        except BaseException as error:
            self.__exit__(type(error))
            raise
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        with ThreadPoolExecutor(len(self._workers)) as closers:
            list(closers.map(lambda worker: worker.close(wait_s=0 if error else 2), self._workers))
        self._threads.shutdown(cancel_futures=True)

    def each(self, task: Callable[[Worker[Held], Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """Yields `task(worker, item)` for each item, as each ends. Items are drawn only as workers come free."""
        idle: queue.SimpleQueue[Worker[Held]] = queue.SimpleQueue()
        for worker in self._workers:
            idle.put(worker)

        def work(item: Item) -> Result:
            worker = idle.get()
            try:
                worker.start()
                return task(worker, item)
            finally:
                idle.put(worker)

        waiting = iter(items)
        running: set[Future[Result]] = set()
        while True:
            running |= {self._threads.submit(work, item) for item in islice(waiting, len(self._workers) - len(running))}
            if not running:
                return
            # Windows delivers Ctrl-C only between waits.
            done, running = wait(running, timeout=0.2, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)
