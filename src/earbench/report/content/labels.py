"""How far the labels can be trusted. A score and an audit both say so."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from earbench.auditing.labels import RiskLevels, risk_summary
from earbench.report.alignment import align
from earbench.report.content.names import title_of
from earbench.report.description import Column, Depth, Row, Table
from earbench.report.language import Language
from earbench.text.compare import differences
from earbench.text.pinyin import Pronouncer


def risk_totals(rated: pl.DataFrame, levels: RiskLevels, say: Language) -> Table:
    note = say(
        f"Risk is low from a similarity to the prompt of {levels.low_from:g} up, and high below {levels.high_below:g}.",
        f"标注与录音文本的相似度不低于 {levels.low_from:g} 为低风险，低于 {levels.high_below:g} 为高风险。",
    )
    return Table(say("Label risk", "标注质量风险"), total_columns(say), risk_summary(rated), note=note)


def total_columns(say: Language) -> tuple[Column, ...]:
    return (
        Column("n", say("Labels", "标注条数"), "count"),
        Column("low", say("Low risk", "低风险"), "count"),
        Column("medium", say("Medium risk", "中风险"), "count"),
        Column("high", say("High risk", "高风险"), "count"),
        Column("unrated", say("No prompt", "无录音文本"), "count"),
        Column("high_risk_rate", title_of("high_risk_rate", say), "rate"),
        Column("mean_similarity", title_of("mean_similarity", say), "number"),
    )


def labeller_table(rated: pl.DataFrame, say: Language) -> Table | None:
    if "labeller" not in rated.columns:
        return None
    columns = (Column("labeller", say.column("labeller")), *total_columns(say))
    return Table(say.by(say.column("labeller")), columns, risk_summary(rated, "labeller"), bars="high_risk_rate")


def risk_tables(rated: pl.DataFrame, say: Language) -> Iterator[Table]:
    if labellers := labeller_table(rated, say):
        yield labellers
    columns = (
        Column("risk", say("Risk", "风险等级"), "mark"),
        Column("steps", say.column("script"), "expected"),
        Column("steps", say("Label", "标注文本"), "heard"),
        Column("similarity", say("Similarity", "相似度"), "number"),
    )
    yield pair_listing(
        say("Labels, least like their prompts first", "标注明细（相似度最低的在前）"),
        columns,
        rated,
        ("script", "ref"),
        brief=min(5, int((rated["risk"] != "low").sum())),
        order=-pl.col("similarity"),
        say=say,
    )


def pair_listing(
    title: str,
    columns: tuple[Column, ...],
    rows: pl.DataFrame,
    sides: tuple[str, str],
    *,
    brief: int,
    order: pl.Expr,
    say: Language,
) -> Table:
    """Two texts of each case, marked where they differ as written, since that is what a labeller would mend."""
    extras = (Column("labeller", say.column("labeller")), Column("audio", say.column("audio"), "audio", Depth.PAGE))
    columns = (Column("id", say.column("id")), *columns, *(one for one in extras if one.name in rows.columns))
    rows = rows.select(*sides, *(column.name for column in columns if column.name != "steps"))
    complete = partial(_marked, sides=sides, pronouncer=Pronouncer())
    return Table(title, columns, rows, brief, listing=True, worst_first=(order,), complete=complete)


def _marked(batch: pl.DataFrame, sides: tuple[str, str], pronouncer: Pronouncer) -> list[Row]:
    first, second = (batch[side].cast(pl.String).fill_null("") for side in sides)
    edits = differences(first, second, "mixed", pronouncer).edits
    numbers = pl.int_range(len(batch), dtype=pl.UInt32, eager=True)
    alignments = align(numbers, first, second, edits, "mixed")
    return [row | {"steps": steps} for row, steps in zip(batch.to_dicts(), alignments, strict=True)]
