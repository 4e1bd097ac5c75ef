"""The words that matter more than the rest: keywords, and key fields that must be heard exactly."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from earbench.model.errors import InputError
from earbench.text import tokens
from earbench.text.compare import differences
from earbench.text.normalize import Compared, Normalizer
from earbench.text.numbers.english import cardinal, ordinal
from earbench.text.pinyin import Pronouncer

_NUMERALS = {
    *"零一二两三四五六七八九十百千万亿幺半负",
    *(word for value in range(100) for word in f"{cardinal(value)[0]} {ordinal(value)[0]}".split()),
    *("hundred", "thousand", "million", "billion", "half", "minus", "negative"),
}
# Joined to a number, these make it another: 零下六, 二十六点五.
_NUMBER_PARTS = _NUMERALS | {"点", "下", "point"}
_NEGATIONS = {*"不别没勿非未无莫", "not", "no", "don't", "never", "can't", "won't"}
# A colon names a field too, but not the one in 7:45. A comma parts fields, but not in 1,000 or "June 6, 2031".
_NAME = r"([^\W\d][\w ]{0,40}?) ?(?:[=＝]|(?<!\d)[:：]|[:：](?!\d))\s*"
_FIELD = re.compile(rf"(?:{_NAME})?(.*)", re.DOTALL)
_BETWEEN_FIELDS = re.compile(rf"[;；|\n，]|,\s*(?={_NAME.replace('(', '(?:', 1)})|(?<=\S)\s+(?=\w+=)")


@dataclass
class _Row:
    ref: list[str]
    hyp: list[str]
    # The places of reference tokens that were lost or changed.
    missed: set[int] = field(default_factory=set)
    # For each inserted token, its place in the hypothesis and the reference token that it comes before.
    inserted: dict[int, int] = field(default_factory=dict)


def term_counts(
    pairs: pl.DataFrame, texts: Compared, normalizer: Normalizer, pronouncer: Pronouncer
) -> list[pl.Series]:
    """The columns for `keywords` and `fields`, where the pairs have them. They count in the default unit."""
    rows = [
        _Row(*pair)
        for pair in zip(*(tokens.split(side, "mixed").to_list() for side in (texts.ref, texts.hyp)), strict=True)
    ]
    for row, op, at, hyp_at in (
        differences(texts.ref, texts.hyp, "mixed", pronouncer).edits.select("row", "op", "at", "hyp_at").iter_rows()
    ):
        if op == "I":
            rows[row].inserted[hyp_at] = at
        else:
            rows[row].missed.add(at)

    def readings_of(phrases: set[str]) -> dict[str, set[tuple[str, ...]]]:
        distinct = pl.Series(sorted(phrases), dtype=pl.String)
        # With both scripts on the other side, a number is given its readings in both languages.
        found = normalizer.readings(distinct, pl.repeat("a中", len(distinct), eager=True))
        return {
            phrase: {tuple(tokens.TOKEN.findall(reading)) for reading in readings} - {()}
            for phrase, readings in zip(distinct, found, strict=True)
        }

    columns = []
    if "keywords" in pairs.columns:
        cells = [tuple(cell) if isinstance(cell, list) else cell for cell in pairs["keywords"].to_list()]
        lists = {cell: _keywords(cell) for cell in set(cells)}
        known = readings_of({word for words in lists.values() for word in words})
        phrases = {
            cell: _Phrases({reading for word in words for reading in known[word]}) for cell, words in lists.items()
        }
        counts = [_keyword_counts(row, phrases[cell]) for row, cell in zip(rows, cells, strict=True)]
        names = ("keyword_tokens", "keyword_errors", "other_word_tokens", "other_word_errors")
        columns += pl.DataFrame(counts, schema=dict.fromkeys(names, pl.Int32), orient="row").get_columns()
    if "fields" in pairs.columns:
        fields = [_fields(cell, name) for cell, name in zip(pairs["fields"].to_list(), pairs["id"], strict=True)]
        known = readings_of({value for named in fields for _, value in named})
        failed = [
            [name for name, value in named if not _heard(row, _Phrases(known[value]))]
            for row, named in zip(rows, fields, strict=True)
        ]
        columns += [
            pl.Series("field_count", list(map(len, fields)), pl.Int32),
            pl.Series("field_errors", list(map(len, failed)), pl.Int32),
            pl.Series("failed_fields", failed, pl.List(pl.String)),
        ]
    return columns


class _Phrases:
    def __init__(self, phrases: set[tuple[str, ...]]) -> None:
        self._phrases = phrases
        self._lengths = sorted({len(phrase) for phrase in phrases}, reverse=True)
        self._starts = {phrase[0] for phrase in phrases}

    def spans(self, words: list[str]) -> Iterator[range]:
        """The longest phrase that starts at each place."""
        for start, word in enumerate(words):
            if word in self._starts:
                for length in self._lengths:
                    if start + length <= len(words) and tuple(words[start : start + length]) in self._phrases:
                        yield range(start, start + length)
                        break


def _keyword_counts(row: _Row, keywords: _Phrases) -> tuple[int, int, int, int]:
    """As for B-WER and U-WER: an insertion is a keyword's error if what was inserted is a keyword."""
    ours = {at for span in keywords.spans(row.ref) for at in span}
    theirs = {at for span in keywords.spans(row.hyp) for at in span} if row.inserted else set()
    errors = len(ours & row.missed) + len(theirs & row.inserted.keys())
    return len(ours), errors, len(row.ref) - len(ours), len(row.missed) + len(row.inserted) - errors


