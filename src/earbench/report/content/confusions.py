"""What was taken for what: commands, characters, initials, finals and tones."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import polars as pl

from earbench.report.alignment import with_tone_mark
from earbench.report.charts import Matrix
from earbench.report.content.slices import Slices
from earbench.report.description import Column, Depth, Row, Section, Table
from earbench.report.language import Language
from earbench.scoring.commands import Commands
from earbench.scoring.score import Score

_MOST_COMMANDS, _MOST_SOUNDS, _MOST_SOURCES = 24, 12, 20


def command_tables(score: Score, slices: Slices, say: Language) -> Iterator[Table]:
    if not (commands := score.commands):
        return
    yield slices.table(commands.summary)
    mistakes = commands.confusions.filter(pl.col("outcome") != "correct")
    columns = (
        Column("command", say.column("command")),
        Column("heard", say("Taken for", "识别为")),
        Column("outcome", say("Outcome", "结果"), "mark"),
        Column("count", say("Count", "次数"), "count"),
    )
    yield Table(
        say("Command confusions", "命令词混淆"),
        columns,
        mistakes,
        brief=3,
        chart=partial(_command_matrix, commands, say),
        worst_first=(pl.col("count"),),
    )


def _command_matrix(commands: Commands, say: Language) -> Matrix:
    cells = commands.confusions
    every = cells["command"].unique(maintain_order=True).to_list()
    caption = say("Rows were said, columns were heard.", "每行是说出的命令，每列是识别结果。")
    shown = every
    if len(every) > _MOST_COMMANDS:
        wrong = cells.group_by("command", maintain_order=True).agg(
            pl.col("count").filter(pl.col("outcome") != "correct").sum()
        )
        shown = wrong.sort("count", descending=True, maintain_order=True)["command"].head(_MOST_COMMANDS).to_list()
        caption += say(
            f" These are the {len(shown)} of {len(every):,} commands with the most mistakes.",
            f"仅画出 {len(every):,} 个命令中出错最多的 {len(shown)} 个。",
        )
    places, counts = {name: place for place, name in enumerate(shown)}, Counter[tuple[int, int]]()
    other, nothing = len(shown), len(shown) + 1
    for command, heard, outcome, count in cells.filter(pl.col("command").is_in(shown)).iter_rows():
        row = places[command]
        column = places.get(heard, other) if outcome == "wrong" else nothing
        # A wrong answer that differs from its command only in spacing is still not a right one.
        counts[row, row if outcome == "correct" else other if column == row else column] += count
    names = [name or say("(silence)", "（静音）") for name in shown]
    ends = [say("(other)", "（其他）"), say("(no answer)", "（无结果）")]
    return Matrix(names, [*names, *ends], counts, caption, has_diagonal=True)


def sound_sections(score: Score, say: Language) -> list[Section]:
    why = say("No Chinese character was replaced by one of this kind.", "没有此类错字。")
    if score.results.edits is None:
        why = say("--counts-only leaves out the analysis of sounds.", "使用 --counts-only 时不做读音分析。")
    kinds = (
        ("same_syllable", say("Right syllable", "音节正确的错字"), Depth.WORKBOOK),
        ("same_tone", say("Right syllable and tone", "音节和声调均正确"), Depth.PAGE),
        ("other_tone", say("Right syllable, wrong tone", "音节正确但声调错误"), Depth.PAGE),
    )
    return [
        Section(
            say("Sound confusions", "声韵调混淆"), partial(_parts, score, say), Depth.PAGE, stacked=say("Part", "类别")
        ),
        *(
            Section(title, partial(_characters, score, name, title, say), depth, sheet, why)
            for sheet, (name, title, depth) in enumerate(kinds, 6)
        ),
    ]


def _parts(score: Score, say: Language) -> Iterator[Table]:
    if not (sounds := score.sounds):
        return
    columns = (
        Column("expected", say("Expected", "期望")),
        Column("heard", say("Heard", "识别为")),
        Column("count", say("Count", "次数"), "count"),
    )
    for title, rows, every, note in (
        (say("Initials", "声母"), sounds.initials, "", say("Ø is no initial.", "Ø 表示零声母。")),
        (say("Finals", "韵母"), sounds.finals, "", ""),
        (say("Tones", "声调"), sounds.tones, "12345", say("5 is the neutral tone.", "5 表示轻声。")),
    ):
        rows = rows.with_columns(pl.col("expected", "heard").str.replace("v", "ü").replace("", "Ø"))
        yield Table(title, columns, rows, note=note, chart=partial(_sound_matrix, rows, every, say))


def _sound_matrix(pairs: pl.DataFrame, every: str, say: Language) -> Matrix:
    # Taking the names from the commonest pairs down keeps those pairs in the picture.
    rows, columns = (
        sorted(every or pairs[side].unique(maintain_order=True).head(_MOST_SOUNDS)) for side in ("expected", "heard")
    )
    counts = {
        (rows.index(expected), columns.index(heard)): count
        for expected, heard, count in pairs.iter_rows()
        if expected in rows and heard in columns
    }
    caption = say("Rows were expected, columns were heard.", "每行是期望，每列是识别结果。")
    if len(counts) < len(pairs):
        caption += say(" The commonest are drawn.", "仅画出最常见的部分。")
    return Matrix(rows, columns, counts, caption)


def _characters(score: Score, name: str, title: str, say: Language) -> Iterator[Table]:
    if not score.sounds:
        return

    def complete(batch: pl.DataFrame) -> list[Row]:
        rows = batch.with_columns(pl.col("ids").list.head(_MOST_SOURCES), sources=pl.col("ids").list.len()).to_dicts()
        for row in rows:
            syllable, more = row["syllable"], row["sources"] - len(row["ids"])
            row["syllable"] = with_tone_mark(syllable)
            row["reading"] = with_tone_mark(f"{syllable}{row['tone']}")
            row["other_readings"] = " ".join(map(with_tone_mark, row["other_readings"]))
            row["wrong"] = ", ".join(
                f"{one['character']} {with_tone_mark(syllable + str(one['tone']))} ×{one['count']}"
                for one in row["wrong"]
            )
            row["ids"] = ", ".join(row["ids"]) + (say(f" and {more:,} more", f"，另有 {more:,} 条") if more else "")
        return rows

    columns = (
        Column("character", say("Expected", "期望字")),
        Column("reading", say("Reading", "读音")),
        Column("syllable", say("Syllable", "音节"), depth=Depth.WORKBOOK),
        Column("tone", say("Tone", "声调"), "count", Depth.WORKBOOK),
        Column("other_readings", say("Other readings", "多音字其他读音")),
        Column("count", say("Count", "错字数量"), "count"),
        Column("wrong", say("Written as", "错字")),
        Column("ids", say("In trials", "来源样本"), depth=Depth.WORKBOOK),
    )
    yield Table(title, columns, getattr(score.sounds, name), complete=complete)
