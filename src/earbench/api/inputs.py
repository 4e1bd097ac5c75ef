"""Turns what a caller passes, which may be paths or data in memory, into pairs."""

import os
import re
from dataclasses import replace
from pathlib import Path

import polars as pl

from earbench.api.arguments import PathLike, Source
from earbench.formats import lines, tables
from earbench.formats.cases import with_absolute_audio
from earbench.formats.files import extension, read_utf8
from earbench.formats.frames import as_frame
from earbench.formats.header import ROW
from earbench.formats.run_folder import RunFolder
from earbench.formats.tables import Layout
from earbench.formats.transcripts import Transcripts, from_table, read_transcripts
from earbench.scoring.pairs import FAULT, Pairs, pair_table, pair_transcripts, with_factors
from earbench.scoring.trials import pair_run

# A mistyped file name must not be scored as if it were a sentence.
_FILE_NAME = re.compile(
    r"(?i).*\.(?:txt|trn|[ct]sv|xls[xm]?|jsonl?|ndjson|parquet|gz|list|textgrid|ref|hyp)|[!-~]*[A-Za-z_.][/\\][!-~]*"
)


def read_pairs(source: Source, hyp: Source | None, layout: Layout) -> Pairs:
    if hyp is None:
        return _read_one(source, layout)
    if isinstance(source, str) and isinstance(hyp, str) and not (_names_a_file(source) or _names_a_file(hyp)):
        source, hyp = [source], [hyp]
    run = _read_one(hyp, layout) if _is_run(hyp) else None
    pairs = pair_transcripts(read_side(source, layout, "ref"), read_side(hyp, layout, "hyp"))
    if run:
        # Cases that the bench has yet to play, or spoilt, are not the target's deletions.
        pending = [*run.unplayed, *(error["id"] for error in run.errors)]
        return replace(
            run,
            table=pairs.table.filter(~pl.col("id").is_in(pending)),
            inputs=pairs.inputs,
            extra=pairs.extra,
        )
    return pairs


def read_side(source: Source, layout: Layout, side: str) -> Transcripts:
    # In a pair of tables, a column that the user named need only be in the one that uses it.
    other = "hyp" if side == "ref" else "ref"
    mine = {
        name: header
        for name, header in layout.columns.items()
        if name != other and (side == "ref" or name in ("id", "hyp", "audio"))
    }
    layout = replace(layout, side=side, columns=mine)
    if _is_run(source):
        run = _read_one(source, layout)
        return Transcripts(run.inputs[0], run.table.drop(FAULT, "response_s") if side == "ref" else run.table, "id")
    if isinstance(source, str | os.PathLike):
        found = read_transcripts(Path(source), layout)
        return replace(found, table=with_absolute_audio(found.table, Path(source).parent))
    origin = f"the {side} data"
    return from_table(tables.tidy(as_frame(source, origin, side), layout, origin), origin, side)


def read_systems(
    cases: Source, others: list[Source], layout: Layout
) -> tuple[pl.DataFrame, list[pl.Series], tuple[str, ...]]:
    """The cases, each system's texts in their order, and where they all came from."""
    refs = read_side(cases, layout, "ref")
    paired = [pair_transcripts(refs, read_side(other, layout, "hyp")) for other in others]
    if refs.keyed_by in ("id", "position"):
        table = (tables.with_ids(refs.table, refs.origin) if refs.keyed_by == "position" else refs.table).drop(
            ROW, strict=False
        )
    else:
        table = (paired or [pair_transcripts(refs, read_side(cases, layout, "hyp"))])[0].table.drop(
            "hyp", FAULT, strict=False
        )
    systems = [
        table[name].cast(pl.String)
        for name in table.columns
        if re.match(r"(?i)hyp(?![a-z]|_pinyin)|识别(文本|结果)", name)
    ]
    systems += [
        table.select("id").join(one.table.select("id", "hyp"), on="id", how="left", maintain_order="left")["hyp"]
        for one in paired
    ]
    return table, systems, (refs.origin, *(one.inputs[1] for one in paired))


def add_columns(pairs: Pairs, meta: PathLike | None, keywords: PathLike | None) -> Pairs:
    table = pairs.table
    if meta:
        table = with_factors(table, _read_meta(Path(meta)), meta)
    if keywords:
        listed = lines.split_lines(read_utf8(Path(keywords)))
        by_id = lines.parse_kaldi(listed)
        table = table.drop("keywords", strict=False)
        if by_id["id"].is_in(table["id"].implode()).any():
            table = with_factors(table, tables.with_ids(by_id, keywords).rename({"text": "keywords"}), keywords)
        else:  # one list for every row
            table = table.with_columns(keywords=pl.lit(";".join(listed.collect()["line"]) + ";").cast(pl.Categorical))
    return replace(pairs, table=table)


def _read_meta(path: Path) -> pl.DataFrame:
    if not extension(path) or path.name.startswith("utt2"):  # Kaldi's utt2spk and its kin
        name = {"utt2spk": "speaker", "utt2gender": "sex"}.get(path.stem, path.stem.removeprefix("utt2"))
        return tables.with_ids(lines.parse_kaldi(lines.split_lines(read_utf8(path))), path).rename({"text": name})
    table = tables.read_table(path, Layout())
    if "id" not in table.columns:
        table = table.rename({table.columns[1]: "id"}).cast({"id": pl.String})
    return tables.with_ids(table, path)


def _read_one(source: Source, layout: Layout) -> Pairs:
    if not isinstance(source, str | os.PathLike):
        return pair_table(tables.tidy(as_frame(source, "the table"), layout, "the table"), "the table")
    path = Path(source)
    if path.is_dir():
        return pair_run(RunFolder(path))
    pairs = pair_table(tables.read_table(path, layout), str(path))
    return replace(pairs, table=with_absolute_audio(pairs.table, path.parent))


def _is_run(source: Source) -> bool:
    return isinstance(source, str | os.PathLike) and RunFolder(Path(source)).exists()


def _names_a_file(text: str) -> bool:
    # `os.path` says no to a text that is too long or odd to be a name, where `pathlib` would raise.
    return len(text) < 4096 and bool(_FILE_NAME.fullmatch(text) or os.path.isfile(text))  # noqa: PTH113
