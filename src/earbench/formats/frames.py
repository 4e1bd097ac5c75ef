"""Data that a caller has in memory, as a table: texts, texts by id, records, or a pandas or Polars frame."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from earbench.formats.columns import known_count
from earbench.model.errors import InputError


def as_frame(data: Any, origin: str, side: str | None = None) -> pl.DataFrame:
    """`side` names the column for data that is only texts."""
    try:
        if hasattr(data, "iloc"):
            return _from_pandas(data if hasattr(data, "columns") else data.to_frame(side))
        is_records = isinstance(data, list) and data and isinstance(data[0], Mapping)
        if side and not (is_records or hasattr(data, "columns")):
            ids = {"id": [str(key) for key in data]} if isinstance(data, Mapping) else {}
            # pandas has NaN for an empty cell.
            texts = [None if text != text else text for text in (data.values() if ids else data)]
            if odd := [text for text in texts if not isinstance(text, str | None)]:
                raise InputError(f"{origin}: holds {type(odd[0]).__name__} where text was expected.")
            return pl.DataFrame({**ids, side: pl.Series(texts, dtype=pl.String)})
        return _plain(
            data if isinstance(data, pl.DataFrame) else pl.DataFrame(data, strict=False, infer_schema_length=None)
        )
    except (TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise InputError(f"{origin}: cannot be read as a table: {str(error).splitlines()[0]}") from None


def _from_pandas(frame: Any) -> pl.DataFrame:
    # An index of names is the ids. A bare index of numbers is only what is left of the rows' places.
    index, names = frame.index, [str(name) for name in frame.columns]
    if index.name is not None or index.nlevels > 1:
        frame = frame.reset_index(drop=index.name in frame.columns)
    elif index.dtype.kind == "O" and index.is_unique and known_count([*names, "id"], {}) > known_count(names, {}):
        frame = frame.reset_index(names="id")
    # Through lists, it needs no pyarrow.
    columns = {
        str(name): [None if gap else value for value, gap in zip(values.tolist(), values.isna(), strict=True)]
        for name, values in frame.items()
    }
    return _plain(pl.DataFrame(columns, strict=False))


def _plain(table: pl.DataFrame) -> pl.DataFrame:
    """Paths, intervals and other objects as their text."""
    return table.with_columns(
        pl.Series(column.name, [None if value is None else str(value) for value in column.to_list()], pl.String)
        for column in table
        if column.dtype == pl.Object
    )
