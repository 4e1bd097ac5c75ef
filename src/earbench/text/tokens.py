"""What counts as a token, and tokens as one code point each, which is what the aligner compares.

A Han character stands for itself, so a row of plain Chinese is already in that form.
"""

import re
import sys
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from earbench.model.errors import InputError
from earbench.text.series import rewrite_where

Unit: TypeAlias = Literal["mixed", "char", "word"]
Counts: TypeAlias = NDArray[np.int64]
Codes: TypeAlias = NDArray[np.uint32]

# The inside of a character class, spelt so that both Python and Polars read it.
HAN = "\u3005\u3007\u2e80-\u2fdf\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_NOT_HAN = f"[^{HAN}]"
TOKEN = re.compile(rf"[{HAN}]|[^\s{HAN}]+")
HAN_CHARACTER = re.compile(f"[{HAN}]")
# Words take the code points above the last plane of Han characters.
FIRST_WORD = 0x40000
_SLOTS = 1 << 18


@dataclass(frozen=True)
class Coded:
    """Texts with one code point per token."""

    texts: list[str]
    # Every token of the texts that have words, and its code.
    stream: pl.Series
    codes: Codes

    @cached_property
    def _places(self) -> NDArray[np.uint32]:
        places = np.zeros(sys.maxunicode + 1, np.uint32)
        places[self.codes] = np.arange(len(self.codes))
        return places

    def tokens(self, codes: Codes) -> pl.Series:
        """The token that each code point stands for."""
        plain = pl.Series(list(codes.astype("<u4").tobytes().decode("utf-32-le")), dtype=pl.String)
        if self.stream.is_empty():
            return plain
        return self.stream.gather(self._places[codes]).zip_with(pl.Series(codes >= FIRST_WORD), plain)


def spaced(texts: pl.Series, unit: Unit) -> pl.Series:
    """Each text with exactly one space between its tokens. For `word`, Chinese must be segmented already."""
    token = {"mixed": TOKEN.pattern, "char": r"\S", "word": r"\S+"}[unit]
    # Most English is in that form already, and these tests are quicker than one pattern that does the same.
    untidy = texts.str.len_bytes() != texts.str.len_chars()
    untidy |= texts.str.contains(r"[\t-\r]") | texts.str.contains("  ", literal=True)
    untidy |= texts.str.starts_with(" ") | texts.str.ends_with(" ")
    return rewrite_where(texts, untidy | (unit == "char"), lambda some: some.str.extract_all(token).list.join(" "))


def split(texts: pl.Series, unit: Unit) -> pl.Series:
    """Each text as a list of its tokens."""
    return spaced(texts, unit).str.extract_all("[^ ]+")


def count(texts: pl.Series, unit: Unit) -> Counts:
    if unit == "char":
        return _unspaced(texts).str.len_chars().to_numpy().astype(np.int64)
    counts = texts.str.len_chars().to_numpy().astype(np.int64)
    if (worded := _has_words(texts, unit)).any():
        # NumPy counts the spaces in one block of bytes several times faster than Polars does row by row.
        words = spaced(texts.filter(worded), unit)
        sizes = words.str.len_bytes().to_numpy().astype(np.int64)
        block = np.frombuffer(words.extend_constant("", 1).str.join(" ").cast(pl.Binary).item(), np.uint8)
        spaces = np.add.reduceat(block == ord(" "), np.cumsum(sizes + 1) - sizes - 1, dtype=np.int32)
        counts[worded.to_numpy()] = spaces * (sizes > 0)
    return counts


def encode(texts: pl.Series, unit: Unit) -> Coded:
    """Codes are comparable within one call, so pass the references and hypotheses together."""
    nothing = (pl.Series(dtype=pl.String), np.zeros(0, np.uint32))
    if unit == "char":
        return Coded(_unspaced(texts).to_list(), *nothing)
    worded = _has_words(texts, unit)
    if not worded.any():
        return Coded(texts.to_list(), *nothing)

    # One flat stream of tokens is far quicker to work on than a list per row.
    words = spaced(texts.filter(worded), unit)
    lists = words.str.split(" ")
    stream = lists.explode()
    codes = _codes(stream.hash().to_numpy())
    if words.str.len_bytes().sum() != words.str.len_chars().sum():
        han = stream.str.contains(f"^[{HAN}]$")
        codes[han.to_numpy()] = code_points(stream.filter(han).str.join("").item())
    ends = np.cumsum(lists.list.len().to_numpy(), dtype=np.int64)
    found = str(np.insert(codes, ends, ord("\n")).data, "utf-32-le").split("\n")[:-1]
    for row in (words == "").arg_true():
        found[row] = ""
    if worded.all():
        return Coded(found, stream, codes)
    coded = texts.to_list()
    for row, text in zip(worded.arg_true().to_list(), found, strict=True):
        coded[row] = text
    return Coded(coded, stream, codes)


def code_points(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le"), "<u4")


def _codes(hashes: NDArray[np.uint64]) -> Codes:
    """A code point for each different 64-bit hash: its low bits, or a spare one if another has taken those."""
    slots = (hashes & np.uint64(_SLOTS - 1)).view(np.int64)
    owners = np.empty(_SLOTS, np.uint64)
    owners[slots] = hashes
    crowded = np.flatnonzero(owners[slots] != hashes)
    others, slots[crowded] = np.unique(hashes[crowded], return_inverse=True)
    slots[crowded] += _SLOTS
    if FIRST_WORD + _SLOTS + len(others) > sys.maxunicode:
        raise InputError(f"a text has more than the limit of {_SLOTS * 2:,} different words.")
    return (slots + FIRST_WORD).astype("<u4")


def _has_words(texts: pl.Series, unit: Unit) -> pl.Series:
    return texts.str.contains(_NOT_HAN) if unit == "mixed" else texts != ""


def _unspaced(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all(r"\s+", "")
