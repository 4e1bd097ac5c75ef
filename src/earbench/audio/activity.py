"""Where the speech is in a recording, to the nearest 10 ms, going by its energy."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from earbench.audio.blocks import Samples, in_frames
from earbench.model.records import Hertz, Seconds

# Speech is within this of the loud frames, and clear of the recording's own noise.
_RANGE = 10 ** (-35 / 10)
_ABOVE_FLOOR = 10 ** (10 / 10)
# A recording with no pause has no floor to find: its quietest frames are speech.
_LEAST_RANGE = 10 ** (-15 / 10)
_SILENCE = 10 ** (-85 / 10)
# In frames. A shorter gap is the closure of a consonant, and a shorter sound on its own is a click.
_SHORTEST_PAUSE = 15
_SHORTEST_SOUND = 5


@dataclass(frozen=True)
class Activity:
    start_s: Seconds
    end_s: Seconds
    longest_pause_s: Seconds
    shortest_sound_s: Seconds


def frame_size(rate_hz: Hertz) -> int:
    return max(1, rate_hz // 100)


def frame_powers(blocks: Iterable[Samples], rate_hz: Hertz) -> Samples:
    size = frame_size(rate_hz)
    sums = [np.einsum("ij,ij->i", frames, frames) for frames in in_frames(blocks, size)]
    return np.asarray(np.concatenate([np.zeros(0, np.float32), *sums]) / size, np.float32)


def find_speech(powers: Samples, rate_hz: Hertz) -> Activity | None:
    """None if nothing in these frames lasts longer than a click."""
    # Digital silence is padding, and says nothing of the recording's noise.
    ranked = np.sort(powers[powers > _SILENCE * 1e-2])
    if len(ranked) < _SHORTEST_SOUND:
        return None
    loud, floor = ranked[-max(_SHORTEST_SOUND, len(ranked) // 200)], ranked[len(ranked) // 10]
    threshold = max(_SILENCE, loud * _RANGE, min(floor * _ABOVE_FLOOR, loud * _LEAST_RANGE))
    frames = np.flatnonzero(powers > threshold)
    if not len(frames):
        return None
    breaks = np.flatnonzero(frames[1:] - frames[:-1] > _SHORTEST_PAUSE)
    starts = np.concatenate([frames[:1], frames[breaks + 1]])
    ends = np.concatenate([frames[breaks], frames[-1:]]) + 1
    lasting = ends - starts >= _SHORTEST_SOUND
    starts, ends = starts[lasting], ends[lasting]
    if not len(starts):
        return None
    counts = (starts[0], ends[-1], (starts[1:] - ends[:-1]).max(initial=0), (ends - starts).min())
    return Activity(*(round(int(count) * frame_size(rate_hz) / rate_hz, 3) for count in counts))
