"""What counts as a token, and tokens as one code point each, which is what the aligner compares.

A Han character stands for itself, so a row of plain Chinese is already in that form.
"""

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import polars as pl
from numpy.typing import NDArray

from earbench.model.errors import InputError
from earbench.text.series import each, rewrite_matching

Unit: TypeAlias = Literal["mixed", "char", "word"]
Counts: TypeAlias = NDArray[np.int64]

# The inside of a character class, spelt so that both Python and Polars read it.
HAN = "\u3005\u3007\u2e80-\u2fdf\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_NOT_HAN = f"[^{HAN}]"
TOKEN = re.compile(rf"[{HAN}]|[^\s{HAN}]+")
HAN_CHARACTER = re.compile(f"[{HAN}]")
# Words take the code points above the last plane of Han characters.
FIRST_WORD = 0x40000
_MAX_WORDS = 0x110000 - FIRST_WORD


@dataclass(frozen=True)
class Coded:
    """Texts with one code point per token."""

    texts: list[str]
    words: pl.Series

    def tokens(self, codes: pl.Series) -> pl.Series:
        """The token that each code point stands for."""
        plain = codes.str.from_code_point()
        if self.words.is_empty():
            return plain
        index = (codes.cast(pl.Int64) - FIRST_WORD).clip(0, len(self.words) - 1)
        return self.words.gather(index).zip_with((codes >= FIRST_WORD).fill_null(False), plain)


def spaced(texts: pl.Series, unit: Unit) -> pl.Series:
    """Each text with exactly one space between its tokens."""
    if unit == "char":
        return _single_spaced(texts.str.replace_all("", " ", literal=True))
    if unit == "word":
        texts = rewrite_matching(texts, f"[{HAN}]", each(_segment))
        return rewrite_matching(texts, r"[\s&&[^ ]]|  |^ | $", _single_spaced)
    return rewrite_matching(
        texts,
        rf"[{HAN}]|[\s&&[^ ]]|  |^ | $",
        lambda untidy: untidy.str.extract_all(TOKEN.pattern).list.join(" "),
    )


def split(texts: pl.Series, unit: Unit) -> pl.Series:
    """Each text as a list of its tokens."""
    return spaced(texts, unit).str.extract_all("[^ ]+")


def count(texts: pl.Series, unit: Unit) -> Counts:
    if unit == "char":
        return _unspaced(texts).str.len_chars().to_numpy().astype(np.int64)
    counts = texts.str.len_chars().to_numpy().astype(np.int64)
    worded = _has_words(texts, unit)
    words = spaced(texts.filter(worded), unit)
    counts[worded.to_numpy()] = (words.str.count_matches(" ", literal=True) + (words != "")).to_numpy()
    return counts


def encode(texts: pl.Series, unit: Unit) -> Coded:
    """Codes are comparable within one call, so pass the references and hypotheses together."""
    none = pl.Series(dtype=pl.String)
    if unit == "char":
        return Coded(_unspaced(texts).to_list(), none)
    worded = _has_words(texts, unit)
    coded = texts.to_list() if not worded.all() else [""] * len(texts)
    if not worded.any():
        return Coded(coded, none)

    # One flat stream of tokens, with a line break after each text, is far quicker than a list per row.
    stream = (spaced(texts.filter(worded), unit) + " \n").str.split(" ").explode()
    vocabulary = pl.Categories.random()
    categorical = stream.cast(pl.Categorical(vocabulary))
    words = vocabulary.to_series().fill_null("")
    if len(words) > _MAX_WORDS:
        raise InputError(f"a text has more than the limit of {_MAX_WORDS:,} different words.")
    code_of = np.arange(FIRST_WORD, FIRST_WORD + len(words), dtype="<u4")
    itself = words.str.contains(f"^[{HAN}\n]?$")
    code_of[itself.to_numpy()] = [ord(word or "\0") for word in words.filter(itself)]
    joined = str(code_of[categorical.to_physical().to_numpy()].data, "utf-32-le")
    for row, text in zip(worded.arg_true().to_list(), joined.split("\n"), strict=False):
        coded[row] = "" if text == "\0" else text
    return Coded(coded, words)


def _has_words(texts: pl.Series, unit: Unit) -> pl.Series:
    return texts.str.contains(_NOT_HAN) if unit == "mixed" else texts != ""


def _unspaced(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all(r"\s+", "")


def _single_spaced(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all(r"\s+", " ").str.strip_chars()


def _segment(text: str) -> str:
    """Chinese words, by jieba's dictionary. Text that comes with spaces between its words keeps them."""
    import rjieba

    if re.search(rf"[{HAN}]\s+[{HAN}]", text):
        return text
    # Guessing at unknown words would let one wrong character move the boundaries round it.
    return re.sub(f"[{HAN}]+", lambda run: f" {' '.join(rjieba.cut(run[0], False))} ", text)
