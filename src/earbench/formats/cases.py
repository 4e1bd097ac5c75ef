"""Tables of cases, in and out. In a file, `audio` is relative to the table."""

import os
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from earbench.formats.files import replacing
from earbench.formats.header import ROW
from earbench.formats.tables import Layout, read_table, require, with_ids
from earbench.model.records import Case


def read_cases(path: Path, layout: Layout) -> pl.DataFrame:
    """The cases, with `audio` as absolute paths."""
    table = read_table(path, layout)
    require(table, path, "ref", "audio")
    table = with_ids(table, path).drop(ROW).with_columns(pl.col("ref").fill_null(""))
    return with_absolute_audio(table, path.parent)


def with_absolute_audio(table: pl.DataFrame, folder: Path) -> pl.DataFrame:
    if "audio" not in table.columns:
        return table
    # A table made on Windows is often read elsewhere.
    audio = pl.col("audio").str.replace_all("\\", "/", literal=True)
    absolute = audio.str.contains("^(?:/|[A-Za-z]:/)")
    return table.with_columns(
        audio=pl.when(absolute).then(audio).otherwise(pl.lit(f"{folder.resolve().as_posix()}/") + audio)
    )


def write_cases(cases: pl.DataFrame, path: Path) -> None:
    audio = [name and _relative(name, path.parent.resolve()) for name in cases["audio"]]
    with replacing(path) as draft:
        cases.with_columns(audio=pl.Series(audio, dtype=pl.String)).write_ndjson(draft)


def each_case(cases: pl.DataFrame) -> Iterator[Case]:
    for row in cases.iter_rows(named=True):
        audio = row.pop("audio")
        yield Case(row.pop("id"), row.pop("ref"), Path(audio) if audio else None, row)


def _relative(audio: str, folder: Path) -> str:
    try:
        return Path(os.path.relpath(audio, folder)).as_posix()
    except ValueError:  # another drive, on Windows
        return audio
