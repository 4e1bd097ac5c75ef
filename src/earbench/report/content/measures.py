"""A score's metrics as columns. They come from `scoring.metrics`, so a new one needs nothing here."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import chain
from math import isclose

import polars as pl

from earbench.model.verdict import Verdict
from earbench.report.charts import Histogram
from earbench.report.content.names import quantity_of, statistic_title, title_of
from earbench.report.content.verdicts import GRAVEST_FIRST, SIGNS, remark_on
from earbench.report.description import Column, Depth, Figure, Row, Table
from earbench.report.language import Language
from earbench.scoring.metrics import STATISTICS, Count, Duration, Metric, Rate
from earbench.scoring.score import Score
from earbench.scoring.summary import Summary

# What is shown first, where the criteria do not say what matters.
_USUAL = ("error_rate", "sentence_accuracy")
_MOST_FIGURES = 5


def flat(summary: Summary) -> pl.DataFrame:
    """The summary with each statistic of a duration under the name that criteria give it."""
    durations = [metric.name for metric in summary.metrics if isinstance(metric, Duration)]
    return summary.table.unnest(durations, separator=".") if durations else summary.table


class Measures:
    """Which of a score's metrics are worth showing, and which matter most."""

    def __init__(self, score: Score, say: Language) -> None:
        self.score, self.say = score, say

    @cached_property
    def overall(self) -> Row:
        return flat(self.score.summary).row(0, named=True)

    @cached_property
    def metrics(self) -> list[Metric]:
        judged = {verdict.metric for verdict in self.score.verdicts}

        def tells(metric: Metric) -> bool:
            if isinstance(metric, Duration):
                return bool(self.overall[f"{metric.name}.n"])
            if isinstance(metric, Count) or metric.name in (*judged, "error_rate"):
                return True
            has_data = self.overall[f"{metric.name}_base"] or self.overall[f"{metric.name}_count"]
            return has_data and (metric.telling is None or self.score.results.trials.select(metric.telling).item())

        return list(filter(tells, self.score.summary.metrics))

    @cached_property
    def rates(self) -> list[Rate]:
        return [metric for metric in self.metrics if isinstance(metric, Rate)]

    @cached_property
    def durations(self) -> list[Duration]:
        return [metric for metric in self.metrics if isinstance(metric, Duration)]

    @cached_property
    def verdicts(self) -> list[Verdict]:
        """Those that have a value, the gravest first."""
        measured = (verdict for verdict in self.score.verdicts if verdict.value is not None)
        return sorted(measured, key=lambda verdict: GRAVEST_FIRST.index(verdict.outcome))

    @cached_property
    def main(self) -> list[str]:
        """The metrics that criteria name, and the usual two."""
        defined = [rate.name for rate in self.rates if self.overall[rate.name] is not None]
        usual = sorted(defined, key=lambda name: name not in _USUAL)[:2]
        return list(dict.fromkeys([*(verdict.metric for verdict in self.verdicts), *usual]))

    @cached_property
    def lead(self) -> str:
        """What slices are drawn and ranked by: what failed, or else the rate that matters most."""
        failed = (one.metric for one in self.verdicts if one.outcome == "fail" and quantity_of(one.metric) != "count")
        rates = (name for name in self.main if quantity_of(name) == "rate")
        return next(chain(failed, rates), self.rates[0].name)

    def overall_verdict(self, name: str) -> Verdict | None:
        return self._overall_verdicts.get(name)

    def overall_limit(self, name: str) -> float | None:
        return verdict.limit if (verdict := self.overall_verdict(name)) else None

    @cached_property
    def _overall_verdicts(self) -> dict[str, Verdict]:
        def is_on_every_row(verdict: Verdict) -> bool:
            # A criterion with a `where` has the same metric and other rows, so its limit is not this value's.
            row, name = self.overall, verdict.metric
            size = row.get(f"{name}_base", row.get(f"{name.partition('.')[0]}.n", row["n"]))
            return not verdict.by and verdict.n == size and isclose(verdict.value or 0, row[name], abs_tol=1e-9)

        return {verdict.metric: verdict for verdict in reversed(self.verdicts) if is_on_every_row(verdict)}

    def column(self, name: str, depth: Depth = Depth.TERMINAL) -> Column:
        return Column(name, title_of(name, self.say), quantity_of(name), depth)

    def figures(self) -> Iterator[Figure]:
        names = dict.fromkeys([*self.main, *(f"{duration.name}.p90" for duration in self.durations)])
        yield Figure(self.column("n"), self.overall)
        for name in [name for name in names if name != "n"][:_MOST_FIGURES]:
            row, remarks = self.overall, []
            if verdict := self.overall_verdict(name):
                row = row | {f"{name}_limit": verdict.limit, f"{name}_mark": verdict.outcome}
                remarks.append(remark_on(verdict, self.say))
            if row.get(f"raw_{name}") is not None:
                raw = self.column(f"raw_{name}").value(row, self.say)
                remarks.append(self.say(f"before normalising {raw}", f"归一化前 {raw}"))
            yield Figure(self.column(name), row, " · ".join(filter(None, remarks)))

    def tables(self) -> Iterator[Table]:
        say = self.say
        yield self._rates()
        counts = tuple(self.column(metric.name) for metric in self.metrics if isinstance(metric, Count))
        yield Table(say("Counts", "计数"), counts, self.score.summary.table)
        for duration in self.durations:
            name = duration.name
            columns = (
                Column(f"{name}.n", say("Measured", "测得条数"), "count"),
                Column("unmeasured", say("Not measured", "未测得"), "count"),
                *(Column(f"{name}.{key}", statistic_title(key, say), "seconds") for key in STATISTICS),
            )
            row = flat(self.score.summary).with_columns(unmeasured=pl.col("n") - pl.col(f"{name}.n"))
            yield Table(title_of(name, say), columns, row, chart=partial(self._histogram, name))

    def _rates(self) -> Table:
        say, rows = self.say, []
        for rate in self.rates:
            row = {f"value{end}": self.overall[rate.name + end] for end in ("", "_low", "_high", "_count", "_base")}
            row["metric"] = title_of(rate.name, say)
            if verdict := self.overall_verdict(rate.name):
                row |= {"value_limit": verdict.limit, "value_limit_sign": SIGNS[verdict.operator]}
                row |= {"outcome": verdict.outcome, "remark": remark_on(verdict, say)}
            rows.append(row)
        columns = [
            Column("metric", say("Metric", "指标")),
            Column("value", say("Value", "数值"), "rate"),
            Column("value_count", say("Count", "计数"), "count"),
            Column("value_base", say("Of", "基数"), "count"),
        ]
        if any("outcome" in row for row in rows):
            columns += [
                Column("value_limit", say("Limit", "限值"), "rate", Depth.WORKBOOK),
                Column("outcome", say("Verdict", "结论"), "mark", Depth.WORKBOOK),
                Column("remark", say("Note", "说明"), depth=Depth.WORKBOOK),
            ]
        title = say("Rates, with 95% intervals", "各项指标及 95% 置信区间")
        return Table(title, tuple(columns), pl.DataFrame(rows), brief=len(rows))

    def _histogram(self, name: str) -> Histogram:
        verdicts = {key: self.overall_verdict(f"{name}.{key}") for key in STATISTICS}
        limits = {
            f"{statistic_title(key, self.say)} {SIGNS[verdict.operator]} {verdict.limit:g} s": verdict.limit
            for key, verdict in verdicts.items()
            if verdict
        }
        marks = {key.upper(): self.overall[f"{name}.{key}"] for key in ("p50", "p90")}
        return Histogram(self.score.results.trials[name], title_of("n", self.say), marks, limits)
