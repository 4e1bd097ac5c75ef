"""Turns a list of commands, as people type them, into words with pronunciations."""

from collections.abc import Callable

import polars as pl

from earbench.targets.phones import english_phones, mandarin_phones
from earbench.text.normalize import Normalizer
from earbench.text.pinyin import Pronouncer
from earbench.text.rules import Rules
from earbench.text.tokens import HAN_CHARACTER, TOKEN

# A number can be said in many ways, and each one widens the search.
_MAX_FORMS = 3


def spoken_forms(commands: list[str], look_up: Callable[[str], str | None]) -> list[list[list[list[str]]]]:
    """For each command, the ways to say it: its words, each with its pronunciations. None if it has none."""
    pronouncer = Pronouncer()

    def words(reading: str) -> list[list[str]]:
        tokens = TOKEN.findall(reading)
        syllables = pronouncer.read("".join(token if HAN_CHARACTER.match(token) else " " for token in tokens))
        return [
            [mandarin_phones(syllable)] if syllable else english_phones(token, look_up)
            for token, syllable in zip(tokens, syllables, strict=True)
        ]

    forms = []
    for readings in Normalizer(Rules()).readings(pl.Series(commands)):
        sayable = (form for form in map(words, readings[:_MAX_FORMS]) if form and all(form))
        forms.append(list(sayable))
    return forms
