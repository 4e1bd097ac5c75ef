"""The results by slice: those asked for with `--by`, and every other factor that has few enough values."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import polars as pl

from earbench.report.content.measures import Measures, flat
from earbench.report.content.names import dimension, labels, quantity_of
from earbench.report.content.verdicts import SIGNS, remark_on
from earbench.report.description import Column, Depth, Table
from earbench.scoring.metrics import METRICS, Duration, Rate
from earbench.scoring.results import Results
from earbench.scoring.slices import slice_keys
from earbench.scoring.summary import Summary, summarise

# Columns that hold a case's content, and so say nothing about its conditions.
_NOT_FACTORS = ("audio", "script", "keywords", "fields", "recipe", "source_id")
_HOLDS = {"<=": pl.Expr.le, ">=": pl.Expr.ge, "<": pl.Expr.lt, ">": pl.Expr.gt}
_FEW, _MOST_VALUES, _MOST_FACTORS, _WORST = 16, 2_000, 30, 5


def plain_factors(results: Results) -> list[str]:
    schema = results.trials.schema
    names = (name for name in results.factors if name not in _NOT_FACTORS and name not in METRICS)
    return [name for name in names if not (schema[name].is_nested() or schema[name] in (pl.Binary, pl.Duration))]


class Slices:
    def __init__(self, measures: Measures) -> None:
        self._measures, self._score, self._say = measures, measures.score, measures.say

    @cached_property
    def _factors(self) -> tuple[list[str], list[str]]:
        """Those to slice by unasked, and those with too many values for that."""
        trials, asked = self._score.results.trials, {summary.by for summary in self._score.slicings}
        chosen: list[str] = []
        passed_over: list[str] = []
        for name in plain_factors(self._score.results):
            values = trials[name].n_unique()
            most = _FEW if trials.schema[name].is_float() else max(_FEW, min(_MOST_VALUES, len(trials) // 2))
            if (name,) in asked or (values < 2 and name != "intent"):
                continue
            fits = name == "intent" or (values <= most and len(chosen) < _MOST_FACTORS)
            (chosen if fits else passed_over).append(name)
        return chosen, passed_over

    @cached_property
    def _unasked(self) -> list[Summary]:
        trials = self._score.results.trials
        return [summarise(trials, self._measures.metrics, slice_keys(trials, name)) for name in self._factors[0]]

    def asked(self) -> Iterator[Table]:
        return map(self.table, self._score.slicings)

    def intents(self) -> Iterator[Table]:
        return (self.table(one) for one in (*self._score.slicings, *self._unasked) if one.by == ("intent",))

    def others(self) -> list[Table]:
        tables = [self.table(one) for one in (*self._score.slicings, *self._unasked) if one.by != ("intent",)]
        if tables and (names := ", ".join(self._factors[1][:_MOST_FACTORS])):
            note = self._say(
                f"Not sliced, having too many values: {names}. Use --by NAME, or --by NAME/WIDTH for bins.",
                f"取值过多，未自动分组：{names}。可用 --by 列名，或用 --by 列名/宽度 分段。",
            )
            tables[-1] = replace(tables[-1], note=f"{tables[-1].note} {note}".strip())
        return tables

    def table(self, summary: Summary) -> Table:
        measures, say, lead = self._measures, self._say, self._measures.lead
        rows = flat(summary).drop(summary.by).with_columns(slice=labels(summary.table.select(summary.by), say))
        name = dimension(summary.by, say)
        columns = [Column("slice", name), measures.column("n")]
        main = [metric for metric in measures.main if metric in rows.columns and metric != "n"]
        for metric in main:
            rows, judged = self._with_limits(rows, summary.by, metric)
            columns += [measures.column(metric), *judged]
        for other in summary.metrics:
            names = [f"{other.name}.p50", f"{other.name}.p90"] if isinstance(other, Duration) else [other.name]
            if other in measures.metrics:
                columns += [measures.column(one, Depth.WORKBOOK) for one in names if one not in (*main, "n")]

        drawn = next((metric for metric in (lead, *main) if metric in rows.columns), None)
        schema = self._score.results.trials.schema
        # Numbers read best in their own order, where a trend shows.
        in_order = len(rows) <= 2 * _FEW and any(key in schema and schema[key].is_numeric() for key in summary.by)
        order = () if in_order or drawn is None else (_direction(drawn) * pl.col(drawn),)
        return Table(say.by(name), tuple(columns), rows, brief=2 * _FEW, bars=drawn, dimension=name, worst_first=order)

    def _with_limits(self, rows: pl.DataFrame, by: tuple[str, ...], metric: str) -> tuple[pl.DataFrame, list[Column]]:
        """Adds each slice's own verdict, or failing that, how it stands to the limit on the whole."""
        say, limit, sign = self._say, f"{metric}_limit", f"{metric}_limit_sign"
        mark, remark = f"{metric}_mark", f"{metric}_remark"
        limit_column = Column(limit, say("Limit", "限值"), quantity_of(metric), Depth.WORKBOOK)
        mark_column = Column(mark, say("Verdict", "结论"), "mark")
        if own := [one for one in self._measures.verdicts if one.metric == metric and tuple(one.by) == by]:
            judged = pl.DataFrame(
                {
                    "slice": labels(pl.DataFrame([dict(one.by) for one in own], infer_schema_length=None), say),
                    "measured": [one.value for one in own],
                    limit: [float(one.limit) for one in own],
                    sign: [SIGNS[one.operator] for one in own],
                    mark: [one.outcome for one in own],
                    remark: [remark_on(one, say) for one in own],
                }
            )
            # A criterion with a `where` judged other rows under the same name, so the value must match too.
            judged = judged.with_columns(pl.col("measured").round(9)).unique(["slice", "measured"], keep="first")
            measured = rows.with_columns(measured=pl.col(metric).cast(pl.Float64).round(9))
            joined = measured.join(judged, on=["slice", "measured"], how="left", maintain_order="left")
            if joined[mark].count():
                remark_column = Column(remark, say("Note", "说明"), under=mark)
                return joined, [limit_column._replace(depth=Depth.PAGE), mark_column, remark_column]
        # A limit on a count says nothing about a part of the rows.
        if (whole := self._measures.overall_verdict(metric)) and quantity_of(metric) != "count":
            holds = _HOLDS[whole.operator](pl.col(metric), whole.limit)
            rows = rows.with_columns(
                pl.lit(whole.limit, pl.Float64).alias(limit),
                pl.lit(SIGNS[whole.operator]).alias(sign),
                pl.when(holds).then(pl.lit("within")).when(~holds).then(pl.lit("beyond")).alias(mark),
            )
            return rows, [
                limit_column,
                mark_column._replace(depth=Depth.WORKBOOK),
            ]
        return rows, []

    def worst(self) -> Table | None:
        """The slices that do worse than the whole. Those surely worse come first, by the kind end of their interval.

        Ranked by value alone, a slice of two unlucky trials would come before a large one that is bad.
        """
        measures, say, name = self._measures, self._say, self._measures.lead
        commands, parts = self._score.commands, []
        if (overall := measures.overall[name]) is None:
            return None
        for summary in (*self._score.slicings, *self._unasked, *([commands.summary] if commands else [])):
            if name in (rows := self.table(summary).rows).columns:
                rows = rows.with_columns(dimension=pl.lit(dimension(summary.by, say)))
                kept = ("dimension", "slice", "n", *(name + end for end in ("", "_low", "_high", "_limit", "_mark")))
                parts.append(rows.select(pl.selectors.by_name(kept, require_all=False)))
        if not parts:
            return None
        rows, sign = pl.concat(parts, how="diagonal"), _direction(name)
        kind_end = f"{name}_{'low' if sign > 0 else 'high'}"
        excess = sign * (pl.col(name) - overall)
        sure_excess = sign * (pl.col(kind_end if kind_end in rows.columns else name) - overall)
        rows = rows.filter(excess > 0).sort(sure_excess.clip(0), excess, descending=True, maintain_order=True)
        if rows["dimension"].n_unique() > 2:  # one factor must not crowd out the rest
            rows = rows.filter(pl.int_range(pl.len()).over("dimension") < 2)
        rows, note = rows.head(_WORST), ""
        if unsure := len(rows.filter(sure_excess <= 0)):
            whole = measures.column(name).value(measures.overall, say)
            which = say("All", "以上各组") if unsure == len(rows) else say(f"The last {unsure}", f"最后 {unsure} 组")
            note = say(
                f"{which} may differ from the overall {whole} by chance.", f"{which}与总体 {whole} 的差异不显著。"
            )
        columns = (
            Column("slice", say("Slice", "分组")),
            Column("dimension", say("Factor", "维度"), under="slice"),
            measures.column("n"),
            measures.column(name),
        )
        return Table(say("Where it is worst", "最薄弱之处"), columns, rows, note=note, bars=name) if len(rows) else None


def _direction(name: str) -> int:
    """1 where more is worse, and -1 where less is."""
    metric = METRICS.get(name)
    return -1 if isinstance(metric, Rate) and metric.higher_is_better else 1
