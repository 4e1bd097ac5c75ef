"""Lays out the workbook's sheets."""

import io
import math
import tempfile
import traceback
from collections.abc import Iterable
from itertools import chain, islice

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from earbench.report.describe import with_cases
from earbench.report.description import QUANTITIES, TONES, Column, Report, Row, Table
from earbench.report.widths import width
from earbench.report.workbook.cells import Cells, text_align
from earbench.report.workbook.sheets import Sheet, arrange, sheet_name
from earbench.report.write import Destination

# Excel's limits, less the header and the notes below the table.
MOST_ROWS, MOST_COLUMNS = 1_048_576 - 6, 16_384
_OVERVIEW_ROWS, _MEASURED_ROWS = 10_000, 300
# In characters.
_NARROWEST, _WIDEST, _PAGE_WIDTH = 9, 56, 190
_LINE_POINTS = 15


def render(report: Report, destination: Destination) -> bytes:
    content, say = io.BytesIO(), report.say
    font = {"font_name": say("Calibri", "Microsoft YaHei"), "font_size": 10 if say.code == "zh" else 11}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        # Rows go to disk as they are written, so a million of them need no more memory than a thousand.
        options = {
            "constant_memory": True,
            "use_zip64": True,
            "tmpdir": scratch,
            "default_format_properties": font | {"valign": "vcenter"},
        }
        book = Workbook(content, options)
        book.set_properties({"title": report.title})
        cells = Cells(book, say, destination)
        overview, sheets = arrange(report)

        def add_sheet(title: str) -> Worksheet:
            sheet = book.add_worksheet(sheet_name(title, list(book.sheetnames)))
            sheet.set_landscape()
            sheet.set_paper(9)  # A4
            sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
            return sheet

        _overview(add_sheet(report.sections[0].title), cells, report, overview, sheets)
        for sheet in sheets:
            _table_sheet(add_sheet(sheet.title), cells, sheet)
        try:
            book.close()
        except FileCreateError as error:
            cause = error.args[0]  # an OSError, such as a full disk
            # Closes the half-made archive now. Left to the collector, it would print a traceback of its own.
            traceback.clear_frames(cause.__traceback__)
            raise cause from None
    return content.getvalue()


def _overview(page: Worksheet, cells: Cells, report: Report, tables: list[Table], others: list[Sheet]) -> None:
    say, tone = report.say, TONES.get(report.standing, "heading")
    page.hide_gridlines(2)
    page.fit_to_pages(1, 0)
    page.set_column(0, 0, 42)
    page.set_column(1, 6, 16)
    page.set_column(7, 7, 28)
    page.set_column(8, 8, 44)
    page.set_row(0, 28)
    cells.text(page, (0, 0), report.title, "title")
    cells.text(page, (0, 1), report.subject, "note")
    page.set_row(1, 24)
    cells.text(page, (1, 0), say.word(report.standing), tone, "center")
    cells.text(page, (1, 1), f" {report.reason}")
    page.freeze_panes(2, 0)

    lines = [(with_cases(notice, say), "note" if notice.level == "note" else "caution") for notice in report.notices]
    lines += [
        (f"{one.title}: {say.left_out(one.size - MOST_ROWS)}", "caution") for one in others if one.size > MOST_ROWS
    ]
    for at, (text, style) in enumerate(lines, 2):
        cells.text(page, (at, 0), text, style)
    at = 3 + len(lines)
    for table in (report.verdicts, *tables):
        if len(table.rows):
            sheet = Sheet(table.title, [table])
            columns = sheet.columns(say)
            if table is report.verdicts:  # the long texts take the wide first column and the last
                columns.sort(key=lambda column: {"metric": 0, "criterion": 2}.get(column.name, 1))
            cells.text(page, (at, 0), table.title, "heading")
            if table.is_strip:
                row = next(table.first(1))
                for place, column in enumerate(columns, at + 1):
                    cells.text(page, (place, 0), column.title)
                    cells.write(page, (place, 1), column, row, wrap=False)
                at += 1 + len(columns)
            else:
                at = _grid(page, cells, at + 1, columns, sheet.rows(_OVERVIEW_ROWS), [False] * len(columns))
            at = _notes(page, cells, at, sheet, _OVERVIEW_ROWS) + 1
    for name, fact in report.facts.items():
        cells.text(page, (at, 0), name, "note")
        cells.text(page, (at, 1), fact)
        at += 1


def _table_sheet(page: Worksheet, cells: Cells, sheet: Sheet) -> None:
    say = cells.say
    if not sheet.tables:
        page.hide_gridlines(2)
        cells.text(page, (0, 0), sheet.why_empty, "note")
        return
    columns, rows = sheet.columns(say)[:MOST_COLUMNS], sheet.rows(MOST_ROWS)
    sample = list(islice(rows, _MEASURED_ROWS))
    wraps, widths = [], []
    for place, column in enumerate(columns):
        longest = max((width(column.value(row, say)[: _WIDEST * 2]) for row in sample), default=0)
        # A long header takes two lines, which leaves a third for the filter's button.
        title = width(column.title)
        widths.append(min(_WIDEST, max(_NARROWEST, longest + 4, (title if title <= 14 else title * 0.6) + 4)))
        page.set_column(place, place, widths[-1])
        # Rows grow to show the marked texts whole, but not for what only repeats them.
        wraps.append(column.kind in ("expected", "heard") and longest + 4 > _WIDEST)
    page.set_row(0, (2 + any(width(column.title) > 14 for column in columns)) * _LINE_POINTS + 2)
    page.fit_to_pages(math.ceil(sum(widths) / _PAGE_WIDTH), 0)
    end = _grid(page, cells, 0, columns, chain(sample, rows), wraps)
    page.autofilter(0, 0, end - 1, len(columns) - 1)
    page.freeze_panes(1, 2 if sheet.stacked else 1)
    page.repeat_rows(0)
    page.repeat_columns(0)
    _notes(page, cells, end + 1, sheet, MOST_ROWS)


def _grid(page: Worksheet, cells: Cells, at: int, columns: list[Column], rows: Iterable[Row], wraps: list[bool]) -> int:
    """Writes a header and rows from row `at`, and gives the next free row."""
    for place, column in enumerate(columns):
        align = "right" if column.kind in QUANTITIES else "center" if column.kind == "mark" else text_align(place)
        cells.text(page, (at, place), column.title, "header", align)
    for row in rows:
        at += 1
        for place, column in enumerate(columns):
            cells.write(page, (at, place), column, row, wrap=wraps[place])
    return at + 1


def _notes(page: Worksheet, cells: Cells, at: int, sheet: Sheet, most: int) -> int:
    notes = [cells.say.left_out(sheet.size - most)] if sheet.size > most else []
    if text := " ".join(dict.fromkeys(table.note for table in sheet.tables if table.note)):
        notes.append(text)
    for place, note in enumerate(notes, at):
        cells.text(page, (place, 0), note, "note")
    return at + len(notes)
