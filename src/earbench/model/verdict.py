"""The judgement of one criterion, and the exit status that a set of them earns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Literal


class Status(IntEnum):
    DONE = 0
    FAILED = 1
    BAD_INPUT = 2
    UNDECIDED = 3


@dataclass(frozen=True)
class Verdict:
    id: str
    outcome: Literal["pass", "fail", "inconclusive", "untested"]
    value: float | None
    metric: str
    operator: str
    limit: float
    # The size of the sample, in what the metric counts: tokens for an error rate.
    n: int = 0
    interval: tuple[float, float] | None = None
    within_noise: bool = False
    # How many more of the same an inconclusive verdict needs, where that is known.
    more_needed: int | None = None
    by: Mapping[str, Any] = field(default_factory=dict)


def status_of(verdicts: Iterable[Verdict], *, complete: bool) -> Status:
    outcomes = {verdict.outcome for verdict in verdicts}
    if "fail" in outcomes:
        return Status.FAILED
    return Status.DONE if complete and outcomes <= {"pass"} else Status.UNDECIDED
