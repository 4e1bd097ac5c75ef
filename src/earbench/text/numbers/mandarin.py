"""Numbers as they are said in Mandarin."""

import re

from earbench.text.numbers.written import Amount, Context, Readings, said, spelt_out

_DIGITS = "零一二三四五六七八九"
_NAMES = {str(value): [name] for value, name in enumerate(_DIGITS)} | {"1": ["一", "幺"]}
_ZEROS = {"万": 4, "亿": 8, "万亿": 12}
_CURRENCIES = {
    "¥": ["元", "块", "块钱", "元人民币", "人民币", "日元"],
    "$": ["美元", "美金"],
    "€": ["欧元", "欧"],
    "£": ["英镑"],
}
_MARKS = {"°c": ["摄氏度", "度"], "°f": ["华氏度", "度"], "°": ["度"]}
# 七八分钟 is seven or eight minutes, never seventy-eight.
_ROUGH_PAIRS = {"12", "23", "34", "45", "56", "67", "78", "89", "35"}
# What follows a number that names and does not count.
_LABELS = "号路级后楼班室栋期届版款系线"

WORDS = {
    "range": ["到", "至", "比", "杠", "减"],
    "ratio": ["比"],
    "dot": ["点"],
    "dash": ["杠"],
    "slash": ["杠", "斜杠", "比"],
    "+": ["加"],
    "×": ["乘", "乘以"],
    "÷": ["除以", "除"],
    "=": ["等于"],
    "&": ["和", "与"],
    "@": ["艾特"],
    "<": ["小于"],
    ">": ["大于"],
    "≤": ["小于等于"],
    "≥": ["大于等于"],
    "#": ["号", "第", "井号", "井"],
    "*": ["星号", "星"],
    "no.": ["第"],
    "per": ["每", ""],
    "below": ["零下", "负"],
    "^2": ["的平方", "平方"],
    "^3": ["的立方", "立方", "的三次方"],
}


def digits(written: str) -> Readings:
    return spelt_out(written, _NAMES)


def cardinal(value: int) -> Readings:
    if value == 0:
        return ["零"]
    forms = [re.sub("^一十", "十", full) for full in _in_full(value)]
    forms += [form.replace("百一十", "百十") for form in forms if "百一十" in form]
    forms += [form.replace("零一十", "零十") for form in forms if "零一十" in form]
    forms += ["一" + form for form in forms if form[0] == "十"]
    # A last unit goes without saying when it is the next one down: 一百五, 两万三.
    forms += [form[:-1] for form in forms if re.search("百.十$|千.百$|万.千$", form)]
    forms += [form[:-2] for form in forms if re.search("亿.千万$", form)]
    return [reading for form in forms for reading in _with_liang(form)]


def _in_full(value: int) -> list[str]:
    for size, unit in ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十")):
        if value >= size:
            high, low = divmod(value, size)
            # A gap is said as 零. Speakers differ on the gap in 205,000.
            gaps = ["零"] if low < size // 10 else ["", "零"] if high % 10 == 0 else [""]
            tails = [gap + tail for tail in _in_full(low) for gap in gaps] if low else [""]
            return [head + unit + tail for head in _in_full(high) for tail in tails]
    return [_DIGITS[value]]


def _with_liang(form: str) -> Readings:
    parts = re.split("(?<!十)(二[百千万亿])", form)
    for place in range(1, len(parts), 2):
        parts[place] = f"二{parts[place][1]}|两{parts[place][1]}"
    return said(*(part.split("|")[:: 1 if part.endswith("百") else -1] for part in parts))


def _whole(amount: Amount, context: Context) -> Readings:
    written, after = amount.whole or "0", context.after
    if amount.is_code:
        return digits(written)
    counted = cardinal(int(written))
    if written == "2" and context.before != "第":
        names = not (after or amount.scale or amount.currency) or amount.decimals or after in f"{_LABELS}月日度"
        return ["二", "两"] if names and not amount.scale else ["两", "二"]
    if amount.scale or amount.decimals:  # the last unit is said in full: never 二百五万
        counted = [reading for reading in counted if not re.search("[百千万亿] ?[一二三四五六七八九]$", reading)]
    if amount.grouped or not context.may_be_spelt:
        return counted
    if written in _ROUGH_PAIRS and (amount.mark or amount.scale or (after and after not in "号路后")):
        # As years, though, these are common: 一二年 for 2012.
        return counted + (digits(written) if after == "年" and written in ("12", "67", "78", "89") else [])
    is_year = after == "年" and len(written) == 4 and written[0] in "12" and not amount.scale
    is_long = len(written) > 8 and not written.endswith("0000")
    return digits(written) + counted if is_year or is_long else counted + digits(written)


def _number(amount: Amount, context: Context) -> Readings:
    """The amount without its sign, currency or mark."""
    number = _whole(amount, context)
    if amount.decimals:
        number = said(number, "点", digits(amount.decimals))
    if amount.scale:
        value = amount.times(_ZEROS[amount.scale]) if amount.scale in _ZEROS else None
        return said(number, amount.scale) + (cardinal(value) if value and not amount.is_code else [])
    for scale, zeros in _ZEROS.items():
        high, low = amount.whole[:-zeros], amount.whole[-zeros:].rstrip("0")
        if 0 < len(high) <= 4 and 0 < len(low) <= 2 and not (amount.decimals or amount.is_code):
            number += said(cardinal(int(high)), "点", digits(low)[0], scale)
    return number


