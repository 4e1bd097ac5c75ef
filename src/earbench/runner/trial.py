"""One case played to one target, and how that ended."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from earbench.model.errors import InputError, TargetError
from earbench.model.records import Case, Clip, Ending, Event, Seconds, Trial
from earbench.runner.secrets import redact
from earbench.targets.base import Target
from earbench.workers.worker import Worker, WorkerLostError, WorkerTimeoutError

# A case's audio, and a digest of what it was made from.
Render = Callable[[Case], tuple[Clip, str | None]]
_RENDER_LIMIT_S = 900


class Booth:
    """Lives in a worker. Loading and listening are separate calls, so the time-out is the target's alone."""

    def __init__(self, target: Target, render: Render) -> None:
        self._listen = target.open()
        self._render = render

    def load(self, case: Case) -> tuple[Seconds, str | None]:
        self._clip, digest = self._render(case)
        return self._clip.duration_s, digest

    def listen(self) -> list[Event]:
        start = time.perf_counter()
        return self._listen(self._clip, lambda: round(time.perf_counter() - start, 6))


@dataclass(frozen=True)
class Attempt:
    case: Case
    number: int


def play(worker: Worker[Booth], attempt: Attempt, timeout_s: Seconds | None) -> Trial:
    events: list[Event] = []
    digest = None

    def ended(ending: Ending, cause: Exception | None = None) -> Trial:
        detail = redact(str(cause))[:500] if cause else None
        return Trial(attempt.case.id, ending, tuple(events), detail, digest, attempt=attempt.number)

    try:
        duration_s, digest = worker.call(Booth.load, attempt.case, timeout_s=_RENDER_LIMIT_S)
    except (InputError, OSError, MemoryError, WorkerLostError, WorkerTimeoutError) as error:
        return ended("error", error)
    events.append(Event("audio_sent", 0.0, data={"duration_s": duration_s}))
    try:
        # The default leaves a slow recogniser room on a long clip.
        events += worker.call(Booth.listen, timeout_s=timeout_s or round(30 + 2 * duration_s))
    except WorkerTimeoutError as error:
        return ended("timeout", error)
    except (TargetError, WorkerLostError) as error:
        return ended("disconnected", error)
    except OSError as error:  # such as no room for a temporary file
        return ended("error", error)
    return ended("answered")
