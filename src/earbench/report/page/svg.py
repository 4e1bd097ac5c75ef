"""SVG elements and axes.

Charts place things across in percent and down in pixels, so they fit any width while their text keeps its size.
"""

import math
from typing import NamedTuple

from markupsafe import Markup, escape

from earbench.model.text import printable


def tag(name: str, *content: str, css: str = "", **attributes: str | float) -> Markup:
    """Whatever is not already `Markup` is escaped."""
    named = {key.replace("_", "-"): value for key, value in attributes.items()} | ({"class": css} if css else {})
    inside = "".join(
        f' {key}="{escape(printable(value)) if isinstance(value, str) else round(value, 1)}"'
        for key, value in named.items()
    )
    body = "".join(part if isinstance(part, Markup) else escape(printable(part)) for part in content)
    return Markup(f"<{name}{inside}>{body}</{name}>")


class Axis(NamedTuple):
    ticks: list[float]

    @classmethod
    def around(cls, low: float, high: float, steps: int, *, whole: bool = False) -> "Axis":
        """Round ticks that cover `low` to `high` in about so many steps."""
        rough = (high - low or abs(high) or 1) / steps
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough * 0.999)
        step = max(step, 1) if whole else step
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        if first == last:
            first, last = (first - 1, last) if last > 0 else (first, last + 1)
        return cls([round(place * step, 12) for place in range(first, last + 1)])

    def share(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])

    def across(self, value: float) -> str:
        return percent(self.share(value))


def percent(share: float) -> str:
    return f"{100 * share:.2f}%"


def tick_label(value: float, kind: str) -> str:
    return f"{value * 100:.10g}%" if kind in ("rate", "change") else f"{value:,.10g}"
