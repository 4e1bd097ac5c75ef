"""Numbers as they are said in English."""

import re

from earbench.text.numbers.written import Amount, Context, Readings, said, spelt_out

_SMALL = [
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
]
_TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_ZEROS = {"trillion": 12, "billion": 9, "million": 6, "thousand": 3, "hundred": 2}
_ORDINALS = {
    "one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth", "nine": "ninth",
    "twelve": "twelfth",
}  # fmt: skip
_NAMES = {str(value): [_SMALL[value]] for value in range(10)} | {"0": ["zero", "oh", "o"]}
MONTHS = [
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
]
# One, several, and the same for the hundredth part.
_CURRENCIES = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "€": ("euro", "euros", "cent", "cents"),
    "£": ("pound", "pounds", "penny", "pence"),
    "¥": ("yuan", "yen", "fen", "fen"),
}
_DEGREES = ["degrees", "degree"]
_MARKS = {
    "%": ["percent", "per cent"],
    "‰": ["per mille", "per thousand"],
    "°": _DEGREES,
    "°c": [*said(_DEGREES, ["celsius", "centigrade", "c", ""]), "celsius", "c"],
    "°f": [*said(_DEGREES, ["fahrenheit", "f", ""]), "fahrenheit", "f"],
}
_SIGNS = {"-": ["minus", "negative"], "+": ["plus", "positive"], "±": ["plus or minus", "plus minus"]}

WORDS = {
    "range": ["to", "through", "dash", "minus"],
    "ratio": ["to"],
    "dot": ["point", "dot"],
    "dash": ["dash"],
    "slash": ["slash", "over", "out of", "by"],
    "+": ["plus"],
    "×": ["times", "by", "x"],
    "÷": ["divided by", "over"],
    "=": ["equals", "equal", "is equal to"],
    "&": ["and"],
    "@": ["at"],
    "<": ["less than"],
    ">": ["greater than", "more than"],
    "≤": ["at most", "less than or equal to"],
    "≥": ["at least", "greater than or equal to"],
    "#": ["number", "hash", "pound"],
    "*": ["star", "asterisk"],
    "no.": ["number", "no"],
    "per": ["per", "", "a", "an"],
    "below": ["minus"],
    "^2": ["squared"],
    "^3": ["cubed"],
}


def digits(written: str) -> Readings:
    readings = spelt_out(written, _NAMES)
    for plain in readings[:2]:
        doubled = re.sub(r"\b(\w+) \1\b", r"double \1", plain)
        tripled = re.sub(r"\b(\w+) \1\b", r"double \1", re.sub(r"\b(\w+) \1 \1\b", r"triple \1", plain))
        readings += [doubled, tripled]
    return readings


