"""How alike two tokens sound: for settling ties in alignment, and for classing a wrong character."""

from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from earbench.text.edits import Codes
from earbench.text.pinyin import Pronouncer, initial_and_final
from earbench.text.tokens import FIRST_WORD, HAN, HAN_CHARACTER, Coded

SOUNDS = pl.Enum(["homophone", "tone", "syllable"])
# Sounds that accents merge are given one name, so that they count as nearly the same.
_NEAR = {
    "zh": "z",
    "ch": "c",
    "sh": "s",
    "l": "n",
    "r": "n",
    "h": "f",
    "p": "b",
    "t": "d",
    "k": "g",
    "q": "j",
    "x": "j",
}
# What a difference costs in: script, initial, near initial, final, near final, tone.
_WEIGHTS = np.array([8, 2, 2, 3, 3, 1], np.int8)


class Likeness:
    """The sounds of the tokens in a batch. A word in letters has its start and end for an initial and a final."""

    def __init__(self, coded: Coded, pronouncer: Pronouncer) -> None:
        self._words = coded.words
        self._pronouncer = pronouncer
        self._place = np.zeros(0x110000, np.int32)
        self._names: dict[str, int] = {}
        # Per token, the features of its two commonest readings.
        self._features = np.zeros((1, 2, len(_WEIGHTS)), np.int32)

    def unlikeness(self, ours: Codes, theirs: Codes) -> NDArray[np.integer]:
        a, b = self._look_up(ours), self._look_up(theirs)
        costs = [(a[..., i, :] != b[..., j, :]).view(np.int8) @ _WEIGHTS for i in (0, 1) for j in (0, 1)]
        result: NDArray[np.integer] = np.minimum.reduce(costs)
        return result

    def _look_up(self, codes: Codes) -> NDArray[np.int32]:
        places = self._place[codes]
        if not places.all():
            new = np.unique(codes[places == 0])
            self._place[new] = np.arange(len(new)) + len(self._features)
            self._features = np.concatenate([self._features, [self._describe(code) for code in new.tolist()]])
            places = self._place[codes]
        return self._features[places]

    def _describe(self, code: int) -> list[list[int]]:
        is_word = 0 <= code - FIRST_WORD < len(self._words)
        token: str = self._words[code - FIRST_WORD] if is_word else chr(code)
        readings = self._pronouncer.common(token[0]) if HAN_CHARACTER.match(token) else ()
        spelt = ("word", token[:3], token[:1], token[-3:], token[-1:], str(len(token)))
        both = (_features(readings[0]), _features(readings[:2][-1])) if readings else (spelt, spelt)
        return [[self._names.setdefault(name, len(self._names)) for name in features] for features in both]


@cache
def _features(reading: str) -> tuple[str, ...]:
    initial, final = initial_and_final(reading[:-1])
    return (
        "han",
        initial,
        _NEAR.get(initial, initial),
        final,
        final.removesuffix("g").replace("v", "u"),
        reading[-1],
    )


def classify(edits: pl.DataFrame, refs: list[str], hyps: list[str], pronouncer: Pronouncer) -> pl.DataFrame:
    """Adds `ref_pinyin`, `hyp_pinyin` and `sound` to each substitution of one Han character for another.

    `refs` and `hyps` are the coded pairs, in which a character has its neighbours for context.
    """
    is_han = pl.all_horizontal(pl.col("ref", "hyp").str.contains(f"^[{HAN}]$"))
    rows = edits.select(is_han.fill_null(False)).to_series().arg_true()
    wrong = edits[rows]
    pairs = wrong["pair"].to_list()
    ours = map(pronouncer.in_context, map(refs.__getitem__, pairs), wrong["at"].to_list())
    theirs = map(pronouncer.in_context, map(hyps.__getitem__, pairs), wrong["hyp_at"].to_list())
    found = pl.DataFrame(
        list(map(_closest, ours, theirs)),
        schema={"ref_pinyin": pl.String, "hyp_pinyin": pl.String, "sound": SOUNDS},
        orient="row",
    )
    return edits.with_columns(column.clear(len(edits)).scatter(rows, column) for column in found)


@cache
def _closest(ours: tuple[str, ...], theirs: tuple[str, ...]) -> tuple[str | None, str | None, str]:
    """Where no word settles a reading, the likeliest explanation is the one that was heard most nearly right."""
    pairs = [(a, b, 0 if a == b else 1 if a[:-1] == b[:-1] else 2) for a in ours for b in theirs]
    if not pairs:  # a character too rare to have a reading
        return next(iter(ours), None), next(iter(theirs), None), "syllable"
    a, b, distance = min(pairs, key=lambda pair: pair[2])
    return a, b, ("homophone", "tone", "syllable")[distance]
