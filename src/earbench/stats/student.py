"""Student's t distribution. SciPy has it too, but takes longer to import than most scoring takes to run."""

import math
from functools import cache

Z95 = 1.959963984540054


def two_sided_p(t: float, df: float) -> float:
    """The chance of a statistic at least this far from zero."""
    t = abs(t)
    if df > 200:
        return math.erfc(t * (1 - 0.25 / df) / math.sqrt(2 + t * t / df))
    # With whole degrees of freedom, the integral is a finite series in the angle.
    whole, angle = int(df), math.atan2(t, math.sqrt(int(df)))
    term, total = math.cos(angle) if whole % 2 else 1.0, 0.0
    for k in range(whole % 2, whole - 1, 2):
        total += term
        term *= math.cos(angle) ** 2 * (k + 1) / (k + 2)
    inside = math.sin(angle) * total
    return max(0.0, 1 - (2 / math.pi * (angle + inside) if whole % 2 else inside))


@cache
def t95(df: int) -> float:
    """The multiple of the standard error that a 95% interval spans on each side."""
    low, high = Z95, 13.0
    for _ in range(40):
        middle = (low + high) / 2
        low, high = (middle, high) if two_sided_p(middle, df) > 0.05 else (low, middle)
    return high
