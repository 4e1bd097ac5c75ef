"""One case and its scene to audio. `build` and `run` both come here.

Speech is changed in rate and pitch, padded, and sent through the room and the telephone band. Only then is it
measured, and the noise set against it: the SNR is the one at the microphone.
"""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from earbench.audio.activity import find_speech, frame_powers
from earbench.audio.blocks import BLOCK, Tape, centred
from earbench.audio.convert import resampled, to_int16
from earbench.audio.mix import Mix, Noise, mix
from earbench.audio.tempo import at_tempo
from earbench.corpus.recordings import recording
from earbench.corpus.scene import Scene
from earbench.corpus.sources import RENDERER, Channel, Source, load_channel, load_noise
from earbench.formats.cache import key_of
from earbench.formats.sound import digest, open_sound
from earbench.model.errors import InputError
from earbench.model.records import Case, Clip, Hertz

# Columns that are never stored: which of the recipes a case has, and its id before it was crossed with scenes.
RECIPE, SOURCE_ID = "__recipe__", "__source_id__"
# How far the label of a recorded room may be from its measurement.
_RT60_LABEL_TOLERANCE = 0.25
_PARTS_TRIED = 50
# P.56 would count an offset as speech. A large one is taken out of the audio, and not only out of the measurement,
# so that anyone's meter finds in the file the level that its row says.
_GROSS_OFFSET = 0.1


@dataclass(frozen=True, eq=False)
class Recipe:
    """A scene, with the files that it names."""

    scene: Scene
    noise: Source | None
    responses: Source | None
    seed: int
    rate_hz: Hertz

    @cached_property
    def steps(self) -> dict[str, Any]:
        return self.scene.steps()

    @cached_property
    def key(self) -> str:
        held = {"noise": self.noise and self.noise.digest, "rir": self.responses and self.responses.digest}
        seed = self.seed if self.noise or self.responses else None
        return key_of(RENDERER, self.steps | held, seed, self.rate_hz)

    def digest(self, source_id: str, audio: Path) -> str | None:
        """Of everything that the audio is made from. None if the recording cannot be read."""
        recorded = digest(audio)
        return recorded and key_of(self.key, source_id, recorded)

    def lot(self, source_id: str, source: Source) -> int:
        # Not by the scene, so that a case meets the same stretch of noise at every SNR, and only the SNR differs.
        return int(key_of(self.seed, source_id, source.digest), 16)


@dataclass(frozen=True)
class Rendered:
    mix: Mix
    # Columns for the row.
    measures: dict[str, float | None]
    # What was drawn and measured, for the row's recipe.
    drawn: dict[str, Any]


@contextmanager
def rendering(recipe: Recipe, source_id: str, audio: Path) -> Iterator[Rendered]:
    scene, rate_hz = recipe.scene, recipe.rate_hz
    drawn: dict[str, Any] = {}
    channel = _channel(recipe, source_id, drawn)
    with ExitStack() as tapes:
        speech = tapes.enter_context(_spoken(audio, scene, rate_hz))
        if not len(speech):
            raise InputError(f"{audio}: holds no audio.")
        # Before the room, whose echo is not speech.
        found = find_speech(frame_powers(centred(speech), rate_hz), rate_hz)
        delay_s = channel.delay / rate_hz if channel else 0
        if channel:
            speech = tapes.enter_context(Tape(channel.filter.apply(speech)))
        duration_s = len(speech) / rate_hz
        start_s, end_s = (found.start_s + delay_s, min(found.end_s + delay_s, duration_s)) if found else (0, duration_s)
        noise = _noise(recipe, source_id, len(speech), (round(start_s * rate_hz), round(end_s * rate_hz)), drawn)
        mixed = mix(speech, rate_hz, scene.speech_dbfs, noise, scene.snr_db)
        levels = {"active_dbfs": mixed.speech_dbfs, "noise_dbfs": mixed.noise_dbfs}
        drawn |= {name: round(level, 2) for name, level in levels.items() if level is not None}
        measures = {
            "duration_s": round(duration_s, 4),
            "speech_start_s": round(start_s, 3) if found else None,
            "speech_end_s": round(end_s, 3) if found else None,
        }
        if found:
            drawn |= {"longest_pause_s": found.longest_pause_s, "shortest_sound_s": found.shortest_sound_s}
        yield Rendered(mixed, measures, drawn | {"gain": round(mixed.speech_gain, 6)})


