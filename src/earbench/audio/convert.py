"""Sample rates and sample formats."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import soxr
from numpy.typing import NDArray

from earbench.audio.blocks import Samples
from earbench.model.records import Clip, Hertz


def resample(clip: Clip, rate_hz: Hertz) -> Clip:
    if clip.rate_hz == rate_hz:
        return clip
    return replace(clip, samples=soxr.resample(clip.samples, clip.rate_hz, rate_hz), rate_hz=rate_hz)


def resampled(blocks: Iterable[Samples], from_hz: float, to_hz: float) -> Iterator[Samples]:
    if from_hz == to_hz:
        yield from blocks
        return
    stream = soxr.ResampleStream(from_hz, to_hz, 1)
    yield from map(stream.resample_chunk, blocks)
    yield stream.resample_chunk(np.zeros(0, np.float32), last=True)


def to_int16(samples: Samples) -> NDArray[np.int16]:
    return np.rint(samples * 32768).clip(-32768, 32767).astype("<i2")


def to_pcm16(clip: Clip) -> bytes:
    return to_int16(clip.samples).tobytes()
