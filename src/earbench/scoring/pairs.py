"""References beside their hypotheses. Runs and imported files meet here, and from here on share one path."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import polars as pl

from earbench.formats import lines, tables
from earbench.formats.header import ROW
from earbench.formats.transcripts import Transcripts, from_lines
from earbench.model.errors import InputError

# Set where the text does not say how a row ended: `missing`, `timeout` or `disconnected`.
FAULT = "__fault__"


@dataclass(frozen=True)
class Pairs:
    """`table` has `id`, `ref`, `hyp` and the factors, in the reference's order."""

    table: pl.DataFrame
    inputs: tuple[str, ...]
    # Hypotheses with no reference.
    extra: tuple[str, ...] = ()
    # Of a run: its header, its cases with no trial yet, and the id and detail of those that the bench spoilt.
    run: Mapping[str, Any] = field(default_factory=dict)
    unplayed: tuple[str, ...] = ()
    errors: tuple[Mapping[str, str], ...] = ()


def pair_table(table: pl.DataFrame, origin: str) -> Pairs:
    tables.require(table, origin, "ref", "hyp")
    table = tables.with_ids(table, origin).drop(ROW).with_columns(pl.col("ref", "hyp").fill_null(""))
    return Pairs(table, (origin,))


def pair_transcripts(refs: Transcripts, hyps: Transcripts) -> Pairs:
    refs, hyps = _settle(refs, hyps, "ref"), _settle(hyps, refs, "hyp")
    inputs = (refs.origin, hyps.origin)
    if refs.keyed_by == hyps.keyed_by == "time":
        from earbench.scoring.overlap import pair_by_time

        return Pairs(pair_by_time(refs.table, hyps.table, inputs), inputs)
    if refs.table.is_empty():
        raise InputError(f"{refs.origin}: there are no references.")
    if "audio" in refs.table.columns and "audio" in hyps.table.columns:
        hyps = replace(hyps, table=hyps.table.with_columns(__audio__="audio"))
    extra: tuple[str, ...] = ()
    if "position" in (refs.keyed_by, hyps.keyed_by):
        table = _by_position(refs, hyps)
    else:
        ours, theirs = (
            _whole_recordings(t.table, side) if t.keyed_by == "time" else t.table
            for t, side in ((refs, "ref"), (hyps, "hyp"))
        )
        table, extra = _by_id(ours.drop(ROW, "hyp", strict=False), theirs, "trn" in (refs.format, hyps.format))
    _check_pairing(table, refs, hyps)
    return Pairs(table.drop("__audio__", strict=False), inputs, extra)


def _check_pairing(table: pl.DataFrame, refs: Transcripts, hyps: Transcripts) -> None:
    """Two ways in which files pair without complaint and give a wrong score."""
    if "__audio__" in table.columns:
        ours, theirs = (table.select(_bare(pl.col(name))).to_series() for name in ("audio", "__audio__"))
        if len(odd := table.filter((ours != theirs) & theirs.is_in(ours.implode()))):
            raise InputError(
                f"{hyps.origin}: its row for '{odd['id'][0]}' has another row's audio in {refs.origin}."
                " Pair them by the audio's name with --column id=audio."
            )
    texts = {name for name, dtype in hyps.table.schema.items() if dtype == pl.String}
    spare = texts - {*refs.table.columns, "id", "hyp", "audio", "__audio__"}
    if hyps.format == "plain text column" and spare and table["ref"].equals(table["hyp"]):
        raise InputError(
            f"{hyps.origin}: its text is a copy of the references. Name the column of hypotheses, such as"
            f" --column hyp={min(spare)}."
        )


def _bare(name: pl.Expr) -> pl.Expr:
    """An audio file's name, without its folder or its ending."""
    return name.str.replace(r"^.*[/\\]", "").str.replace(r"(?i)\.(?:wav|flac|mp3|ogg|opus|m4a|pcm)$", "")


def with_factors(table: pl.DataFrame, factors: pl.DataFrame, origin: object) -> pl.DataFrame:
    """Adds the columns of another table, by id."""
    if not table["id"].is_in(factors["id"].implode()).any():
        raise InputError(f"{origin}: none of its ids, such as '{factors['id'][0]}', is among the references.")
    return table.join(factors.drop(ROW, strict=False), on="id", how="left", suffix="_meta", maintain_order="left")