def _spoken(audio: Path, scene: Scene, rate_hz: Hertz) -> Tape:
    # Played faster, speech is higher too. The change of tempo then takes back as much of the speed as is not wanted.
    pitch = 2 ** ((scene.pitch_semitones or 0) / 12)
    padding = [np.zeros(round((scene.padding_s or 0) * rate_hz), np.float32)]
    with open_sound(audio) as sound:
        blocks = resampled(centred(sound.blocks(), _GROSS_OFFSET), sound.rate_hz * pitch, rate_hz)
        return Tape(chain(padding, at_tempo(blocks, (scene.rate_factor or 1) / pitch, rate_hz), padding))


def _channel(recipe: Recipe, source_id: str, drawn: dict[str, Any]) -> Channel | None:
    scene, source = recipe.scene, recipe.responses
    part = source and source.parts[recipe.lot(source_id, source) % len(source.parts)]
    simulated = (scene.rt60_s, scene.distance_m) if scene.rt60_s and scene.distance_m else None
    channel = load_channel(part or simulated, recipe.rate_hz, bool(scene.phone_band))
    measured_s = channel.rt60_s if channel else None
    if part:
        drawn["rir_file"] = part.name
        if scene.rt60_s is not None and abs((measured_s or 0) - scene.rt60_s) > _RT60_LABEL_TOLERANCE * scene.rt60_s:
            raise InputError(
                f"rt60_s is {scene.rt60_s:g}, but {part.name} measures {measured_s or 0:.2f} s."
                " With rir, leave rt60_s empty."
            )
    if measured_s:
        drawn["measured_rt60_s"] = round(measured_s, 3)
    return channel


def _noise(recipe: Recipe, source_id: str, length: int, speech: tuple[int, int], drawn: dict[str, Any]) -> Noise | None:
    if (source := recipe.noise) is None:
        return None
    random = np.random.default_rng(recipe.lot(source_id, source))
    for place in islice(random.permutation(len(source.parts)), _PARTS_TRIED):
        part = source.parts[place]
        loop = load_noise(part, recipe.rate_hz, bool(recipe.scene.phone_band))
        if (start := loop.choose(length, speech, random)) is not None:
            drawn |= {"noise_file": part.name} if part.path else {}
            drawn["noise_start_s"] = round(part.start_s + start / recipe.rate_hz, 4)
            return partial(loop.play, start, length, BLOCK)
    raise InputError(f"noise '{source.name}' has no stretch that sounds all through the speech. It is mostly silence.")


@dataclass(frozen=True)
class Renderer:
    """What the runner is given. A case with nothing to be done to it is played just as it was recorded."""

    # By the id of the case: its recipe, and its id before it was crossed with scenes.
    recipes: Mapping[str, tuple[Recipe, str]]
    rate_hz: Hertz

    def __call__(self, case: Case) -> tuple[Clip, str | None]:
        if case.audio is None or case.id not in self.recipes:
            return recording(case, self.rate_hz)
        with rendering(*self.recipes[case.id], case.audio) as rendered:
            # Rounded as `build` rounds it, so that a target hears the very same samples either way.
            samples = np.concatenate([to_int16(block) for block in rendered.mix]) / np.float32(32768)
        return Clip(samples, self.rate_hz, case.audio.stem), self.identify(case)

    def identify(self, case: Case) -> str | None:
        if case.audio is None:
            return None
        if case.id not in self.recipes:
            return digest(case.audio)
        recipe, source_id = self.recipes[case.id]
        return recipe.digest(source_id, case.audio)
