"""The active speech level of ITU-T P.56, method B. Levels are in dB below a full-scale square wave.

The envelope is smoothed over 30 ms, so following it each millisecond loses nothing. The tests hold this to a
sample-by-sample reading of the recommendation.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from earbench.audio.blocks import Samples, energy, in_frames
from earbench.model.records import Decibels, Hertz

_TIME_CONSTANT_S = 0.03
_HANGOVER_S = 0.2
_MARGIN_DB = 15.9
# The recommendation's thresholds are an octave apart. Counting between them too gives the level after any gain.
_THRESHOLDS = np.arange(-15.0, 1)
_OCTAVES = np.arange(-24 * 32, 8 * 32) / 32
_FINE_THRESHOLDS = (2**_OCTAVES).astype(np.float32)
_OCTAVE_DB = 20 * math.log10(2)


def decibels(power: float) -> Decibels:
    return 10 * math.log10(power) if power > 0 else -math.inf


@dataclass(frozen=True, eq=False)
class Meter:
    """What the speech voltmeter has counted."""

    energy: float
    # For each fine threshold, the samples at which speech was active.
    active: NDArray[np.int64]

    def level_db(self, gain: float = 1) -> Decibels | None:
        """The active level that the audio has once multiplied by `gain`. None if it holds no speech."""
        counts = np.interp(_THRESHOLDS - math.log2(gain), _OCTAVES, self.active)
        counts = counts[counts > 0]
        if not len(counts):
            return None
        levels = 10 * np.log10(self.energy * gain**2 / counts)
        excess = levels - _THRESHOLDS[: len(counts)] * _OCTAVE_DB - _MARGIN_DB
        # Too faint for the lowest threshold, or a click whose envelope never comes near its level.
        if not (first := int(np.argmax(excess <= 0))):
            return None
        share = excess[first - 1] / (excess[first - 1] - excess[first])
        return float(levels[first - 1] + share * (levels[first] - levels[first - 1]))


def measure(blocks: Iterable[Samples], rate_hz: Hertz) -> Meter:
    step = max(1, rate_hz // 1000)
    smoothing = _smoothing(step / rate_hz)
    hangover = round(_HANGOVER_S * rate_hz / step)
    past = np.zeros(len(smoothing) - 1 + hangover, np.float32)
    total, active = 0.0, np.zeros(len(_OCTAVES), np.int64)
    for frames in in_frames(blocks, step):
        total += energy(frames)
        rectified = np.concatenate([past, np.einsum("ij->i", np.abs(frames)) / step])
        past = rectified[-len(past) :]
        held = np.sort(_running_max(np.convolve(rectified, smoothing, "valid"), hangover + 1))
        active += step * (len(held) - held.searchsorted(_FINE_THRESHOLDS))
    return Meter(total, active)


@cache
def _smoothing(step_s: float) -> Samples:
    """The response of the two exponential averagers in a row, until it has died away."""
    decay = math.exp(-step_s / _TIME_CONSTANT_S)
    steps = np.arange(round(16 * _TIME_CONSTANT_S / step_s))
    response = steps * decay**steps
    return np.asarray(response / response.sum(), np.float32)


def _running_max(values: Samples, width: int) -> Samples:
    covered = 1
    while covered < width:
        shift = min(covered, width - covered)
        values, covered = np.maximum(values[shift:], values[:-shift]), covered + shift
    return values
