"""`--by`: a column, columns crossed (`a,b`), or bins by their edges (`snr_db:0:10`) or width (`snr_db/5`)."""

import math
import re

import polars as pl

from earbench.formats.columns import resolve
from earbench.model.errors import InputError
from earbench.scoring.metrics import METRICS

_NUMBER = r"-?\d{1,12}(?:\.\d{1,12})?"
_BINS = re.compile(rf"(.+?)(?:((?::{_NUMBER})+)|/({_NUMBER}))", re.ASCII)


def slice_keys(results: pl.DataFrame, spec: str) -> pl.DataFrame:
    """The slice of each row, as columns that sort in reading order."""
    parts = [spec] if spec in results.columns else dict.fromkeys(part.strip() for part in re.split("[,，]", spec))
    keys = {(key := _key(results, part)).name: key for part in parts}
    return pl.DataFrame({f"{name}_slice" if name in METRICS else name: key for name, key in keys.items()})


def _key(results: pl.DataFrame, part: str) -> pl.Series:
    bins = None if part in results.columns else _BINS.fullmatch(part)
    column = results[resolve(bins[1] if bins else part, results.columns)]
    if column.dtype.is_nested() or column.dtype == pl.Binary:
        raise InputError(f"cannot slice by {column.name}: it holds lists or objects.")
    if column.dtype.is_float():
        column = column.fill_nan(None)
    if not bins:
        is_plain = (
            column.dtype.is_integer()
            or column.dtype == pl.Boolean
            or (column.dtype.is_float() and column.is_finite().all())
        )
        return column if is_plain else _in_reading_order(column.cast(pl.String))

    numbers = column.cast(pl.String).cast(pl.Float64, strict=False)
    if len(words := column.filter(~numbers.is_finite().fill_null(False)).drop_nulls()):
        raise InputError(f"cannot put {column.name} in bins: it holds '{words[0]}', which is not a number.")
    if bins[2]:
        edges = [-math.inf, *sorted({float(edge) for edge in bins[2][1:].split(":")}), math.inf]
        places = pl.Series(edges).search_sorted(numbers.fill_null(0), side="right").cast(pl.Int64) - 1
        labels = {place: _label(edges[place], edges[place + 1]) for place in range(len(edges) - 1)}
    elif (width := float(bins[3])) > 0:
        # Rounding first keeps 0.3 out of the bin below it.
        places = (numbers.fill_null(0) / width).round(9).floor().cast(pl.Int64)
        labels = {place: _label(place * width, (place + 1) * width) for place in places.unique().sort()}
    else:
        raise InputError(f"--by {part}: the width of a bin must be above zero.")
    named = places.replace_strict(labels, return_dtype=pl.String).cast(pl.Enum(labels.values()))
    return named.scatter(numbers.is_null().arg_true(), None).alias(column.name)


def _label(low: float, high: float) -> str:
    return f"<{high:.12g}" if low == -math.inf else f"≥{low:.12g}" if high == math.inf else f"[{low:.12g}, {high:.12g})"


def _in_reading_order(column: pl.Series) -> pl.Series:
    """Numbers by value, and s2 before s10."""

    def rank(text: str) -> tuple[float, str]:
        value = float(text) if re.fullmatch(_NUMBER, text) else math.inf
        return value, re.sub("[0-9]+", lambda digits: digits[0].zfill(20), text) + text

    return column.cast(pl.Enum(sorted(column.drop_nulls().unique(), key=rank)))
