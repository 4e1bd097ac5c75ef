"""Every trial, the worst first."""

from collections.abc import Iterator

import polars as pl

from earbench.report.alignment import Step, align
from earbench.report.content.context import clip_note
from earbench.report.content.measures import Measures
from earbench.report.content.slices import plain_factors
from earbench.report.description import Column, Depth, Row, Table
from earbench.report.language import Language
from earbench.scoring.metrics import RIGHT
from earbench.scoring.score import Score


def steps_of(score: Score, trials: pl.DataFrame) -> list[list[Step]]:
    """The alignment of some of a score's trials. Where only the counts were kept, nothing is marked."""
    if (edits := score.results.edits) is None:
        return [[Step("", ref, hyp)] for ref, hyp in trials.select("ref", "hyp").iter_rows()]
    return align(trials["row"], trials["ref_compared"], trials["hyp_compared"], edits, score.rules.unit)


def factor_columns(score: Score, say: Language) -> tuple[list[Column], list[pl.Expr]]:
    """The factors and the clip, under names that none of ours can clash with."""
    names = plain_factors(score.results)
    columns = [Column(f"factor:{name}:", say.column(name), depth=Depth.PAGE) for name in names]
    values = [pl.col(name).alias(f"factor:{name}:") for name in names]
    if "audio" in score.results.factors:
        columns.append(Column("audio", say.column("audio"), "audio", Depth.PAGE))
        values.append(pl.col("audio"))
    return columns, values


def trial_tables(measures: Measures) -> Iterator[Table]:
    score, say = measures.score, measures.say
    factors, values = factor_columns(score, say)
    counts = ["ref_tokens", "substitutions", "deletions", "insertions"]
    durations = [duration.name for duration in measures.durations]

    def complete(batch: pl.DataFrame) -> list[Row]:
        rate = pl.when(pl.col("ref_tokens") > 0).then(pl.col("errors") / pl.col("ref_tokens"))
        shown = batch.select("id", "outcome", "ref", "hyp", "errors", *counts, *durations, *values, error_rate=rate)
        return [
            row | {"steps": steps, "correct": row["ref_tokens"] - row["substitutions"] - row["deletions"]}
            for row, steps in zip(shown.to_dicts(), steps_of(score, batch), strict=True)
        ]

    columns = (
        Column("id", say.column("id")),
        Column("outcome", say("Outcome", "结果"), "mark"),
        Column("steps", say.column("ref"), "expected"),
        Column("steps", say.column("hyp"), "heard"),
        Column("errors", say("Errors", "错误数"), "count"),
        measures.column("error_rate", Depth.PAGE),
        *(measures.column(name, Depth.WORKBOOK) for name in (counts[0], "correct", *counts[1:])),
        Column("steps", say("Edits", "错误明细"), "edits", Depth.WORKBOOK),
        *(measures.column(name, Depth.PAGE) for name in durations),
        *factors,
        Column("ref", say("Reference as written", "标注原文"), "written", Depth.PAGE),
        Column("hyp", say("Heard as written", "识别原文"), "written", Depth.PAGE),
    )
    yield Table(
        say("Trials, worst first", "样本明细（最差的在前）"),
        columns,
        score.results.trials,
        brief=min(3, measures.overall["sentence_error_rate_count"]),
        note=clip_note(score, say),
        listing=True,
        worst_first=(pl.col("errors"), ~RIGHT, pl.when(~RIGHT).then(-pl.col("ref_tokens"))),
        complete=complete,
    )
