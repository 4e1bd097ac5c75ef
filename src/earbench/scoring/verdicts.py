"""Judges criteria against the results."""

import re
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

import polars as pl

from earbench.conditions.parse import Condition
from earbench.conditions.rows import matching_rows
from earbench.criteria.judge import check_evidence, check_limit, verdict_of
from earbench.criteria.limits import Criterion, Limit
from earbench.formats.columns import resolve
from earbench.model.verdict import Verdict
from earbench.scoring.metrics import STATISTICS, Count, Duration, Rate, available, find_metric
from earbench.scoring.slices import slice_keys
from earbench.scoring.summary import summarise
from earbench.stats.intervals import mean_interval, quantile_interval, trials_needed

_VALUES_NEEDED = 20


def check_criteria(criteria: Iterable[Criterion], evidence: str) -> None:
    """Finds the mistakes that need no data, before any work is done."""
    check_evidence(evidence)
    for criterion in criteria:
        metric, _ = find_metric(criterion.metric)
        for limit in (criterion.limit, *criterion.limits.values()):
            check_limit(criterion.id, limit, is_rate=isinstance(metric, Rate))


def rows_meeting(condition: Condition, results: pl.DataFrame) -> pl.Series:
    return matching_rows(condition, results, partial(resolve, columns=results.columns))


def judge(criterion: Criterion, results: pl.DataFrame, evidence: str) -> list[Verdict]:
    """One verdict, or one for each slice."""
    if criterion.where:
        results = results.filter(rows_meeting(criterion.where, results))
    metric, statistic = find_metric(criterion.metric)
    criterion = replace(criterion, metric=f"{metric.name}.{statistic}" if statistic else metric.name)
    keys = slice_keys(results, criterion.by) if criterion.by else None
    limits = dict(criterion.limits)
    names = {_plain(name.split(",")): name for name in limits} | {_plain([name]): name for name in limits}
    verdicts = []
    if metric in available(results) and len(results):
        summary = summarise(results, [metric], keys)
        for row in summary.table.iter_rows(named=True):
            by = {name: row[name] for name in summary.by}
            own = _for_slice(criterion, by, limits.pop(names.get(_plain(by.values()), ""), None))
            if isinstance(metric, Duration):
                inside = (
                    results
                    if keys is None
                    else results.filter(
                        keys.select(pl.all_horizontal(keys[k].eq_missing(v) for k, v in by.items())).to_series()
                    )
                )
                verdict = _judge_duration(own, row[metric.name], inside[metric.name], str(statistic), evidence)
            elif isinstance(metric, Count):
                verdict = verdict_of(own, Fraction(row[metric.name]), len(results), None, 0, evidence)
            else:
                verdict = _judge_rate(own, metric, row, evidence)
            verdicts.append(replace(verdict, by=by))
    # A slice that has a limit and no rows must not pass by being absent.
    for name, limit in limits.items():
        by = dict(zip(keys.columns if keys is not None else (), name.split(","), strict=False))
        verdicts.append(replace(verdict_of(_for_slice(criterion, by, limit), None, 0, None, 0, evidence), by=by))
    return verdicts or [verdict_of(criterion, None, 0, None, 0, evidence)]


def _plain(values: Iterable[object]) -> tuple[str, ...]:
    """A slice's name, such that 10 finds 10.0."""
    return tuple(re.sub(r"^(-?\d+)\.0+$", r"\1", str(value).strip()).casefold() for value in values)


def _for_slice(criterion: Criterion, by: dict[str, Any], limit: Limit | None) -> Criterion:
    if not by:
        return criterion
    name = criterion.id
    if limit and name.lower().startswith(criterion.metric) and criterion.operator in name:
        shown = f"{float(limit.value * 100):g}%" if limit.percent else f"{float(limit.value):g}"
        name = f"{criterion.metric}{criterion.operator}{shown}"
    label = ", ".join(f"{column}={'' if value is None else value}" for column, value in by.items())
    return replace(criterion, id=f"{name} [{label}]", limit=limit or criterion.limit)


def _judge_rate(criterion: Criterion, rate: Rate, row: dict[str, Any], evidence: str) -> Verdict:
    count, base, limit = row[f"{rate.name}_count"], row[f"{rate.name}_base"], criterion.limit.value
    if not base:
        # Words invented on silence are errors although there is no rate, so they must not go unjudged.
        fails = count and criterion.operator[0] == "<"
        return replace(verdict_of(criterion, None, 0, None, 0, evidence), outcome="fail" if fails else "untested")
    needed = trials_needed(float(limit if criterion.operator[0] == ">" else 1 - limit))
    verdict = verdict_of(
        criterion,
        Fraction(count, base),
        base,
        (row[f"{rate.name}_low"], row[f"{rate.name}_high"]),
        needed,
        evidence,
    )
    if limit in (0, 1) and verdict.outcome == "inconclusive":  # a claim about these very cases
        return replace(verdict, outcome="pass" if criterion.met_by(Fraction(count, base)) else "fail")
    return verdict


def _judge_duration(
    criterion: Criterion, reduced: dict[str, Any], values: pl.Series, statistic: str, evidence: str
) -> Verdict:
    seconds, share = values.drop_nulls().cast(pl.Float64).to_numpy(), STATISTICS[statistic]
    interval = None
    if len(seconds) and share != 1:
        interval = mean_interval(seconds) if share is None else quantile_interval(seconds, share)
    value = reduced[statistic]
    return verdict_of(
        criterion,
        None if value is None else round(value, 9),
        len(seconds),
        interval,
        _VALUES_NEEDED,
        evidence,
    )
