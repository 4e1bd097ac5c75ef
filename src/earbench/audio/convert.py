"""Sample rates and sample formats."""

from dataclasses import replace

import numpy as np
import soxr

from earbench.model.records import Clip, Hertz


def resample(clip: Clip, rate_hz: Hertz) -> Clip:
    if clip.rate_hz == rate_hz:
        return clip
    return replace(clip, samples=soxr.resample(clip.samples, clip.rate_hz, rate_hz), rate_hz=rate_hz)


def to_pcm16(clip: Clip) -> bytes:
    return np.clip(np.rint(clip.samples * 32768), -32768, 32767).astype("<i2").tobytes()