def _plain(value: int, joiner: str = "") -> str:
    for scale, zeros in _ZEROS.items():
        high, low = divmod(value, 10**zeros)
        if high:
            rest = f"{joiner if low < 100 else ''} {_plain(low, joiner)}" if low else ""
            return f"{_plain(high, joiner)} {scale}{rest}"
    return _SMALL[value] if value < 20 else _TENS[value // 10] + (f" {_SMALL[value % 10]}" if value % 10 else "")


def cardinal(value: int) -> Readings:
    plain, british = _plain(value), _plain(value, " and")
    head, last_and, tail = british.rpartition(" and")
    readings = [plain, british, head.replace(" and", "") + last_and + tail]
    if 1100 <= value < 10_000 and value % 1000 >= 100:
        readings += said(_plain(value // 100), "hundred", said(["", "and"], _plain(value % 100)) if value % 100 else "")
    if re.match(f"one (?:{'|'.join(_ZEROS)})", plain):
        readings += [
            article + reading[4:] for reading in readings if reading.startswith("one ") for article in ("a ", "")
        ]
    return readings


def _in_pairs(value: int) -> Readings:
    """As years, prices and room numbers are said: nineteen oh five, one fifty."""
    high, low = divmod(value, 100)
    if not 0 < high < 100 or (low == 0 and high % 10 == 0):
        return []
    return said(_plain(high), _sixtieths(low) if low else "hundred")


def _sixtieths(value: int) -> Readings:
    return said(["oh", "o", "zero"], _SMALL[value]) if value < 10 else [_plain(value)]


def _ending(reading: str, ending: str) -> str:
    """`th` makes an ordinal, and `s` a plural such as nineties."""
    *head, last = reading.split()
    irregular = _ORDINALS.get(last) if ending == "th" else None
    return " ".join([*head, irregular or re.sub("y$", "ie", last) + ("es" if last + ending == "sixs" else ending)])


def ordinal(value: int) -> Readings:
    return [_ending(reading, "th") for reading in cardinal(value)]


def _whole(amount: Amount, context: Context) -> Readings:
    if amount.is_code:
        return digits(amount.whole)
    if amount.whole in ("", "0"):
        return ["zero", "oh", "o", "nought", *([""] if amount.decimals else [])][:: 1 if amount.whole else -1]
    value = int(amount.whole)
    readings = cardinal(value)
    if amount.grouped:
        return readings
    bare = not (amount.decimals or amount.scale or amount.currency or amount.mark.strip("s"))
    if bare and (1100 <= value < 2000 or 2010 <= value < 2100):
        return _in_pairs(value) + readings + digits(amount.whole)
    if bare and len(amount.whole) > 6 and not amount.whole.endswith("000"):
        return digits(amount.whole) + readings
    if bare and value <= 31 and (context.before in MONTHS or context.after in MONTHS):
        readings += said(["", "the"], ordinal(value), ["", "of"] if context.after in MONTHS else "")
    return readings + _in_pairs(value) + (digits(amount.whole) if context.may_be_spelt else [])


def _number(amount: Amount, context: Context) -> Readings:
    """The amount without its sign, currency or mark."""
    number = whole = _whole(amount, context)
    if decimals := amount.decimals:
        as_pair = [_plain(int(decimals))] if len(decimals) == 2 and decimals[0] != "0" else []
        number = said(whole, "point", digits(decimals) + as_pair)
        if amount.whole.strip("0"):
            number += said(whole, "and a half" if decimals == "5" else [])
    if amount.scale:
        value = amount.times(_ZEROS[amount.scale]) if amount.scale in _ZEROS else None
        return said(number, amount.scale) + (cardinal(value) if value and not amount.is_code else [])
    for scale, zeros in list(_ZEROS.items())[:3]:
        high, low = amount.whole[:-zeros], amount.whole[-zeros:].rstrip("0")
        if 0 < len(high) <= 3 and 0 < len(low) <= 3 and not (decimals or amount.is_code):
            number += _number(Amount(high, low, scale=scale), context)
    return number


def _money(amount: Amount, number: Readings) -> Readings:
    one, several, cent, cents = _CURRENCIES[amount.currency]
    units = [one, several] if (amount.whole == "1" and not amount.scale) or amount.currency == "¥" else [several, one]
    readings = said(number, units)
    if amount.scale or amount.is_code or len(amount.decimals) > 2:
        return readings
    change = int(amount.decimals.ljust(2, "0"))
    small = said(_plain(change), [cent, cents] if change == 1 else [cents, cent])
    if not amount.whole.strip("0"):
        return (small if change else []) + readings
    whole = cardinal(int(amount.whole))
    large = said(whole, units) + said("a", [one] if amount.whole == "1" else [])
    if not change:
        return large + readings
    return (
        said(large, ["and", ""], [*small, _plain(change)]) + said(whole, _sixtieths(change), ["", several]) + readings
    )


def amount(amount: Amount, context: Context) -> Readings:
    number = _number(amount, context)
    if amount.currency:
        readings = _money(amount, number)
    elif amount.mark in ("th", "s"):
        readings = [_ending(reading, amount.mark) for reading in number]
        if amount.mark == "th" and context.before in MONTHS:
            readings += said("the", readings)
    else:
        readings = said(number, _MARKS.get(amount.mark, amount.mark))
    if not amount.sign:
        return readings
    return said(_SIGNS[amount.sign], readings) + said(readings, "below zero" if amount.sign == "-" else [])


def clock(hour: int, minute: int, second: int | None) -> Readings:
    hours = _plain(hour)
    if second:
        spoken = said(
            hours,
            ["hours", "hour"],
            _plain(minute),
            ["minutes", "minute"],
            ["and", ""],
            _plain(second),
            "seconds",
        )
        return said(hours, _sixtieths(minute), _sixtieths(second)) + spoken
    if minute == 0:
        return said(hours, ["o'clock", "", "o clock", *(["hundred"] if hour > 12 else [])])

    def minutes(count: int) -> Readings:
        return {15: ["quarter", "a quarter"], 30: ["half"]}.get(count, []) + said(_plain(count), ["", "minutes"])

    readings = said(hours, _sixtieths(minute)) + said(minutes(minute), ["past", "after"], hours)
    return readings + said(minutes(60 - minute) if minute > 30 else [], "to", _plain(1 if hour == 12 else hour + 1))


def date(year: str, month: int, day: int) -> Readings:
    years = _in_pairs(int(year)) + cardinal(int(year))[:2] if year else [""]
    name, nth = MONTHS[month - 1], ordinal(day)[0]
    return said([*said(name, [nth, f"the {nth}", _plain(day)]), *said(["the", ""], nth, "of", name)], years)


def fraction(whole: str, top: str, bottom: str) -> Readings:
    many = top != "1"
    names = {"2": ["halves" if many else "half"], "4": ["quarters" if many else "quarter"]}.get(bottom, [])
    names += [_ending(_plain(int(bottom)), "th") + "s" * many] if bottom != "2" else []
    part = said(_plain(int(top)) if many else ["one", "a", "an"], names)
    if whole:
        return said(_plain(int(whole)), "and", part)
    return part + (
        names + said([*names, *part], ["a", "an", "of a", "of an"]) if not many and bottom in ("2", "4") else []
    )
