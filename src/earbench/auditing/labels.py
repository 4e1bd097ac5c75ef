"""Which labels to doubt: those far from the prompt that was read, and those that systems contradict alike."""

from dataclasses import dataclass, replace

import polars as pl

from earbench.model.errors import InputError
from earbench.text import tokens
from earbench.text.compare import differences
from earbench.text.normalize import Normalizer
from earbench.text.pinyin import Pronouncer
from earbench.text.rules import Rules

RISKS = pl.Enum(["low", "medium", "high"])


@dataclass(frozen=True)
class RiskLevels:
    """A label is low risk from the first similarity up, and high risk below the second."""

    low_from: float = 0.9
    high_below: float = 0.7

    def __post_init__(self) -> None:
        if not 0 <= self.high_below <= self.low_from <= 1:
            raise InputError("the risk levels are two similarities from 0 to 1, such as 0.9,0.7.")


def label_risk(cases: pl.DataFrame, rules: Rules, levels: RiskLevels) -> pl.DataFrame:
    """Adds `similarity` and `risk`. A row with no prompt has neither."""
    texts = Normalizer(replace(rules, unit="word")).compare(cases["script"].fill_null(""), cases["ref"])
    differs = texts.ref != texts.hyp
    rows = differs.arg_true()

    def counted(side: pl.Series, name: str) -> pl.DataFrame:
        words = pl.DataFrame({"row": rows, "word": tokens.split(side.filter(differs), "word")}).explode("word")
        return words.drop_nulls().group_by("row", "word").len(name).cast({name: pl.Float64})

    a, b = pl.col("a").fill_null(0), pl.col("b").fill_null(0)
    cosines = (
        counted(texts.ref, "a")
        .join(counted(texts.hyp, "b"), on=["row", "word"], how="full", coalesce=True)
        .group_by("row")
        .agg(cosine=((a * b).sum() / ((a * a).sum() * (b * b).sum()).sqrt()).fill_nan(0).round(9))
    )
    similarity = pl.repeat(1.0, len(cases), eager=True).scatter(cosines["row"], cosines["cosine"])
    value = pl.col("similarity")
    risk = (value < levels.low_from).cast(pl.UInt8) + (value < levels.high_below).cast(pl.UInt8)
    return cases.with_columns(similarity=pl.when(pl.col("script").is_not_null()).then(similarity)).with_columns(
        risk=pl.lit(pl.Series(RISKS.categories, dtype=RISKS)).gather(risk)
    )


def risk_summary(rated: pl.DataFrame, by: str | None = None) -> pl.DataFrame:
    """`n`, the count at each risk, the mean similarity and the share at high risk. The worst group comes first."""
    risk = pl.col("risk")
    totals = {
        "n": pl.len(),
        **{name: (risk == name).sum() for name in RISKS.categories},
        "unrated": risk.null_count(),
        "mean_similarity": pl.col("similarity").mean(),
        "high_risk_rate": (risk == "high").mean(),
    }
    if by is None:
        return rated.select(**totals)
    return rated.group_by(by).agg(**totals).sort("high_risk_rate", by, descending=[True, False], nulls_last=True)


def contradicted(cases: pl.DataFrame, systems: list[pl.Series], rules: Rules) -> pl.DataFrame:
    """The labels in which most of the systems, and at least two, make the very same edit.

    Each system's texts are in the order of the cases, and null where it has none.
    """
    pronouncer, found = Pronouncer(rules.dictionary), []
    for number, heard in enumerate(systems):
        texts = Normalizer(rules).compare(cases["ref"], heard.fill_null(""))
        # Systems that all say nothing agree only that the clip is hard.
        hyp = texts.hyp.zip_with(texts.hyp.str.contains(r"\S"), texts.ref)
        edits = differences(texts.ref, hyp, rules.unit, pronouncer).edits
        found.append(edits.select("row", "at", "op", "ref", "hyp", "sound", system=number))
    agreed = (
        pl.concat(found)
        .group_by("row", "at", "op", "ref", "hyp", maintain_order=True)
        .agg(pl.col("sound").first(), systems=pl.col("system").n_unique(), system=pl.col("system").first())
        .filter(pl.col("systems") >= max(2, len(systems) // 2 + 1))
        .sort("row", "at", maintain_order=True)
        .group_by("row", maintain_order=True)
        .agg(
            pl.col("systems").max(),
            pl.col("system").first(),
            edits=pl.struct("op", "at", "ref", "hyp", "sound"),
        )
    )
    heard_as = [systems[system][row] for row, system in agreed.select("row", "system").iter_rows()]
    labels = cases.select(pl.selectors.by_name("id", "labeller", "ref", require_all=False))[agreed["row"]]
    table = labels.with_columns(pl.Series("hyp", heard_as, pl.String), agreed["systems"], agreed["edits"])
    return table.sort("systems", pl.col("edits").list.len(), descending=True, maintain_order=True)
