"""Describes a score, a comparison or an audit as a report."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, TypeAlias

import polars as pl

from earbench.model.errors import some
from earbench.model.verdict import Verdict
from earbench.report.description import Column, Report, Table
from earbench.scoring.metrics import METRICS, Count, Duration, Rate
from earbench.scoring.score import Score
from earbench.scoring.summary import Summary

if TYPE_CHECKING:
    from earbench.auditing.audit import Audit
    from earbench.scoring.comparison import Comparison

Findings: TypeAlias = "Score | Comparison | Audit"
_WORST_ROWS = 200


def describe(found: Findings) -> Report:
    from earbench.scoring.comparison import Comparison

    if isinstance(found, Score):
        title, tables, warnings, inputs = (
            "Score",
            _score_tables(found),
            warnings_of(found),
            found.source.inputs,
        )
    elif isinstance(found, Comparison):
        title, tables, inputs = (
            "Comparison",
            _comparison_tables(found),
            (*found.a.source.inputs, *found.b.source.inputs),
        )
        warnings = [f"{name}: {text}" for name, side in (("A", found.a), ("B", found.b)) for text in warnings_of(side)]
        warnings += [
            f"{len(ids):,} left out, only in {name}: {some(ids)}"
            for name, ids in (("A", found.only_a), ("B", found.only_b))
            if ids
        ]
    else:
        title, tables, inputs = "Audit", _audit_tables(found), found.inputs
        warnings = [] if found.risk else ["Label risk was not rated: there is no script (录音文本) column."]
    facts = {"Inputs": ", ".join(dict.fromkeys(inputs)), "Signature": found.signature}
    if isinstance(found, Score) and found.source.run:
        facts["Target"] = found.source.run["settings"]["target"]
    shown = tuple(table for table in (*tables, _verdicts(found.verdicts)) if len(table.rows))
    return Report(title, found.status, shown, tuple(warnings), facts)


def warnings_of(score: Score) -> list[str]:
    source = score.source
    lists = {
        "with no hypothesis, counted as deletions": score.missing,
        "with no reference, not scored": source.extra,
        "not played yet, so the run is unfinished": source.unplayed,
        "not scored, through a fault of the bench": [f"{error['id']} ({error['detail']})" for error in source.errors],
    }
    return [f"{len(ids):,} {what}: {some(ids)}" for what, ids in lists.items() if ids]


def _score_tables(score: Score) -> Iterator[Table]:
    trials, overall = score.results.trials, score.summary.table.row(0, named=True)
    rates = [
        metric for metric in score.summary.metrics
        if isinstance(metric, Rate) and (overall[f"{metric.name}_base"] or metric.name == "error_rate")
        and (metric.telling is None or trials.select(metric.telling).item())
    ]  # fmt: skip
    counts = (
        Column(metric.name, metric.english, "count") for metric in score.summary.metrics if isinstance(metric, Count)
    )
    yield Table("Counts", tuple(counts), score.summary.table)
    rows = [
        {
            "metric": rate.english,
            **{f"value{end}": overall[rate.name + end] for end in ("", "_low", "_high", "_count", "_base")},
        }
        for rate in rates
    ]
    columns = (
        Column("metric", "Metric"),
        Column("value", "Value [95% interval]", "rate"),
        Column("value_count", "Count", "count"),
        Column("value_base", "Of", "count"),
    )
    yield Table("Rates", columns, pl.DataFrame(rows))
    for metric in score.summary.metrics:
        if isinstance(metric, Duration):
            times = score.summary.table[metric.name].struct.unnest()
            yield Table(
                f"{metric.english} (s)",
                tuple(Column(name, name, "count" if name == "n" else "number") for name in times.columns),
                times,
            )
    if score.commands:
        yield _slices(score.commands.summary)
        mistakes = score.commands.confusions.filter(pl.col("outcome") != "correct").sort(
            "count", descending=True, maintain_order=True
        )
        yield Table(
            "Command confusions",
            (*_texts("command", "heard", "outcome"), Column("count", "Count", "count")),
            mistakes,
            5,
        )
    yield from map(_slices, score.slicings)
    if score.sounds:
        tables = score.sounds
        wrong = pl.col("wrong").list.eval(
            pl.format("{}{}×{}", *(pl.element().struct.field(name) for name in ("character", "tone", "count")))
        )
        for title, table in (
            ("Same syllable and tone", tables.same_tone),
            ("Same syllable, other tone", tables.other_tone),
        ):
            yield Table(
                title,
                (
                    *_texts("character", "syllable", "tone"),
                    Column("count", "Count", "count"),
                    *_texts("wrong"),
                ),
                table.with_columns(wrong.list.join(" ")),
                3,
            )
        for title, table in (("Initials confused", tables.initials), ("Finals confused", tables.finals)):
            yield Table(title, (*_texts("expected", "heard"), Column("count", "Count", "count")), table, 3)
    if score.results.edits is not None:
        worst = (
            trials.filter(pl.col("errors") > 0)
            .select("row", "id", "ref", "hyp", "errors")
            .top_k(_WORST_ROWS, by=["errors", "row"], reverse=[False, True])
        )
        yield Table(
            "Worst trials",
            (*_texts("id", "ref", "hyp"), Column("errors", "Errors", "count")),
            worst.sort("errors", "row", descending=[True, False]),
            3,
        )


def _texts(*names: str) -> tuple[Column, ...]:
    return tuple(Column(name, name) for name in names)


def _slices(summary: Summary) -> Table:
    rates = (Column(name, METRICS[name].english, "rate") for name in ("error_rate", "sentence_accuracy"))
    return Table(
        f"By {' × '.join(summary.by)}",
        (*_texts(*summary.by), Column("n", "Trials", "count"), *rates),
        summary.table,
    )


def _comparison_tables(found: "Comparison") -> Iterator[Table]:
    groups = (found.overall, *found.slices)
    names = [", ".join(f"{column}={value}" for column, value in group.by.items()) or "all" for group in groups]
    for metric in found.overall.changes:
        if metric == "sentence_accuracy":  # the mirror of the sentence error rate
            continue
        rows = [
            {
                "rows": name, "n": group.n, "a": change.a, "b": change.b, "change": change.difference,
                "change_low": change.interval[0], "change_high": change.interval[1], "p": change.p_value,
                "finding": ("worse" if change.worse else "better") if change.significant else "within noise",
            }
            for name, group in zip(names, groups, strict=True) if (change := group.changes.get(metric))
        ]  # fmt: skip
        columns = (
            *_texts("rows"),
            Column("n", "Trials", "count"),
            Column("a", "A", "rate"),
            Column("b", "B", "rate"),
            Column("change", "B - A [95% interval]", "change"),
            Column("p", "p", "number"),
            *_texts("finding"),
        )
        yield Table(METRICS[metric].english, columns, pl.DataFrame(rows))
    for title, ids in (
        ("Newly broken", found.overall.newly_broken),
        ("Newly fixed", found.overall.newly_fixed),
    ):
        yield Table(
            f"{title}: {len(ids):,}",
            _texts("id", "ref", "hyp_a", "hyp_b"),
            found.changed.filter(pl.col("id").is_in(ids)),
            3,
        )


def _audit_tables(found: "Audit") -> Iterator[Table]:
    totals = (
        *(Column(name, name, "count") for name in ("n", "low", "medium", "high", "unrated")),
        Column("high_risk_rate", "High risk", "rate"),
        Column("mean_similarity", "Mean similarity", "number"),
    )
    if found.risk:
        yield Table("Label risk", totals, pl.DataFrame([found.risk]))
    if found.labellers is not None:
        yield Table("By labeller", (*_texts("labeller"), *totals), found.labellers)
    if found.risky is not None:
        yield Table(
            "Labels to check",
            (*_texts("id", "script", "ref"), Column("similarity", "Similarity", "number"), *_texts("risk")),
            found.risky,
            5,
        )
    if found.contradicted is not None:
        yield Table(
            "Labels that systems contradict alike",
            (*_texts("id", "ref", "hyp"), Column("systems", "Systems", "count")),
            found.contradicted,
            5,
        )


def _verdicts(verdicts: Sequence[Verdict]) -> Table:
    def row(verdict: Verdict) -> dict[str, str]:
        is_rate = verdict.metric.endswith(("_rate", "_accuracy", "_change"))
        note = (
            "within noise"
            if verdict.within_noise
            else f"needs {verdict.more_needed:,} more"
            if verdict.more_needed
            else ""
        )
        value = "-" if verdict.value is None else format(verdict.value, ".2%" if is_rate else "g")
        return {
            "criterion": verdict.id,
            "value": value,
            "n": f"{verdict.n:,}",
            "outcome": verdict.outcome.upper(),
            "note": note,
        }

    return Table(
        "Verdicts",
        _texts("criterion", "value", "n", "outcome", "note"),
        pl.DataFrame(map(row, verdicts)),
        len(verdicts),
    )
