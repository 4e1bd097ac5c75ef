"""The one mechanism for text that can be read in several ways: numbers, hyphens, `{ a / b }` and equivalents.

Each such stretch is swapped for a placeholder that stands for a `Choice`. The placeholder passes through
the rest of normalisation like a word, and alignment then picks a reading.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from earbench.model.errors import InputError
from earbench.text.numbers.written import said
from earbench.text.tokens import TOKEN

# The two private-use planes, as the inside of a character class.
PLACEHOLDERS = "\U000f0000-\U0010fffd"
_FIRST, _LAST = 0xF0000, 0x10FFFD
PLACEHOLDER = re.compile(f"[{PLACEHOLDERS}]")


@dataclass(frozen=True, eq=False)
class Choice:
    """The first reading is the usual one: it sets a reference's token count, whichever is picked."""

    readings: tuple[str, ...]
    # A number's digits as written. Two that differ are never the same, however alike they sound.
    written: str | None = None
    # As in sclite, `{ a / b c }` has no usual reading, and counts as many tokens as the one picked.
    open: bool = False

    @cached_property
    def tokens(self) -> tuple[tuple[str, ...], ...]:
        return tuple(dict.fromkeys(tuple(TOKEN.findall(reading)) for reading in self.readings))


class Choices:
    """The choices of one batch of texts."""

    def __init__(self) -> None:
        self._placeholders: dict[Choice, str] = {}
        self._choices: dict[str, Choice] = {}

    def __bool__(self) -> bool:
        return bool(self._choices)

    def __getitem__(self, placeholder: str) -> Choice:
        return self._choices[placeholder]

    def mark(self, choice: Choice) -> str:
        if choice not in self._placeholders:
            if (code := _FIRST + len(self._choices)) > _LAST:
                raise InputError(f"a text has more than the limit of {_LAST - _FIRST:,} different numbers.")
            self._placeholders[choice], self._choices[chr(code)] = f" {chr(code)} ", choice
        return self._placeholders[choice]

    def usual(self, text: str) -> str:
        return PLACEHOLDER.sub(lambda found: self[found[0]].readings[0], text)

    def every_reading(self, text: str) -> list[str]:
        """The readings of a short text that itself holds choices."""
        return said(*(self[word].readings if word in self._choices else word for word in text.split()))
