"""The built-in noises. All are generated, and are the same each time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from earbench.audio.blocks import Samples
from earbench.audio.convert import resample
from earbench.model.records import Clip, Hertz

Signal = NDArray[np.float64]
_LENGTH_S = 32


@dataclass(frozen=True)
class _Studio:
    rate_hz: Hertz
    random: np.random.Generator
    speech: Callable[[], Sequence[Clip]]

    def times_s(self, length_s: float = _LENGTH_S) -> Signal:
        return np.arange(round(length_s * self.rate_hz)) / self.rate_hz

    def shaped(self, amplitude: Callable[[Signal], Signal], length_s: float = _LENGTH_S) -> Signal:
        """Noise with this spectrum, less the rumble that adds to the level though no loudspeaker plays it."""
        size = round(length_s * self.rate_hz)
        hz = np.fft.rfftfreq(size, 1 / self.rate_hz)
        gains = amplitude(np.maximum(hz, 1)) * (hz >= 50)
        return _unit(np.fft.irfft(gains * np.exp(2j * np.pi * self.random.random(len(hz))), size))

    def add(self, track: Signal, sound: Signal, at_s: float) -> None:
        start = round(at_s * self.rate_hz)
        track[start : start + len(sound)] += sound[: max(0, len(track) - start)]

    def note(self, hz: float, length_s: float, decay_s: float) -> Signal:
        times_s = self.times_s(length_s)
        partials = [n for n in range(1, 7) if n * hz < self.rate_hz / 2]
        tone = sum((np.sin(2 * np.pi * n * hz * times_s) / n for n in partials), np.zeros(len(times_s)))
        edges = np.minimum(1, np.minimum(times_s, length_s - times_s) / 0.01)
        return np.asarray(tone * edges * np.exp(-times_s / decay_s))

    def tap(self, hz: float, decay_s: float) -> Signal:
        ring = self.shaped(lambda at: 1 / (1 + np.log2(at / hz) ** 2), 6 * decay_s)
        return ring * np.exp(-self.times_s(6 * decay_s) / decay_s)


def _unit(signal: Signal) -> Signal:
    return np.asarray(signal / np.sqrt(np.mean(signal**2)))


def _white(studio: _Studio) -> Signal:
    return studio.shaped(np.ones_like)


def _pink(studio: _Studio) -> Signal:
    return studio.shaped(lambda hz: hz**-0.5)


def _fan(studio: _Studio) -> Signal:
    """Rushing air, with the hum of the blades."""
    air = studio.shaped(lambda hz: 1 / np.sqrt(1 + (hz / 350) ** 2))
    hum = sum(np.sin(2 * np.pi * 115 * n * studio.times_s() + n) / n for n in (1, 2, 3, 4))
    return air + 0.35 * hum


def _babble(studio: _Studio, talkers: int = 6) -> Signal:
    """Synthetic voices played backwards: it sounds like talk, but holds no word that a device should obey."""
    clips, track = studio.speech(), np.zeros_like(studio.times_s())
    for _ in range(talkers):
        at_s, shift = studio.random.uniform(0, 0.3), studio.random.uniform(0.88, 1.12)
        while at_s < _LENGTH_S:
            clip = clips[int(studio.random.integers(len(clips)))]
            clip = resample(replace(clip, rate_hz=round(clip.rate_hz * shift)), studio.rate_hz)
            studio.add(track, _unit(clip.samples[::-1].astype(float)) * studio.random.uniform(0.5, 1), at_s)
            at_s += clip.duration_s + studio.random.exponential(0.15)
    return track


def _music(studio: _Studio) -> Signal:
    """A tune over chords, bass and drums, at 120 beats a minute."""
    track = np.zeros_like(studio.times_s())
    drum, cymbal = studio.tap(90, 0.05), studio.tap(5000, 0.02)
    for bar in range(_LENGTH_S // 2):
        chord = np.array([(0, 4, 7), (7, 11, 14), (9, 12, 16), (5, 9, 12)][bar % 4])
        for hz in 196 * 2 ** (chord / 12):
            studio.add(track, 0.35 * studio.note(hz, 2, 1.2), 2 * bar)
        for half_beat in range(8):
            at_s = 2 * bar + half_beat / 4
            studio.add(track, 0.3 * cymbal if half_beat % 2 else 0.8 * drum, at_s)
            if half_beat % 4 == 0:
                studio.add(track, 0.6 * studio.note(98 * 2 ** (chord[0] / 12), 0.9, 0.5), at_s)
            if studio.random.random() < 0.75:
                pitch = studio.random.choice([0, 2, 4, 7, 9, 12, 14, 16])
                studio.add(track, studio.note(392 * 2 ** (pitch / 12), 0.5, 0.2), at_s)
    return track


def _office(studio: _Studio) -> Signal:
    """Ventilation and two colleagues, with typing, a telephone and things put down."""
    track = 0.35 * _unit(_fan(studio)) + 0.7 * _unit(_babble(studio, 2))
    at_s = 0.0
    while at_s < _LENGTH_S:
        studio.add(track, studio.random.uniform(1, 3) * studio.tap(studio.random.uniform(1500, 3500), 0.008), at_s)
        at_s += studio.random.uniform(0.07, 0.25) + (studio.random.random() < 0.08) * studio.random.uniform(0.5, 2)
    for at_s in studio.random.uniform(0, _LENGTH_S, 8):
        studio.add(track, 2.5 * studio.tap(studio.random.uniform(150, 600), 0.05), at_s)
    trill = np.concatenate([studio.note(hz, 0.05, 1) for hz in (1000, 1300) * 8])
    for at_s in (6, 9, 22, 25):
        studio.add(track, trill, at_s)
    return track


def _tv(studio: _Studio) -> Signal:
    """Talk over music."""
    return _unit(_babble(studio, 2)) + 0.5 * _unit(_music(studio))


def _home(studio: _Studio) -> Signal:
    """An air conditioner and a television."""
    return _unit(_fan(studio)) + _unit(_tv(studio))


NOISES: dict[str, Callable[[_Studio], Signal]] = {
    "white": _white,
    "pink": _pink,
    "fan": _fan,
    "babble": _babble,
    "music": _music,
    "office": _office,
    "tv": _tv,
    "home": _home,
}


def generate(name: str, rate_hz: Hertz, speech: Callable[[], Sequence[Clip]]) -> Samples:
    """`speech` gives the clips that talk is made of. It is called only if the noise has any."""
    signal = NOISES[name](_Studio(rate_hz, np.random.default_rng(list(name.encode())), speech))
    return (0.05 * _unit(signal)).astype(np.float32)
