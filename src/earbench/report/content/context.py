"""What surrounds the figures: the cases that they leave out, what was simulated, and how to get them again."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from pathlib import PurePath

import polars as pl

from earbench.report.description import Column, Depth, Notice, Section, Table
from earbench.report.language import Language
from earbench.scoring.score import Score


def score_notices(score: Score, say: Language) -> Iterator[Notice]:
    source = score.source
    spoilt = [f"{error['id']} ({error['detail']})" for error in source.errors]
    lists = (
        (source.unplayed, True, "not played yet, so the run is unfinished", "条尚未播放，测试未完成"),
        (spoilt, True, "not scored, through a fault of the bench", "条因测试台故障未评分"),
        (score.missing, False, "with no hypothesis, counted as deletions", "条缺少识别结果，按删除错误计"),
        (source.extra, False, "with no reference, not scored", "条识别结果没有对应的标注，未评分"),
    )
    for cases, unfinished, english, chinese in lists:
        if cases:
            text = f"{len(cases):,} {say(english, chinese)}"
            yield Notice("incomplete" if unfinished else "warning", text, tuple(cases))


def scope_notices(score: Score, say: Language) -> Iterator[Notice]:
    if score.where:
        text = score.where.text
        yield Notice("note", say(f"Only the rows where {text}.", f"仅统计满足 {text} 的样本。"))
    yield from simulation_notices(score.results.trials, say)


def simulation_notices(rows: pl.DataFrame, say: Language) -> Iterator[Notice]:

    def share(n: int) -> str:
        total = len(rows)
        return (
            say(f"all {total:,}", f"全部 {total:,} 条")
            if n == total
            else say(f"{n:,} of {total:,}", f"{total:,} 条中有 {n:,} 条")
        )

    def marked(name: str) -> int:
        column = rows.get_column(name, default=pl.Series(dtype=pl.String))
        return (
            0 if column.dtype.is_nested() else int(column.cast(pl.String).str.contains("(?i)^(true|yes|1|是)$").sum())
        )

    if n := marked("synthetic"):
        yield Notice(
            "note", say(f"Voices are synthetic in {share(n)} cases.", f"{share(n)}使用合成语音，并非真人录音。")
        )
    if n := marked("simulated_room"):
        yield Notice("note", say(f"Rooms are simulated in {share(n)} cases.", f"{share(n)}使用仿真房间。"))


def notice_section(notices: Sequence[Notice], say: Language) -> Section:
    """Every case that a notice is about, where the notice itself names only the first few."""
    title = say("Absent cases", "缺漏用例")

    def tables() -> Iterator[Table]:
        parts = [pl.DataFrame({"id": notice.cases, "why": notice.text}) for notice in notices if notice.cases]
        if parts:
            yield Table(title, (Column("id", say.column("id")), Column("why", say("Why", "原因"))), pl.concat(parts))

    return Section(title, tables, Depth.PAGE)


def source_facts(score: Score, say: Language) -> dict[str, str]:
    facts = {say("Inputs", "输入"): ", ".join(score.source.inputs)}
    if run := score.source.run:
        facts[say("Target", "被测对象")] = str(run["settings"]["target"])
        facts[say("Run started", "测试开始时间")] = str(run.get("started", "")).replace("T", " ")
        if (seed := scene_seed(score)) is not None:
            facts[say("Seed", "随机种子")] = str(seed)
    return facts


def scene_seed(score: Score) -> int | None:
    """Only a run that rendered its scenes as it played them has one."""
    seed: int | None = score.source.run.get("settings", {}).get("seed")
    return seed


def clip_note(score: Score, say: Language) -> str:
    if scene_seed(score) is None:
        return ""
    return say(
        "The clips are the recordings before their scenes were added. To hear what was played, build the cases first.",
        "音频为加入场景之前的原始录音。若要试听实际播放的声音，请先用 build 生成音频再测试。",
    )


def subject_of(score: Score) -> str:
    """The target, or for transcripts the file that holds what it heard."""
    source = score.source
    return str(source.run["settings"]["target"]) if source.run else short_name(source.inputs[-1])


def short_name(path: str) -> str:
    # With its folder, since every system's file may be called hyp.txt.
    return "/".join(PurePath(path).parts[-2:]).lstrip("/")


def dated(subject: str) -> str:
    return f"{subject} · {date.today()}"


def closing_facts(signature: str, say: Language) -> dict[str, str]:
    now = datetime.now().astimezone().isoformat(" ", "seconds")
    return {say("Signature", "评分签名"): signature, say("Date", "报告时间"): now}
