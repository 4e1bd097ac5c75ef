"""Traditional characters as simplified ones, by OpenCC, without swapping any vocabulary."""

import re
from functools import cache
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from earbench.text.choices import Choice, Choices
from earbench.text.series import each, rewrite_matching
from earbench.text.tokens import HAN, code_points

if TYPE_CHECKING:
    from opencc import OpenCC

# OpenCC's general table leaves these regional and variant forms alone.
_REGIONAL = str.maketrans("妳牠祂馀衞", "你它他余卫")
# Each of these is also a simplified character in its own right. Outside a known word it may be either.
_EITHER = {old: Choice((new, old)) for old, new in zip("乾著藉瞭徵", "干着借了征", strict=True)}
_EITHER["帳"] = Choice(("帐", "账"))  # 蚊帐, but 账号
_ZHU = "著[名作称述者书录]|[显名原土巨编论专卓昭译合拙遗]著"
_DOUBTFUL = re.compile(f"{_ZHU}|[{''.join(_EITHER)}]")


@cache
def _converter() -> "OpenCC":
    from opencc import OpenCC

    return OpenCC("t2s")


@cache
def _is_traditional(character: str) -> bool:
    return (
        character in _EITHER or character == "覆" or _converter().convert(character).translate(_REGIONAL) != character
    )


def simplify(texts: pl.Series, choices: Choices) -> pl.Series:
    def convert(text: str) -> str:
        simple: str = _converter().convert(text).translate(_REGIONAL)
        simple = re.sub("(?<=[回答重反])覆(?!盖)", "复", simple).replace("甚么", "什么")
        if len(simple) != len(text):
            return simple
        characters = list(simple)
        # Look for the doubtful characters where they stood, but in their simplified surroundings.
        restored = "".join(old if old in _EITHER else new for old, new in zip(text, simple, strict=True))
        for found in _DOUBTFUL.finditer(restored):
            at = found.start()
            if found[0] in _EITHER and (found[0] == "著" or simple[at] != found[0]):
                characters[at] = choices.mark(_EITHER[found[0]])
        return "".join(characters)

    # Few rows have any, and asking OpenCC about each different character is far quicker than about each row.
    chinese = texts.filter(texts.str.contains(f"[{HAN}]"))
    if chinese.is_empty():
        return texts
    found = [character for character in _characters(chinese) if character > "\u2e7f" and _is_traditional(character)]
    return rewrite_matching(texts, f"[{''.join(found)}]", each(convert)) if found else texts


def _characters(texts: pl.Series) -> list[str]:
    seen = np.zeros(0x110000, bool)
    seen[code_points(texts.str.join("").item())] = True
    return list(map(chr, np.flatnonzero(seen).tolist()))
