"""Reduces the results to metrics, overall or for each slice."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from earbench.scoring.metrics import STATISTICS, Count, Duration, Metric, Rate
from earbench.stats.intervals import Sums, rate_interval

_SUMS = ("units", "y", "n", "yy", "yn", "nn")


@dataclass(frozen=True)
class Summary:
    """`table` has a row per slice: its keys, then each metric under its name.

    A rate also has NAME_count, NAME_base, NAME_low and NAME_high. A duration is a struct.
    """

    by: tuple[str, ...]
    metrics: tuple[Metric, ...]
    table: pl.DataFrame

    def to_dicts(self) -> list[dict[str, Any]]:
        rates = [metric.name for metric in self.metrics if isinstance(metric, Rate)]
        return [
            {
                **({"by": {name: row[name] for name in self.by}} if self.by else {}),
                **{metric.name: row[metric.name] for metric in self.metrics},
                "fractions": {name: [row[f"{name}_count"], row[f"{name}_base"]] for name in rates},
                "intervals": {
                    name: None if row[name] is None else [row[f"{name}_low"], row[f"{name}_high"]] for name in rates
                },
            }
            for row in self.table.iter_rows(named=True)
        ]


def summarise(results: pl.DataFrame, metrics: Sequence[Metric], keys: pl.DataFrame | None = None) -> Summary:
    """`keys` says which slice each row is in. The slices come in the order of their keys."""
    groups = [] if keys is None else [f"__key{place}__" for place in range(keys.width)]
    rates = [metric for metric in metrics if isinstance(metric, Rate)]
    rows = (
        results if keys is None else results.hstack(keys.rename(dict(zip(keys.columns, groups, strict=True))))
    ).lazy()
    rows = rows.with_columns(
        part.cast(pl.Int64).alias(f"{rate.name}:{side}")
        for rate in rates
        for side, part in (("y", rate.count), ("n", rate.base))
    )

    def reduced(units: pl.LazyFrame, extras: list[pl.Expr]) -> pl.DataFrame:
        sums = [total for rate in rates for total in _sums(rate.name)] + extras
        return (
            units.group_by(groups).agg(sums).sort(groups, nulls_last=True) if groups else units.select(sums)
        ).collect()

    table = reduced(rows, [_reducer(metric) for metric in metrics if not isinstance(metric, Rate)])
    speakers = None
    if rates and "speaker" in results.columns:
        # A row with no speaker is taken to have one of its own.
        alone = pl.when(pl.col("speaker").is_null()).then("row")
        totals = (pl.col(f"{rate.name}:{side}").sum() for rate in rates for side in "yn")
        speakers = reduced(rows.group_by(*groups, "speaker", alone).agg(totals), [])

    by = () if keys is None else tuple(keys.columns)
    columns = [table[group].alias(name) for group, name in zip(groups, by, strict=True)]
    for metric in metrics:
        columns += _rate_columns(metric, table, speakers) if isinstance(metric, Rate) else [table[metric.name]]
    return Summary(by, tuple(metrics), pl.DataFrame(columns))


def _statistic(values: pl.Expr, name: str) -> pl.Expr:
    share = STATISTICS[name]
    return values.mean() if share is None else values.quantile(share, "linear")


def _reducer(metric: Count | Duration) -> pl.Expr:
    if isinstance(metric, Count):
        return metric.each.cast(pl.Int64).sum().alias(metric.name)
    values = pl.col(metric.name)
    return pl.struct(values.count().alias("n"), *(_statistic(values, name).alias(name) for name in STATISTICS)).alias(
        metric.name
    )


def _sums(name: str) -> list[pl.Expr]:
    y, n = pl.col(f"{name}:y"), pl.col(f"{name}:n")
    parts = ((n > 0) | (y > 0), y, n, y * y, y * n, n * n)
    return [part.sum().alias(f"{name}:{label}") for label, part in zip(_SUMS, parts, strict=True)]


def _rate_columns(rate: Rate, rows: pl.DataFrame, speakers: pl.DataFrame | None) -> list[pl.Series]:
    def sums(table: pl.DataFrame) -> Sums:
        return Sums(*(table[f"{rate.name}:{label}"].to_numpy().astype(np.float64) for label in _SUMS))

    by_row = sums(rows)
    low, high = rate_interval(by_row, None if speakers is None else sums(speakers))
    defined = by_row.n > 0
    values = {"": by_row.y / np.where(defined, by_row.n, 1), "_low": low, "_high": high}
    return [
        *(
            pl.Series(rate.name + end, np.where(defined, value, np.nan), nan_to_null=True)
            for end, value in values.items()
        ),
        rows[f"{rate.name}:y"].alias(f"{rate.name}_count"),
        rows[f"{rate.name}:n"].alias(f"{rate.name}_base"),
    ]
