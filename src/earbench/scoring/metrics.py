"""Every metric: its name, its names for readers, and how it is reduced from the results.

A metric exists wherever the results have the columns that it needs. Slices, criteria and reports all work
from this list, so a new metric is one entry here.
"""

from dataclasses import dataclass
from typing import TypeAlias

import polars as pl
from polars import col

from earbench.model.errors import unknown


@dataclass(frozen=True, eq=False)
class Count:
    name: str
    english: str
    chinese: str
    each: pl.Expr

    @property
    def needs(self) -> set[str]:
        return set(self.each.meta.root_names())


@dataclass(frozen=True, eq=False)
class Rate:
    """Pooled: the sum of `count` over the sum of `base`, never a mean of the rows' rates."""

    name: str
    english: str
    chinese: str
    count: pl.Expr
    base: pl.Expr
    # What the base counts.
    of: str = "trials"
    higher_is_better: bool = False
    # A report leaves it out unless this holds over the results.
    telling: pl.Expr | None = None

    @property
    def needs(self) -> set[str]:
        return {*self.count.meta.root_names(), *self.base.meta.root_names()}


@dataclass(frozen=True, eq=False)
class Duration:
    """A column of seconds, empty where it could not be measured."""

    name: str
    english: str
    chinese: str

    @property
    def needs(self) -> set[str]:
        return {self.name}


Metric: TypeAlias = Count | Rate | Duration
STATISTICS = {"mean": None, "p50": 0.5, "p90": 0.9, "p99": 0.99, "max": 1.0}


_TRIAL = col("outcome").is_not_null()
_SILENT = col("ref_tokens") == 0
_WORKING = (col("outcome") != "timeout") & (col("outcome") != "disconnected")
# Many tools write no line for silence, so a missing hypothesis is right where none was expected.
RIGHT = (col("errors") == 0) & _WORKING
_SAME_SYLLABLE = col("tone_errors") + col("homophone_errors")
_MIXED = pl.sum_horizontal(col(f"{script}_tokens").sum() > 0 for script in ("han", "latin", "other_script")) > 1


def _error_rate(prefix: str, english: str, chinese: str, telling: pl.Expr | None = None) -> Rate:
    return Rate(
        f"{prefix}_error_rate",
        english,
        chinese,
        col(f"{prefix}_errors"),
        col(f"{prefix}_tokens"),
        "tokens",
        telling=telling,
    )


def _outcome_rate(name: str, english: str, chinese: str, outcome: str) -> Rate:
    ended = col("outcome") == outcome
    return Rate(name, english, chinese, ended, ~_SILENT if outcome == "rejected" else _TRIAL, telling=ended.any())


METRICS: dict[str, Metric] = {
    metric.name: metric
    for metric in (
        Count("n", "Trials", "样本数", _TRIAL),
        Count("ref_tokens", "Reference tokens", "参考字词数", col("ref_tokens")),
        Count("correct", "Correct", "正确", col("ref_tokens") - col("substitutions") - col("deletions")),
        Count("substitutions", "Substitutions", "替换", col("substitutions")),
        Count("deletions", "Deletions", "删除", col("deletions")),
        Count("insertions", "Insertions", "插入", col("insertions")),
        Rate("error_rate", "Error rate", "字错误率", col("errors"), col("ref_tokens"), "tokens"),
        _error_rate("raw", "Error rate before normalising", "归一化前字错误率"),
        Rate("sentence_error_rate", "Sentence error rate", "句错误率", ~RIGHT, _TRIAL),
        Rate("sentence_accuracy", "Sentence accuracy", "句识别率", RIGHT, _TRIAL, higher_is_better=True),
        _outcome_rate("rejection_rate", "Rejection rate", "拒识率", "rejected"),
        _outcome_rate("timeout_rate", "Time-out rate", "超时率", "timeout"),
        _outcome_rate("disconnection_rate", "Crash or disconnection rate", "异常中断率", "disconnected"),
        Rate(
            "false_acceptance_rate",
            "False acceptance rate",
            "误接受率",
            _SILENT & (col("insertions") > 0),
            _SILENT & _WORKING,
        ),
        _error_rate("han", "Error rate, Chinese", "中文字错误率", _MIXED),
        _error_rate("latin", "Error rate, Latin script", "英文词错误率", _MIXED),
        _error_rate("other_script", "Error rate, other scripts", "其他文字错误率", _MIXED),
        Rate(
            "syllable_error_rate",
            "Wrong syllable, of wrong characters",
            "错字中的音节错误率",
            col("syllable_errors"),
            col("syllable_errors") + _SAME_SYLLABLE,
            "characters",
        ),
        Rate(
            "tone_error_rate",
            "Wrong tone, of those with the right syllable",
            "音节正确的错字中的声调错误率",
            col("tone_errors"),
            _SAME_SYLLABLE,
            "characters",
        ),
        _error_rate("keyword", "Keyword error rate", "关键词错误率"),
        _error_rate("other_word", "Error rate of other words", "非关键词错误率"),
        Rate(
            "field_error_rate",
            "Key field error rate",
            "关键字段错误率",
            col("field_errors"),
            col("field_count"),
            "fields",
        ),
        Duration("response_s", "Response time", "响应时间"),
    )
}
_ALIASES = {
    "wer": "error_rate", "cer": "error_rate", "mer": "error_rate", "ser": "sentence_error_rate",
    "b_wer": "keyword_error_rate", "u_wer": "other_word_error_rate",
} | {metric.chinese: name for name, metric in METRICS.items()}  # fmt: skip

# A user's column of one of these names is renamed, so that it is never taken for ours.
RESERVED = {
    *(name for metric in METRICS.values() if not isinstance(metric, Duration) for name in (metric.name, *metric.needs)),
    *("row", "edits", "ref_compared", "hyp_compared", "failed_fields"),
}


def find_metric(name: str) -> tuple[Metric, str | None]:
    """The metric that a criterion names, and for a duration which statistic: `response_s.p90`."""
    base, _, statistic = name.partition(".")
    if (metric := METRICS.get(_ALIASES.get(base, base))) is None:
        raise unknown("metric", base, METRICS)
    if isinstance(metric, Duration) and statistic not in STATISTICS:
        raise unknown("metric", name, [f"{base}.{known}" for known in STATISTICS])
    if statistic and not isinstance(metric, Duration):
        raise unknown("metric", name, METRICS)
    return metric, statistic or None


def available(results: pl.DataFrame) -> list[Metric]:
    return [
        metric
        for metric in METRICS.values()
        if metric.needs <= set(results.columns)
        and (not isinstance(metric, Duration) or results.schema[metric.name].is_numeric())
    ]
