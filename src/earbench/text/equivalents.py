"""The user's own groups of phrases that count as the same."""

import re
from functools import cache

import polars as pl

from earbench.text.choices import Choice, Choices
from earbench.text.series import each, rewrite_where
from earbench.text.tokens import HAN, TOKEN

_GAP = r"[\s-]*"


class Equivalents:
    def __init__(self, groups: list[list[tuple[str, list[str]]]], choices: Choices) -> None:
        """Each phrase comes as it looks once folded, with its readings."""
        readings: dict[str, list[str]] = {}
        patterns: dict[str, str] = {}
        for group in groups:
            for phrase, own in group:
                if key := _key(phrase):
                    readings.setdefault(key, []).extend([*own, *(one for _, others in group for one in others)])
                    words = TOKEN.findall(phrase.replace("-", " "))
                    # A hyphen may fall anywhere in a word, as in Wi-Fi, but in a number it would be a range.
                    spelt = (("-?" if word.isalpha() else "").join(map(re.escape, word)) for word in words)
                    patterns[_GAP.join(spelt)] = key
        self._choices = choices
        self._readings = readings
        self._choice = cache(self._choice_for)
        # The longest phrase wins, and a word in letters or a number matches only as a whole.
        longest_first = sorted(patterns, key=lambda pattern: -len(patterns[pattern]))
        letter = rf"[^\W{HAN}]"
        edge = rf"(?:(?<!{letter})|(?!{letter}))(?<!\d\.(?=\d))(?!(?<=\d)\.\d)"
        self._pattern = re.compile(f"{edge}(?:{'|'.join(longest_first) or '(?!)'}){edge}")

    def mark(self, texts: pl.Series) -> pl.Series:
        def marked(text: str) -> str:
            return self._pattern.sub(lambda found: self._choices.mark(self._choice(found[0])), text)

        likely = texts.str.replace_all(r"[\s-]", "").str.contains_any(list(self._readings))
        return rewrite_where(texts, likely, each(marked))

    def _choice_for(self, found: str) -> Choice:
        # The phrase's own reading comes first, so that a reference counts as it was written.
        return Choice(tuple(sorted(dict.fromkeys(self._readings[_key(found)]), key=lambda reading: reading != found)))


def _key(phrase: str) -> str:
    return re.sub(_GAP, "", phrase)
