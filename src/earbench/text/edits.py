"""Finds which tokens the counted edits fall on. Among equally good alignments, the closer sounds win.

The counts are known, so only the diagonals from -D to +I can hold the answer. Pieces of like size go through
that band together, one reference token at a time, as NumPy arrays.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from rapidfuzz.distance import Postfix, Prefix
from rapidfuzz.process import cpdist

from earbench.text.align import Alignment
from earbench.text.likeness import Features, unlikeness
from earbench.text.tokens import Codes, Counts, code_points

OPS = pl.Enum(["S", "D", "I"])
_SUBSTITUTE, _DELETE, _INSERT = range(3)
# Compared in this order: edits, substitutions, sound.
_EDIT, _SUBSTITUTION, _UNREACHED = 1 << 32, 1 << 18, 1 << 60
_CELLS_AT_ONCE = 1 << 19


def find_edits(alignment: Alignment, features: Callable[[Codes], Features]) -> pl.DataFrame:
    """A row per edit, in reading order: `pair`, `op`, its places `at` and `hyp_at`, and the codes there."""
    a = alignment
    refs, hyps = _flat(a.refs), _flat(a.hyps)
    n, m = a.ref_length, a.ref_length - a.deletions + a.insertions
    # What the two start and end with needs no search, and is most of a usual pair.
    head, tail = (cpdist(a.refs, a.hyps, scorer=end.similarity, dtype=np.int64) for end in (Prefix, Postfix))
    length = n - head - np.minimum(tail, np.minimum(n, m) - head)
    ref_offset, hyp_offset = np.cumsum(n) - n + head, np.cumsum(m) - m + head
    width = a.deletions + a.insertions + 1
    size_class = np.ceil(np.log2(length + 1)) * 64 + np.ceil(np.log2(width))
    wrong = a.substitutions + width > 1

    found = [np.zeros((4, 0), np.int64)]
    for size in set(size_class[wrong].tolist()):
        alike = np.flatnonzero(wrong & (size_class == size))
        rows, band = int(length[alike].max()), int(width[alike].max())
        for group in np.array_split(alike, min(len(alike), 1 + len(alike) * rows * band // _CELLS_AT_ONCE)):
            ref = refs.take(ref_offset[group] + np.arange(rows)[:, None], mode="clip")
            hyp = hyps.take(hyp_offset[group] - a.deletions[group] + np.arange(rows + band)[:, None], mode="clip")
            prices = (ref[:, None] != _bands(hyp, band)) * np.int64(_EDIT + _SUBSTITUTION)
            # Only a mix of substitutions and gaps leaves a choice of which token to pair with which.
            if band > 1 and len(tied := np.flatnonzero(a.substitutions[group])):
                prices[..., tied] += unlikeness(features(ref[:, None, tied]), _bands(features(hyp[:, tied]), band))
            moves = _best_moves(prices, a.deletions[group])
            found += _walk_back(moves, prices, group, length[group], a.deletions[group], a.insertions[group])

    piece, op, i, j = np.hstack(found)
    edits = pl.DataFrame(
        {
            "pair": a.pair[piece],
            "op": pl.Series(OPS.categories, dtype=OPS).gather(op),
            "at": (a.ref_start + head)[piece] + i,
            "hyp_at": (a.hyp_start + head)[piece] + j,
            "ref": refs[ref_offset[piece] + i],
            "hyp": hyps[hyp_offset[piece] + j],
        }
    )
    return edits.sort("pair", "at", "hyp_at").cast({"at": pl.Int32, "hyp_at": pl.Int32})


def _flat(texts: list[str]) -> Codes:
    # The spare token lets an edit at the very end be looked up like any other.
    return code_points("".join([*texts, " "]))


def _bands(hyp: NDArray[Any], band: int) -> NDArray[Any]:
    """A view in which [i, k] is hyp[i + k]."""
    return np.moveaxis(sliding_window_view(hyp, band, axis=0)[:-1], -1, 1)


def _best_moves(prices: Counts, deletions: Counts) -> NDArray[np.int8]:
    """moves[i, k, piece] is the last step of the best path to ref[:i] and hyp[:i + k - deletions].

    Cells beyond a piece's ends hold its neighbours' tokens, but no path to its last cell goes through them.
    """
    slope = np.arange(prices.shape[1])[:, None] * _EDIT
    cost = slope - deletions * _EDIT
    cost[cost < 0] = _UNREACHED
    moves = np.full((len(prices) + 1, *cost.shape), _INSERT, np.int8)
    for i, price in enumerate(prices, 1):
        paired = cost + price
        best = paired.copy()
        np.minimum(best[:-1], cost[1:] + _EDIT, out=best[:-1])
        cost = np.minimum.accumulate(best - slope) + slope
        np.add(cost != paired, cost != best, out=moves[i], dtype=np.int8)
    return moves


def _walk_back(
    moves: NDArray[np.int8], prices: Counts, pieces: Counts, n: Counts, deletions: Counts, insertions: Counts
) -> list[Counts]:
    """The edits as columns of piece, op, place in the reference and place in the hypothesis."""
    # From each cell, the nearest cell back along its diagonal that was not reached by a match.
    is_edit = moves != _SUBSTITUTE
    is_edit[1:] |= prices > 0
    last_edit = np.maximum.accumulate(is_edit * np.arange(len(moves), dtype=np.int16)[:, None, None])
    found = []
    column, i, k = np.arange(len(pieces)), n, insertions
    while len(column):
        i = last_edit[i, k, column].astype(np.int64)
        going = (i > 0) | (k != deletions[column])
        column, i, k = column[going], i[going], k[going]
        move = moves[i, k, column]
        i, k = i - (move != _INSERT), k + (move == _DELETE) - (move == _INSERT)
        found.append(np.stack([pieces[column], move, i, i + k - deletions[column]]))
    return found
