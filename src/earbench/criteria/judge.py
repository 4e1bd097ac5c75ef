"""The rule that turns a value, its interval and its sample size into a verdict."""

from fractions import Fraction
from typing import Literal

from earbench.criteria.limits import Criterion, Limit
from earbench.model.errors import InputError, unknown
from earbench.model.verdict import Verdict

EVIDENCE = ("default", "strict", "none")


def check_evidence(evidence: str) -> None:
    if evidence not in EVIDENCE:
        raise unknown("evidence", evidence, EVIDENCE)


def check_limit(name: str, limit: Limit, *, is_rate: bool) -> None:
    # Read as 500%, "error_rate<=5" would pass anything.
    if is_rate and abs(limit.value) > 1 and not limit.percent:
        value = float(limit.value)
        raise InputError(
            f"'{name}': a rate is a fraction or a percentage."
            f" Write {value:g}% or {value / 100:g}, or {value * 100:g}% if that is meant."
        )
    if limit.percent and not is_rate:
        raise InputError(f"'{name}': this metric is not a rate, so its limit has no %.")


def verdict_of(
    criterion: Criterion,
    value: Fraction | float | None,
    n: int,
    interval: tuple[float, float] | None,
    needed: int,
    evidence: str,
) -> Verdict:
    """`needed` is the least sample that could show the limit."""
    limit = float(criterion.limit.value)
    crosses = interval is not None and interval[0] < limit < interval[1]
    short = evidence != "none" and n < needed
    outcome: Literal["pass", "fail", "inconclusive", "untested"]
    if value is None:
        outcome = "untested"
    elif evidence == "strict" and crosses:
        outcome = "inconclusive"
    elif not criterion.met_by(value):
        outcome = "fail"
    else:
        outcome = "inconclusive" if short else "pass"
    return Verdict(
        criterion.id,
        outcome,
        None if value is None else float(value),
        criterion.metric,
        criterion.operator,
        limit,
        n,
        interval,
        within_noise=crosses and outcome in ("pass", "fail"),
        more_needed=needed - n if short and outcome == "inconclusive" else None,
    )
