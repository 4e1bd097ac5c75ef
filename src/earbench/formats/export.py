"""Tables out, in the format that the file's ending names."""

from pathlib import Path

import polars as pl

from earbench.formats.files import replacing
from earbench.model.errors import InputError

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
    """Nested values as JSON, and no text that a spreadsheet would run as a formula."""
    schema = table.collect_schema()
    nested = (
        pl.struct(pl.nth(place).alias("v")).struct.json_encode().str.slice(5).str.head(-1).alias(name)
        for place, (name, dtype) in enumerate(schema.items())
        if dtype.is_nested()
    )
    text = pl.col(pl.String)
    is_formula = text.str.contains(r"^\s*[=+@-]") & ~text.str.contains(r"^[+-]?[\d.]+$")
    defused = pl.when(is_formula).then("'" + text).otherwise(text).name.keep()
    headers = {name: f"'{name}" for name in schema if name.lstrip().startswith(tuple("=+@-"))}
    return table.with_columns(nested).with_columns(defused).rename(headers)
