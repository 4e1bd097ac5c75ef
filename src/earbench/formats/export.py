"""Tables out, in the format that the file's ending names."""

from pathlib import Path

import polars as pl

from earbench.formats.files import replacing
from earbench.model.errors import InputError
from earbench.model.text import printable

_ENDINGS = (".jsonl", ".csv", ".tsv", ".parquet")


def check_ending(path: Path) -> None:
    if path.suffix.lower() not in _ENDINGS:
        raise InputError(f"{path}: the name must end in one of {', '.join(_ENDINGS)}.")


def write_table(table: pl.LazyFrame, path: Path) -> None:
    check_ending(path)
    with replacing(path) as draft, draft.open("wb") as file:
        if path.suffix.lower() == ".jsonl":
            table.sink_ndjson(file)
        elif path.suffix.lower() == ".parquet":
            table.sink_parquet(file)
        else:
            # Without the byte-order mark, Chinese Excel reads UTF-8 as GBK.
            separator = "," if path.suffix.lower() == ".csv" else "\t"
            _for_spreadsheets(table).sink_csv(file, separator=separator, include_bom=True, line_terminator="\r\n")


def _for_spreadsheets(table: pl.LazyFrame) -> pl.LazyFrame:
    """Nested values as JSON, and no text that a spreadsheet would run as a formula or stop reading at."""
    schema = table.collect_schema()
    headers = pl.DataFrame({"name": schema.names()}).select(_defused(pl.col("name"))).to_series()
    names: list[str] = []
    for header in headers:
        names.append(header + "_" * names.count(header))
    return table.select(_cells(pl.nth(place), dtype).alias(names[place]) for place, dtype in enumerate(schema.values()))


def _cells(column: pl.Expr, dtype: pl.DataType) -> pl.Expr:
    if dtype.is_nested():
        as_json = pl.struct(column.alias("v")).struct.json_encode().str.slice(len('{"v":')).str.head(-1)
        return pl.when(column.is_not_null()).then(as_json)
    if dtype == pl.Binary:
        return column.bin.encode("hex")
    if dtype == pl.Duration:
        return column.dt.total_seconds(fractional=True)
    return _defused(column.cast(pl.String)) if dtype in (pl.String, pl.Categorical, pl.Enum) else column


def _defused(text: pl.Expr) -> pl.Expr:
    # Quotes keep a tab or a line break inside its cell. Other controls are written as their escapes.
    controls = [c for c in map(chr, range(0xA0)) if c not in "\t\r\n" and printable(c) != c]
    text = text.str.replace_many(controls, list(map(printable, controls)))
    # Chinese Excel takes the full-width signs for the start of a formula too.
    is_formula = text.str.contains(r"^\s*[=+@＝＋＠－-]") & ~text.str.contains(r"^[+-]?[\d.]+$")
    return pl.when(is_formula).then("'" + text).otherwise(text)
