"""A cell's value as Excel shows it. Typing 3月5日 or 35% stores a number, and only its format keeps the words."""

import datetime
import re
from fractions import Fraction

# Excel does not write out the formats that it has built in. Those from 27 up are the Chinese edition's.
BUILT_IN = {
    "2": "0.00",
    "4": "#,##0.00",
    "9": "0%",
    "10": "0.00%",
    "12": "# ?/?",
    "13": "# ??/??",
    "18": "h:mm AM/PM",
    "19": "h:mm:ss AM/PM",
    "21": "h:mm:ss",
    "27": "年月",
    "28": "月日",
    "31": "年月日",
    "57": "年月",
    "58": "月日",
}


def shown(value: object, code: str) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.time):
        hour, half = (
            ((value.hour - 1) % 12 + 1, " AM" if value.hour < 12 else " PM") if "AM/PM" in code else (value.hour, "")
        )
        seconds = f":{value.second:02}" if value.second or "s" in code else ""
        return f"{hour}:{value.minute:02}{seconds}{half}"
    if isinstance(value, datetime.date) and "月" in code:
        parts = {"年": value.year, "月": value.month, "日": value.day}
        return "".join(f"{number}{unit}" for unit, number in parts.items() if unit in code)
    if not isinstance(value, int | float):
        return str(value)
    # Keep the words round the digits, and drop colours, padding and the sections for other signs.
    plain = re.sub(r'\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].|["\\]', r"\1", code.split(";")[0])
    found = re.fullmatch(r"([^0#?]*)([0#?][0#?,./ ]*?)([^0#?]*)", plain.replace("General", "#"))
    before, digits, after = found.groups() if found else ("", "", "")
    number = _digits(abs(value) * (100 if "%" in after else 1), digits)
    return f"{'-' * (value < 0)}{before.strip()}{number}{after}".strip()


def _digits(value: float, code: str) -> str:
    """Zeros are shown, but a value is never rounded to its format."""
    if re.fullmatch("00+", code) and value == int(value):
        return f"{int(value):0{len(code)}}"
    if "/" in code and (part := Fraction(value % 1).limit_denominator(99)) and abs(part - value % 1) < 1e-9:
        return f"{int(value) or ''} {part}".strip()
    if (decimals := re.search(r"\.(0+)", code)) and abs(round(value, len(decimals[1])) - value) < 1e-9:
        return f"{value:.{len(decimals[1])}f}"
    return f"{value:.0f}" if value == int(value) else f"{value:.15g}"
