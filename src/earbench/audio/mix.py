"""Sets speech and noise to the levels asked for, without clipping."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from earbench.audio.blocks import Samples, Tape, energy, peak
from earbench.audio.level import Meter, decibels, measure
from earbench.model.errors import InputError
from earbench.model.records import Decibels, Hertz

# Plays the same noise each time that it is called, in blocks as long as the speech's.
Noise = Callable[[], Iterable[Samples]]
CEILING = 0.98
# Rounding to 16 bits adds noise of its own at -101 dB, which would change the level of anything fainter.
_FAINTEST_NOISE_DB = -86


@dataclass(frozen=True)
class Mix:
    speech: Tape
    noise: Noise | None
    speech_gain: float
    noise_gain: float
    speech_dbfs: Decibels | None
    noise_dbfs: Decibels | None

    def __iter__(self) -> Iterator[Samples]:
        gain = np.float32(self.speech_gain)
        speech = iter(self.speech) if gain == 1 else (block * gain for block in self.speech)
        if self.noise is None:
            return speech
        return (block + noise * np.float32(self.noise_gain) for block, noise in zip(speech, self.noise(), strict=True))


def mix(
    speech: Tape, rate_hz: Hertz, speech_dbfs: Decibels | None, noise: Noise | None, snr_db: Decibels | None
) -> Mix:
    """With no `speech_dbfs`, speech keeps its level, unless everything has to be turned down so as not to clip."""
    meter = measure(speech, rate_hz)
    gain = 1.0 if speech_dbfs is None else _gain_for(meter, speech_dbfs)
    noise_db = decibels(sum(map(energy, noise())) / len(speech)) if noise else 0
    while True:
        level_db, noise_dbfs, noise_gain = meter.level_db(gain), None, 0.0
        if snr_db is not None:
            noise_dbfs = _needed(level_db) - snr_db
            if noise_dbfs < _FAINTEST_NOISE_DB:
                raise InputError(
                    f"the noise would be at {noise_dbfs:.0f} dBFS, too faint for 16 bits."
                    " Raise speech_dbfs, or lower snr_db."
                )
            noise_gain = 10 ** ((noise_dbfs - noise_db) / 20)
        mixed = Mix(speech, noise, gain, noise_gain, level_db, noise_dbfs)
        over = max(map(peak, mixed)) / CEILING
        if over <= 1:
            return mixed
        if speech_dbfs is not None:
            most = math.floor(speech_dbfs - decibels(over**2))
            raise InputError(f"speech_dbfs {speech_dbfs:g} would clip. This case allows at most {most}.")
        gain /= over * 1.01


def _gain_for(meter: Meter, wanted_db: Decibels) -> float:
    # The meter's thresholds are fixed, so its reading does not follow a gain exactly.
    gain = 1.0
    for _ in range(4):
        gain *= 10 ** ((wanted_db - _needed(meter.level_db(gain))) / 20)
    return gain


def _needed(level_db: Decibels | None) -> Decibels:
    if level_db is None:
        raise InputError("its audio holds no speech, so no level can be set against it.")
    return level_db
