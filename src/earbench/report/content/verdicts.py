"""The verdicts, and the one answer that they add up to."""

from collections import Counter
from collections.abc import Sequence

import polars as pl

from earbench.model.verdict import Status, Verdict
from earbench.report.description import Column, Notice, Row, Table
from earbench.report.figures import Quantity
from earbench.report.language import Language
from earbench.scoring.metrics import METRICS, Count, Duration, Rate

SIGNS = {"<=": "≤", ">=": "≥", "<": "<", ">": ">"}
GRAVEST_FIRST = ("fail", "inconclusive", "untested", "pass")
_UNITS = {"trials": "条", "tokens": "字词", "characters": "字", "fields": "个字段"}


def quantity_of(name: str) -> Quantity:
    """The kind of the number that a verdict names."""
    metric = METRICS.get(name.partition(".")[0])
    if isinstance(metric, Rate) or name.endswith("_rate"):
        return "rate"
    if isinstance(metric, Duration):
        return "seconds"
    if isinstance(metric, Count) or name.startswith(("newly_", "contradicted")):
        return "count"
    return "change" if name.endswith("_change") else "number"


def verdict_table(verdicts: Sequence[Verdict], say: Language) -> Table:
    columns = (
        Column("outcome", say("Verdict", "结论"), "mark"),
        Column("criterion", say("Criterion", "判据")),
        Column("value", say("Value", "实测值"), "number"),
        Column("limit", say("Limit", "限值"), "number"),
        Column("n", say("Sample", "样本量"), "count"),
        Column("remark", say("Note", "说明")),
    )
    ordered = sorted(verdicts, key=lambda verdict: GRAVEST_FIRST.index(verdict.outcome))
    rows = pl.DataFrame([_row(verdict, say) for verdict in ordered], infer_schema_length=None)
    return Table(say("Verdicts", "判定结果"), columns, rows, brief=40)


def _row(verdict: Verdict, say: Language) -> Row:
    kind = quantity_of(verdict.metric)
    low, high = verdict.interval or (None, None)
    return {
        "outcome": verdict.outcome,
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
            f"needs {verdict.more_needed:,} more {unit}", f"还需 {verdict.more_needed:,} {_UNITS.get(unit, unit)}"
        )
    if verdict.outcome == "inconclusive":
        return say("the interval crosses the limit", "置信区间跨过限值")
    if verdict.outcome == "untested":
        return say("no row applies", "没有适用的样本")
    return say("errors where nothing was said", "无语音处出现了识别结果") if verdict.value is None else ""


def standing(status: Status, verdicts: Sequence[Verdict], notices: Sequence[Notice], say: Language) -> tuple[str, str]:
    """The answer and its reason. It follows the exit status, and only criteria that passed make a pass."""
    counts, total = Counter[str](verdict.outcome for verdict in verdicts), len(verdicts)
    tally = (
        say(f"{counts[outcome]:,} {english}", f"{counts[outcome]:,} 项{say.word(outcome)}")
        for outcome, english in zip(GRAVEST_FIRST, ("failed", "inconclusive", "untested", "passed"), strict=True)
        if counts[outcome]
    )
    told = say(", ", "，").join(tally)
    if noisy := sum(verdict.within_noise for verdict in verdicts):
        told += say(f" ({noisy:,} within noise)", f"（{noisy:,} 项在误差范围内）")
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
