"""Chooses the stretch of a noise that goes under a clip. A silent stretch is never chosen."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from earbench.audio.activity import frame_powers, frame_size
from earbench.audio.blocks import Samples
from earbench.model.records import Hertz

_JOIN_S = 0.05
# A frame is silent below this power, or this far below the rest of the noise.
_SILENT = 10 ** (-80 / 10)
_SILENT_SHARE = 10 ** (-35 / 10)
# How far the noise under the speech may be from the noise under the whole clip: if possible, and at worst.
_EVEN_DB = 0.2
_UNEVEN_DB = 3


class Loop:
    """A noise whose end fades into its start, so that it can go under a clip of any length."""

    def __init__(self, samples: Samples, rate_hz: Hertz) -> None:
        self._frame = frame_size(rate_hz)
        samples = np.resize(samples, max(len(samples), 2 * self._frame))
        # An offset is not sound: it must neither count towards the level, nor make silence look like noise.
        frames = samples[: len(samples) // self._frame * self._frame].reshape(-1, self._frame)
        moving = frames.var(axis=1) > _SILENT
        samples = samples - (frames[moving] if moving.any() else frames).mean()
        join = min(round(_JOIN_S * rate_hz), len(samples) // 4)
        length = (len(samples) - join) // self._frame * self._frame
        angle = np.linspace(0, np.pi / 2, join)
        self._samples = samples[:length].copy()
        self._samples[:join] = samples[:join] * np.sin(angle) + samples[length : length + join] * np.cos(angle)
        sounding = self._samples.reshape(-1, self._frame).var(axis=1) > _SILENT
        powers = frame_powers([self._samples], rate_hz).astype(float)
        sounding &= powers > powers.mean() * _SILENT_SHARE
        self.is_silent = not sounding.any()
        self._powers, self._sounding = (np.concatenate([[0], np.cumsum(each)]) for each in (powers, sounding))

    def choose(self, length: int, speech: tuple[int, int], random: np.random.Generator) -> int | None:
        """Where to start, for a clip with speech between these samples. None if nowhere has noise under the speech."""
        count = len(self._powers) - 1
        first = speech[0] // self._frame
        last = max(first + 1, speech[1] // self._frame)
        # A few places nearly always do. Only then is every place tried.
        for everywhere in (False, True):
            starts = random.permutation(count) if everywhere else random.integers(count, size=64)
            under = _mean(self._powers, starts + first, starts + last)
            whole = _mean(self._powers, starts, starts + max(1, length // self._frame))
            uneven_db = np.abs(10 * np.log10((under + 1e-20) / (whole + 1e-20)))
            sounding = _mean(self._sounding, starts + first, starts + last)
            if (good := (sounding >= 0.95) & (uneven_db <= _EVEN_DB)).any():
                return int(starts[good.argmax()]) * self._frame
        usable = (sounding >= 0.5) & (uneven_db <= _UNEVEN_DB)
        if not usable.any():
            return None
        return int(starts[np.where(usable, uneven_db + 10 * (1 - sounding), np.inf).argmin()]) * self._frame

    def play(self, start: int, length: int, block: int) -> Iterator[Samples]:
        for done in range(0, length, block):
            at, size = (start + done) % len(self._samples), min(block, length - done)
            piece = self._samples[at : at + size]
            yield (
                piece
                if len(piece) == size
                else np.concatenate([piece, np.resize(self._samples[:size], size - len(piece))])
            )


def _mean(sums: NDArray[np.float64], starts: NDArray[np.int64], ends: NDArray[np.int64]) -> NDArray[np.float64]:
    """The mean between two frames of the loop, from its running sums."""
    count = len(sums) - 1
    total = (ends // count - starts // count) * sums[-1] + sums[ends % count] - sums[starts % count]
    return np.asarray(np.maximum(total, 0) / (ends - starts))
