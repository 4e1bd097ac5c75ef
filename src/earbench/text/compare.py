"""Counts, and if asked finds and classes, the edits between normalised texts."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from earbench.text import tokens
from earbench.text.align import align
from earbench.text.edits import find_edits
from earbench.text.likeness import features_of
from earbench.text.pinyin import Pronouncer
from earbench.text.sounds import classify
from earbench.text.tokens import Counts, Unit


@dataclass(frozen=True)
class Differences:
    substitutions: Counts
    deletions: Counts
    insertions: Counts
    # A row per edit: `row`, `op`, `at`, `hyp_at`, `ref`, `hyp`, `ref_pinyin`, `hyp_pinyin` and `sound`.
    edits: pl.DataFrame

    @property
    def errors(self) -> Counts:
        return self.substitutions + self.deletions + self.insertions


def differences(refs: pl.Series, hyps: pl.Series, unit: Unit, pronouncer: Pronouncer | None) -> Differences:
    """Without a pronouncer, only the counts are worked out and `edits` is empty."""
    differs = refs != hyps
    rows = differs.arg_true().to_numpy()
    coded = tokens.encode(pl.concat([refs.filter(differs), hyps.filter(differs)]), unit)
    ours, theirs = coded.texts[: len(rows)], coded.texts[len(rows) :]
    alignment = align(ours, theirs)
    counts = np.zeros((3, len(refs)), np.int64)
    counts[:, rows] = [
        alignment.per_pair(n) for n in (alignment.substitutions, alignment.deletions, alignment.insertions)
    ]
    edits = pl.DataFrame()
    if pronouncer:
        edits = find_edits(alignment, lambda codes: features_of(codes, coded, pronouncer))
        edits = edits.with_columns(
            pl.when(pl.col("op") != lacking).then(coded.tokens(edits[side].to_numpy())).alias(side)
            for side, lacking in (("ref", "I"), ("hyp", "D"))
        )
        edits = classify(edits, ours, theirs, pronouncer)
        edits = edits.select(pl.Series("row", rows[edits["pair"].to_numpy()], pl.UInt32), pl.exclude("pair"))
    return Differences(counts[0], counts[1], counts[2], edits)
