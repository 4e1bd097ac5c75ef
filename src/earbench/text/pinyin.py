"""How a Han character is read in its context, as a syllable and a citation tone: `tiao2`, `lv4`, `de5`."""

import re
import unicodedata
from functools import cache, cached_property
from importlib.resources import files
from itertools import filterfalse

from earbench.model.errors import InputError
from earbench.text.tokens import HAN

# How far either side of a character its context reaches.
_REACH = 5
_TONE_MARKS = "\u0304\u0301\u030c\u0300"
_INITIAL = re.compile("[zcs]h|[bpmfdtnlgkhjqxrzcs](?=.)|")


@cache
def numbered(reading: str) -> str:
    """`lǜ` or `lü4` as `lv4`. No mark means the neutral tone, 5."""
    letters = unicodedata.normalize("NFD", reading.lower()).replace("u\u0308", "v").replace("u:", "v")
    tone = next((str(n) for n, mark in enumerate(_TONE_MARKS, 1) if mark in letters), "5")
    return re.sub("[^a-z]", "", letters) + (letters[-1] if letters[-1] in "12345" else tone)


@cache
def initial_and_final(syllable: str) -> tuple[str, str]:
    """The parts of a toneless syllable as they sound, not as they are spelt: `yu` is ("", "v")."""
    for spelt, sounded in (("^yu", "v"), ("^yi?", "i"), ("^wu?", "u"), ("(?<=^[jqx])u", "v")):
        syllable = re.sub(spelt, sounded, syllable)
    initial = found[0] if (found := _INITIAL.match(syllable)) else ""
    final = syllable[len(initial) :]
    return initial, {"iou": "iu", "uei": "ui", "uen": "un"}.get(final, final)


def parse_dictionary(text: str, origin: object) -> dict[str, list[list[str]]]:
    """Lines such as `调高 tiao2 gao1`. A lone character may list its common readings: `长 chang2/zhang3`."""
    entries = {}
    for row, line in enumerate(unicodedata.normalize("NFKC", text).splitlines(), 1):
        if not (cells := re.findall(rf"[{HAN}]+|(?:u:|[^\s,;:=\"{HAN}])+", line.partition("#")[0])):
            continue
        word, *readings = cells
        entries[word] = [[numbered(one) for one in reading.split("/") if one] for reading in readings]
        sound = all(options and all(len(one) > 1 for one in options) for options in entries[word])
        if not re.fullmatch(f"[{HAN}]+", word) or len(readings) != len(word) or not sound:
            raise InputError(f"{origin}, row {row}: expected a word and one syllable per character: 调高 tiao2 gao1")
    return entries


@cache
def _known_words() -> tuple[dict[str, list[list[str]]], set[str]]:
    """The words, and the first two characters of each."""
    from pypinyin.constants import PHRASES_DICT

    shipped = files("earbench.text").joinpath("data/readings.txt").read_text(encoding="utf-8")
    words = {**PHRASES_DICT, **parse_dictionary(shipped, "readings.txt")}
    return words, {word[:2] for word in words}


class Pronouncer:
    """Reads by the user's dictionary, then by our corrections, then by pypinyin's phrases."""

    def __init__(self, dictionary: dict[str, list[list[str]]] | None = None) -> None:
        self._own = dictionary or {}
        self._own_characters = set("".join(self._own))
        self.readings = cache(self._readings)
        self.common = cache(self._common)

    @cached_property
    def _words(self) -> dict[str, list[list[str]]]:
        # Loaded on first use, which text with no Chinese never makes.
        return _known_words()[0] | self._own if self._own else _known_words()[0]

    @cached_property
    def _openings(self) -> set[str]:
        return _known_words()[1] | {word[:2] for word in self._own} if self._own else _known_words()[1]

    def _readings(self, character: str) -> tuple[str, ...]:
        """Every reading of a character, the usual one first."""
        from pypinyin.constants import PINYIN_DICT

        listed = PINYIN_DICT.get(ord(character), "").split(",")
        return tuple(dict.fromkeys([*self._words.get(character, [[]])[0], *map(numbered, filter(None, listed))]))

    def _common(self, character: str) -> tuple[str, ...]:
        """The readings that a character is likely to have outside any known word."""
        return tuple(self._words[character][0]) if character in self._words else self.readings(character)[:1]

    def in_use(self, characters: set[str]) -> dict[str, list[str]]:
        """The readings that each has alone or in some known word, which leaves out the archaic ones."""
        found = {character: dict.fromkeys(self.common(character)) for character in characters}
        polyphones = {character for character in characters if len(self.readings(character)) > 1}
        for word in filterfalse(polyphones.isdisjoint, self._words):
            for character, readings in zip(word, self._words[word], strict=False):
                if character in polyphones and character not in "一不":
                    found[character][self._citation(character, numbered(readings[0]))] = None
        return {character: list(readings) for character, readings in found.items()}

    def in_context(self, text: str, at: int) -> tuple[str, ...]:
        """The one reading of `text[at]` if a word settles it, or else its common ones."""
        character = text[at]
        if character in self._own_characters:
            for length in range(2 * _REACH, 1, -1):
                for start in range(max(0, at - length + 1), min(at, len(text) - length) + 1):
                    if word := self._own.get(text[start : start + length]):
                        return (word[at - start][0],)
        # Their tone changes with the next syllable, which the phrase list records only now and then.
        if character in "一不" or len(self.readings(character)) < 2:
            return self.common(character)
        start, openings = max(0, at - _REACH), self._openings
        while start <= at:  # longest word first, from the left
            found = self._longest_word(text, start) if text[start : start + 2] in openings else ""
            if start + len(found) > at:
                return (self._citation(character, numbered(self._words[found][at - start][0])),)
            start += len(found) or 1
        return self.common(character)

    def _longest_word(self, text: str, start: int) -> str:
        ends = range(min(start + 4, len(text)), start + 1, -1)
        return next((text[start:end] for end in ends if text[start:end] in self._words), "")

    def read(self, text: str) -> list[str | None]:
        """A reading for each character, or None for one that has none."""
        return [next(iter(self.in_context(text, at)), None) for at in range(len(text))]

    def _citation(self, character: str, reading: str) -> str:
        # 服 in 衣服 is unstressed, but it is still fu2.
        if reading[-1] != "5" or reading in self.common(character):
            return reading
        return next((full for full in self.readings(character) if full[:-1] == reading[:-1]), reading)
