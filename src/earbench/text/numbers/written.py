"""A written number, taken apart, and what a language must be able to say about it."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, product
from typing import Protocol, TypeAlias

# Ways to say one thing, the most usual first.
Readings: TypeAlias = list[str]
MAX_READINGS = 600
# Longer than this, digits are a code and have no value.
MAX_DIGITS = 16


@dataclass(frozen=True)
class Context:
    """The word before a number and the word after it, where they bear on how it is read."""

    before: str = ""
    after: str = ""
    # A unit follows, so this is an amount and not a code: 26.0 is 26.
    measured: bool = False
    # A recogniser writes 26度 for 二六度. But 二六度 for a reference's 26度 has lost a word.
    may_be_spelt: bool = True


@dataclass(frozen=True)
class Amount:
    """`-$1,200.50`, `35%` or `3.6万`."""

    whole: str
    decimals: str = ""
    grouped: bool = False
    sign: str = ""
    currency: str = ""
    scale: str = ""
    # %, ‰, °c, an ordinal's ending, or the 米 of 1.75米, which is said before the decimals.
    mark: str = ""

    @property
    def is_code(self) -> bool:
        return len(self.whole) > MAX_DIGITS or (len(self.whole) > 1 and self.whole[0] == "0")

    def times(self, zeros: int) -> int | None:
        """The value with the point moved right, if that is a whole number."""
        digits = self.whole + self.decimals.ljust(zeros, "0")
        return int(digits) if len(self.decimals) <= zeros and len(digits) <= MAX_DIGITS else None


class Language(Protocol):
    """What `mandarin` and `english` both provide."""

    WORDS: dict[str, Readings]

    def digits(self, written: str) -> Readings: ...
    def amount(self, amount: Amount, context: Context) -> Readings: ...
    def clock(self, hour: int, minute: int, second: int | None) -> Readings: ...
    def date(self, year: str, month: int, day: int) -> Readings: ...
    def fraction(self, whole: str, top: str, bottom: str) -> Readings: ...


def said(*parts: str | Iterable[str]) -> Readings:
    """Every way to say the parts one after another."""
    options = ([part] if isinstance(part, str) else part for part in parts)
    return [" ".join(filter(None, words)) for words in islice(product(*options), MAX_READINGS)]


def spelt_out(written: str, names: dict[str, Readings]) -> Readings:
    """Digit by digit: first with one name for each digit throughout, then with the names mixed."""
    uniform = [" ".join(names[digit][min(n, len(names[digit]) - 1)] for digit in written) for n in range(3)]
    return uniform + said(*(names[digit] for digit in written))[:256] if len(written) <= 32 else uniform
