"""Other tools' rules, for reproducing figures that were published with them, faults and all."""

import polars as pl

from earbench.text.choices import PLACEHOLDERS
from earbench.text.series import each, rewrite_where

# `compute-wer.py --char=1`: a letter with no case is a token; any other token runs to the next space or
# non-ASCII character, and a tag to its `>`. Its few punctuation marks are skipped only between tokens.
_ASCII = r"[\x00-\x7f--[ \t\r\n]]"
_WENET_TOKEN = (
    rf"[\p{{Lo}}{PLACEHOLDERS}]|<[{_ASCII}--[>]]*>?|[^\p{{Zs}}\p{{Cn}}\t\r\n!,?、。！，；？：「」︰『』《》]{_ASCII}*"
)


def wenet(texts: pl.Series, _: pl.Series) -> pl.Series:
    return texts.str.extract_all(_WENET_TOKEN).list.join(" ").str.to_uppercase().str.replace_all("<[^> ]*>?", "")


def whisper(texts: pl.Series, chinese: pl.Series) -> pl.Series:
    """As in the Whisper paper: its English normaliser, and for Chinese its basic one, letter by letter."""
    from whisper_normalizer.basic import BasicTextNormalizer
    from whisper_normalizer.english import EnglishTextNormalizer

    texts = rewrite_where(texts, chinese, each(BasicTextNormalizer(split_letters=True)))
    return rewrite_where(texts, ~chinese, each(EnglishTextNormalizer()))


def whisper_basic(texts: pl.Series, _: pl.Series) -> pl.Series:
    from whisper_normalizer.basic import BasicTextNormalizer

    return each(BasicTextNormalizer())(texts)


PRESETS = {"wenet": wenet, "whisper": whisper, "whisper-basic": whisper_basic}
