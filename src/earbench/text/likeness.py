"""How alike two tokens sound, for settling ties in alignment.

A token's sound is packed into one integer, a byte for each feature, so that whole arrays compare at once.
"""

import zlib
from functools import lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from earbench.text.pinyin import Pronouncer, initial_and_final
from earbench.text.tokens import HAN_CHARACTER, Coded, Codes

# The last axis has a token's two commonest readings.
Features: TypeAlias = NDArray[np.uint64]

# Sounds that accents merge are given one name, so that they count as nearly the same.
_NEAR = {"zh": "z", "ch": "c", "sh": "s", "l": "n", "r": "n", "h": "f", "p": "b", "t": "d", "k": "g", "q": "j"}
# With this seed, no two initials and no two finals have the same checksum.
_SEED = 274
# What a difference costs in: script, initial, near initial, final, near final and tone. Multiplying by
# this gathers the weighted sum of the bytes in the top one.
_WEIGHTS = np.uint64(int.from_bytes(bytes([8, 2, 2, 3, 3, 1, 0, 0]), "big"))


def features_of(codes: Codes, coded: Coded, pronouncer: Pronouncer) -> Features:
    distinct, place = np.unique(codes, return_inverse=True)
    described = b"".join(
        _han(pronouncer.common(token[0]) or ("?5",)) if HAN_CHARACTER.match(token) else _spelt(token)
        for token in coded.tokens(distinct).to_list()
    )
    return np.frombuffer(described, "<u8").reshape(-1, 2)[place]


def unlikeness(ours: Features, theirs: Features) -> NDArray[np.int64]:
    """From 0 to 19, between the closest of their readings."""

    def between(a: Features, b: Features) -> Features:
        differs = np.ascontiguousarray(a ^ b).view(np.uint8) != 0
        cost: Features = differs.view("<u8") * _WEIGHTS >> np.uint64(56)
        return cost

    nearest = np.minimum.reduce([between(ours[..., i], theirs[..., j]) for i in (0, 1) for j in (0, 1)])
    return np.asarray(nearest).view(np.int64)


@lru_cache(1 << 12)
def _han(readings: tuple[str, ...]) -> bytes:
    packed = b""
    for reading in (readings[0], readings[:2][-1]):
        initial, final = initial_and_final(reading[:-1])
        near_final = final.removesuffix("g").replace("v", "u")
        packed += _packed(0, initial, _NEAR.get(initial, initial), final, near_final, reading[-1])
    return packed


@lru_cache(1 << 16)
def _spelt(word: str) -> bytes:
    """A word in letters has its start and its end for an initial and a final."""
    return 2 * _packed(1, word[:3], word[:1], word[-3:], word[-1:], str(len(word)))


def _packed(script: int, *parts: str) -> bytes:
    return bytes([script, *(zlib.crc32(part.encode(), _SEED) % 251 for part in parts), 0, 0])
