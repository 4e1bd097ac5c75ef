"""What a report says, apart from how any medium shows it.

Nothing costly is worked out until a medium asks for it: a section makes its tables, a table its chart and a
listing its alignments only then. So the terminal does not pay for the page.
"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

import polars as pl

from earbench.report.alignment import edits_in_words, side_text
from earbench.report.charts import Chart
from earbench.report.figures import Quantity, decimals, exact_decimals, figure
from earbench.report.language import Language

Row: TypeAlias = dict[str, Any]
# A `mark` is a key of `Language.word`. `written` is a text as it came, which only the workbook repeats where an
# alignment already shows it. The last three are views of one alignment, a list of `Step`.
Kind: TypeAlias = Quantity | Literal["text", "mark", "audio", "written", "expected", "heard", "edits"]
QUANTITIES = ("count", "rate", "change", "seconds", "number")
TONES = {
    **dict.fromkeys(("pass", "correct", "better", "fixed", "low"), "good"),
    **dict.fromkeys(("fail", "wrong", "rejected", "missing", "timeout", "disconnected"), "bad"),
    **dict.fromkeys(("worse", "regressed", "broken", "high"), "bad"),
    **dict.fromkeys(("inconclusive", "untested", "incomplete", "beyond", "medium"), "warn"),
}
_BATCH_ROWS = 5_000


class Depth(IntEnum):
    """The briefest medium that shows a section or a column. Each also shows what the briefer ones do."""

    TERMINAL = 0
    PAGE = 1
    WORKBOOK = 2


class Column(NamedTuple):
    """A number may have companions in its row, all optional.

    NAME_low and NAME_high are its 95% interval, NAME_limit is the limit that it is held to, and NAME_mark how it
    fared. NAME_sign makes it a limit itself, and NAME_kind is its kind in a column that mixes them.
    """

    name: str
    title: str
    kind: Kind = "text"
    depth: Depth = Depth.TERMINAL
    # The page saves width by putting it in small type below this other column.
    under: str = ""

    def kind_in(self, row: Row) -> str:
        return row.get(f"{self.name.removesuffix('_low').removesuffix('_high')}_kind") or self.kind

    def places(self, row: Row) -> int:
        value, kind = row[self.name], self.kind_in(row)
        if row.get(f"{self.name}_sign"):
            return exact_decimals(value, kind)
        return decimals(value, kind, row.get(f"{self.name}_limit"))

    def value(self, row: Row, say: Language) -> str:
        value = row.get(self.name)
        if self.kind in QUANTITIES:
            if value is None or not math.isfinite(value):
                return "-"
            sign = row.get(f"{self.name}_sign")
            return (f"{sign} " if sign else "") + figure(value, self.kind_in(row), self.places(row))
        if value is None:
            return ""
        if self.kind in ("expected", "heard"):
            return side_text(value, self.kind)
        if self.kind == "edits":
            return edits_in_words(value, say)
        if isinstance(value, bool):
            return say("yes", "是") if value else say("no", "否")
        if isinstance(value, float):
            return f"{value:.12g}"
        return say.word(value) if self.kind == "mark" else str(value)

    def interval(self, row: Row) -> str:
        ends = [row.get(f"{self.name}_{end}") for end in ("low", "high")] if self.kind in QUANTITIES else [None]
        shown = [figure(end, self.kind_in(row)).rstrip("% s") for end in ends if end is not None]
        return f"[{', '.join(shown)}]" if len(shown) == 2 else ""

    def show(self, row: Row, say: Language) -> str:
        return f"{self.value(row, say)} {interval}" if (interval := self.interval(row)) else self.value(row, say)


@dataclass(frozen=True, eq=False)
class Table:
    title: str
    columns: tuple[Column, ...]
    rows: pl.DataFrame
    # How many rows the terminal shows. With none, it leaves the table out.
    brief: int = 30
    note: str = ""
    # The column that the page also draws, with its interval and its limit.
    bars: str | None = None
    chart: Callable[[], Chart | None] | None = None
    # A listing has a row per case. The page lets the reader search, filter and sort it.
    listing: bool = False
    # For a table of slices, what they are slices by.
    dimension: str = ""
    # Whether it belongs on the workbook's first sheet, whatever its section.
    overview: bool = False
    # The rows with the highest of these come first. Ties keep their order.
    worst_first: tuple[pl.Expr, ...] = ()
    # Adds what is too costly to work out for rows that will not be shown.
    complete: Callable[[pl.DataFrame], list[Row]] = pl.DataFrame.to_dicts

    @property
    def is_strip(self) -> bool:
        """Whether it is one row of numbers, which reads better as a list."""
        return len(self.rows) == 1 and self.columns[0].kind in QUANTITIES

    def shown(self, depth: Depth) -> list[Column]:
        return [column for column in self.columns if column.depth <= depth]

    def first(self, most: int) -> Iterator[Row]:
        places = pl.int_range(min(most, len(self.rows)), eager=True)
        if self.worst_first:
            keys = [key.alias(str(place)) for place, key in enumerate(self.worst_first)]
            # Ranking by the first key is quick, and leaves few rows to rank by them all.
            first = self.rows.select(keys[0].cast(pl.Float64).fill_null(-math.inf)).to_series()
            places = (first >= (first.top_k(most).min() or 0)).arg_true() if most and len(first) else places
            ranks = self.rows[places].select(
                pl.arg_sort_by(keys, descending=True, nulls_last=True, maintain_order=True)
            )
            places = places.gather(ranks.to_series().head(most))
        for start in range(0, len(places), _BATCH_ROWS):
            yield from self.complete(self.rows[places.slice(start, _BATCH_ROWS)])


@dataclass(frozen=True, eq=False)
class Section:
    """A part of the page, and a sheet of the workbook."""

    title: str
    make: Callable[[], Iterable[Table]]
    depth: Depth = Depth.TERMINAL
    # A section with a place among the sheets is always in the workbook, if only to say why it is empty.
    sheet: int | None = None
    why_empty: str = ""
    # For tables that are alike: the workbook makes them one, with their titles in a column of this name.
    stacked: str = ""
    # For a cheap part of what other sections give the files in full.
    only_terminal: bool = False

    @cached_property
    def tables(self) -> list[Table]:
        return [table for table in self.make() if len(table.rows)]


class Notice(NamedTuple):
    """What a reader must know before trusting the figures. A `note` is no fault, so it is not a warning."""

    level: Literal["incomplete", "warning", "note"]
    text: str
    # Every case that it is about.
    cases: tuple[str, ...] = ()


class Figure(NamedTuple):
    """One of the few numbers that head the page."""

    column: Column
    row: Row
    remark: str = ""


@dataclass(frozen=True)
class Report:
    say: Language
    title: str
    # What was tested and when, in one line.
    subject: str
    # The answer, as a key of `Language.word`, and its reason in a sentence.
    standing: str
    reason: str
    verdicts: Table
    notices: tuple[Notice, ...]
    # The first is the overview, which shares the first sheet with the verdicts.
    sections: tuple[Section, ...]
    # What it takes to reproduce the result.
    facts: dict[str, str]
    figures: Callable[[], Iterable[Figure]] = tuple
    # Where it is worst, in a few rows.
    worst: Callable[[], Table | None] = lambda: None

    def shown(self, depth: Depth) -> list[Section]:
        """The sections that a medium of this depth has, of which only the workbook's may be empty."""
        return [
            section
            for section in self.sections
            if (depth == Depth.TERMINAL if section.only_terminal else section.depth <= depth)
            and (section.tables or (section.sheet and depth == Depth.WORKBOOK))
        ]
