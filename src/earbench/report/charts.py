"""What a chart shows. The page draws it; the other media have the table that it belongs to."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

import polars as pl


class Curves(NamedTuple):
    """A rate against a number. `points` has `series`, `x`, `y`, `low` and `high`."""

    points: pl.DataFrame
    x_title: str
    y_title: str
    # What to call the place, beyond the last x, of the points that have none.
    no_x: str
    limit: float | None = None


class Matrix(NamedTuple):
    """How often each row was taken for each column."""

    rows: Sequence[str]
    columns: Sequence[str]
    # By place, since a user's command may be spelt like one of our own columns.
    counts: Mapping[tuple[int, int], int]
    caption: str
    # Whether row i meets its own name in column i, so that those cells are right answers.
    has_diagonal: bool = False


class Histogram(NamedTuple):
    """Seconds, with named marks such as percentiles, and limits."""

    values: pl.Series
    y_title: str
    marks: Mapping[str, float]
    limits: Mapping[str, float]


Chart: TypeAlias = Curves | Matrix | Histogram
