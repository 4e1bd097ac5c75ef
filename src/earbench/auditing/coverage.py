"""The share of each factor's values, and the combinations that no case has."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from typing import Any

import polars as pl

from earbench.formats.columns import resolve
from earbench.model.errors import InputError

MAX_CELLS = 1_000_000
# A column with more values is a measurement or a name, unless it is asked for.
_MOST_VALUES = 30
_MOST_FACTORS_PAIRED = 20
_SHARES: dict[str, Any] = {"factor": pl.String, "value": pl.String, "n": pl.Int64, "share": pl.Float64}
_NOT_FACTORS = re.compile(
    r"(?i)id|audio|script|source_id|recipe|offset|duration|duration_s|speech_(start|end)_s|ref|hyp(?![a-z]).*|.*_input|__.*"
)


@dataclass(frozen=True)
class Crossing:
    factors: tuple[str, ...]
    cells: int
    # A column for each factor.
    empty: pl.DataFrame


@dataclass(frozen=True)
class Coverage:
    # `factor`, `value`, `n` and `share`. A null value stands for the cases that leave the factor blank.
    shares: pl.DataFrame
    crossings: tuple[Crossing, ...]

    @property
    def empty_cells(self) -> int:
        return sum(len(crossing.empty) for crossing in self.crossings)

    def to_dict(self) -> dict[str, Any]:
        crossings = [
            {"by": list(one.factors), "cells": one.cells, "empty": one.empty.to_dicts()} for one in self.crossings
        ]
        return {"shares": self.shares.to_dicts(), "empty_cells": self.empty_cells, "crossings": crossings}


def coverage_of(cases: pl.DataFrame, by: Sequence[str]) -> Coverage:
    plain = cases.select(~(pl.selectors.nested() | pl.selectors.binary() | pl.selectors.object()))
    asked = [
        tuple(dict.fromkeys(resolve(name.strip(), plain.columns) for name in re.split("[,，]", spec))) for spec in by
    ]
    counts = {name: plain[name].drop_nulls().n_unique() for name in plain.columns if not _NOT_FACTORS.fullmatch(name)}
    found = [name for name, count in counts.items() if 0 < count <= _MOST_VALUES]
    factors = dict.fromkeys([*(name for names in asked for name in names), *found])
    if asked:
        crossed = [names for names in asked if len(names) > 1]
    else:
        varying = [name for name in found if counts[name] > 1][:_MOST_FACTORS_PAIRED]
        crossed = [pair for pair in combinations(varying, 2) if not _is_nested(plain.select(pair).drop_nulls())]
    shares = pl.concat([pl.DataFrame(schema=_SHARES), *(_shares(plain[name]) for name in factors)])
    return Coverage(shares, tuple(_crossing(plain.select(names)) for names in crossed))


def _shares(column: pl.Series) -> pl.DataFrame:
    counted = column.alias("value").value_counts(name="n").sort("value", nulls_last=True)
    return counted.select(pl.lit(column.name).alias("factor"), "value", "n", share=pl.col("n") / len(column)).cast(
        pl.Schema(_SHARES)
    )


def _is_nested(pair: pl.DataFrame) -> bool:
    """Whether one settles the other, as speaker does sex. Their empty cells are then no gap.

    With a single case for each value, nothing shows that it does.
    """
    met = pair.n_unique() if len(pair) else 0
    return not met or (met < len(pair) and met == max(column.n_unique() for column in pair))


def _crossing(factors: pl.DataFrame) -> Crossing:
    values = [column.drop_nulls().unique().sort().to_frame() for column in factors]
    if (cells := math.prod(map(len, values))) > MAX_CELLS:
        raise InputError(f"--by {','.join(factors.columns)} has {cells:,} cells, over the limit of {MAX_CELLS:,}.")
    every = reduce(lambda left, right: left.join(right, how="cross"), values)
    return Crossing(
        tuple(factors.columns),
        cells,
        every.join(factors.unique(), on=factors.columns, how="anti").sort(factors.columns),
    )
