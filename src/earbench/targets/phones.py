"""Spells commands in the English phones that PocketSphinx's bundled model knows."""

import re
from collections.abc import Callable

from earbench.text.pinyin import initial_and_final

_INITIALS = {
    "b": "B", "p": "P", "m": "M", "f": "F", "d": "D", "t": "T", "n": "N", "l": "L", "g": "G", "k": "K", "h": "HH",
    "j": "JH", "q": "CH", "x": "SH", "zh": "JH", "ch": "CH", "sh": "SH", "r": "R", "z": "D Z", "c": "T S", "s": "S",
    "": "",
}  # fmt: skip
_FINALS = {
    "a": "AA", "o": "AO", "e": "AH", "ai": "AY", "ei": "EY", "ao": "AW", "ou": "OW", "er": "AA R",
    "an": "AA N", "en": "AH N", "ang": "AA NG", "eng": "AH NG", "ong": "UH NG",
    "i": "IY", "ia": "Y AA", "ie": "Y EH", "iao": "Y AW", "iu": "Y OW", "io": "Y AO",
    "ian": "Y EH N", "in": "IY N", "iang": "Y AA NG", "ing": "IY NG", "iong": "Y UH NG",
    "u": "UW", "ua": "W AA", "uo": "W AO", "uai": "W AY", "ui": "W EY",
    "uan": "W AA N", "un": "W AH N", "uang": "W AA NG", "ueng": "W AH NG",
    "v": "Y UW", "ve": "Y W EH", "van": "Y W EH N", "vn": "Y UW N",
}  # fmt: skip
# Rough rules for a word that the dictionary lacks, such as a brand. The first that fits is taken.
_LETTERS = {
    "tion": "SH AH N", "igh": "AY", "ch": "CH", "sh": "SH", "th": "TH", "ph": "F", "ng": "NG", "ck": "K", "zh": "JH",
    "qu": "K W", "ee": "IY", "ea": "IY", "oo": "UW", "ai": "EY", "ay": "EY", "ao": "AW", "ou": "AW", "oi": "OY",
    "er": "ER", "ar": "AA R", "a": "AA", "b": "B", "c": "K", "d": "D", "e": "EH", "f": "F", "g": "G", "h": "HH",
    "i": "IY", "j": "JH", "k": "K", "l": "L", "m": "M", "n": "N", "o": "OW", "p": "P", "q": "CH", "r": "R", "s": "S",
    "t": "T", "u": "UW", "v": "V", "w": "W", "x": "K S", "y": "IY", "z": "Z",
}  # fmt: skip


def mandarin_phones(reading: str) -> str:
    initial, final = initial_and_final(reading[:-1])
    if final == "i" and initial in ("zh", "ch", "sh", "r"):
        return f"{_INITIALS[initial]} ER"
    if final == "i" and initial in ("z", "c", "s"):
        return f"{_INITIALS[initial]} IH"
    # The few interjections with no vowel, such as 嗯, are hummed.
    return f"{_INITIALS[initial]} {_FINALS.get(final, 'AH N')}".strip()


def english_phones(word: str, look_up: Callable[[str], str | None]) -> list[str]:
    """Each pronunciation of a word. Empty if it is not written in Latin letters."""
    variants = (look_up(word + suffix) for suffix in ("", "(2)", "(3)", "(4)"))
    if listed := [phones for phones in variants if phones]:
        return listed
    if not re.fullmatch("[a-z][a-z']*", word):
        return []
    for cut in range(len(word) - 3, 2, -1):
        if (head := look_up(word[:cut])) and (tail := look_up(word[cut:])):
            return [f"{head} {tail}"]
    sounded = " ".join(
        _LETTERS[part] for part in re.findall("|".join(_LETTERS), re.sub(r"(.)\1(?<![eo])", r"\1", word))
    )
    spelt = " ".join(look_up(f"{letter}.") or "" for letter in word.replace("'", ""))
    return [sounded, spelt] if len(word) <= 4 else [sounded]
