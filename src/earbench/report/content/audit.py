"""The report of an audit. A further check is one more `Section` of `Table`s here."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import polars as pl

from earbench.auditing.audit import Audit
from earbench.report.content import context, fitness, labels
from earbench.report.content.names import title_of
from earbench.report.content.verdicts import standing, verdict_table
from earbench.report.description import Column, Figure, Notice, Report, Section, Table
from earbench.report.language import Language, choose_language


def describe_audit(audit: Audit, lang: str | None) -> Report:
    say = choose_language(lang, audit.details["ref"])
    notices = (*_notices(audit, say), *fitness.notices(audit, say), *context.simulation_notices(audit.details, say))
    sections = (
        Section(say("Overall", "总体情况"), partial(_overview, audit, say)),
        Section(say("Label risk", "标注质量风险"), partial(_risks, audit, say)),
        Section(title_of("contradicted", say), partial(_contradicted, audit, say)),
        *fitness.sections(audit, say),
    )
    return Report(
        say,
        say("Test set audit", "测试集审查报告"),
        context.dated(context.short_name(audit.inputs[0])),
        *standing(audit.status, audit.verdicts, notices, say),
        verdict_table(audit.verdicts, say),
        notices,
        sections,
        {say("Inputs", "输入"): ", ".join(dict.fromkeys(audit.inputs))} | context.closing_facts(audit.signature, say),
        partial(_figures, audit, say),
        partial(_worst, sections, say),
    )


def _notices(audit: Audit, say: Language) -> Iterator[Notice]:
    if "script" not in audit.details.columns:
        english = "Label risk was not rated: there is no script (录音文本) column."
        yield Notice("warning", say(english, "未评估标注质量风险：没有录音文本（script）列。"))


def _figures(audit: Audit, say: Language) -> Iterator[Figure]:
    yield Figure(Column("n", say("Cases", "用例数"), "count"), {"n": len(audit.details)})
    if risk := audit.risk:
        shown = ("high", "high_risk_rate", "mean_similarity")
        yield from (Figure(column, risk) for column in labels.total_columns(say) if column.name in shown)
    if audit.contradicted is not None:
        yield Figure(Column("n", title_of("contradicted", say), "count"), {"n": len(audit.contradicted)})


def _overview(audit: Audit, say: Language) -> Iterator[Table]:
    counts = {say("Cases", "用例数"): len(audit.details)}
    if audit.contradicted is not None:
        counts[title_of("contradicted", say)] = len(audit.contradicted)
    yield Table(say("Counts", "计数"), tuple(Column(name, name, "count") for name in counts), pl.DataFrame([counts]))
    if "script" in audit.details.columns:
        yield labels.risk_totals(audit.details, audit.levels, say)


def _risks(audit: Audit, say: Language) -> Iterator[Table]:
    if "script" in audit.details.columns:
        yield from labels.risk_tables(audit.details, say)


def _contradicted(audit: Audit, say: Language) -> Iterator[Table]:
    if (rows := audit.contradicted) is None:
        return
    if "audio" in audit.details.columns:
        rows = rows.join(audit.details.select("id", "audio"), on="id", how="left", maintain_order="left")
    columns = (
        Column("steps", say("Label", "标注文本"), "expected"),
        Column("steps", say.column("hyp"), "heard"),
        Column("systems", say("Systems agreeing", "一致的系统数"), "count"),
    )
    title = say("Labels that systems contradict alike", "多个系统一致不同于标注的样本")
    yield labels.pair_listing(title, columns, rows, ("ref", "hyp"), brief=5, order=pl.col("systems"), say=say)


def _worst(sections: tuple[Section, ...], say: Language) -> Table | None:
    listings = (table for section in sections for table in section.tables if table.listing and table.brief)
    return next((replace(table, title=say("Check these first", "建议优先复核")) for table in listings), None)