def _money(amount: Amount, context: Context) -> Readings:
    """5.50 as 五块五 or 五元五角."""
    if not 0 < len(amount.decimals) <= 2 or amount.scale:
        return []
    jiao, fen = map(int, amount.decimals.ljust(2, "0"))
    yuan = said(_whole(Amount(amount.whole), Context(context.before, "元")), ["块", "元"])
    tenths = said([_DIGITS[jiao], "两"] if jiao == 2 else _DIGITS[jiao], ["毛", "角"])
    if fen:
        change = said(tenths if jiao else "零", _DIGITS[fen], ["", "分"])
    else:
        change = [_DIGITS[jiao], *tenths, *said(tenths, "钱")] if jiao else [""]
    return said(yuan, change) if amount.whole.strip("0") or not jiao else change[0 if fen else 1 :]


def _colloquial(amount: Amount) -> Readings:
    """1.5小时 as 一个半小时, and 8.5折 as 八五折."""
    unit = "度" if amount.mark.startswith("°") else amount.mark
    if amount.scale or amount.is_code or len(amount.decimals) != 1 or unit in ("", "%", "‰"):
        return []
    if unit == "折":
        return said(digits(amount.whole + amount.decimals)[0], unit)
    if amount.decimals != "5":
        return []
    if not amount.whole.strip("0"):
        return said("半", ["小时", "个小时"] if "小时" in unit else unit)
    whole = _whole(Amount(amount.whole), Context(after="个", may_be_spelt=False))
    if "小时" in unit or unit == "个月":
        return said(whole, "个半", unit.removeprefix("个"))
    return said(whole, {"分钟": "分", "元": "块"}.get(unit, unit), "半")


def amount(amount: Amount, context: Context) -> Readings:
    number, mark = _number(amount, context), amount.mark
    if mark in ("%", "‰"):
        number += ["百"] if amount.whole == "100" and not amount.decimals else []
        readings = said("百分之" if mark == "%" else "千分之", number) + said(number, "个百分点" if mark == "%" else [])
        readings += ["百分百"] if "百" in number and mark == "%" else []
    elif amount.currency:
        readings = said(number, _CURRENCIES[amount.currency])
    else:
        readings = said(number, _MARKS.get(mark, mark))
    if mark in ("°c", "°f"):
        readings += said(_MARKS[mark][0][:2], number, "度")
    if amount.currency == "¥" or mark in ("元", "块"):
        readings += _money(amount, context)
    elif amount.decimals and (unit := "度" if mark.startswith("°") else mark) in ("米", "度", "斤"):
        readings += said(_whole(Amount(amount.whole), Context("", unit)), unit, digits(amount.decimals)[0])

    readings += _colloquial(amount)

    is_temperature = mark.startswith(("°", "度")) or context.after in ("度", "摄")
    signs = {
        "-": ["零下", "负"] if is_temperature else ["负", "零下", "减"],
        "+": ["正", "加", "零上"],
        "±": ["正负"],
    }
    if not amount.sign:
        return readings
    return said(signs[amount.sign], readings) + said("百分之", signs[amount.sign], number if mark == "%" else [])


def _sixtieths(value: int) -> Readings:
    return [f"零 {_DIGITS[value]}", _DIGITS[value]] if value < 10 else cardinal(value)[:1]


def clock(hour: int, minute: int, second: int | None) -> Readings:
    hours = ["两", "二"] if hour == 2 else cardinal(hour)[:1]
    if second:
        return said(hours, ["点", "时", "小时"], _sixtieths(minute), "分", _sixtieths(second), "秒")
    if minute == 0:
        return said(hours, ["点", "点整", "点钟", "时", "时整", "点零分", "点零零分"])
    # Without its 零 or its 分, 8:05 would be 八点五, which is 8.5.
    readings = said(hours, ["点", "时"], _sixtieths(minute), "分") + said(hours, "点", _sixtieths(minute)[0])
    readings += said(hours, "点", {15: ["一刻"], 30: ["半"], 45: ["三刻"]}.get(minute, []))
    readings += said("差一刻", cardinal(hour + 1)[:1] if minute == 45 else [], "点")
    return readings + said(hours, "分", _sixtieths(minute), "秒")


def date(year: str, month: int, day: int) -> Readings:
    years = said([digits(year)[0], *cardinal(int(year))], "年") if year else [""]
    return said(years, cardinal(month)[0], "月", cardinal(day)[0], ["日", "号"])


def fraction(whole: str, top: str, bottom: str) -> Readings:
    part = said(cardinal(int(bottom)), "分之", cardinal(int(top)))
    if whole:
        return said(cardinal(int(whole)), "又", part)
    return part + (["一半", "半"] if (top, bottom) == ("1", "2") else [])
