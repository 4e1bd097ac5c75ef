"""What one recording holds. It is read a block at a time, in a worker."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from earbench.audio.activity import find_speech, frame_powers
from earbench.audio.blocks import Samples, Tape, centred, peak
from earbench.audio.convert import to_int16
from earbench.audio.level import measure
from earbench.formats.sound import open_sound, to_mono
from earbench.model.errors import InputError

# Speech fainter than this is a microphone that was off.
_SILENT_DBFS = -65
# A wave that only touches its peak does so for a sample or two. One that was cut off stays there.
_FLAT_RUN = 3
_FULL_SCALE = 0.999
# Flat tops below full scale are a recording that was clipped and then turned down, if there are enough of them.
_LEAST_FLAT_PEAK = 0.1
_LEAST_FLAT_SHARE = 0.001


def inspect_all(_: object, paths: Sequence[str]) -> list[dict[str, Any]]:
    found = []
    for path in paths:
        try:
            found.append({"audio": path, **_inspect(Path(path))})
        except InputError as error:
            found.append({"audio": path, "unreadable": str(error).removeprefix(f"{Path(path)}: ").rstrip(".")})
    return found


def _inspect(path: Path) -> dict[str, Any]:
    with open_sound(path) as sound:
        rate_hz, length, highest = sound.rate_hz, 0, 0.0
        # Of the sound and not of the file, so that a WAV copy of a FLAC is found.
        content = hashlib.sha256(str(rate_hz).encode())
        for channels in sound.channels():
            block = to_mono(channels)
            content.update(to_int16(block).tobytes())
            length, highest = length + len(block), max(highest, peak(channels))
    flat: list[int] = []

    def mono() -> Iterator[Samples]:
        with open_sound(path) as sound:
            for channels in sound.channels():
                flat.append(_flat_samples(channels, highest))
                yield to_mono(channels)

    with Tape(centred(mono())) as tape:
        level_db, speech = measure(tape, rate_hz).level_db(), find_speech(frame_powers(tape, rate_hz), rate_hz)
    clipped = sum(flat)
    is_silent = level_db is None or level_db < _SILENT_DBFS or speech is None
    is_clipped = highest >= _FULL_SCALE or (highest >= _LEAST_FLAT_PEAK and clipped >= _LEAST_FLAT_SHARE * length)
    return {
        "content": content.hexdigest()[:16],
        "length_s": length / rate_hz,
        "active_dbfs": level_db,
        "silent": is_silent,
        "clipped_samples": clipped if is_clipped and not is_silent else 0,
        **(asdict(speech) if speech and not is_silent else {}),
    }


def _flat_samples(channels: Samples, highest: float) -> int:
    """How many samples lie in runs at the peak, in any channel."""
    at_peak = np.abs(channels) >= (_FULL_SCALE if highest >= _FULL_SCALE else highest - 1.5 / 32768)
    if len(at_peak) < _FLAT_RUN or not at_peak.any():
        return 0
    runs = np.asarray(np.lib.stride_tricks.sliding_window_view(at_peak, _FLAT_RUN, axis=0).all(axis=-1))
    return int(runs.sum() + (_FLAT_RUN - 1) * (runs[0].sum() + (runs[1:] & ~runs[:-1]).sum()))
