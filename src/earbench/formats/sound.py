"""Audio files, in and out."""

import hashlib
import io
import os
import wave
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import numpy as np
import soundfile
from numpy.typing import NDArray

from earbench.model.errors import InputError
from earbench.model.records import Clip, Hertz

MAX_CLIP_HOURS = 12
ENDINGS = (".wav", ".flac", ".mp3", ".ogg", ".opus")
_BLOCK = 1 << 18


class Sound:
    """An open WAV, FLAC, MP3 or Ogg file."""

    def __init__(self, file: Any, origin: object) -> None:
        self._file, self._origin = file, origin
        self.rate_hz: Hertz = file.samplerate
        self.frames: int = file.frames
        if self.frames > MAX_CLIP_HOURS * 3600 * self.rate_hz:
            raise InputError(f"{origin}: its header is damaged, or it is over the limit of {MAX_CLIP_HOURS} hours.")

    def channels(self, start: int = 0, length: int | None = None) -> Iterator[NDArray[np.float32]]:
        """Blocks with a column for each channel."""
        left, is_empty = self.frames - start if length is None else length, True
        try:
            if start:
                self._file.seek(start)
            while left > 0 and len(block := self._file.read(min(left, _BLOCK), dtype="float32", always_2d=True)):
                if not np.isfinite(block).all():
                    raise InputError(f"{self._origin}: holds samples that are not numbers.")
                left, is_empty = left - len(block), False
                yield block
        except soundfile.SoundFileError:
            raise _damaged(self._origin) from None
        if is_empty:
            raise InputError(f"{self._origin}: holds no audio.")

    def blocks(self, start: int = 0, length: int | None = None) -> Iterator[NDArray[np.float32]]:
        return map(to_mono, self.channels(start, length))


def to_mono(block: NDArray[np.float32]) -> NDArray[np.float32]:
    return block[:, 0] if block.shape[1] == 1 else block.mean(axis=1)


def _damaged(origin: object) -> InputError:
    return InputError(f"{origin}: damaged, or not WAV, FLAC, MP3 or Ogg audio.")


@contextmanager
def _decoding(source: IO[bytes] | str | bytes, origin: object) -> Iterator[Sound]:
    try:
        file = soundfile.SoundFile(source)
    except (soundfile.SoundFileError, TypeError):  # the second for a .raw file, which has no header
        raise _damaged(origin) from None
    with file:
        yield Sound(file, origin)


@contextmanager
def open_sound(path: Path) -> Iterator[Sound]:
    try:
        path.open("rb", buffering=0).close()  # the library would not say why it cannot
    except FileNotFoundError:
        raise InputError(f"{path}: no such file.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read: {getattr(error, 'strerror', error)}.") from None
    # By name it reads far quicker than through Python. Only on Windows does it take the name as text.
    with _decoding(str(path) if os.name == "nt" else os.fsencode(path), path) as sound:
        yield sound


def read_clip(path: Path) -> Clip:
    """A file at its own rate, with its channels averaged."""
    with open_sound(path) as sound:
        return Clip(np.concatenate(list(sound.blocks())), sound.rate_hz, path.stem)


def decode_clip(data: bytes, origin: object) -> Clip:
    with _decoding(io.BytesIO(data), origin) as sound:
        return Clip(np.concatenate(list(sound.blocks())), sound.rate_hz)


def write_wav(clip: Clip, path: Path, subtype: str = "PCM_16") -> None:
    with path.open("wb") as file:
        soundfile.write(file, clip.samples, clip.rate_hz, subtype=subtype, format="WAV")


def write_pcm16(blocks: Iterable[NDArray[np.int16]], length: int, rate_hz: Hertz, path: Path) -> None:
    if 2 * length >= (1 << 32) - 44:
        raise InputError("its audio would be over the limit of a WAV file, which is 4 GB.")
    with path.open("wb") as file, wave.open(file, "wb") as sound:
        sound.setparams((1, 2, rate_hz, length, "NONE", ""))
        for block in blocks:
            sound.writeframesraw(block.tobytes())


def digest(path: Path) -> str | None:
    """Identifies a file by what it holds, or is None if it cannot be read."""
    try:
        with path.open("rb", buffering=0) as file:
            summed = hashlib.sha256()
            while chunk := file.read(1 << 16):
                summed.update(chunk)
            return summed.hexdigest()[:16]
    except (OSError, ValueError):
        return None
