"""Finds the written numbers in folded text, and makes a choice of each."""

import re

from earbench.text.choices import Choices
from earbench.text.numbers import english
from earbench.text.numbers.read import AMOUNT, CLOCK, DATE, FLAGS, FRACTION, Tongues, number_choice, word_choice
from earbench.text.numbers.units import UNIT, unit_choice
from earbench.text.numbers.written import Context
from earbench.text.tokens import HAN


def _renamed(pattern: str, suffix: str) -> str:
    """The pattern with its groups renamed, so that it can appear twice in one expression."""
    return re.sub(r"\(\?(?:P<|\(|P=)\w+", rf"\g<0>{suffix}", pattern)


def _term(suffix: str) -> str:
    return _renamed(f"(?:{CLOCK}|{FRACTION}|{AMOUNT})", suffix)


_EXPRESSION = re.compile(
    rf"""(?=[-+±$¥€£.\d])(?:
        (?P<date>{DATE})
      | (?P<chain>\d+(?P<link>[-./])\d+(?:(?P=link)\d+)+(?![.:]\d))
      | (?P<ratio>(?!{CLOCK})\d+(?:\.\d+)?(?::\d+(?:\.\d+)?)+)
      | (?P<first>{_term("1")})(?:(?:\ [-~]\ |\ ?~\ ?|--?(?=\d)|-)(?P<last>-?{_term("2")}))?
    )(?:\ ?(?P<symbol>{UNIT})(?![a-z0-9^']))?""",
    FLAGS,
)
_BEFORE = re.compile(rf"(第|\b(?:{'|'.join(english.MONTHS)})) ?$")
_AFTER = re.compile(rf" ?([{HAN}]|(?:{'|'.join(english.MONTHS)})\b)")
# In 8点-10点 and 5kg-6kg the dash is a range, although it stands where a sign could.
_RANGE_DASH = re.compile(
    rf"(\d(?:[年月日号点时分秒度岁元块米斤升克个人天楼层档级]|小时|分钟|摄氏度|公[里斤]|厘米|{UNIT}))"
    r"(?:[-~—]| [-~—] )(?=-?\d)"
)
# Before a temperature, a dash is a sign however it was typed.
_LOOSE_MINUS = re.compile(rf"((?<![0-9°])[a-z{HAN}]|^(?=—))(?! . ) ?[-—] ?(?=[\d.]+ ?(?:度|°|摄氏|degree))")
_MEASURE = re.compile(
    r" ?(?:[度个分秒天周岁元块米斤升克档倍次人件台张只杯瓦伏吨]|小时"
    r"|[公厘毫千][里斤米升克瓦]|摄氏|美元|[欧英][元镑]"
    r"|(?:second|minute|hour|day|week|month|year|degree|percent|dollar|cent|euro|pound|\w*gram|\w*met(?:er|re)"
    r"|\w*lit(?:er|re)|cup|mile|time)s?\b)"
)


def mark_numbers(text: str, choices: Choices, tongues: Tongues, *, is_reference: bool) -> str:
    def marked(found: re.Match[str]) -> str:
        kind = next(kind for kind in ("date", "chain", "ratio", "first") if found[kind])
        written, symbol = found[kind], found["symbol"]
        if symbol in ("am", "pm"):
            written = re.sub(r"^(\d\d?)\.([0-5]\d)$", r"\1:\2", written)
        before = _BEFORE.search(text, max(0, found.start() - 11), found.start())
        after = _AFTER.match(text, found.end())
        measured = bool(symbol or _MEASURE.match(text, found.end()) or re.search("[%‰°$¥€£万亿元块米度斤]", found[0]))
        is_code = bool(re.fullmatch("[a-z]", text[found.start() - 1 : found.start()]))  # G1234次
        context = Context(
            before[1] if before else "",
            "个" if symbol else after[1] if after else "",
            measured,
            is_code or not (measured and is_reference),
        )
        number = choices.mark(number_choice(kind, written, found["last"], context, tongues))
        return number + (choices.mark(unit_choice(symbol, tongues)) if symbol else "")

    if "-" in text or "~" in text or "—" in text:
        text = _RANGE_DASH.sub(lambda found: found[1] + choices.mark(word_choice("range", tongues)), text)
        text = _LOOSE_MINUS.sub(r"\1 -", text)
    return _EXPRESSION.sub(marked, text)
