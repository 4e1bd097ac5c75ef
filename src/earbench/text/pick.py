"""Picks the reading of each choice that brings a reference and its hypothesis closest."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, chain

from rapidfuzz.distance import Levenshtein

from earbench.text.align import WEIGHTS
from earbench.text.choices import PLACEHOLDER, Choice, Choices
from earbench.text.tokens import FIRST_WORD, HAN_CHARACTER, TOKEN

# A pair longer than this is settled piece by piece, cut where its usual readings match.
_SHORT = 60
_ANCHOR = 3


class _Codes(dict[str, str]):
    """One code point per token, as the aligner wants. Placeholders stand for themselves."""

    def __init__(self) -> None:
        self.words: dict[int, str] = {}

    def __missing__(self, token: str) -> str:
        if len(token) == 1 and (HAN_CHARACTER.match(token) or PLACEHOLDER.match(token)):
            code = token
        else:
            code = chr(FIRST_WORD + len(self.words))
            self.words[ord(code)] = f" {token} "
        self[token] = code
        return code


@dataclass
class _Side:
    """A coded text as parts. Each odd part is the current reading of a choice."""

    parts: list[str]
    choices: list[Choice]

    @property
    def text(self) -> str:
        return "".join(self.parts)


class Picker:
    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self._codes = _Codes()
        self._readings: dict[Choice, list[str]] = {}

    def pick(self, ref: str, hyp: str) -> tuple[str, str, str]:
        """The reference as it is counted, the reference as it is aligned, and the hypothesis."""
        counted, refs, hyps = [], [], []
        for ref_piece, hyp_piece in self._pieces(self._encode(ref), self._encode(hyp)):
            a, b = self._side(ref_piece), self._side(hyp_piece)
            usual = list(a.parts)
            if ref_piece != hyp_piece and (a.choices or b.choices):
                self._settle(a, b)
                self._part_different_numbers(a, b)
            usual[1::2] = [
                picked if choice.open else first
                for choice, first, picked in zip(a.choices, usual[1::2], a.parts[1::2], strict=True)
            ]
            counted += usual
            refs += a.parts
            hyps += b.parts
        return self._decode(counted), self._decode(refs), self._decode(hyps)

    def _encode(self, text: str) -> str:
        return "".join(map(self._codes.__getitem__, TOKEN.findall(text)))

    def _decode(self, parts: list[str]) -> str:
        return "".join(parts).translate(self._codes.words).replace("  ", " ").strip()

    def _coded(self, choice: Choice) -> list[str]:
        if choice not in self._readings:
            self._readings[choice] = ["".join(map(self._codes.__getitem__, tokens)) for tokens in choice.tokens]
        return self._readings[choice]

    def _side(self, coded: str) -> _Side:
        choices = [self._choices[placeholder] for placeholder in PLACEHOLDER.findall(coded)]
        plain = PLACEHOLDER.split(coded)
        parts = [""] * (2 * len(plain) - 1)
        parts[::2], parts[1::2] = plain, [self._coded(choice)[0] for choice in choices]
        return _Side(parts, choices)

    def _pieces(self, ref: str, hyp: str) -> Iterator[tuple[str, str]]:
        """Trying every reading on a whole recording would take its length cubed."""
        i = j = 0
        if max(len(ref), len(hyp)) > _SHORT:
            a, b = self._side(ref), self._side(hyp)
            ours, theirs = _starts(a), _starts(b)
            for block in Levenshtein.opcodes(a.text, b.text, score_hint=len(ref) // 32):
                x, y, end = block.src_start, block.dest_start, block.src_end
                while x < end:
                    here, there = bisect_left(ours, x), bisect_left(theirs, y)
                    grown = max(here - i, there - j)
                    # The longer the piece, the fewer matches a cut needs on each side. In the end it needs none.
                    matches = min(x - block.src_start, end - x, _ANCHOR) if block.tag == "equal" else 0
                    is_safe = (ours[here], theirs[there]) == (x, y) and grown * matches > _SHORT
                    if is_safe or grown > 2 * _SHORT:
                        yield ref[i:here], hyp[j:there]
                        i, j, grown = here, there, 0
                    step = min(max(1, _SHORT // _ANCHOR - grown), end - x)
                    x, y = x + step, min(y + step, block.dest_end)
        yield ref[i:], hyp[j:]

    def _settle(self, ref: _Side, hyp: _Side) -> None:
        usual = list(ref.parts), list(hyp.parts)
        cost = self._descend(hyp, ref)
        # With choices on both sides, the side that gives way first can lead the other astray.
        if cost and ref.choices and hyp.choices:
            a, b = _Side(usual[0], ref.choices), _Side(usual[1], hyp.choices)
            if self._descend(a, b) < cost:
                ref.parts, hyp.parts = a.parts, b.parts

    def _descend(self, first: _Side, second: _Side) -> int:
        """Changes one choice at a time for as long as that helps, and returns the cost that is left."""
        best = Levenshtein.distance(first.text, second.text, weights=WEIGHTS)
        improved = True
        while best and improved:
            improved = False
            for side, other in ((first, second), (second, first)):
                target = other.text
                present = set(target)
                for place, choice in zip(range(1, len(side.parts), 2), side.choices, strict=True):
                    head, tail = "".join(side.parts[:place]), "".join(side.parts[place + 1 :])
                    for reading in self._coded(choice):
                        # A reading needs some evidence, or the shortest would win wherever nothing matches.
                        if not choice.open and (2 * sum(map(present.__contains__, reading)) < len(reading) or not best):
                            continue
                        # The plain distance is far quicker, and rules most readings out.
                        text, edits = head + reading + tail, best // WEIGHTS[0]
                        if Levenshtein.distance(text, target, score_cutoff=edits) > edits:
                            continue
                        if (cost := Levenshtein.distance(text, target, weights=WEIGHTS)) < best:
                            best, side.parts[place], improved = cost, reading, True
        return best

    def _part_different_numbers(self, ref: _Side, hyp: _Side) -> None:
        """8:05 and 8.05 can be said alike. Where such a pair has matched, the hypothesis shows its digits."""
        ours, theirs = _numbers(ref), _numbers(hyp)
        if not ours or not theirs or [n.written for n in ours] == [n.written for n in theirs]:
            return
        # Other words round them may be wrong, so look within each run of matches.
        for run in Levenshtein.editops(ref.text, hyp.text).as_matching_blocks():
            spans = [(n.start - run.a, n.end - run.a, 0, n) for n in ours]
            spans += [(n.start - run.b, n.end - run.b, 1, n) for n in theirs]
            for group in _overlapping([span for span in spans if span[0] >= 0 and span[1] <= run.size]):
                a, b = ([number for _, _, side, number in group if side == wanted] for wanted in (0, 1))
                if a and b and _differ(a, b):
                    hyp.parts[b[-1].place] = hyp.parts[b[-1].place][:-1] + self._codes[b[-1].written]


@dataclass(frozen=True)
class _Number:
    written: str
    place: int
    start: int
    end: int


def _starts(side: _Side) -> list[int]:
    """Where each token or choice starts in the side's text, and where the last one ends."""
    sizes = ([len(part)] if place % 2 else [1] * len(part) for place, part in enumerate(side.parts))
    return list(accumulate(chain.from_iterable(sizes), initial=0))


