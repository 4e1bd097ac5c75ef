"""How a number is written, so that rounding never changes what it says."""

from typing import Literal, TypeAlias

Quantity: TypeAlias = Literal["count", "rate", "change", "seconds", "number"]
_DECIMALS = {"count": 2, "rate": 2, "change": 2, "seconds": 3, "number": 3}
_MOST_DECIMALS = 8


def decimals(value: float, kind: str, limit: float | None = None) -> int:
    """The usual number, or more where that would show a value as its limit, as none or as all, and it is not."""
    if kind == "count" and value == round(value):
        return 0
    places = _DECIMALS[kind]
    scale, marks = (100, [0.0, 1.0]) if kind in ("rate", "change") else (1, [0.0])
    for mark in marks if limit is None else [*marks, limit]:
        while value != mark and places < _MOST_DECIMALS and round(value * scale, places) == round(mark * scale, places):
            places += 1
    return places


def figure(value: float, kind: str, places: int | None = None) -> str:
    places = decimals(value, kind) if places is None else places
    if kind in ("rate", "change"):
        return f"{value:{'+' if kind == 'change' and value else ''}.{places}%}"
    return f"{value:,.{places}f}" + (" s" if kind == "seconds" else "")


def exact_decimals(value: float, kind: str) -> int:
    """As few as show all of a number that someone typed, such as a limit."""
    scaled = value * 100 if kind in ("rate", "change") else value
    return len(f"{scaled:.{_MOST_DECIMALS}f}".rstrip("0").partition(".")[2])
