"""A report as a compact summary, with Chinese columns that line up. The answer comes last, above the prompt."""

from collections.abc import Iterator
from dataclasses import dataclass

from earbench.model.text import printable
from earbench.report.alignment import Step, abridged
from earbench.report.description import QUANTITIES, TONES, Column, Depth, Report, Row, Table
from earbench.report.language import Language
from earbench.report.widths import clipped, width

_WIDEST_CELL, _WIDEST_LINE = 60, 80
_STYLES = {"good": "1;32", "bad": "1;31", "warn": "1;33", "title": "1", "faint": "2"}


def render(report: Report, *, colour: bool = False) -> str:
    say = report.say
    screen = _Screen(say, colour)
    tables = [table for section in report.shown(Depth.TERMINAL) for table in section.tables if table.brief]
    blocks = list(map(screen.table, tables))
    blocks.append(screen.paint("\n".join(printable(f"{key}: {fact}") for key, fact in report.facts.items()), "faint"))
    if len(report.verdicts.rows):
        blocks.append(screen.table(report.verdicts))
    answer = screen.paint(say.word(report.standing), TONES.get(report.standing, "title"))
    notices = (
        screen.paint(printable(f"  {notice.text}"), "" if notice.level == "note" else "warn")
        for notice in report.notices
    )
    return "\n\n".join([*blocks, "\n".join([f"{answer}  {report.reason}", *notices])])


@dataclass(frozen=True)
class _Screen:
    say: Language
    colour: bool

    def paint(self, text: str, style: str | None) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if self.colour and style and text else text

    def table(self, table: Table) -> str:
        columns, rows = table.shown(Depth.TERMINAL), list(table.first(table.brief))
        if any(column.kind == "heard" for column in columns):
            lines = [line for row in rows for line in self._case(columns, row)]
        else:
            lines = list(self._grid(columns, rows))
        if hidden := len(table.rows) - len(rows):
            lines.append(self.paint(f"… {self.say.left_out(hidden)}", "faint"))
        return "\n".join([self.paint(printable(table.title), "title"), *(f"  {line}".rstrip() for line in lines)])

    def _grid(self, columns: list[Column], rows: list[Row]) -> Iterator[str]:
        laid_out = []
        for column in columns:
            cells = [clipped(printable(column.value(row, self.say)), _WIDEST_CELL) for row in rows]
            if not any(cells):
                continue
            # Values line up on their last digit, and their intervals on the bracket.
            intervals = [column.interval(row) for row in rows]
            if longest := max(map(len, intervals)):
                cells = [f"{cell} {interval:{longest}}" for cell, interval in zip(cells, intervals, strict=True)]
            cells.insert(0, clipped(printable(column.title), _WIDEST_CELL))
            styles = ["faint", *(TONES.get(row[column.name]) if column.kind == "mark" else None for row in rows)]
            widest = max(map(width, cells))
            pads = [" " * (widest - width(cell)) for cell in cells]
            laid_out.append(
                [
                    pad + self.paint(cell, style) if column.kind in QUANTITIES else self.paint(cell, style) + pad
                    for cell, pad, style in zip(cells, pads, styles, strict=True)
                ]
            )
        return map("  ".join, zip(*laid_out, strict=True))

    def _case(self, columns: list[Column], row: Row) -> Iterator[str]:
        """A line of facts, then each reference above its hypothesis and the letters of their edits."""
        facts = []
        for column in columns:
            if column.kind in ("text", "mark", *QUANTITIES):
                text = clipped(printable(column.value(row, self.say)), _WIDEST_CELL)
                style = TONES.get(row[column.name]) if column.kind == "mark" else None
                facts.append(f"{column.title} {text}" if column.kind in QUANTITIES else self.paint(text, style))
        yield "  ".join(facts)
        above = next((column.title for column in columns if column.kind == "expected"), self.say.column("ref"))
        for column in columns:
            if column.kind == "heard":
                titles = (above, column.title, "")
                indent = max(map(width, titles))
                for title, line in zip(titles, self._aligned(row[column.name]), strict=True):
                    if title or line.strip():
                        yield f"  {self.paint(title, 'faint')}{' ' * (indent - width(title))}  {line}"

    def _aligned(self, steps: list[Step]) -> list[str]:
        lines = ["", "", ""]
        wide = any(not (step.ref + step.hyp)[:1].isascii() for step in steps[:9])
        for step in abridged(steps, _WIDEST_LINE // (1 + wide), 12 // (1 + wide))[0]:
            cells = [printable(step.ref), printable(step.hyp), step.op]
            widest = max(map(width, cells))
            for place, cell in enumerate(cells):
                cell = cell or ("*" * widest if step.op else "")
                lines[place] += step.gap + self.paint(cell, step.op and "bad") + " " * (widest - width(cell))
        return lines
