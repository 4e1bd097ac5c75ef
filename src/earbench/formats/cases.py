"""Tables of cases, in and out. In a file, `audio` is relative to the table."""

import os
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from earbench.formats.files import replacing
from earbench.formats.tables import Layout, read_table, require, with_ids
from earbench.model.records import Case


def read_numbered_cases(path: Path, layout: Layout, *, needs_audio: bool) -> pl.DataFrame:
    """The cases, with their row numbers and absolute `audio` paths. Those that a voice will speak need no audio."""
    table = read_table(path, layout)
    require(table, path, "ref", *["audio"] * needs_audio)
    table = with_ids(table, path).with_columns(pl.col("ref").fill_null(""))
    if "audio" not in table.columns:
        table = table.with_columns(audio=pl.lit(None, pl.String))
    return with_absolute_audio(table.with_columns(pl.col("audio").replace("", None)), path.parent)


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
    with replacing(path) as draft:
        cases.with_columns(relative_audio(cases["audio"], path.parent)).write_ndjson(draft)


def relative_audio(audio: pl.Series, folder: Path) -> pl.Series:
    """Absolute paths as paths from `folder`. Many clips share few folders, so only those are worked out."""
    places = audio.str.replace("[^/]*$", "")
    routes = {
        place: f"{_relative(place, folder.resolve())}/".removeprefix("./") for place in places.drop_nulls().unique()
    }
    return (places.replace(routes) + audio.str.extract("([^/]*)$")).alias("audio")


def each_case(cases: pl.DataFrame) -> Iterator[Case]:
    for row in cases.iter_rows(named=True):
        audio = row.pop("audio")
        yield Case(row.pop("id"), row.pop("ref"), Path(audio) if audio else None, row)


def _relative(audio: str, folder: Path) -> str:
    try:
        return Path(os.path.relpath(audio, folder)).as_posix()
    except ValueError:  # another drive, on Windows
        return audio.removesuffix("/")
