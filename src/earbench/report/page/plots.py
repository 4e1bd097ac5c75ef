"""Curves, histograms and confusion matrices, as inline SVG."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import polars as pl
from markupsafe import Markup

from earbench.report.charts import Chart, Curves, Histogram, Matrix
from earbench.report.figures import figure
from earbench.report.language import Language
from earbench.report.page.svg import Axis, percent, tag, tick_label
from earbench.report.widths import clipped, width

_TOP, _BOTTOM, _HEIGHT = 30, 250, 296
# A shape for each series, so that they differ on a monochrome printer too.
_SHAPES = (
    "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "M-4-4h8v8h-8z",
    "M0-5.5 5.5 4h-11z",
    "M0-5.5 5.5 0 0 5.5-5.5 0z",
    "M0 5.5 5.5-4h-11z",
    "M-5.5-2h3.5v-3.5h4v3.5h3.5v4h-3.5v3.5h-4v-3.5h-3.5z",
    "M-4-5.5 5.5 0-4 5.5z",
    "M4-5.5-5.5 0 4 5.5z",
)
_BINS, _CELL, _COLUMN_PX, _LONGEST_NAME = 40, 26, 6.4, 20


def draw(chart: Chart, title: str, say: Language) -> Markup:
    if isinstance(chart, Curves):
        return _curves(chart, title, say)
    return _histogram(chart, title, say) if isinstance(chart, Histogram) else _matrix(chart, title)


def _down(axis: Axis, value: float) -> float:
    return _BOTTOM - axis.share(value) * (_BOTTOM - _TOP)


def _frame(axis: Axis, kind: str, x_labels: dict[str, str], x_title: str, y_title: str) -> Iterator[Markup]:
    for tick in axis.ticks:
        y = _down(axis, tick)
        yield tag("line", css="axis" if tick == axis.ticks[0] else "grid", x1=0, x2="100%", y1=y, y2=y)
        yield tag("text", tick_label(tick, kind), css="end", x=-8, y=y + 4)
    yield from (tag("text", label, x=x, y=_BOTTOM + 18) for x, label in x_labels.items())
    yield tag("text", x_title, x="50%", y=_HEIGHT - 6)
    yield tag("text", y_title, css="start", x=-44, y=11)


def _curves(chart: Curves, title: str, say: Language) -> Markup:
    if chart.points.is_empty():
        return Markup()
    names = chart.points.group_by("series").agg(pl.col("y").mean()).sort("y", "series")["series"]
    drawn = sorted(names.head(len(_SHAPES)))
    points = chart.points.filter(pl.col("series").is_in(drawn))
    ends = [*points["low"], *points["high"], *([] if chart.limit is None else [chart.limit])]
    axis = Axis.around(min(ends), max(ends), 5)

    levels = points["x"].drop_nulls().unique().sort().to_list()
    span = levels[-1] - levels[0] if len(levels) > 1 else 0
    room = 0.76 if points["x"].has_nulls() else 0.9
    places = {level: 0.05 + room * ((level - levels[0]) / span if span else 0.5) for level in levels}
    labels, last = {}, -1.0
    for level, place in places.items():
        if place - last > 0.07:
            labels[percent(place)], last = f"{level:g}", place
    if points["x"].has_nulls():
        places[None], labels[percent(0.95)] = 0.95, chart.no_x

    parts, keys = list(_frame(axis, "rate", labels, chart.x_title, chart.y_title)), []
    for number, name in enumerate(drawn):
        # Each series stands a little aside, or their intervals would hide one another.
        aside = (number - (len(drawn) - 1) / 2) * 0.008
        rows = points.filter(series=name).select("x", "y", "low", "high").rows()
        line = [(percent(places[x] + aside), _down(axis, y)) for x, y, _, _ in rows if x is not None]
        marks = [tag("line", css="curve", x1=x1, y1=y1, x2=x2, y2=y2) for (x1, y1), (x2, y2) in pairwise(line)]
        shape = tag("path", d=_SHAPES[number])
        for x, y, low, high in rows:
            at, tip = percent(places[x] + aside), tag("title", f"{name[:200]} {figure(y, 'rate')}")
            marks.append(tag("line", css="whisker", x1=at, x2=at, y1=_down(axis, low), y2=_down(axis, high)))
            marks.append(tag("svg", tag("g", tip, shape), x=at, y=_down(axis, y)))
        parts.append(tag("g", *marks, css=f"series s{number}"))
        if name:
            icon = tag("svg", shape, css=f"series s{number}", viewBox="-7 -7 14 14", width=14, height=14)
            keys.append(tag("span", icon, name if len(name) < 32 else f"…{name[-30:]}"))
    if chart.limit is not None:
        y = _down(axis, chart.limit)
        parts.append(tag("line", css="limit", x1=0, x2="100%", y1=y, y2=y))
        keys.append(tag("span", tag("i", css="dash"), f"{say('Overall limit', '总体限值')} {chart.limit * 100:g}%"))
    keys.append(tag("span", say("Upright lines are 95% intervals.", "竖线为 95% 置信区间。")))
    if len(names) > len(drawn):
        english = f"The lowest {len(drawn)} of {len(names):,} are drawn."
        keys.append(tag("span", say(english, f"仅画出 {len(names):,} 条中最低的 {len(drawn)} 条。")))
    return _plot(parts, title, keys)


def _histogram(chart: Histogram, title: str, say: Language) -> Markup:
    values = chart.values.cast(pl.Float64).drop_nulls().to_numpy()
    if not len(values := values[np.isfinite(values)]):
        return Markup()
    # A few very slow answers would squeeze all the others into one bar.
    reach = max([min(values.max(), 2 * np.quantile(values, 0.99)), *chart.limits.values()])
    across = Axis.around(min(0, values.min()), reach, 6)
    start, end = across.ticks[0], across.ticks[-1]
    steps = len(across.ticks) - 1
    counts, edges = np.histogram(values[values <= end], steps * (_BINS // steps), (start, end))
    axis = Axis.around(0, int(counts.max()), 4, whole=True)
    labels = {across.across(tick): f"{tick:g}" for tick in across.ticks}
    parts = list(_frame(axis, "count", labels, f"{title} (s)", chart.y_title))
    for count, (left, right) in zip(counts.tolist(), pairwise(edges), strict=True):
        if count:
            tall, tip = max(_BOTTOM - _down(axis, count), 1.5), tag("title", f"{left:.4g}–{right:.4g} s: {count:,}")
            size = percent(0.9 / len(counts))
            parts.append(tag("rect", tip, css="bin", x=across.across(left), y=_BOTTOM - tall, width=size, height=tall))
    lines = [(name, at, "marker") for name, at in chart.marks.items() if start <= at <= end]
    lines += [(name, at, "limit") for name, at in chart.limits.items()]
    for number, (name, at, css) in enumerate(lines):
        x, y, leftward = across.across(at), _TOP + 14 * number, across.share(at) > 0.7
        parts.append(tag("line", css=css, x1=x, x2=x, y1=y - 12, y2=_BOTTOM))
        parts.append(
            tag("text", name, css="halo end" if leftward else "halo start", x=x, y=y - 3, dx=-4 if leftward else 4)
        )
    slow = int((values > end).sum())
    beyond = say(f"{slow:,} took over {end:g} s, and are not drawn.", f"另有 {slow:,} 条超过 {end:g} 秒，未画出。")
    return _plot(parts, title, [tag("span", beyond)] if slow else [])


def _plot(parts: list[Markup], title: str, keys: list[Markup]) -> Markup:
    picture = tag("svg", *parts, height=_HEIGHT, role="img", aria_label=title)
    return tag("figure", tag("div", picture, css="plot"), tag("figcaption", *keys))


def _matrix(chart: Matrix, title: str) -> Markup:
    rows, columns = ([clipped(name, _LONGEST_NAME) for name in names] for names in (chart.rows, chart.columns))
    largest, longest = max(chart.counts.values(), default=1), max(map(width, columns)) * _COLUMN_PX
    cell = max(_CELL + 6 * chart.has_diagonal, len(str(largest)) * 7 + 4)
    slanted = longest > cell + 2
    left, top = max(map(width, rows)) * _COLUMN_PX + 14, longest * 0.75 + 18 if slanted else 20
    totals = [0] * len(rows)
    for (row, _), times in chart.counts.items():
        totals[row] += times

    parts = [tag("text", name, css="end", x=left - 8, y=top + (at + 0.5) * _CELL + 4) for at, name in enumerate(rows)]
    for at, name in enumerate(columns):
        turn = f"translate({left + (at + 0.5) * cell:.0f} {top - 7:.0f})" + " rotate(-45)" * slanted
        parts.append(tag("text", name, css="start" if slanted else "", transform=turn))
    for row, column in np.ndindex(len(rows), len(columns)):
        x, y, count = left + column * cell, top + row * _CELL, chart.counts.get((row, column))
        box = {"x": x + 1, "y": y + 1, "width": cell - 2, "height": _CELL - 2}
        if not count:
            parts.append(tag("rect", css="empty", **box))
            continue
        depth = 0.14 + 0.86 * count / (totals[row] if chart.has_diagonal else largest)
        css = "right" if chart.has_diagonal and row == column else "mistaken"
        tip = tag("title", f"{rows[row]} → {columns[column]}: {count:,}")
        number = tag("text", str(count), css="inverse" if depth > 0.62 else "", x=x + cell / 2, y=y + _CELL / 2 + 4)
        parts.append(tag("g", tip, tag("rect", fill_opacity=f"{depth:.2f}", **box), number, css=css))
    wide, tall = left + len(columns) * cell + longest * 0.6 * slanted, top + len(rows) * _CELL
    picture = tag(
        "svg",
        *parts,
        css="matrix",
        viewBox=f"0 0 {wide:.0f} {tall:.0f}",
        style=f"width:{wide:.0f}px;min-width:{wide * 0.6:.0f}px",
        role="img",
        aria_label=title,
    )
    return tag("figure", tag("div", picture, css="scroll"), tag("figcaption", chart.caption))
