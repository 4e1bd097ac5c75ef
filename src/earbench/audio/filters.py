"""Convolution, for rooms and for the telephone band."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from earbench.audio.blocks import Samples
from earbench.model.records import Hertz

TELEPHONE_HZ = (300, 3400)


class Filter:
    """An impulse response. It keeps its spectra, since a test set sends many clips through the same few rooms."""

    def __init__(self, response: Samples) -> None:
        self.response = response
        # The direct sound: the first to come near the strongest. A reflection may be stronger.
        self.delay = int(np.argmax(np.abs(response) >= 0.25 * np.abs(response).max()))
        self._spectrum = lru_cache(8)(self._transform)

    def _transform(self, size: int) -> NDArray[np.complex64]:
        return np.asarray(np.fft.rfft(self.response, size), np.complex64)

    def apply(self, blocks: Iterable[Samples]) -> Iterator[Samples]:
        """The filtered blocks, and then the tail that rings on after them."""
        tail: Samples = np.zeros(len(self.response) - 1, np.float32)
        for block in blocks:
            length = len(block) + len(tail)
            size = _fast_size(length)
            # Only with a scale factor does NumPy keep to single precision, which is faster.
            spectrum = np.fft.rfft(block, size, norm="ortho")
            spectrum *= self._spectrum(size)
            filtered = np.asarray(np.fft.irfft(spectrum, size, norm="ortho")[:length], np.float32)
            filtered[: len(tail)] += tail
            tail = filtered[len(block) :]
            yield filtered[: len(block)]
        yield tail

    def then(self, other: "Filter") -> "Filter":
        return Filter(np.concatenate(list(other.apply([self.response]))))


def _fast_size(length: int) -> int:
    """The next of a few sizes an octave that transform quickly."""
    unit = 1 << max(0, length.bit_length() - 4)
    return next(unit * factor for factor in (8, 9, 10, 12, 15, 16) if unit * factor >= length)


@lru_cache(2)
def telephone(rate_hz: Hertz) -> Filter:
    """A linear-phase band-pass, 32 ms long."""
    half = round(0.016 * rate_hz)
    times_s = np.arange(-half, half + 1) / rate_hz
    low, high = (2 * hz / rate_hz * np.sinc(2 * hz * times_s) for hz in np.minimum(TELEPHONE_HZ, rate_hz / 2))
    return Filter(((high - low) * np.kaiser(len(times_s), 7)).astype(np.float32))
