"""Counts the edits of the alignment that has the fewest edits, then the most correct tokens.

With the edits fixed, the most correct tokens means the fewest substitutions. So a substitution costs one
more than a gap, and both counts can be read from a single weighted distance.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from earbench.text.tokens import Counts

# A longer pair is cut into pieces. Its number of edits stays exact.
MAX_PIECE = 1000
_GAP = 4096
WEIGHTS = (_GAP, _GAP, _GAP + 1)
_MARGIN = 32
# Such a pair is cut at every run of matches this long, and then at the longest that are left.
_SAFE_RUN = 24


@dataclass(frozen=True)
class Alignment:
    """Pieces of coded pairs, each with its counts. Whatever lies between a pair's pieces is correct."""

    pairs: int
    refs: list[str]
    hyps: list[str]
    pair: Counts
    ref_start: Counts
    hyp_start: Counts
    ref_length: Counts
    substitutions: Counts
    deletions: Counts
    insertions: Counts

    def per_pair(self, counts: Counts) -> Counts:
        return np.bincount(self.pair, counts, self.pairs).astype(np.int64)


def align(refs: list[str], hyps: list[str]) -> Alignment:
    """Aligns texts that have one code point per token."""
    pairs = len(refs)
    place = np.zeros((3, pairs), np.int64)
    place[0] = np.arange(pairs)
    n, m = _lengths(refs), _lengths(hyps)
    if len(long := np.flatnonzero(np.maximum(n, m) > MAX_PIECE)):
        refs, hyps, added = list(refs), list(hyps), []
        for pair in long.tolist():
            ref, hyp = refs[pair], hyps[pair]
            refs[pair] = hyps[pair] = ""
            for ref_start, ref_end, hyp_start, hyp_end in _pieces(ref, hyp):
                refs.append(ref[ref_start:ref_end])
                hyps.append(hyp[hyp_start:hyp_end])
                added.append((pair, ref_start, hyp_start))
        place = np.hstack([place, np.array(added, np.int64).reshape(-1, 3).T])
        n, m = _lengths(refs), _lengths(hyps)

    cost = cpdist(refs, hyps, scorer=Levenshtein.distance, scorer_kwargs={"weights": WEIGHTS}, dtype=np.int64)
    edits, substitutions = np.divmod(cost, _GAP)
    deletions = (edits - substitutions + n - m) // 2
    insertions = edits - substitutions - deletions
    return Alignment(pairs, refs, hyps, place[0], place[1], place[2], n, substitutions, deletions, insertions)


def _lengths(texts: list[str]) -> Counts:
    return np.fromiter(map(len, texts), np.int64, len(texts))


def _pieces(ref: str, hyp: str) -> list[tuple[int, int, int, int]]:
    """Cuts along one shortest edit path, inside its longest runs of matches, where other paths agree too."""
    # With a hint, the library searches a band that widens, not the whole table.
    edits = list(Levenshtein.editops(ref, hyp, score_hint=max(len(ref), len(hyp)) // 32))
    if not edits:
        return []
    starts = np.array([(edit.src_pos, edit.dest_pos) for edit in edits])
    ends = starts + np.array([(edit.tag != "insert", edit.tag != "delete") for edit in edits])
    # runs[k] tokens match just before edit k.
    runs = np.append(starts[:, 0], len(ref)) - np.append(0, ends[:, 0])
    margins = np.minimum(runs // 2, _MARGIN)

    cuts = [0, *(np.flatnonzero(runs[1:-1] >= _SAFE_RUN) + 1).tolist(), len(edits)]
    lows, highs = (starts - margins[:-1, None]).tolist(), (ends + margins[1:, None]).tolist()
    pieces, todo = [], list(pairwise(cuts))
    while todo:
        first, stop = todo.pop()
        (ref_start, hyp_start), (ref_end, hyp_end) = lows[first], highs[stop - 1]
        if max(ref_end - ref_start, hyp_end - hyp_start) <= MAX_PIECE:
            pieces.append((ref_start, ref_end, hyp_start, hyp_end))
            continue
        # Keeping away from the ends bounds the depth when every run is alike.
        edge = max(1, (stop - first) // 8)
        middle = runs[first + edge : stop - edge + 1]
        longest = np.flatnonzero(middle == middle.max())
        cut = first + edge + int(longest[len(longest) // 2])
        todo += [(cut, stop), (first, cut)]
    return pieces
