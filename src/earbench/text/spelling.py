"""Choices in how words are written: hyphens, dotted letters, and symbols that are read as words."""

import re
from functools import lru_cache
from itertools import product

from earbench.text.choices import Choice, Choices
from earbench.text.numbers.read import Tongues, word_choice
from earbench.text.tokens import HAN

_WORD = rf"(?:[^\W\d_{HAN}]|(?<=[a-z])'(?=[a-z]))++"
_START = rf"(?<![^\W\d_{HAN}])"
_SPELLING = re.compile(
    rf"""{_START}(?:
        (?P<letters>(?:(?:[a-z]\.){{1,7}}|[a-z]/)[a-z](?![a-z]))
      | (?P<site>(?:[a-z]++\.){{1,4}}(?:com|cn|net|org|gov|edu|io)(?![a-z]))
      | (?P<joined>{_WORD}(?:[-&]{_WORD})++)
    ) | (?P<symbol>[+×÷=&@≤≥]|\^[23](?!\d)|[#*](?=\ ?(?:号?键|key|button)))
      | (?P<below>(?<![一二两三四五六七八九十度])-(?=[一二两三四五六七八九十点]+(?:度|摄氏)))""",
    re.VERBOSE,
)
# These are punctuation, except beside a number.
_BESIDE_DIGITS = re.compile(
    rf"""(?<![<>=-])[<>](?=\ ?[-$]?\d) | \#(?=\d) | (?<=\d)\# | \bno\.(?=\ ?\d)
      | (?P<times>(?<=\d)\ ?[*x]\ ?(?=\d))
      | (?P<per>(?:(?<=\d[{HAN}])|(?<=\d[{HAN}]{{2}}))/(?=[{HAN}])|(?<=\d)/(?=(?:hour|day|week|month|year)\b))""",
    re.VERBOSE,
)


def mark_operators(text: str, choices: Choices, tongues: Tongues) -> str:
    """Runs before numbers are marked, while their digits can still be seen."""

    def marked(found: re.Match[str]) -> str:
        return choices.mark(word_choice("×" if found["times"] else found.lastgroup or found[0], tongues))

    return _BESIDE_DIGITS.sub(marked, text)


def mark_spellings(text: str, choices: Choices, tongues: Tongues) -> str:
    def marked(found: re.Match[str]) -> str:
        if found["symbol"] or found["below"]:
            return choices.mark(word_choice(found["symbol"] or "below", tongues))
        return choices.mark(_choice(found.lastgroup or "", found[0]))

    return _SPELLING.sub(marked, text)


@lru_cache(1 << 14)
def _choice(kind: str, text: str) -> Choice:
    if kind == "letters":
        return Choice((text[::2], " ".join(text[::2])))
    if kind == "site":
        return Choice(tuple(text.replace(".", link) for link in (" ", " dot ", " 点 ")))
    parts = re.split("([-&])", text)
    if len(parts) > 9:
        return Choice((" ".join(parts[::2]), "".join(parts[::2])))
    links = {"-": (" ", ""), "&": (" ", "", " and ", " n ")}
    return Choice(tuple(map("".join, product(*(links.get(part, (part,)) for part in parts)))))