def _numbers(side: _Side) -> list[_Number]:
    ends = list(accumulate(map(len, side.parts)))
    return [
        _Number(choice.written, place, ends[place - 1], ends[place])
        for place, choice in zip(range(1, len(ends), 2), side.choices, strict=True)
        if choice.written
    ]


def _overlapping(spans: list[tuple[int, int, int, _Number]]) -> list[list[tuple[int, int, int, _Number]]]:
    groups: list[list[tuple[int, int, int, _Number]]] = []
    reach = 0
    for span in sorted(spans, key=lambda span: span[:3]):
        if span[0] >= reach or not groups:
            groups.append([])
        groups[-1].append(span)
        reach = max(reach, span[1])
    return groups


def _differ(a: list[_Number], b: list[_Number]) -> bool:
    """Whether numbers that matched aloud are different as written."""
    texts = [[number.written for number in side] for side in (a, b)]
    first, second = map("".join, texts)
    if first == second:
        # A phone number or a spelt-out code may be grouped in any way, but "3 5" is not 35.
        spelt = len(first) > 2 and len(first) in (len(a), len(b))
        return texts[0] != texts[1] and not (first.isdigit() and (len(first) >= 7 or spelt))
    if sum(n.end - n.start for n in a) == sum(n.end - n.start for n in b):
        return True
    # Words make up the rest of one side, as in 7点45 for 7:45. Only a different separator can still be wrong.
    marks = [re.sub(r"^[-+±]|\d|f$", "", text) for text in (first, second)]
    return len(a) == len(b) == 1 and all(marks) and marks[0] != marks[1] and len(marks[0]) == len(marks[1])
