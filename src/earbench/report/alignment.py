"""A reference beside its hypothesis, step by step, from the very edits that were counted."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import polars as pl

from earbench.report.language import Language
from earbench.text import tokens
from earbench.text.tokens import HAN, Unit

_ONLY_HAN = re.compile(f"[{HAN}]*")
_BETWEEN_HAN = re.compile(f"(?<=[{HAN}]) (?=[{HAN}])")
_TONE_MARKS = {"1": "\u0304", "2": "\u0301", "3": "\u030c", "4": "\u0300"}
_EDIT = ("op", "at", "hyp_at", "ref_pinyin", "hyp_pinyin", "sound")


class Step(NamedTuple):
    """An edit (`op` is S, D or I), or with no `op` a stretch of text that has none marked."""

    op: str
    ref: str
    hyp: str
    # The space before it, which Han characters do without.
    gap: str = ""
    ref_pinyin: str = ""
    hyp_pinyin: str = ""
    sound: str = ""


def align(rows: pl.Series, refs: pl.Series, hyps: pl.Series, edits: pl.DataFrame, unit: Unit) -> list[list[Step]]:
    """The steps of each pair. `rows` gives each pair's number among the `edits`."""
    by_row = defaultdict(list)
    for row, *edit in edits.filter(pl.col("row").is_in(rows.implode())).select("row", *_EDIT).iter_rows():
        by_row[row].append(edit)
    ours, theirs = (tokens.split(side, unit).to_list() for side in (refs, hyps))
    return [list(_steps(ref, hyp, by_row[row], unit)) for row, ref, hyp in zip(rows, ours, theirs, strict=True)]


def _steps(ref: list[str], hyp: list[str], edits: list[list[Any]], unit: Unit) -> Iterator[Step]:
    last = ""

    def step(op: str, ours: str, theirs: str, *sounds: str) -> Step:
        nonlocal last
        edges = last and last + ours[:1] + theirs[:1]
        touching = not edges or unit == "char" or (unit == "mixed" and _ONLY_HAN.fullmatch(edges))
        last = ours[-1:] + theirs[-1:]
        return Step(op, ours, theirs, "" if touching else " ", *sounds)

    def same(run: list[str]) -> Step:
        text = "".join(run)
        if unit == "word":
            text = " ".join(run)
        elif unit == "mixed" and not _ONLY_HAN.fullmatch(text):
            text = _BETWEEN_HAN.sub("", " ".join(run))
        return step("", text, text)

    done = 0
    for op, at, hyp_at, ref_pinyin, hyp_pinyin, sound in edits:
        if at > done:
            yield same(ref[done:at])
        ours, theirs = "" if op == "I" else ref[at], "" if op == "D" else hyp[hyp_at]
        yield step(op, ours, theirs, with_tone_mark(ref_pinyin or ""), with_tone_mark(hyp_pinyin or ""), sound or "")
        done = at + (op != "I")
    if done < len(ref):
        yield same(ref[done:])


@cache
def with_tone_mark(reading: str) -> str:
    """`lv4` as `lǜ`."""
    syllable = reading.rstrip("12345").replace("v", "ü")
    vowel = re.search("[ae]|o(?=u)|[iouü](?![aeiouü])|^[mn]$|^n(?=g$)", syllable)
    at = vowel.end() if vowel else len(syllable)
    return unicodedata.normalize("NFC", syllable[:at] + _TONE_MARKS.get(reading[-1:], "") + syllable[at:])


def pieces(steps: list[Step], side: str) -> list[tuple[str, str]]:
    """The `expected` or the `heard` text, as pieces of op and text."""
    found: list[tuple[str, str]] = []
    for step in steps:
        if text := step.ref if side == "expected" else step.hyp:
            found += [("", step.gap), (step.op, text)] if found and step.gap else [(step.op, text)]
    return found


def side_text(steps: list[Step], side: str) -> str:
    return "".join(text for _, text in pieces(steps, side))


def edits_in_words(steps: list[Step], say: Language) -> str:
    def told(step: Step) -> str:
        if step.op != "S":
            return f"{say.word(step.op)} {step.ref}{step.hyp}"
        sound = f" ({step.ref_pinyin}→{step.hyp_pinyin} {say.word(step.sound)})" if step.sound else ""
        return f"{step.ref}→{step.hyp}{sound}"

    return "; ".join(told(step) for step in steps if step.op)


def abridged(steps: list[Step], most: int, context: int) -> tuple[list[Step], int]:
    """About `most` characters from the start, keeping only `context` either side of each edit if that helps.

    Also gives the number of edits that did not fit.
    """
    if sum(max(len(step.ref), len(step.hyp)) + len(step.gap) for step in steps) <= most:
        return steps, 0
    keep = context if len(steps) > 1 else most // 2

    def short(text: str) -> str:
        if len(text) <= 2 * keep + 3:
            return text
        # Half a word would look like an error.
        start, end = text[: keep + 1].rpartition(" ")[0], text[-keep - 1 :].partition(" ")[2]
        return f"{start} … {end}" if start and end else f"{text[:keep]}…{text[-keep:]}"

    kept: list[Step] = []
    run, last = 0, ""
    for step in steps:
        # A recogniser stuck in a loop would fill the space with one word, and hide the reference.
        run = run + 1 if step.op in ("D", "I") and step.op == last else 0
        last = step.op
        step = step._replace(ref=short(step.ref), hyp=short(step.hyp))
        size = max(len(step.ref), len(step.hyp)) + len(step.gap)
        if run == context or (run < context and size > most and kept):
            kept.append(Step("", "…", "…", step.gap))
            if run < context:
                break
        elif run < context:
            kept.append(step)
            most -= size
    return kept, sum(bool(step.op) for step in steps) - sum(bool(step.op) for step in kept)
