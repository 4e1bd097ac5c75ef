"""Unit symbols after a number, and the words that they stand for."""

import re
from functools import cache
from importlib.resources import files

from earbench.text.choices import Choice


def _load() -> dict[str, tuple[list[str], list[str]]]:
    units = {}
    for line in files("earbench.text").joinpath("data/units.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            symbol, mandarin, english = (
                [word.strip() for word in cell.split(",") if word.strip()] for cell in line.split("|")
            )
            units[symbol[0]] = (
                mandarin,
                [word.replace("(s)", ending) for word in english for ending in ("s", "")],
            )
    return units


_UNITS = _load()
UNIT = "|".join(map(re.escape, sorted(_UNITS, key=len, reverse=True)))


@cache
def unit_choice(symbol: str, tongues: tuple[bool, ...]) -> Choice:
    words = [word for is_mandarin in tongues for word in _UNITS[symbol][0 if is_mandarin else 1]]
    # A lone letter is as often a name, as in 5G and 4K, as a unit.
    is_name = (len(symbol) == 1 and symbol.isalpha()) or symbol in ("am", "pm", "gb", "tb")
    return Choice(tuple(dict.fromkeys([symbol, *words] if is_name else [*words, symbol])))
