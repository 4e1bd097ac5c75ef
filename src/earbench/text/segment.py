"""Chinese words, by one fixed segmenter: jieba's dictionary."""

import re

import polars as pl

from earbench.text.series import each, rewrite_where
from earbench.text.tokens import HAN

_RUN = re.compile(rf"[{HAN}]+(?:\s+[{HAN}]+)*")


def segment(texts: pl.Series, *, keep_given: bool) -> pl.Series:
    """With `keep_given`, a text that came with spaces between its words, or has none to part, is left alone."""
    needed = texts.str.contains(f"[{HAN}]")
    if keep_given:
        needed = texts.str.contains(f"[{HAN}]{{2}}") & ~texts.str.contains(rf"[{HAN}]\s+[{HAN}]")
    return rewrite_where(texts, needed, each(lambda text: _RUN.sub(_words, text)))


def _words(run: re.Match[str]) -> str:
    import rjieba

    # Guessing at unknown words would let one wrong character move the boundaries round it.
    return f" {' '.join(rjieba.cut(''.join(run[0].split()), False))} "
