"""Simulated rooms whose measured reverberation time is the one asked for."""

import math

import numpy as np

from earbench.audio.blocks import Samples, energy
from earbench.model.errors import InputError
from earbench.model.records import Hertz, Seconds

# A living room. It grows for a long distance or a long reverberation.
_SIZE_M = np.array([5.7, 4.6, 3.1])
_SOUND_M_S = 343
_AIM = 0.01
TOLERANCE = 0.05


def reverberation_s(response: Samples, rate_hz: Hertz) -> Seconds | None:
    """T30 of ISO 3382: the line through Schroeder's decay from -5 to -35 dB, carried on to 60 dB."""
    remaining = np.cumsum(np.square(response[::-1], dtype=np.float64))[::-1]
    span = np.flatnonzero((remaining <= remaining[0] * 10**-0.5) & (remaining > remaining[0] * 10**-3.5))
    if len(span) < 0.01 * rate_hz:
        return None
    slope = np.polyfit(span / rate_hz, 10 * np.log10(remaining[span]), 1)[0]
    return float(-60 / slope) if slope < -1e-6 else None


def with_unit_energy(response: Samples) -> Samples:
    """So that a room changes how speech sounds, and hardly how loud it is."""
    return response / np.float32(math.sqrt(energy(response)))


def simulate(rt60_s: Seconds, distance_m: float, rate_hz: Hertz) -> Samples:
    """The impulse response from a talker to a microphone. Formulas miss by up to a third, so it is measured."""
    size_m = _SIZE_M * max(1, rt60_s / 0.8, distance_m / 4.5)
    # Nepers of energy that the walls take for each metre that sound travels along an axis.
    loss = 6 * math.log(10) / (1.35 * _SOUND_M_S * rt60_s)
    tries: list[tuple[float, Samples]] = []
    for attempt in range(12):
        response = _image_sources(size_m, loss, rt60_s, distance_m, rate_hz)
        ratio = (reverberation_s(response, rate_hz) or rt60_s / 2) / rt60_s
        tries.append((abs(ratio - 1), response))
        if abs(ratio - 1) <= _AIM:
            break
        loss *= ratio ** (1 if attempt < 3 else 0.5)
    miss, response = min(tries, key=lambda one: one[0])
    if miss > TOLERANCE:
        raise InputError(f"no room could be simulated with rt60_s {rt60_s:g} at distance_m {distance_m:g}.")
    return with_unit_energy(response)


def _image_sources(size_m: Samples, loss: float, rt60_s: Seconds, distance_m: float, rate_hz: Hertz) -> Samples:
    import pyroomacoustics as pra

    # Threads would add the echoes up in an order that depends on the machine.
    pra.constants.set("num_threads", 1)
    # Walls that are further apart absorb more. The decay is then a straight line, not a slow flutter along the room.
    axes = (("west", "east"), ("south", "north"), ("floor", "ceiling"))
    walls = {
        wall: 1 - math.exp(-loss * float(apart)) for pair, apart in zip(axes, size_m, strict=True) for wall in pair
    }
    length_s = rt60_s + distance_m / _SOUND_M_S
    order = math.ceil(0.85 * length_s * _SOUND_M_S * float(np.linalg.norm(1 / size_m))) + 1
    room = pra.ShoeBox(size_m, fs=rate_hz, materials=pra.make_materials(**walls), max_order=order)
    # Off every line of symmetry, where echoes would coincide.
    microphone, heading = size_m * [0.17, 0.23, 0.34], np.array([0.83, 0.54, 0.11])
    room.add_microphone(microphone)
    room.add_source(microphone + distance_m * heading / np.linalg.norm(heading))
    room.compute_rir()
    return np.asarray(room.rir[0][0][: round(length_s * rate_hz)], np.float32)
