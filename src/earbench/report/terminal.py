"""A report as plain text, with Chinese columns that line up."""

import unicodedata

from earbench.model.text import printable
from earbench.report.description import Report, Table

_WIDEST_CELL = 44


def render(report: Report) -> str:
    facts = "\n".join(f"{name}: {printable(value)}" for name, value in report.facts.items())
    return "\n\n".join([*map(_table, report.tables), facts])


def _table(table: Table) -> str:
    rows = [[column.title for column in table.columns]]
    rows += [
        [column.show(row) for column in table.columns] for row in table.rows.head(table.brief).iter_rows(named=True)
    ]
    rows = [[_clipped(printable(cell[: 2 * _WIDEST_CELL])) for cell in row] for row in rows]
    widths = [max(map(_width, cells)) for cells in zip(*rows, strict=True)]
    lines = [printable(table.title)]
    for row in rows:
        pads = (" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True))
        cells = (
            cell + pad if column.kind == "text" else pad + cell
            for cell, pad, column in zip(row, pads, table.columns, strict=True)
        )
        lines.append(("  " + "  ".join(cells)).rstrip())
    if (hidden := len(table.rows) - table.brief) > 0:
        lines.append(f"  … and {hidden:,} more")
    return "\n".join(lines)


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def _clipped(text: str) -> str:
    if _width(text) <= _WIDEST_CELL:
        return text
    while _width(text) >= _WIDEST_CELL:
        text = text[:-1]
    return text + "…"
