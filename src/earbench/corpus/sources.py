"""The noises and impulse responses that scenes name: built in, a file, or a folder of files."""

import math
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from earbench.audio.convert import resample, resampled
from earbench.audio.excerpts import Loop
from earbench.audio.filters import Filter, telephone
from earbench.audio.noises import NOISES, generate
from earbench.audio.rooms import reverberation_s, simulate, with_unit_energy
from earbench.formats.cache import cache_path, key_of
from earbench.formats.files import replacing
from earbench.formats.sound import ENDINGS, digest, open_sound, read_clip, write_wav
from earbench.model.errors import InputError
from earbench.model.records import Clip, Hertz, Seconds

# Raised whenever the same recipe would give other audio, so that nothing stale is reused.
RENDERER = 1
MAX_FILES = 100_000
MAX_RESPONSE_S = 20
# A long noise is read a part at a time.
_PART_S = 60


@dataclass(frozen=True)
class Part:
    """A stretch of a file, or with no path a built-in noise."""

    name: str
    path: Path | None = None
    start: int = 0
    length: int = 0
    start_s: Seconds = 0


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    # Of what it holds, not of where it is.
    digest: str
    parts: tuple[Part, ...]


def find_noise(name: str, folder: Path, rate_hz: Hertz) -> Source:
    if (plain := name.lower()) in NOISES:
        return Source(plain, plain, (Part(plain),))
    source = _find_files(name, folder, f"noise '{name}' is not built in ({', '.join(NOISES)}), nor", _PART_S)
    if all(load_noise(part, rate_hz, False).is_silent for part in source.parts):
        raise InputError(f"noise '{name}' is silent, so it cannot be set to an SNR.")
    return source


def find_responses(name: str, folder: Path) -> Source:
    return _find_files(name, folder, f"rir '{name}' is not", math.inf)


def _find_files(name: str, folder: Path, complaint: str, part_s: Seconds) -> Source:
    place = (folder / name.replace("\\", "/")).absolute()
    try:
        if not place.exists():
            raise InputError(f"{complaint} a file or folder in {folder.resolve()}.")
        inside = {path.relative_to(place).as_posix(): path for path in place.rglob("*")} if place.is_dir() else None
    except (OSError, ValueError):
        raise InputError(f"{complaint} a file or folder that can be read.") from None
    # Hidden files, such as the ._ companions that macOS leaves, are not audio.
    files = (
        {place.name: place}
        if inside is None
        else {
            key: path for key, path in sorted(inside.items()) if path.suffix.lower() in ENDINGS and path.name[0] != "."
        }
    )
    if not 0 < len(files) <= MAX_FILES:
        raise InputError(f"{place}: needs from 1 to {MAX_FILES:,} audio files. It has {len(files):,}.")
    parts = []
    for key, path in files.items():
        with open_sound(path) as sound:
            count = max(1, round(sound.frames / sound.rate_hz / part_s))
            length = sound.frames // count
            parts += [Part(key, path, n * length, length, n * length / sound.rate_hz) for n in range(count)]
    return Source(name, key_of([digest(path) for path in files.values()]), tuple(parts))


@lru_cache(12)
def load_noise(part: Part, rate_hz: Hertz, phone_band: bool) -> Loop:
    if part.path is None:
        samples = generate(part.name, rate_hz, _talkers)
    else:
        with open_sound(part.path) as sound:
            samples = np.concatenate(list(resampled(sound.blocks(part.start, part.length), sound.rate_hz, rate_hz)))
    if phone_band:
        band = telephone(rate_hz)
        samples = np.concatenate(list(band.apply([samples])))[len(band.response) // 2 :][: len(samples)]
    return Loop(samples, rate_hz)


@lru_cache(1)
def _talkers() -> list[Clip]:
    clips = sorted((Path(__file__).parents[1] / "example").glob("*.flac"), key=lambda path: path.name)
    return [read_clip(path) for path in clips]


@dataclass(frozen=True, eq=False)
class Channel:
    """All that lies between the talker and the recording."""

    filter: Filter
    # Samples from the talker's mouth to the recording.
    delay: int
    rt60_s: Seconds | None


@lru_cache(64)
def load_channel(room: Part | tuple[Seconds, float] | None, rate_hz: Hertz, phone_band: bool) -> Channel | None:
    """`room` is a recorded impulse response, or the RT60 and distance of one to simulate."""
    band = telephone(rate_hz)
    if room is None:
        return Channel(band, len(band.response) // 2, None) if phone_band else None
    response = _recorded(room, rate_hz) if isinstance(room, Part) else _simulated(*room, rate_hz)
    echo, rt60_s = Filter(response.samples), reverberation_s(response.samples, rate_hz)
    if phone_band:
        return Channel(echo.then(band), echo.delay + len(band.response) // 2, rt60_s)
    return Channel(echo, echo.delay, rt60_s)


def _recorded(part: Part, rate_hz: Hertz) -> Clip:
    with open_sound(part.path or Path(part.name)) as sound:
        if sound.frames > MAX_RESPONSE_S * sound.rate_hz:
            raise InputError(f"{part.path}: an impulse response is at most {MAX_RESPONSE_S} s long.")
        # The channels are separate microphones. Averaging them would cancel some frequencies.
        first = np.concatenate([block[:, 0] for block in sound.channels()])
    samples = resample(Clip(first, sound.rate_hz), rate_hz).samples
    if np.abs(samples).max(initial=0) < 1e-9:
        raise InputError(f"{part.path}: the impulse response is silent.")
    return Clip(with_unit_energy(samples), rate_hz)


def _simulated(rt60_s: Seconds, distance_m: float, rate_hz: Hertz) -> Clip:
    path = cache_path("rooms", RENDERER, rt60_s, distance_m, rate_hz)
    try:
        kept = read_clip(path)
        if len(kept.samples) >= rt60_s * rate_hz:
            return kept
    except InputError:
        pass  # not made yet, or damaged
    room = Clip(simulate(rt60_s, distance_m, rate_hz), rate_hz)
    try:
        with replacing(path) as draft:
            write_wav(room, draft, "FLOAT")
    except InputError:
        pass  # it only saves time
    return room
