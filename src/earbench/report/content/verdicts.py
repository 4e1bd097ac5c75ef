"""The verdicts, and the one answer that they add up to."""

from collections.abc import Sequence

import polars as pl

from earbench.model.verdict import Status, Verdict
from earbench.report.content.names import quantity_of, title_of
from earbench.report.description import Column, Depth, Notice, Row, Table
from earbench.report.language import Language
from earbench.scoring.metrics import METRICS, Rate

SIGNS = {"<=": "≤", ">=": "≥", "<": "<", ">": ">"}
GRAVEST_FIRST = ("fail", "inconclusive", "untested", "pass")
_UNITS = {"trials": "条", "tokens": "字词", "characters": "字", "fields": "个字段"}


def verdict_table(verdicts: Sequence[Verdict], say: Language) -> Table:
    columns = (
        Column("outcome", say("Verdict", "结论"), "mark"),
        Column("metric", say("Metric", "指标"), depth=Depth.PAGE),
        Column("criterion", say("Criterion", "判据"), under="metric"),
        Column("value", say("Value", "实测值"), "number"),
        Column("limit", say("Limit", "限值"), "number"),
        Column("n", say("Sample", "样本量"), "count"),
        Column("remark", say("Note", "说明"), under="outcome"),
    )
    ordered = sorted(verdicts, key=lambda verdict: GRAVEST_FIRST.index(verdict.outcome))
    rows = pl.DataFrame([_row(verdict, say) for verdict in ordered], infer_schema_length=None)
    return Table(say("Verdicts", "判定结果"), columns, rows, brief=40)


def _row(verdict: Verdict, say: Language) -> Row:
    kind = quantity_of(verdict.metric)
    low, high = verdict.interval or (None, None)
    return {
        "outcome": verdict.outcome,
        "metric": " · ".join(
            [title_of(verdict.metric, say), *(str(key) for key in verdict.by.values() if key is not None)]
        ),
        "criterion": verdict.id,
        "value": verdict.value,
        "value_low": low,
        "value_high": high,
        "value_limit": float(verdict.limit),
        "value_kind": kind,
        "limit": float(verdict.limit),
        "limit_sign": SIGNS[verdict.operator],
        "limit_kind": kind,
        "n": verdict.n,
        "remark": remark_on(verdict, say),
    }


def remark_on(verdict: Verdict, say: Language) -> str:
    if verdict.within_noise:
        return say("within noise", "在误差范围内")
    if verdict.more_needed:
        metric = METRICS.get(verdict.metric.removesuffix("_change"))
        unit = metric.of if isinstance(metric, Rate) else "trials"
        return say(
            f"needs {verdict.more_needed:,} more {unit.removesuffix('s') if verdict.more_needed == 1 else unit}",
            f"还需 {verdict.more_needed:,} {_UNITS.get(unit, unit)}",
        )
    if verdict.outcome == "inconclusive":
        return say("the interval crosses the limit", "置信区间跨过限值")
    if verdict.outcome == "untested":
        return say("no row applies", "没有适用的样本")
    return say("errors where nothing was said", "无语音处出现了识别结果") if verdict.value is None else ""


def standing(status: Status, verdicts: Sequence[Verdict], notices: Sequence[Notice], say: Language) -> tuple[str, str]:
    """The answer and its reason. It follows the exit status, and only criteria that passed make a pass."""
    total, tally = len(verdicts), []
    for outcome, english in zip(GRAVEST_FIRST, ("failed", "inconclusive", "untested", "passed"), strict=True):
        if noisy := [verdict.within_noise for verdict in verdicts if verdict.outcome == outcome]:
            aside = say(f" ({sum(noisy):,} within noise)", f"（其中 {sum(noisy):,} 项在误差范围内）") * any(noisy)
            tally.append(say(f"{len(noisy):,} {english}", f"{len(noisy):,} 项{say.word(outcome)}") + aside)
    told = say(", ", "，").join(tally)
    reason = say(f"{total:,} {'criterion' if total == 1 else 'criteria'}: {told}.", f"共 {total:,} 项判据：{told}。")
    if not verdicts:
        reason = say("No limit was set.", "未设定限值。")
    unfinished = any(notice.level == "incomplete" for notice in notices)
    if unfinished:
        partial = say("Only some of the cases were scored. ", "仅有部分用例参与评分。")
        reason = partial + reason
    if status == Status.FAILED:
        return "fail", reason
    if status != Status.DONE:
        return "incomplete" if unfinished else "inconclusive", reason
    return "pass" if verdicts else "unjudged", reason
