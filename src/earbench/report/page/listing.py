"""The rows of a listing as data for the page's script, as many as fit."""

import json
import math
from typing import Any

from markupsafe import Markup

from earbench.model.text import printable
from earbench.report.alignment import Step, abridged, side_text
from earbench.report.description import QUANTITIES, TONES, Column, Depth, Row, Table
from earbench.report.language import Language
from earbench.report.page.clips import Clips

MOST_ROWS = 10_000
_BRIEF_ROWS, _LONGEST_TEXT = 3, 300
# The characters of an alignment that are shown, and those kept either side of an edit when it has more.
_FULL_ALIGNMENT, _BRIEF_ALIGNMENT = (1_500, 24), (48, 10)
_EDITS = ("S", "D", "I", "homophone", "tone", "syllable")


def as_json(data: object) -> str:
    """Safe inside a script element, which only `<` can end."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def listing_data(table: Table, brief: bool, most_bytes: int, clips: Clips, say: Language) -> tuple[Markup, int]:
    """The data, and how many rows it holds. A `brief` listing is for the first screen."""
    most_rows, size = (min(table.brief, _BRIEF_ROWS), _BRIEF_ALIGNMENT) if brief else (MOST_ROWS, _FULL_ALIGNMENT)
    every = table.shown(Depth.PAGE)
    columns = [column for column in every if column.kind != "expected"]
    alignments = [column.name for column in columns if column.kind == "heard"]
    marks = [column.name for column in columns if column.kind == "mark"]
    rows, words = [], set(_EDITS)
    for row in table.first(most_rows):
        links = clips.link_bytes
        text = as_json([_cell(column, row, alignments, size, clips, say) for column in columns])
        if (most_bytes := most_bytes - len(text.encode()) - (clips.link_bytes - links)) < 0:
            break
        rows.append(text)
        words.update(row[name] for name in marks if row[name])
    head = {
        "columns": [{"title": printable(column.title), "kind": column.kind} for column in columns],
        "above": next((column.title for column in every if column.kind == "expected"), say.column("ref")),
        "words": {word: [printable(say.word(word)), TONES.get(word, "")] for word in sorted(words)},
    }
    return Markup(f'{as_json(head)[:-1]},"rows":[{",".join(rows)}]}}'), len(rows)


def short(text: str) -> str:
    return printable(text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…")


def _cell(column: Column, row: Row, alignments: list[str], size: tuple[int, int], clips: Clips, say: Language) -> Any:
    if (value := row[column.name]) is None or column.kind == "mark":
        return value
    if column.kind in QUANTITIES:
        return [column.value(row, say), round(value, 9)] if math.isfinite(value) else None
    if column.kind == "audio":
        return clips.number(str(value))
    if column.kind == "heard":
        steps, hidden = abridged(value, *size)
        more = say(f"{hidden:,} more edits not shown", f"另有 {hidden:,} 处错误未列出")
        return [list(map(_packed, steps)), more] if hidden else [list(map(_packed, steps))]
    if column.kind == "written":
        side = "expected" if column.name == "ref" else "heard"
        if any(side_text(row[name], side) == value for name in alignments):
            return None
    return short(column.value(row, say))


def _packed(step: Step) -> str | list[str]:
    """Text that both sides share is given once."""
    if not step.op and step.ref == step.hyp:
        return printable(step.gap + step.ref)
    return [printable(part) for part in (step if step.sound else step[:4])]
