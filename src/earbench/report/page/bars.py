"""A column of a table drawn row by row: each value on its interval, beside its limit."""

from markupsafe import Markup

from earbench.report.description import TONES, Column, Row
from earbench.report.language import Language
from earbench.report.page.svg import Axis, tag, tick_label


class Bars:
    def __init__(self, column: Column, rows: list[Row], scaled_with: list[Row]) -> None:
        self._column = column
        ends = [row.get(column.name + end) for row in (*rows, *scaled_with) for end in ("", "_low", "_high", "_limit")]
        values = [end for end in ends if end is not None] + ([0.0] if column.kind == "change" else [])
        self._axis = Axis.around(min(values, default=0), max(values, default=1), 4)
        self._limits = {
            (row[f"{column.name}_limit"], row.get(f"{column.name}_mark") in ("within", "beyond", None))
            for row in rows
            if row.get(f"{column.name}_limit") is not None
        }

    def limit_name(self, say: Language) -> str:
        """What the dashed line is, if there is one."""
        if len(self._limits) != 1:
            return say("limit", "限值") if self._limits else ""
        ((limit, on_the_whole),) = self._limits
        name = say("overall limit", "总体限值") if on_the_whole else say("limit", "限值")
        return f"{name} {tick_label(limit, self._column.kind)}"

    def scale(self) -> Markup:
        ticks = self._axis.ticks
        texts = (tag("text", tick_label(tick, self._column.kind), x=self._axis.across(tick), y=11) for tick in ticks)
        return tag("svg", *texts, css="scale", height=14, aria_hidden="true")

    def draw(self, row: Row) -> Markup:
        name, across = self._column.name, self._axis.across
        value, low, high, limit = (row.get(name + end) for end in ("", "_low", "_high", "_limit"))
        parts = [tag("line", css="grid", x1=x, x2=x, y1=-4, y2=30) for x in map(across, self._axis.ticks)]
        if self._column.kind == "change":
            parts.append(tag("line", css="axis", x1=across(0), x2=across(0), y1=-4, y2=30))
        if low is not None and high is not None:
            parts.append(tag("line", css="range", x1=across(low), x2=across(high), y1=13, y2=13))
        if limit is not None:
            parts.append(tag("line", css="limit", x1=across(limit), x2=across(limit), y1=-4, y2=30))
        if value is not None:
            parts.append(tag("circle", cx=across(value), cy=13, r=4.5))
        return tag(
            "svg", *parts, css=f"bar {TONES.get(row.get(f'{name}_mark', ''), '')}", height=26, aria_hidden="true"
        )
