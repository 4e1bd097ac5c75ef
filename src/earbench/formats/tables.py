"""Any table in, with its known columns under their own names and every row numbered as in its file."""

import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from earbench.formats import columns
from earbench.formats.cells import typed
from earbench.formats.delimited import parse_delimited
from earbench.formats.files import extension, read_bytes, read_utf8
from earbench.formats.header import ROW
from earbench.formats.jsonl import parse_json
from earbench.model.errors import InputError, some

BINARY_TABLES = (".xlsx", ".xlsm", ".xls", ".parquet")


@dataclass(frozen=True)
class Layout:
    """What the user said about a file, where it cannot be told from the file."""

    # Known column to the header that holds it.
    columns: Mapping[str, str] = field(default_factory=dict)
    sheet: str | None = None
    tier: str | None = None
    format: str | None = None
    # Whether a column called plain "text" is the `ref` or the `hyp`.
    side: str = "ref"


def read_table(path: Path, layout: Layout) -> pl.DataFrame:
    if extension(path) == ".parquet":
        try:
            return tidy(pl.read_parquet(io.BytesIO(read_bytes(path))), layout, path)
        except pl.exceptions.PolarsError:
            raise InputError(f"{path}: not a Parquet file.") from None
    if extension(path) in BINARY_TABLES:
        from earbench.formats.workbook import read_workbook

        table, headers = read_workbook(path, layout.columns, layout.sheet)
        return tidy(table, layout, path, headers)
    return parse_table(read_utf8(path), path, layout)


def parse_table(data: bytes, path: Path, layout: Layout) -> pl.DataFrame:
    if extension(path) in (".jsonl", ".ndjson", ".json") or is_json(data):
        return tidy(_flatten_cuts(parse_json(data, path), path), layout, path)
    table, headers = parse_delimited(data, path, layout.columns)
    return tidy(table, layout, path, headers)


def is_json(data: bytes) -> bool:
    # Manifests go by many names, such as WeNet's data.list.
    return bool(re.match(rb'\s*\{\s*"', data))


def tidy(table: pl.DataFrame, layout: Layout, origin: object, headers: list[str] | None = None) -> pl.DataFrame:
    """Names the known columns, and gives each its type."""
    if table.is_empty():
        raise InputError(f"{origin}: there are no rows.")
    if ROW not in table.columns:
        table = table.with_row_index(ROW, 1)
    given = [name for name in table.columns if name != ROW]
    names = columns.rename(headers or given, layout.columns, origin, "ref" if layout.side == "ref" else "text")
    # Polars would take these names for patterns.
    names = [f"{name} " if re.fullmatch(r"\*|\^.*\$", name) else name for name in names]
    table = pl.DataFrame([table[ROW], *(table[old].alias(new) for old, new in zip(given, names, strict=True))])
    return typed(table, origin)


def _flatten_cuts(table: pl.DataFrame, origin: object) -> pl.DataFrame:
    """A lhotse cut keeps its text and its speaker in its supervisions."""
    match table.schema.get("supervisions"):
        case pl.List(inner=pl.Struct() as supervision) if "text" in (names := supervision.to_schema()):
            if "tracks" in table.columns:
                raise InputError(f"{origin}: mixed cuts cannot be read. Give the manifest of supervisions instead.")
            start = pl.element().struct.field("start") if "start" in names else pl.int_range(pl.element().len())
            each = {
                name: pl.col("supervisions").list.eval(pl.element().struct.field(name).sort_by(start)) for name in names
            }
            about = {name: each[name].list.first() for name in ("speaker", "gender", "language") if name in each}
            return table.with_columns(text=each["text"].list.join(" "), **about).drop(pl.selectors.nested())
    return table


def require(table: pl.DataFrame, origin: object, *names: str) -> None:
    for name in names:
        if name not in table.columns:
            found = some([column for column in table.columns if column != ROW], 12)
            raise InputError(f"{origin}: no {name} column among: {found}. Name it with --column {name}=NAME.")


def audio_ids(table: pl.DataFrame) -> pl.Series | None:
    """Ids from the audio's names, if those tell the rows apart. NeMo's rows may be parts of one recording."""
    if "audio" not in table.columns or table["audio"].has_nulls():
        return None
    ids = table["audio"]
    if "offset" in table.columns and not ids.is_unique().all():
        ids = ids + "@" + table["offset"].cast(pl.String).fill_null("0")
    return ids if ids.is_unique().all() else None


def with_ids(table: pl.DataFrame, origin: object) -> pl.DataFrame:
    """Checks the ids. A table without any is given its audio's names if they differ, or else numbers."""
    if "id" not in table.columns:
        return table.with_columns(id=pl.coalesce(audio_ids(table), pl.int_range(1, pl.len() + 1).cast(pl.String)))
    ids_given = table["id"]
    if ids_given.has_nulls():
        raise InputError(f"{origin}, row {table.filter(ids_given.is_null())[ROW][0]}: the id is empty.")
    # Hashes are far quicker to count than text, and only a clash needs a closer look.
    if ids_given.hash().n_unique() < table.height and len(twice := table.filter(~ids_given.is_first_distinct())):
        name = twice["id"][0]
        first = table.filter(ids_given == name)[ROW][0]
        raise InputError(f"{origin}, row {twice[ROW][0]}: duplicate id '{name}', first used in row {first}.")
    return table
