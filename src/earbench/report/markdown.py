"""A report as Markdown, short enough for a pull request or a ticket."""

import re
from collections.abc import Iterator
from itertools import groupby

from earbench.model.text import printable
from earbench.report.alignment import abridged, pieces
from earbench.report.describe import with_cases
from earbench.report.description import QUANTITIES, Column, Depth, Report, Row, Table
from earbench.report.language import Language
from earbench.report.write import Destination

_MOST_ROWS, _MOST_CASES, _MOST_VERDICTS, _LONGEST_CELL, _CONTEXT = 20, 10, 100, 200, 16
# Whatever could start markup, a link, a mention or an emoji. An underscore inside a word cannot.
_SPECIAL = re.compile(r"[\\`*\[\]|~#!$@]|(?<![^\W_])_|_(?![^\W_])|:(?=[/\w+-]*[/:])|(?<=www)\.", re.IGNORECASE)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
# Tags, since asterisks between Chinese characters are not always read as emphasis.
_TAGS = {"S": "b", "D": "del", "I": "ins"}


def render(report: Report, destination: Destination) -> bytes:
    say = report.say
    blocks = [f"# {_text(report.title)}", f"**{say.word(report.standing)}** · {_text(report.reason)}"]
    blocks += [f"> {_text(with_cases(notice, say))}" for notice in report.notices]
    if len(report.verdicts.rows):
        blocks += [f"## {report.verdicts.title}", *_table(report.verdicts, _MOST_VERDICTS, say)]
    if (worst := report.worst()) and not worst.listing:
        blocks += [f"## {_text(worst.title)}", *_table(worst, _MOST_ROWS, say)]
    for section in report.shown(Depth.PAGE):
        blocks.append(f"## {_text(section.title)}")
        for table in section.tables:
            blocks += [f"### {_text(table.title)}"] * (table.title != section.title)
            # The overview has a row for each metric, and none may be left out.
            most = len(table.rows) if section is report.sections[0] else _MOST_CASES if table.listing else _MOST_ROWS
            blocks += _table(table, most, say)
    blocks += ["---", "\n".join(f"- {_text(name)}: {_text(fact)}" for name, fact in report.facts.items())]
    return ("\n\n".join(blocks) + "\n").encode()


def _table(table: Table, most: int, say: Language) -> Iterator[str]:
    columns, rows = table.shown(Depth.TERMINAL if table.listing else Depth.PAGE), list(table.first(most))
    lines = [
        [_text(column.title) for column in columns],
        ["--:" if column.kind in QUANTITIES else "---" for column in columns],
        *([_cell(column, row, say) for column in columns] for row in rows),
    ]
    yield "\n".join(f"| {' | '.join(line)} |" for line in lines)
    if len(table.rows) > len(rows):
        yield f"… {say.left_out(len(table.rows) - len(rows))}"
    if table.note:
        yield _text(table.note)


def _cell(column: Column, row: Row, say: Language) -> str:
    if column.kind in ("expected", "heard"):
        parts = pieces(abridged(row[column.name], _LONGEST_CELL, _CONTEXT)[0], column.kind)
        runs = ((op, _text("".join(text for _, text in run))) for op, run in groupby(parts, lambda part: part[0]))
        return "".join(f"<{_TAGS[op]}>{text}</{_TAGS[op]}>" if op else text for op, text in runs)
    text = column.show(row, say)
    if column.kind in QUANTITIES:
        return text.translate(_ENTITIES)
    return _text(text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…")


def _text(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", printable(text)).translate(_ENTITIES)
