"""The part of an audit's report that is about the audio and the coverage."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from earbench.auditing import db34
from earbench.auditing.audit import Audit
from earbench.report.description import Column, Depth, Notice, Section, Table
from earbench.report.language import Language

_WORDS = {
    "unreadable": ("unreadable", "无法读取"),
    "silent": ("silent", "无声"),
    "clipped": ("clipped", "削波"),
    "duplicate": ("duplicate", "重复"),
    "length_s": ("Length of the clip (s)", "音频时长 (s)"),
    "speech_s": ("Length of the speech (s)", "语音时长 (s)"),
    "per_minute": ("Characters or words a minute", "语速（字或词/分）"),
    "longest_pause_s": ("Longest pause (s)", "最长停顿 (s)"),
    "shortest_sound_s": ("Shortest stretch of speech (s)", "最短发音段 (s)"),
    "active_dbfs": ("Active level (dBFS)", "有效电平 (dBFS)"),
    "4.2.1b-rate": ("4.2.1b: outside 60 to 300 a minute", "4.2.1b：语速不在 60～300 字/分"),
    "4.2.1b-length": ("4.2.1b: longer than 60 s", "4.2.1b：时长超过 60 s"),
    "4.2.1c-pause": ("4.2.1c: a pause of over 2 s", "4.2.1c：停顿超过 2 s"),
    "4.2.1b-exception": ("4.2.1b: longer than 30 s, allowed by exception", "4.2.1b：时长超过 30 s，仅特殊情况允许"),
    "4.2.1c-unit": ("4.2.1c: a unit of speech under 0.2 s", "4.2.1c：发音单元短于 0.2 s"),
}


def sections(audit: Audit, say: Language) -> tuple[Section, ...]:
    return (
        Section(say("Audio", "音频检查"), partial(_audio, audit, say)),
        Section(say("Coverage", "样本覆盖度"), partial(_coverage, audit, say)),
        Section("DB34/T 3609", partial(_standard, audit, say)),
    )


def notices(audit: Audit, say: Language) -> Iterator[Notice]:
    found = audit.recordings.problems.group_by("problem", maintain_order=True).agg("id") if audit.recordings else None
    for problem, ids in () if found is None else found.iter_rows():
        name = say(*_WORDS[problem])
        yield Notice("warning", say(f"{len(ids):,} with {name} audio", f"{len(ids):,} 条音频{name}"), tuple(ids))
    breaches = audit.breaches
    for rule in db34.WARNINGS:
        if breaches is not None and (ids := breaches.filter(rule=rule)["id"].to_list()):
            yield Notice("warning", f"{say(*_WORDS[rule])} ({len(ids):,})", tuple(ids))


def _worded(name: str, say: Language) -> pl.Expr:
    return pl.col(name).replace({key: say(*words) for key, words in _WORDS.items()})


def _listing(title: str, columns: tuple[Column, ...], rows: pl.DataFrame, audit: Audit, say: Language) -> Table:
    rows = rows.join(audit.details.select("id", "ref", "audio"), on="id", how="left", maintain_order="left")
    about = (
        Column("ref", say.column("ref"), depth=Depth.PAGE),
        Column("audio", say.column("audio"), "audio", Depth.PAGE),
    )
    return Table(title, (Column("id", say.column("id")), *columns, *about), rows, brief=8, listing=True)


def _audio(audit: Audit, say: Language) -> Iterator[Table]:
    if (found := audit.recordings) is None:
        return
    counts = {say("Recordings", "音频数"): found.n} | {
        say(*_WORDS[name]).capitalize(): n for name, n in found.counts.items()
    }
    yield Table(say("Audio", "音频检查"), tuple(Column(name, name, "count") for name in counts), pl.DataFrame([counts]))
    columns = (
        Column("measure", say("Measure", "指标")),
        Column("n", say("Cases", "用例数"), "count"),
        Column("min", say("Least", "最小"), "number"),
        Column("p50", say("Median", "中位数"), "number"),
        Column("max", say("Most", "最大"), "number"),
    )
    yield Table(say("Speech", "语音特征"), columns, found.spread.with_columns(_worded("measure", say)))
    about = (Column("problem", say("Problem", "问题")), Column("detail", say("Detail", "说明")))
    yield _listing(
        say("Faulty audio", "问题音频"), about, found.problems.with_columns(_worded("problem", say)), audit, say
    )


def _share_columns(say: Language) -> tuple[Column, ...]:
    return Column("n", say("Cases", "用例数"), "count"), Column("share", say("Share", "占比"), "rate")


def _coverage(audit: Audit, say: Language) -> Iterator[Table]:
    shares = audit.coverage.shares
    shares = shares.with_columns(
        pl.col("factor").replace({name: say.column(name) for name in shares["factor"].unique()}),
        pl.col("value").fill_null(say("(blank)", "（空）")),
    )
    columns = (Column("factor", say("Factor", "因素")), Column("value", say("Value", "取值")), *_share_columns(say))
    yield Table(say("Shares", "各因素占比"), columns, shares, bars="share")
    gaps = [
        one.empty.select(
            factors=pl.lit(" × ".join(map(say.column, one.factors))),
            cell=pl.concat_str(pl.all().cast(pl.String), separator=" × "),
        )
        for one in audit.coverage.crossings
        if len(one.empty)
    ]
    if gaps:
        columns = (Column("factors", say("Factors", "因素")), Column("cell", say("No case has", "缺少的组合")))
        yield Table(say("Empty cells", "空缺组合"), columns, pl.concat(gaps), brief=10)


def _standard(audit: Audit, say: Language) -> Iterator[Table]:
    if audit.categories is None:
        return
    columns = (
        Column("rule", say("Rule", "条款")),
        Column("kind", say.column("kind")),
        Column("category", say("Category", "类别")),
        *_share_columns(say),
    )
    note = say(
        "The standard gives no formulas, so these are earbench's readings of it. Scene 2 is optional.",
        "标准未给出计算方法，以上为 earbench 的理解。场景 2 为可选。",
    )
    yield Table(
        say("Categories of tables 1 and 2", "表 1、表 2 的类别"), columns, audit.categories, brief=40, note=note
    )
    if (breaches := audit.breaches) is not None:
        about = (Column("rule", say("Rule", "条款")), Column("value", say("Value", "实测值"), "number"))
        title = say("Speech outside the limits", "不符合输入准则的样本")
        yield _listing(title, about, breaches.with_columns(_worded("rule", say)), audit, say)
