"""What metrics and slices are called, and what kind of number a metric is."""

from collections.abc import Sequence

import polars as pl

from earbench.report.figures import Quantity
from earbench.report.language import Language
from earbench.scoring.metrics import METRICS, Count, Duration, Rate

_STATISTICS = {"mean": ("Mean", "平均"), "max": ("Max", "最大")}
# What criteria can name in a comparison or an audit, where there is no `Metric` to ask.
_OTHERS: dict[str, tuple[str, str, Quantity]] = {
    "newly_broken": ("Newly broken", "新增错误", "count"),
    "newly_fixed": ("Newly fixed", "已修复", "count"),
    "high_risk_rate": ("Share at high risk", "高风险占比", "rate"),
    "mean_similarity": ("Mean similarity", "平均相似度", "number"),
    "contradicted": ("Contradicted labels", "存疑标注", "count"),
    "unreadable": ("Unreadable audio", "无法读取的音频", "count"),
    "silent": ("Silent audio", "静音音频", "count"),
    "clipped": ("Clipped audio", "削波音频", "count"),
    "duplicate": ("Duplicate audio", "重复音频", "count"),
    "empty_cells": ("Empty cells", "空缺组合", "count"),
    "breaches": ("Cases that break it", "不符合的用例", "count"),
    "missing_categories": ("Missing categories", "缺少的类别", "count"),
}


def title_of(name: str, say: Language) -> str:
    """The readers' name for `error_rate`, `error_rate_change` or `response_s.p90`."""
    base, _, statistic = name.partition(".")
    if metric := METRICS.get(base):
        title = say(metric.english, metric.chinese)
        return f"{title} {statistic_title(statistic, say)}" if statistic else title
    if name.endswith("_change"):
        return f"{title_of(name.removesuffix('_change'), say)} B - A"
    return say(*_OTHERS.get(name, (name, name))[:2])


def statistic_title(name: str, say: Language) -> str:
    return say(*_STATISTICS.get(name, (name.upper(), name.upper())))


def quantity_of(name: str) -> Quantity:
    match METRICS.get(name.partition(".")[0]):
        case Rate():
            return "rate"
        case Duration():
            return "seconds"
        case Count():
            return "count"
    if name in _OTHERS:
        return _OTHERS[name][2]
    return "change" if name.endswith("_change") else "rate" if name.endswith("_rate") else "number"


def dimension(by: Sequence[str], say: Language) -> str:
    return " / ".join(map(say.column, by))


def labels(keys: pl.DataFrame, say: Language) -> pl.Series:
    """Each slice's name."""

    def label(key: pl.Series) -> pl.Series:
        text = key.cast(pl.String)
        if key.dtype.is_float():
            text = text.str.strip_suffix(".0")
        elif key.dtype == pl.Boolean:
            text = text.replace({"true": say("yes", "是"), "false": say("no", "否")})
        return text.replace("", None).fill_null(say("(none)", "（空）"))

    return pl.select(pl.concat_str([label(key) for key in keys], separator=" / ")).to_series()
