"""Audio files, in and out."""

import hashlib
from pathlib import Path

import numpy as np
import soundfile

from earbench.model.errors import InputError
from earbench.model.records import Clip

MAX_CLIP_HOURS = 12


def read_clip(path: Path) -> Clip:
    """A WAV, FLAC, MP3 or Ogg file at its own rate, with its channels averaged."""
    try:
        # Python opens the file, so that Chinese names work on Windows.
        with path.open("rb") as file, soundfile.SoundFile(file) as sound:
            rate_hz = sound.samplerate
            if sound.frames > MAX_CLIP_HOURS * 3600 * rate_hz:
                raise InputError(f"{path}: its header is damaged, or it is over the limit of {MAX_CLIP_HOURS} hours.")
            channels = sound.read(dtype="float32", always_2d=True)
    except FileNotFoundError:
        raise InputError(f"{path}: no such file.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    except soundfile.SoundFileError:
        raise InputError(f"{path}: damaged, or not WAV, FLAC, MP3 or Ogg audio.") from None
    samples = channels[:, 0] if channels.shape[1] == 1 else channels.mean(axis=1)
    if not len(samples):
        raise InputError(f"{path}: holds no audio.")
    if not np.isfinite(samples).all():
        raise InputError(f"{path}: holds samples that are not numbers.")
    return Clip(samples, rate_hz, path.stem)


def write_wav(clip: Clip, path: Path) -> None:
    with path.open("wb") as file:
        soundfile.write(file, clip.samples, clip.rate_hz, subtype="PCM_16", format="WAV")


def digest(path: Path) -> str | None:
    """Identifies a file by what it holds, or is None if it cannot be read."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    except OSError:
        return None
