"""95% intervals for pooled rates and for durations.

Errors come in bursts, within a sentence and within a speaker. So the sample is shrunk to the number of
independent trials that would vary as much (Kish; Korn and Graubard), and given a score interval at that size.
"""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from earbench.stats.student import Z95, t95

Floats: TypeAlias = NDArray[np.float64]
# How alike one speaker's trials are taken to be, until there are errors to show it.
_SPEAKER_LIKENESS = 0.1


@dataclass(frozen=True)
class Sums:
    """Sums over units (rows, or speakers) of a rate's count `y` and its base `n`, an element per slice."""

    units: Floats
    y: Floats
    n: Floats
    yy: Floats
    yn: Floats
    nn: Floats


def rate_interval(rows: Sums, speakers: Sums | None) -> tuple[Floats, Floats]:
    """Wilson's interval, stretched to a ceiling above 100% where insertions take rows past that.

    NaN where there is no base.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        rate, per_row = rows.y / rows.n, rows.nn / rows.n
        # One over the ceiling. As it nears zero, the interval becomes that of a Poisson count.
        limit = np.fmin(1, np.fmin(rows.yn / rows.yy, 1 / rate))
        independent = rows.y * (1 - rate * limit)
        # Rows that are each one yes or no can only vary as coin tosses do.
        inflation = np.where((per_row == 1) & (limit == 1), 1, _inflation(rows, independent, per_row))
        if speakers:
            likely = per_row + _SPEAKER_LIKENESS * (speakers.nn / speakers.n - per_row)
            clustered = _inflation(speakers, independent, likely)
            inflation = np.where(speakers.units > 1, np.maximum(inflation, clustered), inflation)
        reach = Z95**2 * inflation / rows.n
        half = np.sqrt(reach * np.maximum(rate * (1 - rate * limit), 0) + reach**2 / 4)
        low, high = ((rate + reach / 2 + side * half) / (1 + reach * limit) for side in (-1, 1))
        return np.where(rate > 0, np.minimum(low, rate), 0 * rate), np.clip(high, rate, 1 / limit)


def _inflation(sums: Sums, independent: Floats, likely: Floats) -> Floats:
    """How many times more the count varies than it would if its parts were independent."""
    rate, several = sums.y / sums.n, np.maximum(sums.units, 2)
    scatter = np.maximum(sums.yy - 2 * rate * sums.yn + rate**2 * sums.nn, 0) * several / (several - 1)
    # A few errors cannot show how they bunch, so one imagined error, bunched as is `likely`, joins them.
    measured = (scatter + likely) / (independent + 1)
    # One unit that holds most of the base leaves fewer degrees of freedom than the count of units suggests.
    df = np.clip(np.nan_to_num(np.round(sums.n**2 / sums.nn) - 1), 1, 1000).astype(int)
    distinct, place = np.unique(df, return_inverse=True)
    widening = (np.array([t95(int(each)) for each in distinct])[place] / Z95) ** 2
    return np.maximum(np.where(sums.units > 1, measured * widening, likely), 1)


def mean_interval(values: Floats) -> tuple[float, float] | None:
    if len(values) < 2:
        return None
    half = t95(len(values) - 1) * float(values.std(ddof=1)) / math.sqrt(len(values))
    return float(values.mean()) - half, float(values.mean()) + half


def quantile_interval(values: Floats, share: float) -> tuple[float, float]:
    """The ordered values between which the true quantile lies, as far as the sample reaches."""
    ordered, middle = np.sort(values), len(values) * share
    half = Z95 * math.sqrt(middle * (1 - share))
    low, high = math.floor(middle - half) - 1, math.ceil(middle + half)
    return float(ordered[max(low, 0)]), float(ordered[min(high, len(values) - 1)])


def trials_needed(share: float) -> int:
    """How many successes in a row show, with 95% confidence, that the true rate is at least `share`."""
    return math.ceil(math.log(0.05) / math.log(share)) if 0 < share < 1 else 0
