"""What a report says, apart from how any medium shows it."""

from dataclasses import dataclass
from typing import Any, Literal

import polars as pl

from earbench.model.verdict import Status

Kind = Literal["text", "count", "rate", "change", "number"]


@dataclass(frozen=True)
class Column:
    """A rate or a change is shown with its interval if the table has NAME_low and NAME_high."""

    name: str
    title: str
    kind: Kind = "text"

    def show(self, row: dict[str, Any]) -> str:
        if (value := row[self.name]) is None:
            return "" if self.kind == "text" else "-"
        style = {"text": "", "count": ",", "rate": ".2%", "change": "+.2%", "number": ".3g"}[self.kind]
        text = str(value) if self.kind == "text" else format(value, style)
        if (low := row.get(f"{self.name}_low")) is not None:
            text += f" [{low:{style}}, {row[f'{self.name}_high']:{style}}]".replace("%", "")
        return text


@dataclass(frozen=True)
class Table:
    title: str
    columns: tuple[Column, ...]
    rows: pl.DataFrame
    # How many rows the terminal shows.
    brief: int = 30


@dataclass(frozen=True)
class Report:
    title: str
    status: Status
    tables: tuple[Table, ...]
    # What a reader must know before trusting the figures.
    warnings: tuple[str, ...]
    # What it takes to reproduce the result.
    facts: dict[str, str]
