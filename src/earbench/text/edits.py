"""Finds which tokens the counted edits fall on. Among equally good alignments, the closer sounds win.

The counts are known, so only the diagonals from -D to +I can hold the answer. Pieces of like size go through
that band together, one reference token at a time, as NumPy arrays.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from earbench.text.align import Alignment
from earbench.text.tokens import Counts

Codes: TypeAlias = NDArray[np.uint32]
# How unlike two tokens sound, from 0 to 63, element by element.
Unlikeness: TypeAlias = Callable[[Codes, Codes], NDArray[np.integer]]

OPS = pl.Enum(["S", "D", "I"])
_SUBSTITUTE, _DELETE, _INSERT = range(3)
# Compared in this order: edits, substitutions, sound.
_EDIT, _SUBSTITUTION, _UNREACHED = 1 << 32, 1 << 18, 1 << 60
_CELLS_AT_ONCE = 1 << 24


def find_edits(alignment: Alignment, unlikeness: Unlikeness) -> pl.DataFrame:
    """A row per edit, in reading order: `pair`, `op`, its places `at` and `hyp_at`, and the two codes."""
    a = alignment
    refs, hyps = _flat(a.refs), _flat(a.hyps)
    n, m = a.ref_length, a.ref_length - a.deletions + a.insertions
    ref_offset, hyp_offset = np.cumsum(n) - n, np.cumsum(m) - m
    width = a.deletions + a.insertions + 1
    # Only a mix of substitutions and gaps leaves a choice of which token to pair with which.
    tied = (a.substitutions > 0) & (width > 1)
    size_class = (np.ceil(np.log2(n + 8) * 2) * 64 + np.ceil(np.log2(width))) * 2 + tied
    wrong = a.substitutions + width > 1

    found = [np.zeros((4, 0), np.int64)]
    for size in np.unique(size_class[wrong]):
        alike = np.flatnonzero(wrong & (size_class == size))
        rows, band = int(n[alike].max()), int(width[alike].max())
        for group in np.array_split(alike, min(len(alike), 1 + len(alike) * (rows + 1) * band // _CELLS_AT_ONCE)):
            ref = refs.take(ref_offset[group] + np.arange(rows)[:, None], mode="clip")
            hyp = hyps.take(hyp_offset[group] - a.deletions[group] + np.arange(rows + band)[:, None], mode="clip")
            moves = _best_moves(ref, hyp, a.deletions[group], band, unlikeness if tied[group[0]] else None)
            found += _walk_back(moves, ref, hyp, group, n[group], a.deletions[group], a.insertions[group])

    piece, op, i, j = np.hstack(found)
    edits = pl.DataFrame(
        {
            "pair": a.pair[piece],
            "op": pl.Series(OPS.categories, dtype=OPS).gather(op),
            "at": a.ref_start[piece] + i,
            "hyp_at": a.hyp_start[piece] + j,
            "ref": refs[ref_offset[piece] + i],
            "hyp": hyps[hyp_offset[piece] + j],
        }
    )
    return edits.sort("pair", "at", "hyp_at").with_columns(
        pl.when(pl.col("op") != "I").then("ref"), pl.when(pl.col("op") != "D").then("hyp")
    )


def _flat(texts: list[str]) -> Codes:
    # The spare token lets an edit at the very end be looked up like any other.
    return np.frombuffer("".join([*texts, " "]).encode("utf-32-le"), "<u4")


def _best_moves(
    ref: Codes, hyp: Codes, deletions: Counts, band: int, unlikeness: Unlikeness | None
) -> NDArray[np.int8]:
    """moves[i, k, piece] is the last step of the best path to ref[:i] and hyp[:i + k - deletions].

    Cells beyond a piece's ends hold its neighbours' tokens, but no path to its last cell goes through them.
    """
    slope = np.arange(band)[:, None] * _EDIT
    cost = slope - deletions * _EDIT
    cost[cost < 0] = _UNREACHED
    moves = np.full((len(ref) + 1, *cost.shape), _INSERT, np.int8)
    for i, token in enumerate(ref):
        heard = hyp[i : i + band]
        price = _EDIT + _SUBSTITUTION + (unlikeness(token, heard).astype(np.int64) if unlikeness else 0)
        paired = cost + (token != heard) * price
        best = paired.copy()
        np.minimum(best[:-1], cost[1:] + _EDIT, out=best[:-1])
        cost = np.minimum.accumulate(best - slope) + slope
        moves[i + 1] = np.where(cost == paired, _SUBSTITUTE, np.where(cost == best, _DELETE, _INSERT))
    return moves


def _walk_back(
    moves: NDArray[np.int8],
    ref: Codes,
    hyp: Codes,
    pieces: Counts,
    n: Counts,
    deletions: Counts,
    insertions: Counts,
) -> list[Counts]:
    """The edits as columns of piece, op, place in the reference and place in the hypothesis."""
    found = []
    column, i, k = np.arange(len(pieces)), n, insertions
    while (going := (i > 0) | (k != deletions[column])).any():
        column, i, k = column[going], i[going], k[going]
        move = moves[i, k, column]
        i, k = i - (move != _INSERT), k + (move == _DELETE) - (move == _INSERT)
        edit = move != _SUBSTITUTE
        pairs = ~edit
        edit[pairs] = ref[i[pairs], column[pairs]] != hyp[(i + k)[pairs], column[pairs]]
        found.append(np.stack([pieces[column], move, i, i + k - deletions[column]])[:, edit])
    return found
