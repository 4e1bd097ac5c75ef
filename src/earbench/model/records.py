"""What is said to a target, and what happens then. No record here holds a score."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Seconds: TypeAlias = float
Hertz: TypeAlias = int
Decibels: TypeAlias = float
Source: TypeAlias = Literal["observed", "reported", "modelled"]
# `error` is the bench's own fault, so it never counts against the target.
Ending: TypeAlias = Literal["answered", "timeout", "disconnected", "error"]


@dataclass(frozen=True)
class Case:
    """What to say and what to expect. `factors` holds every other column."""

    id: str
    ref: str
    audio: Path | None
    factors: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Clip:
    """Mono audio, as floats from -1 to 1."""

    samples: NDArray[np.float32]
    rate_hz: Hertz
    name: str = "clip"

    @property
    def duration_s(self) -> Seconds:
        return len(self.samples) / self.rate_hz


@dataclass(frozen=True)
class Event:
    """One thing that happened, timed from the start of its trial on the bench's monotonic clock."""

    name: str
    time_s: Seconds
    source: Source = "observed"
    data: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Trial:
    """One playing of a case. Its key is case, device, repeat and attempt."""

    case: str
    ending: Ending
    events: tuple[Event, ...] = ()
    detail: str | None = None
    # Lets a resumed run notice that a recording was replaced.
    audio_digest: str | None = None
    device: str = ""
    repeat: int = 1
    attempt: int = 1
