"""Fills the page's template."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from earbench.model.text import printable
from earbench.model.version import __version__
from earbench.report.describe import with_cases
from earbench.report.description import QUANTITIES, TONES, Column, Depth, Report, Row, Table
from earbench.report.page import listing, plots
from earbench.report.page.bars import Bars
from earbench.report.page.clips import Clips
from earbench.report.write import Destination

# Shared among the listings and among the other tables. They keep any page without audio under 10 MB.
_LISTING_BYTES, _TABLE_ROWS = 5_000_000, 2_000
_MOST_ROWS, _FEWEST_ROWS = 300, 20


class _Grid(NamedTuple):
    columns: list[Column]
    below: list[Column]
    rows: list[Row]
    bars: Bars | None


def render(report: Report, destination: Destination) -> bytes:
    say, clips, sections = report.say, Clips(destination), report.shown(Depth.PAGE)
    tables = [table for section in sections for table in section.tables]
    most_rows = max(_FEWEST_ROWS, min(_MOST_ROWS, _TABLE_ROWS // max(1, len(tables))))
    most_bytes = _LISTING_BYTES // max(1, sum(table.listing for table in tables))

    @cache
    def rows_of(table: Table) -> list[Row]:
        whole = table is report.verdicts or table in report.sections[0].tables
        return list(table.first(_MOST_ROWS if whole else most_rows))

    def grid(table: Table) -> _Grid:
        rows = rows_of(table)
        columns = [
            column
            for column in table.shown(Depth.PAGE)
            if column.kind in QUANTITIES or any(row.get(column.name) not in (None, "") for row in rows)
        ]
        # On one scale, a factor that matters looks different from one that does not.
        alike = [row for other in tables if table.dimension and other.dimension for row in rows_of(other)]
        bars = next((Bars(one, rows, alike) for one in columns if one.name == table.bars), None)
        names = [column.name for column in columns]
        below = [column for column in columns if column.under in names]
        return _Grid([column for column in columns if column not in below], below, rows, bars)

    def listed(table: Table, brief: bool) -> tuple[Markup, int]:
        return listing.listing_data(table, brief, most_bytes, clips, say)

    def chart(table: Table) -> Markup:
        found = table.chart() if table.chart else None
        return plots.draw(found, table.title, say) if found else Markup()

    pages = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: value if isinstance(value, Markup) else printable(str(value)),
    )
    pages.filters |= {"short": listing.short, "data": lambda data: Markup(listing.as_json(data))}
    pages.globals |= {"say": say, "grid": grid, "listed": listed, "chart": chart, "with_cases": with_cases}
    pages.globals |= {"tones": TONES, "quantities": QUANTITIES}
    script = _asset("report.js")
    page = pages.get_template("report.html").render(
        report=report,
        sections=sections,
        clips=clips,
        version=__version__,
        style=_asset("report.css") + _asset("listing.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return page.encode()


def _asset(name: str) -> Markup:
    return Markup(files(__package__).joinpath("templates", name).read_text(encoding="utf-8"))
