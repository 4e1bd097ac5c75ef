"""The shapes of written numbers, and the readings of each: dates, times, fractions, ranges and amounts."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import cast

from earbench.text.choices import Choice
from earbench.text.numbers import english, mandarin
from earbench.text.numbers.units import unit_choice
from earbench.text.numbers.written import MAX_DIGITS, Amount, Context, Language, Readings, said

# The languages to read in, by whether each is Mandarin. The first gives the usual reading.
Tongues = tuple[bool, ...]
_LANGUAGES = {True: cast(Language, mandarin), False: cast(Language, english)}

AMOUNT = r"""
    (?P<sign>(?<![0-9a-z%°-])[-+±](?=[$¥€£]?\.?\d))?
    (?:(?P<currency>[$¥€£])\ ?(?P<inner_sign>-)?)?
    (?:(?P<whole>[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)|(?<![a-z0-9.])(?=\.\d))(?:\.(?P<decimals>\d+))?
    (?:\ ?(?P<scale>万亿|[万亿]|(?:thousand|[mb]illion|trillion)\b)|(?(currency)(?P<short_scale>k|m|bn?)\b|(?!)))?
    (?:\ ?(?P<mark>[%‰]|°\ ?[cf](?![a-z])|°|[$¥€£](?!\ ?\d))|(?P<ordinal>st|nd|rd|th)\b|(?<=0)'?(?P<plural>s)\b
      |(?(decimals)\ ?(?P<unit>[元块米度斤折岁年天倍]|个?小时|个月|分钟)|(?!))|(?(currency)\ ?元|(?!)))?
"""
CLOCK = r"\d{1,2}:[0-5]\d(?::[0-5]\d)?(?!\d|:\d|\.\d)"
FRACTION = r"(?:(?P<units>\d{1,3})\ +(?=[1-7]/[2-8](?!\d)))?(?P<top>\d{1,6})/(?P<bottom>\d{1,6})(?![./]?\d)"
DATE = r"(?:[12]\d{3}(?P<step>[-/.])(?:0?[1-9]|1[0-2])(?P=step)[0-3]?\d|\d\d?/\d\d?/[12]\d{3})(?![-/.]?\d)"
FLAGS = re.VERBOSE | re.ASCII
_AMOUNT_ALONE, _CLOCK_ALONE, _FRACTION_ALONE = (re.compile(term, FLAGS) for term in (AMOUNT, CLOCK, FRACTION))
_SHORT_SCALES = {"k": "thousand", "m": "million", "b": "billion", "bn": "billion"}


@lru_cache(256)
def word_choice(name: str, tongues: Tongues) -> Choice:
    """A symbol such as `+`, which is read as a word."""
    return Choice(tuple(word for is_mandarin in tongues for word in _LANGUAGES[is_mandarin].WORDS[name]))


@lru_cache(1 << 14)
def number_choice(kind: str, first: str, last: str | None, context: Context, tongues: Tongues) -> Choice:
    readers: dict[str, Callable[[str, Context, Language], Readings]] = {
        "date": _date,
        "chain": _chain,
        "ratio": _ratio,
        "first": (lambda first, context, language: _range(first, last, context, language)) if last else _single,
    }
    readings = [reading for tongue in tongues for reading in readers[kind](first, context, _LANGUAGES[tongue])]
    return Choice(tuple(dict.fromkeys(readings)), _as_written(kind, f"{first}-{last}" if last else first, context))


def _as_written(kind: str, text: str, context: Context) -> str | None:
    """What must agree between two written numbers. A scale word leaves no doubt, so it needs no such check."""
    if re.search(r"[万亿]|illion|thousand|\d[kmb]", text):
        return None
    if kind == "date":
        return "-".join(map(str, _dates(text)[0])) if _dates(text) else text
    if _is_phone_number(text):
        return text.replace("-", "")
    if context.measured:
        text = re.sub(r"(\.\d*?)0+(?!\d)", r"\1", text)
    if ":" in text or _is_calendar(text, context):
        text = re.sub(r"(?<![\d:])0(?=\d)|:00(?![\d:])", "", text)
    return re.sub(r"(?<!\d)\.", "0.", re.sub(r"[^-+±\d.:/f]|\.(?!\d)", "", text))


def _is_calendar(written: str, context: Context) -> bool:
    return len(written) == 2 and (context.after in tuple("月日点时") or context.before in english.MONTHS)


def _is_phone_number(text: str) -> bool:
    return bool(re.fullmatch(r"\d+(-\d{3,}){2,}|0\d{2,3}-\d{4,}|\d{3}-(?!\d\d00)\d{4}", text))


def _amount(text: str, context: Context) -> Amount:
    found = _AMOUNT_ALONE.fullmatch(text)
    assert found, "the expression was built from the same pattern"
    mark = (found["mark"] or found["unit"] or found["plural"] or ("th" if found["ordinal"] else "")).replace(" ", "")
    whole = found["whole"] or ""
    currency, mark = (mark, "") if mark in tuple("$¥€£") else (found["currency"] or "", mark)
    return Amount(
        whole=str(int(whole)) if _is_calendar(whole, context) else whole.replace(",", ""),
        decimals=found["decimals"] or "",
        grouped="," in whole,
        sign=found["sign"] or found["inner_sign"] or "",
        currency=currency,
        scale=found["scale"] or _SHORT_SCALES.get(found["short_scale"], ""),
        mark=mark,
    )


def _single(text: str, context: Context, language: Language) -> Readings:
    if _CLOCK_ALONE.fullmatch(text):
        hour, minute, *second = map(int, text.split(":"))
        clock, ratio = (
            language.clock(hour, minute, second[0] if second else None),
            _ratio(text, context, language),
        )
        return clock + ratio if hour <= 24 else ratio + clock
    if found := _FRACTION_ALONE.fullmatch(text):
        units, top, bottom = found["units"] or "", found["top"], found["bottom"]
        readings = language.fraction(units, top, bottom)
        if not units:
            readings += _linked(
                [top, bottom],
                language.WORDS["slash"] + ([""] if language is english and top[-1] != "0" and len(text) > 3 else []),
                language,
            )
            readings += language.date("", int(top), int(bottom)) if _is_day(int(top), int(bottom)) else []
        return readings
    if text[0] == "-" and not _AMOUNT_ALONE.fullmatch(text):  # the far end of a range
        return said(language.WORDS["range"][-1], _single(text[1:], context, language))
    amount = _amount(text, context)
    readings = language.amount(amount, context)
    if amount.decimals.endswith("0") and context.measured:
        readings += language.amount(replace(amount, decimals=amount.decimals.rstrip("0")), context)
    if amount.mark == "s":  # 30s is the thirties, or thirty seconds
        seconds = unit_choice("s", (language is mandarin,)).readings
        timed = said(language.amount(replace(amount, mark=""), context), seconds)
        return timed if language is mandarin else readings + timed
    if amount.mark == "th" and language is mandarin:
        return said("第", language.amount(replace(amount, mark=""), Context("第")))
    return readings + (language.digits(text) if text != amount.whole and text.isdigit() else [])


def _range(first: str, last: str, context: Context, language: Language) -> Readings:
    written = f"{first}-{last}"
    starts, ends = _single(first, context, language)[:8], _single(last, context, language)[:12]
    links = language.WORDS["range"]
    readings: Readings = []
    if _AMOUNT_ALONE.fullmatch(first) and _AMOUNT_ALONE.fullmatch(last):
        a, b = _amount(first, context), _amount(last, context)
        # What both ends share is said once: 百分之十到二十, ten to twenty dollars.
        mark, currency = b.mark or a.mark, a.currency or b.currency
        shared = a.mark in ("", mark) and mark not in ("th", "s") and (mark or currency)
        if shared:
            full_a, full_b = (
                language.amount(replace(end, mark=mark, currency=currency), context)[:8] for end in (a, b)
            )
            bare_a, bare_b = (language.amount(replace(end, mark="", currency=""), context)[:6] for end in (a, b))
            leads = language is mandarin and mark in ("%", "‰")
            readings = said(full_a, links[:2], bare_b) if leads else said(bare_a, links[:2], full_b)
            readings += said(full_a, links[:2], full_b)
    readings += said(starts, links, ends)
    if re.fullmatch(r"\d-\d", written):  # 七八分钟
        readings += said(starts, ends)
    if alike := re.fullmatch(r"(\d)(00+)-\d\2", written):  # 三到五千
        readings += said(_single(alike[1], context, language), links[:2], ends)
    if re.fullmatch(r"\d{3,}-\d{3,}", written):
        code = _chain(written, context, language)
        return code + readings if _is_phone_number(written) else readings + code
    return readings


def _linked(numbers: list[str], links: Readings, language: Language) -> Readings:
    """Numbers with the same word between each two."""
    parts = [language.amount(_amount(number, Context()), Context())[:4] for number in numbers]
    return [reading for link in links for reading in said(*[x for part in parts for x in (link, part)][1:])[:64]]


def _ratio(text: str, _: Context, language: Language) -> Readings:
    return _linked(text.split(":"), language.WORDS["ratio"], language)


def _chain(text: str, _: Context, language: Language) -> Readings:
    """A phone number, a version or an address."""
    groups = re.split("[-./]", text)
    links = language.WORDS["dot" if "." in text else "dash" if "-" in text else "slash"]
    spelt = [f" {link} ".join(language.digits(group)[n] for group in groups) for link in links for n in (0, 1)]
    counted = _linked(groups, links, language) if len(groups) <= MAX_DIGITS else []
    if "-" not in text:
        return counted + spelt
    # Each group of a phone number may be said in its own way: eight hundred, twelve thirty four.
    ways = [
        [*dict.fromkeys([*language.digits(group)[:2], *_single(group, Context(), language)[:5]])]
        for group in groups[:4]
    ]
    grouped = said(*ways) if _is_phone_number(text) and len(groups) <= 4 else []
    return language.digits("".join(groups)) + grouped + spelt + counted


def _is_day(month: int, day: int) -> bool:
    return 1 <= month <= 12 and 1 <= day <= 31


def _dates(text: str) -> list[tuple[int, int, int]]:
    """Each year, month and day that it could be: 3/8/2031 is March in one country and August in another."""
    a, b, c = map(int, re.split("[-/.]", text))
    return [date for date in ([(a, b, c)] if a > 99 else [(c, a, b), (c, b, a)]) if _is_day(*date[1:])]


def _date(text: str, context: Context, language: Language) -> Readings:
    readings = [reading for year, month, day in _dates(text) for reading in language.date(str(year), month, day)]
    return readings + _chain(text, context, language)
