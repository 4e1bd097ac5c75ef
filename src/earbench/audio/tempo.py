"""Speech made faster or slower at the same pitch, by overlapping and adding the pieces that fit best (WSOLA)."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from earbench.audio.blocks import Samples
from earbench.model.records import Hertz

_HOP_S = 0.015
# Either way. Together this spans a period of the deepest voice.
_SEARCH_S = 0.008


def at_tempo(blocks: Iterable[Samples], factor: float, rate_hz: Hertz) -> Iterator[Samples]:
    """The blocks, `factor` times as fast."""
    if factor == 1:
        yield from blocks
        return
    hop, search = round(_HOP_S * rate_hz), round(_SEARCH_S * rate_hz)
    rise = (np.sin(np.pi / 2 * (np.arange(hop) + 0.5) / hop) ** 2).astype(np.float32)
    reach = search + 2 * hop + round(hop * factor)
    # Places count from the start of the input, and `held` starts at `origin`.
    held, origin = np.zeros(search, np.float32), -search
    follows = made = length = 0
    for block in chain(blocks, [None]):
        length += 0 if block is None else len(block)
        held = np.concatenate([held, np.zeros(2 * reach, np.float32) if block is None else block])
        pieces = []
        while (due := round(made * factor)) < length - (0 if block is None else reach):
            # What would have come next fades out, and the most similar piece near the due place fades in.
            natural = held[follows - origin :][:hop]
            near = held[due - search - origin :][: 2 * search + hop]
            powers = np.convolve(near * near, np.ones(hop, np.float32), "valid")
            fit = np.correlate(near, natural) / np.sqrt(powers + 1e-9)
            best = int(np.argmax(fit)) if fit.any() else search
            piece = natural + rise * (near[best : best + hop] - natural)
            pieces.append(piece[: max(0, round(length / factor) - made)])
            follows, made = due - search + best + hop, made + hop
        keep = min(follows, due - search)
        held, origin = held[keep - origin :], keep
        if pieces:
            yield np.concatenate(pieces)
