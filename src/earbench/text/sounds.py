"""Classes a wrong character: the same sound, the same syllable in another tone, or another syllable."""

from functools import cache

import polars as pl

from earbench.text.pinyin import Pronouncer
from earbench.text.tokens import HAN

SOUNDS = pl.Enum(["homophone", "tone", "syllable"])


def classify(edits: pl.DataFrame, refs: list[str], hyps: list[str], pronouncer: Pronouncer) -> pl.DataFrame:
    """Adds `ref_pinyin`, `hyp_pinyin` and `sound` to each substitution of one Han character for another.

    `refs` and `hyps` are the coded pairs, in which a character has its neighbours for context.
    """
    is_han = pl.all_horizontal(pl.col("ref", "hyp").str.contains(f"^[{HAN}]$"))
    rows = edits.select(is_han.fill_null(False)).to_series().arg_true()
    wrong = edits[rows]
    pairs = wrong["pair"].to_list()
    ours = map(pronouncer.in_context, map(refs.__getitem__, pairs), wrong["at"].to_list())
    theirs = map(pronouncer.in_context, map(hyps.__getitem__, pairs), wrong["hyp_at"].to_list())
    found = pl.DataFrame(
        list(map(_closest, ours, theirs)),
        schema={"ref_pinyin": pl.String, "hyp_pinyin": pl.String, "sound": SOUNDS},
        orient="row",
    )
    return edits.with_columns(column.clear(len(edits)).scatter(rows, column) for column in found)


@cache
def _closest(ours: tuple[str, ...], theirs: tuple[str, ...]) -> tuple[str | None, str | None, str]:
    """Where no word settles a reading, the likeliest explanation is the one that was heard most nearly right."""
    pairs = [(a, b, 0 if a == b else 1 if a[:-1] == b[:-1] else 2) for a in ours for b in theirs]
    if not pairs:  # a character too rare to have a reading
        return next(iter(ours), None), next(iter(theirs), None), "syllable"
    a, b, distance = min(pairs, key=lambda pair: pair[2])
    return a, b, ("homophone", "tone", "syllable")[distance]
