"""Judges a comparison, so that it can fail a build."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from earbench.criteria.judge import check_evidence, check_limit, verdict_of
from earbench.criteria.limits import Criterion
from earbench.model.errors import unknown
from earbench.model.verdict import Verdict
from earbench.scoring.comparison import COMPARED, COUNTS, Comparison, Group

_GUARDED = ("error_rate", "sentence_error_rate")
# On fewer rows, even a large regression may not be significant.
_ROWS_NEEDED = 20


def check_change_criteria(criteria: Sequence[Criterion], evidence: str) -> None:
    check_evidence(evidence)
    known = [*(f"{name}_change" for name in COMPARED), *COUNTS]
    for criterion in criteria:
        if criterion.metric not in known:
            raise unknown("metric of a comparison", criterion.metric, known)
        check_limit(criterion.id, criterion.limit, is_rate=criterion.metric not in COUNTS)


def judge_change(criterion: Criterion, group: Group, evidence: str) -> Verdict:
    if criterion.metric in COUNTS:
        count = len(getattr(group, criterion.metric))
        return verdict_of(criterion, Fraction(count) if group.n else None, group.n, None, 0, evidence)
    if not (change := group.changes.get(criterion.metric.removesuffix("_change"))):
        return verdict_of(criterion, None, 0, None, 0, evidence)
    # The margin of error must fit within the limit, and it shrinks with the root of the sample.
    margin, limit = change.interval[1] - change.difference, abs(float(criterion.limit.value))
    needed = int(change.base * (margin / limit) ** 2) + 1 if 0 < limit < margin else 0
    return verdict_of(criterion, Fraction(change.net, change.base), change.base, change.interval, needed, evidence)


def regression_verdicts(comparison: Comparison) -> list[Verdict]:
    """A verdict on each guarded rate overall, and a failure for each slice that is significantly worse."""
    verdicts = []
    for group in (comparison.overall, *comparison.slices):
        label = ", ".join(f"{column}={value}" for column, value in group.by.items())
        for name in _GUARDED:
            title = f"no regression in {name}" + (f" [{label}]" if label else "")
            verdict = Verdict(title, "untested", None, f"{name}_change", "<=", 0, by=group.by)
            if change := group.changes.get(name):
                verdict = replace(verdict, value=change.difference, n=change.base, interval=change.interval)
                if change.regressed:
                    verdict = replace(verdict, outcome="fail")
                elif change.worse and group.n < _ROWS_NEEDED:
                    verdict = replace(verdict, outcome="inconclusive")
                else:
                    verdict = replace(verdict, outcome="pass", within_noise=change.worse)
            if verdict.outcome == "fail" or not group.by:
                verdicts.append(verdict)
    return verdicts
