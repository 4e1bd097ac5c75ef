"""Which table goes on which sheet. Each sheet but the first holds one table, so that its filters work."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from earbench.model.text import printable
from earbench.report.description import QUANTITIES, Column, Depth, Report, Row, Section, Table
from earbench.report.language import Language

_LONGEST_NAME = 31


class Sheet(NamedTuple):
    title: str
    tables: list[Table]
    # The title of the column that tells stacked tables apart.
    stacked: str = ""
    why_empty: str = ""

    @property
    def size(self) -> int:
        return sum(len(table.rows) for table in self.tables)

    def columns(self, say: Language) -> list[Column]:
        """With the ends of each interval in columns of their own, where they can be calculated with."""
        found: list[Column] = []
        for table in self.tables:
            place = 0
            for column in table.shown(Depth.WORKBOOK):
                for one in (_named_in_full(column, table), *_interval(column, table, say)):
                    same = [at for at, other in enumerate(found) if (other.name, other.kind) == (one.name, one.kind)]
                    if not same:
                        found.insert(place, one)
                    place = (same[0] if same else place) + 1
        if not self.stacked:
            return found
        # Each table of slices heads its first column with its own factor, which the stack has in a column.
        first = found[0]._replace(title=say("Value", "取值")) if self.tables[0].dimension else found[0]
        return [Column("stacked", self.stacked), first, *found[1:]]

    def rows(self, most: int) -> Iterator[Row]:
        def rows_of(table: Table) -> Iterator[Row]:
            name = table.dimension or table.title
            return (row | {"stacked": name} for row in table.first(most)) if self.stacked else table.first(most)

        return islice(chain.from_iterable(map(rows_of, self.tables)), most)


def _interval(column: Column, table: Table, say: Language) -> Iterator[Column]:
    if column.kind in QUANTITIES and column.depth < Depth.WORKBOOK and f"{column.name}_low" in table.rows.columns:
        for end, title in (("low", say("95% low", "95% 下限")), ("high", say("95% high", "95% 上限"))):
            yield _named_in_full(Column(f"{column.name}_{end}", title, column.kind), table)


def _named_in_full(column: Column, table: Table) -> Column:
    """Where several metrics each have a limit or an interval, a header must say whose it is."""
    ranged = [one for one in table.columns if f"{one.name}_low" in table.rows.columns or "." in one.name]
    owner = next((one for one in ranged if column.name.startswith(f"{one.name}_")), None)
    return column._replace(title=f"{owner.title} {column.title}") if owner and len(ranged) > 1 else column


def arrange(report: Report) -> tuple[list[Table], list[Sheet]]:
    """The tables of the first sheet, and the other sheets: those with a fixed place, then the rest."""
    overview, *others = report.sections
    sections = [section for section in report.shown(Depth.WORKBOOK) if section in others]
    first = [*overview.tables, *(table for section in sections for table in section.tables if table.overview)]
    placed: list[Sheet] = []
    rest: list[Sheet] = []
    for section in sorted(sections, key=lambda section: section.sheet or 0):
        main, *further = _sheets(section)
        (placed if section.sheet else rest).append(main)
        rest += further
    return first, [*placed, *rest]


def _sheets(section: Section) -> list[Sheet]:
    tables = [table for table in section.tables if not table.overview]
    if not tables or section.stacked:
        return [Sheet(section.title, tables, section.stacked, section.why_empty)]
    main, *further = sorted(tables, key=lambda table: not table.listing)
    return [Sheet(section.title, [main]), *(Sheet(table.title, [table]) for table in further)]


def sheet_name(title: str, taken: list[str]) -> str:
    """A name that Excel accepts, and that is not in use."""
    plain = re.sub(r"[\[\]:*?/\\']", " ", printable(title)).strip() or "-"
    names = (plain[: _LONGEST_NAME - len(end)] + end for end in ("", *(f" {n}" for n in range(2, len(taken) + 3))))
    return next(name for name in names if name.lower() not in map(str.lower, taken))