def _heard(row: _Row, value: _Phrases) -> bool:
    """The value must be in the hypothesis, at the place where the reference has it, and not grown into another."""
    said, heard = list(value.spans(row.ref)), list(value.spans(row.hyp))
    said = [span for span in said if _is_whole(row.ref, span)] or said
    if not said:
        return any(_is_whole(row.hyp, span) for span in heard)

    def intact(span: range) -> bool:
        before = [row.hyp[place] for place, at in row.inserted.items() if at == span.start]
        after = [row.hyp[place] for place, at in row.inserted.items() if at == span.stop]
        grown = _NUMERALS.intersection(row.ref[span.start : span.stop]) and _NUMERALS.intersection(after[:3])
        if row.missed.intersection(span) or _NEGATIONS.intersection(before) or grown:
            return False
        words = row.ref[span.start : span.stop]
        return any(
            row.hyp[there.start : there.stop] == words and (_is_whole(row.hyp, there) or not _is_whole(row.ref, span))
            for there in heard
        )

    return all(map(intact, said))


def _is_whole(words: list[str], span: range) -> bool:
    """False for the 六 in 十六, 零下六 or 六点五."""

    def runs_on(edge: int, step: int) -> bool:
        near, far = (words[at] if 0 <= at < len(words) else "" for at in (edge + step, edge + 2 * step))
        return words[edge] in _NUMERALS and (near in _NUMERALS or (near in _NUMBER_PARTS and far in _NUMERALS))

    return not runs_on(span.start, -1) and not runs_on(span.stop - 1, 1)


def _keywords(cell: Any) -> list[str]:
    if isinstance(cell, str):
        listed = re.findall(r"[^,;|，；、\[\]\"]+", cell) if re.search(r'[,;|，；、"]', cell) else cell.split()
        return [word.strip() for word in listed if word.strip()]
    return [str(word) for word in cell if word] if isinstance(cell, tuple) else [] if cell is None else [str(cell)]


def _fields(cell: Any, case: str) -> list[tuple[str, str]]:
    """`date=June six; name=张三`, or the same as a JSON object. A value with no name is its own name."""
    if isinstance(cell, str) and cell.lstrip().startswith(("{", "[")):
        try:
            cell = json.loads(cell)
        except (ValueError, RecursionError):
            raise InputError(
                f"case '{case}': its fields are not valid JSON. Or write: date=June six; name=张三"
            ) from None
    if isinstance(cell, dict):
        # A table turns the number 26 into 26.0, but the text "2.0" is meant as written.
        return [
            (name, str(value).removesuffix(".0") if isinstance(value, float) else str(value))
            for name, value in cell.items()
            if value not in (None, "")
        ]
    entries = cell if isinstance(cell, list) else _BETWEEN_FIELDS.split("" if cell is None else str(cell))
    named = (_FIELD.fullmatch(str(entry).strip()) for entry in entries)
    return [(found[1] or found[2], found[2]) for found in named if found and found[2]]
