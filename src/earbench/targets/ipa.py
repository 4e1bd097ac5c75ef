"""Text in the phonetic alphabet that Kokoro was trained on, with numbers and polyphones read by `earbench.text`."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import Any

import polars as pl

from earbench.model.errors import InputError
from earbench.targets.phones import english_phones
from earbench.text.normalize import Normalizer
from earbench.text.pinyin import Pronouncer, initial_and_final
from earbench.text.rules import Rules
from earbench.text.segment import segment
from earbench.text.tokens import HAN_CHARACTER, TOKEN

_INITIALS = {
    "b": "p", "p": "pʰ", "m": "m", "f": "f", "d": "t", "t": "tʰ", "n": "n", "l": "l", "g": "k", "k": "kʰ", "h": "x",
    "j": "ʨ", "q": "ʨʰ", "x": "ɕ", "zh": "ꭧ", "ch": "ꭧʰ", "sh": "ʂ", "r": "ɻ", "z": "ʦ", "c": "ʦʰ", "s": "s", "": "",
}  # fmt: skip
_FINALS = {
    "a": "a", "o": "wo", "e": "ɤ", "ai": "ai", "ei": "ei", "ao": "au", "ou": "ou", "er": "ɚ",
    "an": "an", "en": "ən", "ang": "aŋ", "eng": "əŋ", "ong": "ʊŋ",
    "i": "i", "ia": "ja", "ie": "je", "iao": "jau", "iu": "jou", "io": "jɔ",
    "ian": "jɛn", "in": "in", "iang": "jaŋ", "ing": "iŋ", "iong": "jʊŋ",
    "u": "u", "ua": "wa", "uo": "wo", "uai": "wai", "ui": "wei", "uan": "wan", "un": "wən", "uang": "waŋ",
    "ueng": "wəŋ", "v": "y", "ve": "ɥe", "van": "ɥɛn", "vn": "yn",
}  # fmt: skip
_TONES = {"1": "→", "2": "↗", "3": "↓", "4": "↘", "5": ""}
_VOWELS = {
    "AA": "ɑ", "AE": "æ", "AH": "ə", "AO": "ɔ", "AW": "W", "AY": "I", "EH": "ɛ", "ER": "əɹ", "EY": "A", "IH": "ɪ",
    "IY": "i", "OW": "O", "OY": "Y", "UH": "ʊ", "UW": "u",
}  # fmt: skip
_STRESSED = {"AH": "ʌ", "ER": "ɜɹ"}
_CONSONANTS = {
    "CH": "ʧ", "DH": "ð", "G": "ɡ", "HH": "h", "JH": "ʤ", "NG": "ŋ", "R": "ɹ", "SH": "ʃ", "TH": "θ", "Y": "j",
    "ZH": "ʒ",
}  # fmt: skip
_UNSTRESSED_WORDS = {"a", "an", "and", "at", "for", "in", "is", "it", "of", "the", "to"}
# A mark between digits, as in 7:30 or 1,000, is part of a number.
_CLAUSE_END = re.compile(
    r"([。！？；、]|[，：](?![0-9０-９])|(?<![0-9０-９])[，：]|[,!?;:](?!\S)|(?<!\.[A-Za-z])\.(?!\S))"
)
_MARKS = str.maketrans("。！？；、，：", ".!?;,,:")
_NUMERALS = "零一二三四五六七八九十"


class Phonemiser:
    def __init__(self) -> None:
        self._pronouncer = Pronouncer()

    def __call__(self, text: str) -> str:
        clauses, marks = [""], [""]
        for place, piece in enumerate(_CLAUSE_END.split(text.strip())):
            if place % 2:
                marks[-1] = marks[-1] or piece.translate(_MARKS)
            elif piece.strip() and marks[-1] and re.search(r"[^\W\d]", piece) and re.search(r"[^\W\d]", clauses[-1]):
                clauses.append(piece)
                marks.append("")
            elif piece.strip():
                # A bare number stays with its neighbour, whose language it is read in.
                clauses[-1], marks[-1] = f"{clauses[-1]}{marks[-1]} {piece}", ""
        said = [" ".join(self._words(clause)) for clause in Normalizer(Rules()).usual(pl.Series(clauses))]
        if not any(said):
            raise InputError(f"'{text}' has nothing in it to say.")
        # With no closing mark, the model cuts the last syllable short.
        return " ".join(words + (mark or ".") for words, mark in zip(said, marks, strict=True) if words)

    def _words(self, clause: str) -> Iterator[str]:
        for is_han, tokens in groupby(TOKEN.findall(clause), lambda token: bool(HAN_CHARACTER.match(token))):
            if not is_han:
                yield from map(self._english, tokens)
                continue
            run = "".join(tokens)
            readings = self._pronouncer.read(run)
            if None in readings:
                raise InputError(f"no reading is known for '{run[readings.index(None)]}'.")
            syllables = map(syllable, _in_speech(run, [reading or "" for reading in readings]))
            words = segment(pl.Series([run]), keep_given=False)[0].split()
            yield from ("".join(next(syllables) for _ in word) for word in words)

    @cached_property
    def _dictionary(self) -> Any:
        from pocketsphinx import Decoder

        return Decoder(lm=None, loglevel="FATAL")

    def _english(self, word: str) -> str:
        if not (ways := english_phones(word, self._dictionary.lookup_word)):
            raise InputError(f"'{word}' cannot be read as English or Mandarin.")
        phones = ways[0].split()
        stress = None if word in _UNSTRESSED_WORDS else _stress(phones)
        return "".join(
            "ˈ" + _STRESSED.get(phone, _VOWELS[phone])
            if at == stress
            else _VOWELS.get(phone) or _CONSONANTS.get(phone, phone.lower())
            for at, phone in enumerate(phones)
        )


def syllable(reading: str) -> str:
    initial, final = initial_and_final(reading[:-1])
    if final == "i" and initial in ("zh", "ch", "sh", "r", "z", "c", "s"):
        sound = "ɨ"
    else:
        # The few interjections with no vowel, such as 嗯, are hummed.
        sound = "ɔ" if reading[:-1] == "o" else _FINALS.get(final, "ən")
    vowel = sound.rstrip("nŋ")
    return _INITIALS[initial] + vowel + _TONES[reading[-1]] + sound[len(vowel) :]


def _in_speech(run: str, readings: list[str]) -> Iterator[str]:
    """一 and 不 take their tone from the next syllable, unless 一 is a digit or an ordinal."""
    for at, reading in enumerate(readings):
        before, after = run[at - 1 : at], run[at + 1 : at + 2]
        falls_next = bool(after) and readings[at + 1].endswith("4")
        if run[at] == "不" and falls_next:
            yield "bu2"
        elif (
            run[at] == "一" and after and after not in _NUMERALS + "月号点" and before not in set(_NUMERALS + "第期周")
        ):
            yield "yi2" if falls_next else "yi4"
        else:
            yield reading


def _stress(phones: list[str]) -> int | None:
    """The dictionary marks no stress. It is most often before -tion, or else on the first vowel that is not weak."""
    vowels = [at for at, phone in enumerate(phones) if phone in _VOWELS]
    ending = next((at for at in range(1, len(phones)) if phones[at : at + 3] == ["SH", "AH", "N"]), 0)
    before_ending = [at for at in vowels if at < ending][-1:]
    full = [at for at in vowels if phones[at] not in ("AH", "IH", "ER")]
    full = [at for at in full if not (at == len(phones) - 1 and phones[at] in ("IY", "OW"))]
    return next(iter(before_ending + full + vowels), None)
