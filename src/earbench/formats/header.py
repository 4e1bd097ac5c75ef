"""Finds the header of a sheet or a delimited file, below any title."""

from collections.abc import Mapping, Sequence

import polars as pl

from earbench.formats.columns import known_count
from earbench.model.errors import InputError

SEARCH_ROWS = 50
# The number of each record as its file counts them, for messages.
ROW = "__row__"


def find_header(rows: Sequence[Sequence[str]], mapping: Mapping[str, str]) -> tuple[int, int]:
    """The index of the header among the first rows, and how many known columns it names."""
    counts = [known_count(row, mapping) for row in rows[:SEARCH_ROWS]]
    if most := max(counts, default=0):
        # A title such as "发音人, 张三" may name a column too, so the best row wins, not the first.
        return counts.index(most), most
    filled = [sum(map(bool, row)) for row in rows[:SEARCH_ROWS]]
    return filled.index(max(filled)) if filled else 0, 0


def check_above(rows: Sequence[Sequence[str]], header: int, origin: object) -> None:
    """Sorting a sheet can sink its header, and the rows above it would then be lost as a title."""
    width = sum(map(bool, rows[header]))
    if width >= 3 and sum(sum(map(bool, row)) >= width for row in rows[:header]) >= 3:
        raise InputError(f"{origin}, row {header + 1}: the header is below rows that look like data. Move it up.")


def under_header(body: pl.DataFrame, header: Sequence[str], first_row: int) -> tuple[pl.DataFrame, list[str]]:
    """The rows of `body` that hold data, numbered, and a name for each column that is kept."""
    body = body.select(pl.all().str.strip_chars().replace("", None))
    names = dict(zip(body.columns, [*(cell.strip() for cell in header), *[""] * body.width], strict=False))
    kept = [column for column in body.columns if names[column] or body[column].null_count() < body.height]
    empty = pl.all_horizontal(pl.col(kept).is_null())
    # Joining two exports, or printing by page, repeats the header.
    repeated = pl.all_horizontal(pl.col(column).eq_missing(names[column] or None) for column in kept)
    # A header may be given again below, in another language or in more detail.
    if len(body) and known_count([cell or "" for cell in body.row(0)], {}) >= max(2, len(kept) / 2):
        body, first_row = body[1:], first_row + 1
    table = body.select(kept).with_row_index(ROW, first_row).filter(~empty & ~repeated)
    return table, [names[column] or f"column_{body.columns.index(column) + 1}" for column in kept]
