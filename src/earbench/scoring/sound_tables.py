"""Wrong characters merged by what was expected, and the initials, finals and tones that get confused."""

from dataclasses import dataclass

import polars as pl

from earbench.text.pinyin import Pronouncer, initial_and_final


@dataclass(frozen=True)
class SoundTables:
    """Each of the first three has a row per expected character and reading, the commonest first.

    Their columns: `character`, `syllable`, `tone`, `other_readings`, `count`, `wrong` (a list of `character`,
    `tone` and `count`) and `ids`. The last three have `expected`, `heard` and `count`.
    """

    same_syllable: pl.DataFrame
    same_tone: pl.DataFrame
    other_tone: pl.DataFrame
    initials: pl.DataFrame
    finals: pl.DataFrame
    tones: pl.DataFrame


def sound_tables(edits: pl.DataFrame, trials: pl.DataFrame, pronouncer: Pronouncer) -> SoundTables | None:
    wrong = edits.drop_nulls(["ref_pinyin", "hyp_pinyin"])
    if wrong.is_empty():
        return None
    alike = wrong.filter(pl.col("sound") != "syllable")
    alike = alike.with_columns(id=trials["id"].gather(trials["row"].search_sorted(alike["row"])))
    expected = alike.select("ref", "ref_pinyin").unique()
    known = pronouncer.in_use(set(expected["ref"]))
    others = [[other for other in known[ref] if other != own] for ref, own in expected.iter_rows()]
    expected = expected.with_columns(other_readings=pl.Series(others, dtype=pl.List(pl.String)))

    readings = wrong.group_by("ref_pinyin", "hyp_pinyin", "sound").len("count")
    return SoundTables(
        _merged(alike, expected),
        _merged(alike.filter(sound="homophone"), expected),
        _merged(alike.filter(sound="tone"), expected),
        _confusions(readings, _part(readings, 0)),
        _confusions(readings, _part(readings, 1)),
        # A tone is only worth comparing on the same syllable.
        _confusions(readings.filter(sound="tone"), pl.col("ref_pinyin", "hyp_pinyin").str.tail(1)),
    )


def _merged(edits: pl.DataFrame, expected: pl.DataFrame) -> pl.DataFrame:
    keys = ["ref", "ref_pinyin"]
    heard = (
        edits.lazy()
        .group_by(*keys, character="hyp", tone=pl.col("hyp_pinyin").str.tail(1).cast(pl.Int8))
        .len("count")
        .sort("count", "character", "tone", descending=[True, False, False])
        .group_by(keys)
        .agg(pl.col("count").sum(), wrong=pl.struct("character", "tone", "count"))
    )
    sources = edits.lazy().unique([*keys, "row"], maintain_order=True).group_by(keys).agg(ids="id")
    return (
        heard.join(sources, on=keys)
        .join(expected.lazy(), on=keys)
        .sort("count", *keys, descending=[True, False, False])
        .select(
            pl.col("ref").alias("character"),
            pl.col("ref_pinyin").str.head(-1).alias("syllable"),
            pl.col("ref_pinyin").str.tail(1).cast(pl.Int8).alias("tone"),
            *("other_readings", "count", "wrong", "ids"),
        )
        .collect()
    )


def _part(readings: pl.DataFrame, which: int) -> pl.Expr:
    known = {*readings["ref_pinyin"].unique(), *readings["hyp_pinyin"].unique()}
    return pl.col("ref_pinyin", "hyp_pinyin").replace_strict(
        {name: initial_and_final(name[:-1])[which] for name in known}
    )


def _confusions(readings: pl.DataFrame, parts: pl.Expr) -> pl.DataFrame:
    return (
        readings.select(parts, "count")
        .filter(pl.col("ref_pinyin") != pl.col("hyp_pinyin"))
        .group_by(expected="ref_pinyin", heard="hyp_pinyin")
        .agg(pl.col("count").sum())
        .sort("count", "expected", "heard", descending=[True, False, False])
    )
