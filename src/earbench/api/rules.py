"""Turns the options that say what counts as an error into rules."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast

from earbench.api.arguments import PathLike, several
from earbench.formats.files import read_text
from earbench.formats.wordlists import read_equivalents
from earbench.text.pinyin import parse_dictionary
from earbench.text.rules import Rules


def read_rules(
    normalize: str, unit: str, ignore: str | Iterable[str], equivalents: PathLike | None, dictionary: PathLike | None
) -> Rules:
    return Rules(
        normalize,
        cast(Any, unit),
        tuple(name for names in several(ignore) for name in names.split(",")),
        read_equivalents(Path(equivalents)) if equivalents else (),
        parse_dictionary(read_text(Path(dictionary)), dictionary) if dictionary else None,
    )
