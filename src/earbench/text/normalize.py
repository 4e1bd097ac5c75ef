"""Takes references and hypotheses as they were written to the texts that are compared."""

import re
from dataclasses import dataclass, replace

import polars as pl

from earbench.text import surface
from earbench.text.choices import PLACEHOLDER, Choice, Choices
from earbench.text.equivalents import Equivalents
from earbench.text.pick import Picker
from earbench.text.rules import Rules
from earbench.text.series import each, rewrite_matching, rewrite_where
from earbench.text.tokens import HAN

# sclite's `{ a / b }`, where `@` is nothing. Braces with no slash, or round a fraction, are punctuation.
_ALTERNATIVES = r"\{([^{}]*(?:[^0-9{}]/|/[^0-9{}])[^{}]*)\}"
_SPELLINGS = r"[+×÷=&@≤≥^]|[a-z][./][a-z]|\p{L}-\p{L}|[#*] ?(?:号?键|key|button)|-[一二两三四五六七八九十]"
_ENGLISH = "[A-Za-zＡ-Ｚａ-ｚ]"


def for_references(rules: Rules, refs: pl.Series) -> Rules:
    """The rules, told whether this whole set is in English."""
    if rules.normalize != "default":
        return rules
    return replace(rules, english=bool(refs.str.contains(_ENGLISH).any() and not refs.str.contains(f"[{HAN}]").any()))


@dataclass(frozen=True)
class Compared:
    ref: pl.Series
    hyp: pl.Series
    # The reference with every number in its usual reading, so that its length is its own affair.
    counted: pl.Series


class Normalizer:
    """Holds the choices of one batch, so each thread needs its own."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._choices = Choices()
        self._equivalents: Equivalents | None = None
        if rules.equivalents:
            self._equivalents = self._read_equivalents()

    def compare(self, refs: pl.Series, hyps: pl.Series) -> Compared:
        """Normalises both sides, and settles their choices against each other."""
        differs = refs != hyps
        ref = self.marked(refs, refs, hyps, is_reference=True)
        hyp = rewrite_where(
            ref,
            differs,
            lambda _: self.marked(hyps.filter(differs), refs.filter(differs), hyps.filter(differs)),
        )
        counted = ref
        if self._choices:
            rows = (ref.str.contains(PLACEHOLDER.pattern) | hyp.str.contains(PLACEHOLDER.pattern)).arg_true()
            picked = map(Picker(self._choices).pick, ref.gather(rows).to_list(), hyp.gather(rows).to_list())
            columns = pl.DataFrame(list(picked), schema=dict.fromkeys("abc", pl.String), orient="row")
            counted, ref, hyp = (
                old.clone().scatter(rows, new) for old, new in zip((ref, ref, hyp), columns, strict=True)
            )
        if self._rules.unit == "word":
            from earbench.text.segment import segment

            counted, ref, hyp = (
                segment(side, keep_given=self._rules.normalize != "default") for side in (counted, ref, hyp)
            )
        return Compared(ref, hyp, counted)

    def usual(self, texts: pl.Series) -> pl.Series:
        """Each text as it would most likely be said."""
        return rewrite_matching(self.marked(texts, texts, texts), PLACEHOLDER.pattern, each(self._choices.usual))

    def readings(self, texts: pl.Series, others: pl.Series | None = None) -> list[list[str]]:
        """Every way to say each short text, the usual one first."""
        marked = self.marked(texts, texts, texts if others is None else others)
        return [self._choices.every_reading(text) for text in marked]

    def marked(self, texts: pl.Series, refs: pl.Series, hyps: pl.Series, *, is_reference: bool = False) -> pl.Series:
        """Normalised texts with placeholders for their choices. The pair tells which languages are in play."""
        rules = self._rules
        # A placeholder must be one of ours.
        if rules.normalize != "none" or self._equivalents or texts.str.contains("{", literal=True).any():
            texts = rewrite_matching(
                texts, PLACEHOLDER.pattern, lambda some: some.str.replace_all(PLACEHOLDER.pattern, "\ufffc")
            )
            texts = rewrite_matching(texts, _ALTERNATIVES, each(self._mark_alternatives))
        texts = self._folded(texts, refs)
        if self._equivalents:
            texts = self._equivalents.mark(texts)
        if rules.normalize == "default":
            texts = surface.close_up(surface.strip_punctuation(self._mark_numbers(texts, refs, hyps, is_reference)))
        if "fillers" in rules.ignore:
            texts = surface.drop_fillers(texts)
        if "erhua" in rules.ignore:
            texts = surface.drop_erhua(texts)
        return texts

    def _folded(self, texts: pl.Series, refs: pl.Series) -> pl.Series:
        if self._rules.normalize == "none":
            return texts
        if self._rules.normalize == "default":
            from earbench.text.traditional import simplify

            return simplify(surface.close_up(surface.fold(texts)), self._choices)
        from earbench.text.presets import PRESETS

        return PRESETS[self._rules.normalize](texts, refs.str.contains(f"[{HAN}]"))

    def _mark_numbers(self, texts: pl.Series, refs: pl.Series, hyps: pl.Series, is_reference: bool) -> pl.Series:
        digits, spellings = texts.str.contains("[0-9]"), texts.str.contains(_SPELLINGS)
        if not (needed := digits | spellings).any():
            return texts
        from earbench.text.numbers.find import mark_numbers
        from earbench.text.spelling import mark_operators, mark_spellings

        def mark(text: str, has_digits: bool, has_spellings: bool, usual: bool, other: bool) -> str:
            tongues = (usual, not usual) if other else (usual,)
            if has_digits:
                text = mark_numbers(
                    mark_operators(text, self._choices, tongues), self._choices, tongues, is_reference=is_reference
                )
            return mark_spellings(text, self._choices, tongues) if has_spellings else text

        # The reference decides the usual language. One with no words leaves that to the rest of its set,
        # and its hypothesis to its own words.
        ref, hyp = refs.filter(needed), hyps.filter(needed)
        mandarin = pl.repeat(not self._rules.english, len(ref), eager=True)
        for side in (ref,) if is_reference else (hyp, ref):
            mandarin = side.str.contains(f"[{HAN}]") | (mandarin & ~side.str.contains(_ENGLISH))
        english_too = ref.str.contains(_ENGLISH) | hyp.str.contains(_ENGLISH)
        other = english_too.zip_with(mandarin, hyp.str.contains(f"[{HAN}]"))
        columns = (texts.filter(needed), digits.filter(needed), spellings.filter(needed), mandarin, other)
        return rewrite_where(texts, needed, lambda _: pl.Series(list(map(mark, *(c.to_list() for c in columns)))))

    def _mark_alternatives(self, text: str) -> str:
        def marked(found: re.Match[str]) -> str:
            options = pl.Series(["" if option.strip() == "@" else option for option in found[1].split("/")])
            readings = self._readings_within(options, text)
            return self._choices.mark(Choice(tuple(reading for option in readings for reading in option), open=True))

        return re.sub(_ALTERNATIVES, marked, text)

    def _readings_within(self, texts: pl.Series, sentence: str) -> list[list[str]]:
        context = pl.Series([sentence[:1000]] * len(texts))
        return [self._choices.every_reading(text) for text in self.marked(texts, context, context)]

    def _read_equivalents(self) -> Equivalents:
        phrases = pl.Series([phrase for group in self._rules.equivalents for phrase in group])
        folded = map(self._choices.usual, self._folded(phrases, phrases))
        known = dict(zip(phrases, zip(folded, self.readings(phrases), strict=True), strict=True))
        return Equivalents([[known[phrase] for phrase in group] for group in self._rules.equivalents], self._choices)
