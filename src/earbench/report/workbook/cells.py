"""Writes cells: numbers as numbers, text never as anything else, and wrong characters in colour."""

import math
from functools import cache, lru_cache
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from earbench.model.text import printable
from earbench.report.alignment import pieces
from earbench.report.description import QUANTITIES, TONES, Column, Row
from earbench.report.language import Language
from earbench.report.write import Destination

# Excel's limit, in UTF-16 units, less room to say what was cut.
MOST_CHARACTERS = 32_767 - 67
_REMEMBERED_CLIPS = 10_000
STYLES: dict[str, dict[str, Any]] = {
    "": {},
    "wrapped": {"text_wrap": True},
    "title": {"bold": True, "font_size": 15},
    "heading": {"bold": True, "font_size": 12},
    "note": {"font_color": "#5A6675"},
    "caution": {"bold": True, "font_color": "#955600"},
    "header": {"bold": True, "font_color": "#FFFFFF", "bg_color": "#2F4058", "text_wrap": True, "valign": "top"},
    "good": {"bold": True, "font_color": "#17703F", "bg_color": "#E7F4EC"},
    "bad": {"bold": True, "font_color": "#B9261C", "bg_color": "#FCECEA"},
    "warn": {"bold": True, "font_color": "#955600", "bg_color": "#FDF3DF"},
    "S": {"bold": True, "font_color": "#D0190D", "underline": 1},
    "D": {"bold": True, "font_color": "#1F5FBF", "font_strikeout": True},
    "I": {"bold": True, "font_color": "#B36200", "underline": 2},
}


class Cells:
    def __init__(self, book: Workbook, say: Language, destination: Destination) -> None:
        self._book, self.say = book, say
        self._way_to = lru_cache(_REMEMBERED_CLIPS)(destination.way_to)
        self.style = cache(self._style)

    def _style(self, name: str, number: str = "General", align: str = "") -> Format:
        placed = {"align": align, "indent": int(align != "center")} if align else {}
        return self._book.add_format({**STYLES[name], "num_format": number, **placed})

    def write(self, sheet: Worksheet, at: tuple[int, int], column: Column, row: Row, *, wrap: bool) -> None:
        if (value := row.get(column.name)) is None:
            return
        plain, left = "wrapped" if wrap else "", text_align(at[1])
        if column.kind in QUANTITIES:
            if math.isfinite(value):
                shown = _number_format(column.kind_in(row), column.places(row), row.get(f"{column.name}_sign"))
                sheet.write_number(*at, value, self.style("", shown, "right"))
        elif column.kind in ("expected", "heard") and len(value) == 1 and not value[0].op:
            self.text(sheet, at, column.value(row, self.say), plain, left)
        elif column.kind in ("expected", "heard"):
            self.marked(sheet, at, pieces(value, column.kind), plain, left)
        elif isinstance(value, str) and column.kind in ("text", "written"):
            self.text(sheet, at, value, plain, left)
        elif column.kind == "mark":
            self.text(sheet, at, self.say.word(value), TONES.get(value, ""), "center")
        elif column.kind == "audio":
            self.text(sheet, at, self._way_to(str(value)), align=left)
        elif _is_number(value):
            sheet.write_number(*at, value, self.style("", align="left"))
        else:
            self.text(sheet, at, column.value(row, self.say), plain, left)

    def text(self, sheet: Worksheet, at: tuple[int, int], text: str, style: str = "", align: str = "") -> None:
        # Most cells need none of the care below, and a sheet has many.
        if not text:
            return
        if 2 * len(text) <= MOST_CHARACTERS and text[0] != "<" and text.isprintable():
            sheet.write_string(*at, text, self.style(style, align=align))
        else:
            self.marked(sheet, at, [("", text)], style, align)

    def marked(
        self, sheet: Worksheet, at: tuple[int, int], parts: list[tuple[str, str]], style: str, align: str = ""
    ) -> None:
        """`parts` are pieces of text, each with the name of its own style if it has one."""
        parts = self._fitted([(op, printable(text)) for op, text in parts if text])
        if len(parts) == 1:
            op, text = parts[0]
            # XlsxWriter would copy such a string into the file as XML. As a rich string it needs three runs.
            if not (text.startswith("<r>") and text.endswith("</r>")):
                sheet.write_string(*at, text, self.style(op or style, align=align))
                return
            parts = [(op, text[0]), (op, text[1]), (op, text[2:])]
        if parts:
            runs = (run for op, text in parts for run in ((self.style(op), text) if op else (text,)))
            sheet.write_rich_string(*at, *runs, self.style(style, align=align))

    def _fitted(self, parts: list[tuple[str, str]]) -> list[tuple[str, str]]:
        """With neighbours of one style joined, and cut to what a cell can hold."""
        joined: list[tuple[str, str]] = []
        room, total = MOST_CHARACTERS, sum(len(text) for _, text in parts)
        for op, whole in parts:
            text = whole
            if 2 * total > MOST_CHARACTERS:
                units = whole.encode("utf-16-le")[: 2 * room]
                text, room = units.decode("utf-16-le", "ignore"), room - len(units) // 2
            if joined and joined[-1][0] == op:
                joined[-1] = op, joined[-1][1] + text
            elif text:
                joined.append((op, text))
            if text != whole:
                cut = total - sum(len(text) for _, text in joined)
                return [
                    *joined,
                    ("note", self.say(f" … {cut:,} more characters not shown", f"…另有 {cut:,} 个字符未列出")),
                ]
        return joined


def text_align(place: int) -> str:
    """After the first column, text is indented, or it would run on from a number to its left."""
    return "left" if place else ""


def _is_number(value: object) -> bool:
    """Whether a factor's value can be a number in Excel, which keeps only 15 digits."""
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e15


@cache
def _number_format(kind: str, places: int, sign: str | None) -> str:
    digits = "0" + f".{'0' * places}" * bool(places)
    body = {"rate": f"{digits}%", "change": f"{digits}%", "seconds": f'{digits}" s"'}.get(kind, f"#,##{digits}")
    prefix = f'"{sign} "' if sign else ""
    return (
        f"{prefix}{'+' * (kind == 'change')}{body};{prefix}-{body};{prefix}{body}" if sign or kind == "change" else body
    )
