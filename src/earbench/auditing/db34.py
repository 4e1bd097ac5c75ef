"""What DB34/T 3609-2020 asks of a test set: the speech of 4.2.1, the scenes of table 1, the coverage of table 2."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

import polars as pl

from earbench.auditing.recordings import PROBLEMS, Recordings
from earbench.criteria.judge import verdict_of
from earbench.criteria.limits import parse_criterion
from earbench.model.verdict import Verdict
from earbench.text.pinyin import Pronouncer
from earbench.text.tokens import HAN

NAME = "db34-t-3609"
# Each rule of 4.2.1, as the cases that break it. The last two only warn.
_RATE, _LENGTH = pl.col("per_minute"), pl.col("speech_s")
RULES = {
    "4.2.1b-rate": ~_RATE.is_between(60, 300),
    "4.2.1b-length": _LENGTH > 60,
    "4.2.1c-pause": pl.col("longest_pause_s") > 2,
    "4.2.1b-exception": _LENGTH.is_between(30, 60, closed="right"),
    "4.2.1c-unit": pl.col("shortest_sound_s") < 0.2,
}
WARNINGS = ("4.2.1b-exception", "4.2.1c-unit")
_WORDS = {
    "age_group": {
        "child": "child children kid 儿童 兒童 小孩",
        "adult": "adult adults 中青年 成人 成年人 青年 中年",
        "elder": "elder elderly senior 老年 老年人 老人",
    },
    "sex": {"female": "female f woman 女 女性 女声", "male": "male m man 男 男性 男声"},
}
_SCENARIOS = ("scenario", "domain", "intent", "应用场景", "场景")
# Measured levels are volumes in steps of this size.
_VOLUME_STEP_DB = 6
_LENGTH_EDGES = (4, 10)
_SCHEMA: dict[str, Any] = {
    **dict.fromkeys(("rule", "kind", "category"), pl.String),
    "n": pl.Int64,
    "share": pl.Float64,
    "required": pl.Boolean,
}


def breaches(recordings: Recordings) -> pl.DataFrame:
    """`id`, `rule` and the `value` that breaks it."""
    rows = recordings.rows
    return pl.concat(
        rows.filter(breaks).select("id", rule=pl.lit(rule), value=pl.col(breaks.meta.root_names()[0]))
        for rule, breaks in RULES.items()
    )


def categories(cases: pl.DataFrame, recordings: Recordings | None) -> pl.DataFrame:
    """Each category that the standard asks for, by kind of test. A rule is met if none that it requires is empty."""
    table = _factors(cases, recordings)
    rows = []
    for (kind,), some in table.group_by("kind", maintain_order=True):
        if kind != "background":
            asked = _for_text(some) if kind == "synthesis" else _for_speech(some, kind)
            rows += [(rule, kind, name, n, n / len(some), required) for rule, name, n, required in asked]
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def verdicts(table: pl.DataFrame, recordings: Recordings | None) -> Iterator[Verdict]:
    def none_of(name: str, metric: str, count: int | None, n: int) -> Verdict:
        criterion = replace(parse_criterion(f"{metric}<=0"), id=name)
        return verdict_of(criterion, None if count is None else Fraction(count), n, None, 0, "none")

    if not len(table) or (table["kind"] != "synthesis").any():
        counts, n = (recordings.counts, len(recordings.rows)) if recordings else ({}, 0)
        yield from (none_of(f"audio-{problem}", problem, counts.get(problem), n) for problem in PROBLEMS)
        for rule, breaks in RULES.items():
            broken = recordings.rows.select(breaks).to_series().drop_nulls() if recordings else pl.Series([])
            if rule not in WARNINGS:
                yield none_of(rule, "breaches", int(broken.sum()) if len(broken) else None, len(broken))
    for (kind, rule), some in table.filter("required").group_by("kind", "rule", maintain_order=True):
        yield none_of(f"{rule}-{kind}", "missing_categories", int((some["n"] == 0).sum()), len(some))


def _factors(cases: pl.DataFrame, recordings: Recordings | None) -> pl.DataFrame:
    def text(*names: str) -> pl.Expr:
        given = (pl.col(name).cast(pl.String) for name in names if name in cases.columns)
        return pl.coalesce(*given, pl.lit(None, pl.String)).str.strip_chars().str.to_lowercase()

    def number(name: str) -> pl.Expr:
        return text(name).cast(pl.Float64, strict=False)

    def one_of(name: str) -> pl.Expr:
        meanings = {word: meaning for meaning, words in _WORDS[name].items() for word in words.split()}
        return text(name).replace_strict(meanings, default=None, return_dtype=pl.String)

    dba, ref = number("noise_dba"), pl.col("ref").fill_null("")
    band = pl.when(dba <= 50).then(pl.lit("quiet")).when(dba.is_between(60, 65)).then(pl.lit("noisy"))
    level = pl.lit(recordings.rows["active_dbfs"]) if recordings else pl.lit(None, pl.Float64)
    # Counted from the middle one, so that two levels a hair apart are never two volumes.
    step = ((level - level.median()) / _VOLUME_STEP_DB).round() * _VOLUME_STEP_DB + level.median().round()
    is_named = cases.select(text("volume", "音量", "speech_dbfs").count()).item() if len(cases) else 0
    return cases.select(
        ref,
        kind=text("kind").fill_null("asr"),
        **{name: one_of(name) for name in _WORDS},
        **{name: number(name) for name in ("distance_m", "rt60_s", "snr_db", "noise_dba")},
        band=pl.coalesce(text("noise_band"), band),
        volume=text("volume", "音量", "speech_dbfs") if is_named else pl.format("{} dBFS", step.cast(pl.Int64)),
        scenario=text(*_SCENARIOS),
        length=ref.str.count_matches(rf"[{HAN}]|[A-Za-z']+|\d"),
        text_type=text("text_type", "文本类型"),
    )


Asked = Iterator[tuple[str, str, int, bool]]


def _count(rows: pl.DataFrame, condition: pl.Expr) -> int:
    return len(rows.filter(condition))


def _for_speech(rows: pl.DataFrame, kind: str) -> Asked:
    room = pl.col("rt60_s").is_between(0.65 * 0.95, 0.65 * 1.05)
    snr, dba = pl.col("snr_db").round(), pl.col("noise_dba")
    yield "table1-scene", "scene 1", _count(rows, room & (snr == 15) & (dba <= 45)), True
    yield "table1-scene", "scene 2", _count(rows, room & (snr == 10) & dba.is_between(45, 60)), False
    for column, rule in (("age_group", "table2-age"), ("sex", "table2-sex")):
        yield from ((rule, value, _count(rows, pl.col(column) == value), True) for value in _WORDS[column])
    yield "table2-distance", "near", _count(rows, pl.col("distance_m") <= 1), True
    yield "table2-distance", "far", _count(rows, pl.col("distance_m") > 1), True
    yield from (("table2-noise", band, _count(rows, pl.col("band") == band), True) for band in ("quiet", "noisy"))
    yield from _several("table2-volume", rows["volume"])
    if kind not in ("wake", "voiceprint"):
        yield from _several("table2-scenario", rows["scenario"])
        short, medium = _LENGTH_EDGES
        length = pl.col("length")
        longer = pl.when(length > medium).then(pl.lit(f">{medium}")).when(length > short)
        names = longer.then(pl.lit(f"{short + 1}-{medium}")).when(length > 0).then(pl.lit(f"1-{short}"))
        yield from _several("table2-length", rows.select(names).to_series())


def _several(rule: str, values: pl.Series) -> Asked:
    counts = values.drop_nulls().alias("value").value_counts().sort("value").rows()
    yield from ((rule, value, n, True) for value, n in counts)
    yield from ((rule, name, 0, True) for name in ("a first", "a second")[len(counts) :])


def _for_text(rows: pl.DataFrame) -> Asked:
    pronouncer = Pronouncer()
    characters = rows["ref"].str.extract_all(f"[{HAN}]").explode().drop_nulls().unique()
    polyphones = [character for character in characters if len(pronouncer.common(character)) > 1]
    ref = pl.col("ref")
    plain = ref.str.replace_all("<[^<>]*>", "")
    han, latin = plain.str.contains(f"[{HAN}]"), plain.str.contains("[A-Za-z]{2}")
    kinds = {
        "polyphone": plain.str.contains_any(polyphones) if polyphones else pl.lit(False),
        "phone number": plain.str.contains(
            r"(?:^|[^\d.])(?:1[3-9]\d(?:[- ]?\d{4}){2}|0\d{2,3}[- ]?\d{7,8}|[48]00[- ]?\d{3}[- ]?\d{4})(?:$|\D)"
        ),
        "English": latin & ~han,
        "mixed": latin & han,
        # No program can tell a poem or a name from other text.
        "domain": pl.col("text_type").is_in(["domain", "领域", "课文", "成语", "诗词", "人名"]),
        "marked-up": ref.str.contains(r"<[A-Za-z][^<>]*>|\[[^\[\]]+\]"),
    }
    yield from (("table2-text", name, _count(rows, condition), True) for name, condition in kinds.items())