def _settle(side: Transcripts, other: Transcripts, name: str) -> Transcripts:
    """Decides whether lines start with ids, where only the other file can tell."""
    if side.keyed_by != "unsure":
        return side
    if other.keyed_by == "position":
        return from_lines(side.table.lazy(), side.origin, "lines", name)
    firsts = lines.parse_kaldi(side.table.lazy())["id"]
    if other.keyed_by == "id" and firsts.is_in(other.table["id"].implode()).any():
        return from_lines(side.table.lazy(), side.origin, "kaldi", name)
    if other.keyed_by == "unsure" and not any(t.table["line"].str.contains(r"\s").any() for t in (side, other)):
        return from_lines(side.table.lazy(), side.origin, "lines", name)  # nothing but a number on each line
    raise InputError(
        f"{side.origin}: cannot tell whether '{firsts[0][:40]}' is an id or a spoken word."
        " Add --format kaldi if each line starts with an id, or --format lines if it does not."
    )


def _whole_recordings(labels: pl.DataFrame, side: str) -> pl.DataFrame:
    """A row per recording, for comparing with a transcript that has no times."""
    return (
        labels.sort("recording", "start_s", maintain_order=True)
        .group_by(id="recording", maintain_order=True)
        .agg(pl.col(side).str.join(" "))
    )


def _by_position(refs: Transcripts, hyps: Transcripts) -> pl.DataFrame:
    def trimmed(side: Transcripts, name: str, length: int) -> pl.DataFrame:
        spare = side.keyed_by == "position" and (side.table[name][length:] == "").all()
        return side.table.head(length) if spare else side.table

    # A blank line is an utterance with no words, unless it is a spare one at the end of a file.
    said = [(t.table[name] != "").arg_true() for t, name in ((refs, "ref"), (hyps, "hyp"))]
    length = max((int(rows[-1]) + 1 for rows in said if len(rows)), default=1)
    length = max([length, *(len(t.table) for t in (refs, hyps) if t.keyed_by != "position")])
    ours, theirs = trimmed(refs, "ref", length), trimmed(hyps, "hyp", length)
    for keyed, other in ((refs, hyps), (hyps, refs)):
        if keyed.format == "kaldi" and other.format == "lines":
            raise InputError(
                f"{keyed.origin}: its lines start with ids, but those of {other.origin} do not seem to."
                " Add --format kaldi or --format lines to say how both are written."
            )
    if len(ours) != len(theirs):
        raise InputError(
            f"{refs.origin} has {len(refs.table):,} rows and {hyps.origin} has {len(hyps.table):,}."
            " With no ids they pair by position, so the counts must agree."
        )
    table = ours.drop(ROW, "hyp", strict=False).hstack(
        theirs.select(pl.selectors.by_name("hyp", "__audio__", require_all=False))
    )
    if "id" not in table.columns:
        table = table.with_columns(
            id=theirs["id"] if "id" in theirs.columns else pl.int_range(1, len(table) + 1).cast(pl.String)
        )
    return table


def _by_id(refs: pl.DataFrame, hyps: pl.DataFrame, ignore_case: bool) -> tuple[pl.DataFrame, tuple[str, ...]]:
    hyps = hyps.select("id", *(name for name in hyps.columns if name not in (*refs.columns, ROW)))
    if refs["id"].equals(hyps["id"]):
        return refs.hstack(hyps.drop("id")), ()
    key = pl.col("id").str.to_lowercase() if ignore_case else pl.col("id")
    joined = _join(refs, hyps, key)
    if joined["__place__"].null_count() == len(refs):
        # One side may name the audio by its path, and the other by its bare name.
        key = _bare(key)
        joined = _join(refs, hyps, key)
    found = pl.col("__place__").is_not_null()
    unused = pl.repeat(True, len(hyps), eager=True).scatter(joined["__place__"].drop_nulls(), False)
    fault = pl.when(~found).then(pl.lit("missing")).otherwise(pl.col(FAULT) if FAULT in hyps.columns else None)
    table = joined.with_columns(pl.col("hyp").fill_null(""), fault.alias(FAULT)).drop("__place__")
    return table, tuple(hyps["id"].filter(unused))


def _join(refs: pl.DataFrame, hyps: pl.DataFrame, key: pl.Expr) -> pl.DataFrame:
    # A looser key is used only while it still tells the rows apart.
    if not key.meta.is_column() and not all(side.select(key.is_unique().all()).item() for side in (refs, hyps)):
        key = pl.col("id")
    theirs = hyps.with_columns(__key__=key).drop("id").with_row_index("__place__")
    return refs.with_columns(__key__=key).join(theirs, on="__key__", how="left", maintain_order="left").drop("__key__")
