"""Audio as a stream of blocks, so that an hour takes no more memory than a minute."""

import tempfile
from collections.abc import Iterable, Iterator
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Samples: TypeAlias = NDArray[np.float32]
BLOCK = 1 << 18


def in_frames(blocks: Iterable[Samples], size: int) -> Iterator[Samples]:
    """Tables with a row for each `size` samples. The last row is filled up with zeros."""
    # One block behind, so that a short clip is a single table.
    held = np.zeros(0, np.float32)
    for block in blocks:
        if whole := len(held) - len(held) % size:
            yield held[:whole].reshape(-1, size)
        held = np.concatenate([held[whole:], block]) if whole < len(held) else block
    if len(held):
        yield np.concatenate([held, np.zeros(-len(held) % size, np.float32)]).reshape(-1, size)


def peak(samples: Samples) -> float:
    return float(max(samples.max(initial=0), -samples.min(initial=0)))


def energy(samples: Samples) -> float:
    return float(np.square(samples).sum())


def centred(blocks: Iterable[Samples], least_share: float = 1e-4) -> Iterator[Samples]:
    """Without a cheap microphone's steady offset, where that has this share of the power. It cannot be heard."""
    for block in blocks:
        total = float(np.einsum("i->", block))
        if total**2 > least_share * len(block) * float(np.einsum("i,i->", block, block)):
            # Digital silence round a recording does not share it.
            yield block - (block != 0) * np.float32(total / np.count_nonzero(block))
        else:
            yield block


class Tape:
    """Samples that can be played many times. Short ones stay in memory, and long ones go to a temporary file."""

    def __init__(self, blocks: Iterable[Samples]) -> None:
        self._file = tempfile.SpooledTemporaryFile(8 * BLOCK)  # noqa: SIM115
        try:
            self._length = sum(self._file.write(block.tobytes()) for block in blocks) // 4
        except BaseException:
            self._file.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Samples]:
        for start in range(0, self._length, BLOCK):
            self._file.seek(4 * start)
            yield np.frombuffer(self._file.read(4 * BLOCK), np.float32)
