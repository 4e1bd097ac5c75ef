"""Whether two systems differ on the same cases, or only by chance."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from earbench.stats.intervals import Floats
from earbench.stats.student import t95, two_sided_p

# Up to this much total change, every way of flipping the rows' signs is counted.
_EXACT_UP_TO = 2000


@dataclass(frozen=True)
class Difference:
    value: float
    low: float
    high: float
    p_value: float
    # Whether it is real for these very speakers, whatever it may be for others.
    p_value_by_row: float


def paired_difference(
    changes: NDArray[np.int64], base: NDArray[np.int64], speakers: NDArray[np.integer] | None
) -> Difference | None:
    """The change in a pooled rate, from each row's change in its count. `speakers` numbers each row's speaker.

    With speakers, the change must hold across them as well as across rows: the wider interval and the
    larger p-value are given.
    """
    total = float(base.sum())
    if not total:
        return None
    value = float(changes.sum()) / total
    residuals = changes - value * base
    # One imagined error each way keeps the interval open when no row changed.
    half = _half_width(residuals, 2) / total
    p_value = by_row = _sign_flip_p(changes)
    if speakers is not None and len(present := np.unique(speakers)) > 1:
        spread = _half_width(np.bincount(speakers, residuals)[present], 0) / total
        half = max(half, spread)
        if spread:
            p_value = max(p_value, two_sided_p(value / spread * t95(len(present) - 1), len(present) - 1))
    return Difference(value, value - half, value + half, p_value, by_row)


def still_significant(p_values: list[float]) -> list[bool]:
    """Holm's correction, at 5%."""
    significant = [False] * len(p_values)
    for rank, place in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[place] >= 0.05 / (len(p_values) - rank):
            break
        significant[place] = True
    return significant


def _half_width(residuals: Floats, imagined: float) -> float:
    df = max(len(residuals) - 1, 1)
    return t95(df) * math.sqrt((float(residuals @ residuals) + imagined) * (df + 1) / df)


def _sign_flip_p(changes: NDArray[np.int64]) -> float:
    """If the systems are alike, each row is as likely to have gone the other way.

    On yes-or-no rows this is McNemar's exact test.
    """
    sizes, net = np.abs(changes[changes != 0]), abs(int(changes.sum()))
    total = int(sizes.sum())
    if total > _EXACT_UP_TO and len(sizes) > 50:
        return math.erfc(max(net - 1, 0) / math.sqrt(2 * float(sizes @ sizes)))
    chances = np.zeros(total + 1)  # of each sum of the sizes that come out positive
    chances[0] = 1
    for size in sizes:
        chances[size:] += chances[:-size].copy()
        chances /= 2
    return min(1.0, 2 * float(chances[(total + net) // 2 :].sum()))
