"""CSV and TSV, with whichever separator the header shows. Every cell is read as text."""

import csv
import io
import re
from collections.abc import Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl

from earbench.formats.header import SEARCH_ROWS, check_above, find_header, under_header
from earbench.model.errors import InputError

_SEPARATORS = ",\t;|"
# A tab-separated cell that opens a quote and does not close it. Common Voice has many.
_LOOSE_QUOTE = re.compile(rb'"(?<![^\t\n]")(?!(?:[^"\t]|"")*+"(?:[\t\n]|$))')


def parse_delimited(data: bytes, path: Path, mapping: Mapping[str, str]) -> tuple[pl.DataFrame, list[str]]:
    top = [line[:20_000].decode(errors="ignore") for line in islice(io.BytesIO(data), SEARCH_ROWS)]
    if not any(line.strip() for line in top):
        raise InputError(f"{path}: the file is empty.")

    def reading(separator: str) -> tuple[int, int, str, int, list[list[str]]]:
        rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True), []) for line in top]
        line, known = find_header(rows, mapping)
        return known, len(rows[line]), separator, line, rows

    _, _, separator, line, rows = max(map(reading, _SEPARATORS), key=lambda found: found[:2])
    check_above(rows, line, path)
    header = rows[line]
    quote = None if separator == "\t" and _LOOSE_QUOTE.search(data) else '"'
    try:
        body = pl.read_csv(
            data,
            has_header=False,
            skip_lines=line,
            separator=separator,
            quote_char=quote,
            infer_schema=False,
            truncate_ragged_lines=False,
        )[1:]
    except pl.exceptions.PolarsError:
        body = _irregular_rows(data, path, line + 1, len(header), separator, quote)
    return under_header(body, header, first_row=line + 2)


def _irregular_rows(data: bytes, path: Path, skip: int, width: int, separator: str, quote: str | None) -> pl.DataFrame:
    """Polars refuses a typed quote or a spare separator without saying where. This reads or names them."""
    csv.field_size_limit(1 << 30)
    lines = islice(io.StringIO(data.decode()), skip, None)
    quoting: Any = csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE
    rows: list[list[str]] = []
    try:
        for row in csv.reader(lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True):
            if any(cell.strip() for cell in row[width:]):
                raise InputError(
                    f"{path}, row {skip + len(rows) + 1}: {len(row)} cells under a header of {width}."
                    f" Put double quotes round text that holds {separator!r}."
                )
            rows.append((row + [""] * width)[:width])
    except csv.Error:
        raise InputError(
            f"{path}, row {skip + len(rows) + 1}: a cell opens with a double quote but does not end with one."
        ) from None
    return pl.DataFrame(rows, schema={str(place): pl.String for place in range(width)}, orient="row")
