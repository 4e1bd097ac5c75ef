"""The one trick that keeps column-wide text work quick: most rows need no change, so leave them alone."""

from collections.abc import Callable

import polars as pl


def rewrite_where(texts: pl.Series, needed: pl.Series, rewrite: Callable[[pl.Series], pl.Series]) -> pl.Series:
    if not needed.any():
        return texts
    if needed.all():
        return rewrite(texts)
    return texts.clone().scatter(needed.arg_true(), rewrite(texts.filter(needed)))


def rewrite_matching(texts: pl.Series, pattern: str, rewrite: Callable[[pl.Series], pl.Series]) -> pl.Series:
    return rewrite_where(texts, texts.str.contains(pattern), rewrite)


def each(function: Callable[[str], str]) -> Callable[[pl.Series], pl.Series]:
    """A rewrite made of a Python function."""
    return lambda texts: pl.Series(texts.name, list(map(function, texts.to_list())), dtype=pl.String)
