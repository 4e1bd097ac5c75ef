"""One side of a comparison, from a file in any format that holds transcripts, told apart by what it holds."""

import io
import re
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Literal

import polars as pl

from earbench.formats import lines, tables, timed
from earbench.formats.columns import known_count
from earbench.formats.files import extension, read_utf8
from earbench.formats.tables import Layout
from earbench.model.errors import InputError, unknown

FORMATS = ("kaldi", "lines", "trn", "table", "textgrid", "audacity")
_SAMPLE_LINES = 200


@dataclass(frozen=True)
class Transcripts:
    """`table` has the text under the name of its side, and what `keyed_by` says that rows pair by."""

    origin: str
    table: pl.DataFrame
    # `unsure` is lines that may or may not start with an id. They are still whole, under `line`.
    keyed_by: Literal["id", "position", "time", "unsure"]
    format: str = "table"


def read_transcripts(path: Path, layout: Layout) -> Transcripts:
    if layout.format not in (None, *FORMATS):
        raise unknown("format", str(layout.format), FORMATS)
    if path.is_dir():
        return _read_folder(path, layout)
    if extension(path) in tables.BINARY_TABLES:
        return from_table(tables.read_table(path, layout), str(path), layout.side)
    data = read_utf8(path)
    form = layout.format or _format_of(data, path, layout)
    if form == "table":
        return from_table(tables.parse_table(data, path, layout), str(path), layout.side)
    if form in ("textgrid", "audacity"):
        text = data.decode()
        labels = (
            timed.parse_audacity(text, path) if form == "audacity" else timed.parse_textgrid(text, path, layout.tier)
        )
        return Transcripts(
            str(path), labels.rename({"text": layout.side}).with_columns(recording=pl.lit(path.stem)), "time"
        )
    return from_lines(lines.split_lines(data), str(path), form, layout.side)


def from_lines(text: pl.LazyFrame, origin: str, form: str, side: str) -> Transcripts:
    if form == "unsure":
        return Transcripts(origin, text.collect(), "unsure")
    if form == "lines":
        return Transcripts(origin, lines.parse_plain(text).rename({"text": side}), "position", form)
    table = lines.parse_trn(text, Path(origin)) if form == "trn" else lines.parse_kaldi(text)
    return Transcripts(origin, tables.with_ids(table, origin).rename({"text": side}), "id", form)


def from_table(table: pl.DataFrame, origin: str, side: str) -> Transcripts:
    form = "table"
    if side not in table.columns and "text" in table.columns:
        table, form = table.rename({"text": side}), "plain text column"
    tables.require(table, origin, side)
    table = table.with_columns(pl.col(side).fill_null(""))
    if "id" in table.columns or tables.audio_ids(table) is not None:
        return Transcripts(origin, tables.with_ids(table, origin), "id", form)
    return Transcripts(origin, table, "position", form)


def _format_of(data: bytes, path: Path, layout: Layout) -> str:
    top = (line[:100_000].decode(errors="ignore").strip() for line in io.BytesIO(data))
    sample = list(islice(filter(None, top), _SAMPLE_LINES))
    first = sample[0] if sample else ""
    has_header = known_count(re.split("[\t,;|]", first), layout.columns) >= 2
    # A TSV with no header is Kaldi text with tabs.
    is_tsv = extension(path) == ".tsv" and any(known_count(line.split("\t"), layout.columns) for line in sample[:10])
    if extension(path) in (".csv", ".json", ".jsonl", ".ndjson") or tables.is_json(data) or has_header or is_tsv:
        return "table"
    if timed.is_textgrid(first):
        return "textgrid"
    if timed.is_audacity(first):
        return "audacity"
    if extension(path) == ".trn" or lines.is_trn(sample):
        return "trn"
    return {True: "kaldi", False: "lines", None: "unsure"}[lines.starts_with_ids(sample)]


def _read_folder(folder: Path, layout: Layout) -> Transcripts:
    """A file per recording: labels with times, or else just its text."""
    paths = sorted(path for path in folder.iterdir() if extension(path) in (".textgrid", ".txt", ".lab"))
    if not paths:
        raise InputError(f"{folder}: not a run folder, and it holds no TextGrid or text files.")
    if len({path.stem for path in paths}) < len(paths):
        raise InputError(f"{folder}: two of its files have the same name but for the ending, so their ids clash.")
    texts = {path: read_utf8(path).decode().strip() for path in paths}
    if not any(timed.is_textgrid(text) or timed.is_audacity(text.partition("\n")[0]) for text in texts.values()):
        table = pl.DataFrame({"id": [path.stem for path in paths], layout.side: list(texts.values())})
        return Transcripts(str(folder), table, "id")
    parts = (
        read_transcripts(path, replace(layout, format="textgrid" if timed.is_textgrid(texts[path]) else "audacity"))
        for path in paths
    )
    return Transcripts(str(folder), pl.concat(part.table for part in parts), "time")
