"""The report of a comparison."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import polars as pl

from earbench.report.content import context
from earbench.report.content.measures import Measures
from earbench.report.content.names import dimension, labels, quantity_of, title_of
from earbench.report.content.trials import factor_columns, steps_of
from earbench.report.content.verdicts import standing, verdict_table
from earbench.report.description import Column, Depth, Figure, Notice, Report, Row, Section, Table
from earbench.report.language import Language, choose_language
from earbench.scoring.comparison import COUNTS, Change, Comparison, Group
from earbench.scoring.metrics import RIGHT, STATISTICS, Duration

# Sentence accuracy is the mirror of the sentence error rate, so its change says nothing new.
_MIRROR = "sentence_accuracy"
_WORST = 5


def describe_comparison(found: Comparison, lang: str | None) -> Report:
    say = choose_language(lang, found.a.results.trials["ref"])
    notices = (*_notices(found, say), *context.scope_notices(found.a, say))
    changed = Section(say("Changed trials", "变化的样本"), partial(_changed, found, say))
    sections = (
        Section(say("Overall", "总体对比"), partial(_overall, found, say)),
        Section(say("Slices", "分组对比"), partial(_slices, found, say), stacked=say("Metric", "指标")),
        changed,
        context.notice_section(notices, say),
    )
    facts = {
        f"{side} {name}": value
        for side, score in (("A", found.a), ("B", found.b))
        for name, value in context.source_facts(score, say).items()
    }
    answer, reason = standing(found.status, found.verdicts, notices, say)
    return Report(
        say,
        say("Comparison of B with the baseline A", "系统对比报告：B 对比基线 A"),
        context.dated(f"A: {context.subject_of(found.a)} · B: {context.subject_of(found.b)}"),
        answer,
        _finding(found.overall, say) + reason,
        verdict_table(found.verdicts, say),
        notices,
        sections,
        facts | context.closing_facts(found.signature, say),
        partial(_figures, found, say),
        partial(_worst, found, changed, say),
    )


def _notices(found: Comparison, say: Language) -> Iterator[Notice]:
    for side, score, alone in (("A", found.a, found.only_a), ("B", found.b, found.only_b)):
        yield from (one._replace(text=f"{side}: {one.text}") for one in context.score_notices(score, say))
        if alone:
            text = say(f"{len(alone):,} left out, only in {side}", f"{len(alone):,} 条仅在 {side} 中，未参与对比")
            yield Notice("incomplete" if found.verdicts else "warning", text, alone)


def _mark(change: Change) -> str:
    if change.significant:
        return "worse" if change.worse else "better"
    return "regressed" if change.regressed else "noise"


def _finding(overall: Group, say: Language) -> str:
    told = []
    for mark, chinese in (("worse", "显著差于"), ("regressed", "在本批说话人上差于"), ("better", "显著优于")):
        names = [
            title_of(name, say).lower()
            for name, change in overall.changes.items()
            if _mark(change) == mark and name != _MIRROR
        ]
        if names:
            english = f"B is {say.word(mark)} in {' and '.join(names)}. "
            told.append(say(english, f"B 的{'、'.join(names)}{chinese} A。"))
    if told or not overall.changes:
        return "".join(told)
    return say("Overall, A and B differ by no more than noise. ", "总体上 A 与 B 的差异不显著。")


def _change_row(change: Change) -> Row:
    return {
        "a": change.a,
        "b": change.b,
        "change": change.difference,
        "change_low": change.interval[0],
        "change_high": change.interval[1],
        "p": max(change.p_value, 0.001),
        "p_sign": "<" if change.p_value < 0.001 else None,
        "change_mark": _mark(change),
    }


def _change_columns(say: Language) -> tuple[Column, ...]:
    return (
        Column("a", "A", "rate"),
        Column("b", "B", "rate"),
        Column("change", "B - A", "change"),
        Column("p", "p", "number"),
        Column("change_mark", say("B is", "B 相对 A"), "mark"),
    )


def _figures(found: Comparison, say: Language) -> Iterator[Figure]:
    overall = found.overall
    yield Figure(Column("n", title_of("n", say), "count"), {"n": overall.n})
    for name, change in overall.changes.items():
        if name != _MIRROR:
            row = _change_row(change)
            before, after = (column.value(row, say) for column in _change_columns(say)[:2])
            yield Figure(Column("change", title_of(f"{name}_change", say), "change"), row, f"{before} → {after}")
    for name in COUNTS:
        yield Figure(Column(name, title_of(name, say), "count"), {name: len(getattr(overall, name))})


def _overall(found: Comparison, say: Language) -> Iterator[Table]:
    overall, metric = found.overall, Column("metric", say("Metric", "指标"))
    rows = [{"metric": title_of(name, say), **_change_row(change)} for name, change in overall.changes.items()]
    title = say("Changes, with 95% intervals", "指标变化及 95% 置信区间")
    note = say("B - A is in percentage points.", "B - A 的单位为百分点。")
    yield Table(title, (metric, *_change_columns(say)), pl.DataFrame(rows), note=note, bars="change")

    counts = {"n": overall.n, **{name: len(getattr(overall, name)) for name in COUNTS}}
    columns = tuple(Column(name, title_of(name, say), "count") for name in counts)
    yield Table(say("Counts", "计数"), columns, pl.DataFrame([counts]))

    sides, others = {"a": Measures(found.a, say), "b": Measures(found.b, say)}, []
    for one in dict.fromkeys([*sides["a"].metrics, *sides["b"].metrics]):
        if one.name in (*overall.changes, "n"):
            continue
        for name in [f"{one.name}.{key}" for key in STATISTICS] if isinstance(one, Duration) else [one.name]:
            row: Row = {"metric": title_of(name, say)}
            for side, measures in sides.items():
                row |= {side: measures.overall.get(name), f"{side}_kind": quantity_of(name)}
            others.append(row)
    title = say("Other metrics, not tested for significance", "其他指标（未做显著性检验）")
    table = pl.DataFrame(others, schema_overrides={"a": pl.Float64, "b": pl.Float64})
    yield Table(title, (metric, *_change_columns(say)[:2]), table, brief=len(others))


def _slices(found: Comparison, say: Language) -> Iterator[Table]:
    names = [labels(pl.DataFrame([group.by]), say).item() for group in found.slices]
    columns = (
        Column("slice", say("Slice", "分组")),
        Column("dimension", say("Factor", "维度"), under="slice"),
        Column("n", title_of("n", say), "count"),
        *_change_columns(say),
    )
    note = say(
        "Significance allows for the number of slices tested (Holm).", "显著性已按分组数量做 Holm 多重比较校正。"
    )
    for metric in found.overall.changes:
        rows = [
            {"dimension": dimension(list(group.by), say), "slice": name, "n": group.n, **_change_row(change)}
            for name, group in zip(names, found.slices, strict=True)
            if metric != _MIRROR and (change := group.changes.get(metric))
        ]
        table = pl.DataFrame(rows, infer_schema_length=None)
        order = (pl.col("change_mark").is_in(["worse", "regressed"]), pl.col("change"))
        yield Table(title_of(metric, say), columns, table, note=note, bars="change", worst_first=order)


def _changed(found: Comparison, say: Language) -> Iterator[Table]:
    a, b = found.a.results.trials, found.b.results.trials
    sides = (
        side.select(pl.col("errors", "outcome"), right=RIGHT).select(pl.all().name.suffix(f"_{end}"))
        for end, side in (("a", a), ("b", b))
    )
    more, before, after = pl.col("errors_b") - pl.col("errors_a"), pl.col("right_a"), pl.col("right_b")
    cases = {"broken": before & ~after, "fixed": after & ~before, "worse": more > 0, "better": more < 0}
    cases["changed"] = pl.col("outcome_a") != pl.col("outcome_b")
    what = pl.coalesce(pl.when(holds).then(pl.lit(word)) for word, holds in cases.items())
    rows = pl.concat(sides, how="horizontal").with_row_index("place").with_columns(what=what).drop_nulls("what")
    factors, values = factor_columns(found.a, say)

    def complete(batch: pl.DataFrame) -> list[Row]:
        first, second = a[batch["place"]], b[batch["place"]]
        shown = batch.hstack(first.select("id", "ref", *values, hyp_a="hyp")).with_columns(hyp_b=second["hyp"])
        return [
            row | {"steps_a": steps_a, "steps_b": steps_b}
            for row, steps_a, steps_b in zip(
                shown.to_dicts(), steps_of(found.a, first), steps_of(found.b, second), strict=True
            )
        ]

    columns = (
        Column("id", say.column("id")),
        Column("what", say("Change", "变化"), "mark"),
        Column("ref", say.column("ref"), "written"),
        Column("steps_a", "A", "heard"),
        Column("steps_b", "B", "heard"),
        *(Column(f"errors_{side.lower()}", say(f"Errors in {side}", f"{side} 错误数"), "count") for side in "AB"),
        *(
            Column(f"outcome_{side.lower()}", say(f"Outcome in {side}", f"{side} 结果"), "mark", Depth.WORKBOOK)
            for side in "AB"
        ),
        *factors,
    )
    title = say("Changed trials, most damaged first", "变化的样本（退步最大的在前）")
    order = (more, pl.col("what") == "broken")
    yield Table(
        title,
        columns,
        rows,
        brief=3,
        note=context.clip_note(found.b, say),
        listing=True,
        worst_first=order,
        complete=complete,
    )


def _worst(found: Comparison, changed: Section, say: Language) -> Table | None:
    title = say("Where B lost most", "B 退步最大之处")
    for table in _slices(found, say):
        if len(table.rows) and len(lost := table.rows.filter(pl.col("change") > 0)):
            rows = pl.DataFrame(replace(table, rows=lost).first(_WORST), infer_schema_length=None)
            columns = tuple(column for column in table.columns if column.name not in ("a", "b", "p", "n"))
            return replace(table, title=f"{title} · {table.title}", columns=columns, rows=rows, note="")
    for table in changed.tables:
        if len(lost := table.rows.filter(pl.col("what").is_in(["broken", "worse"]))):
            return replace(table, title=title, rows=lost, brief=2)
    return None
