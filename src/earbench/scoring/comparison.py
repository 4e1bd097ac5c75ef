"""What changed between two systems on the same cases, and whether it is more than chance."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import polars as pl

from earbench.conditions.parse import Condition
from earbench.model.errors import InputError
from earbench.model.verdict import Status, Verdict, status_of
from earbench.scoring.metrics import RIGHT, Rate, available
from earbench.scoring.results import Results
from earbench.scoring.score import Score
from earbench.scoring.slices import slice_keys
from earbench.scoring.summary import summarise
from earbench.scoring.verdicts import rows_meeting
from earbench.stats.paired import paired_difference, still_significant
from earbench.text.compare import differences
from earbench.text.normalize import Normalizer

COMPARED = (
    "error_rate",
    "sentence_error_rate",
    "sentence_accuracy",
    "keyword_error_rate",
    "field_error_rate",
    "false_acceptance_rate",
)
COUNTS = ("newly_broken", "newly_fixed")


@dataclass(frozen=True)
class Change:
    """A rate in both systems. `difference` is B minus A."""

    a: float
    b: float
    difference: float
    interval: tuple[float, float]
    p_value: float
    # At 5%. Among slices this allows for how many were tested (Holm).
    significant: bool
    worse: bool
    # Significantly worse on these rows, even if too few speakers show that it would be for speakers at large.
    regressed: bool
    p_value_by_row: float
    # The difference, exactly, and the size of its base.
    net: int
    base: int


@dataclass(frozen=True)
class Group:
    """All the rows, or one slice of them."""

    by: dict[str, Any]
    n: int
    changes: dict[str, Change]
    newly_broken: list[str]
    newly_fixed: list[str]

    def to_dict(self) -> dict[str, Any]:
        changes = {name: asdict(change) for name, change in self.changes.items()}
        return {
            **({"by": self.by} if self.by else {}),
            "n": self.n,
            **changes,
            **{name: getattr(self, name) for name in COUNTS},
        }


@dataclass(frozen=True, repr=False)
class Comparison:
    # Both scores cover the same rows, in the same order.
    a: Score
    b: Score
    overall: Group
    slices: tuple[Group, ...]
    # Cases that only one side has, which are left out.
    only_a: tuple[str, ...]
    only_b: tuple[str, ...]
    verdicts: tuple[Verdict, ...] = ()

    @property
    def signature(self) -> str:
        return self.a.signature

    @property
    def changed(self) -> pl.DataFrame:
        """The rows whose errors or outcome differ, the most damaged first."""
        a, b = self.a.results.trials, self.b.results.trials
        sides = (
            side[name].alias(f"{name}_{label}")
            for name in ("hyp", "errors", "outcome")
            for label, side in (("a", a), ("b", b))
        )
        rows = a.select("id", *self.a.results.factors, "ref", *sides)
        change = pl.col("errors_b") - pl.col("errors_a")
        return rows.filter((change != 0) | (pl.col("outcome_a") != pl.col("outcome_b"))).sort(
            change, descending=True, maintain_order=True
        )

    @property
    def status(self) -> Status:
        # A regression could hide in the cases that were left out.
        whole = self.a.status == self.b.status == Status.DONE and not (self.verdicts and (self.only_a or self.only_b))
        return status_of(self.verdicts, complete=whole)

    def to_dict(self) -> dict[str, Any]:
        return {
            "signature": self.signature,
            **{
                name: {**score.overall, "missing": score.missing, "extra": score.extra}
                for name, score in (("a", self.a), ("b", self.b))
            },
            "overall": self.overall.to_dict(),
            "slices": [group.to_dict() for group in self.slices],
            "only_a": list(self.only_a),
            "only_b": list(self.only_b),
            "verdicts": [asdict(verdict) for verdict in self.verdicts],
        }

    def __repr__(self) -> str:
        broken, fixed = len(self.overall.newly_broken), len(self.overall.newly_fixed)
        return f"<Comparison: {self.overall.n:,} trials, {broken:,} newly broken, {fixed:,} newly fixed>"


def compare_scores(a: Score, b: Score, by: Sequence[str], where: Condition | None) -> Comparison:
    ids_a, ids_b = a.results.trials["id"], b.results.trials["id"]
    in_b, in_a = ids_a.is_in(ids_b.implode()), ids_b.is_in(ids_a.implode())
    if not in_b.any():
        raise InputError(f"{a.source.inputs[-1]} and {b.source.inputs[-1]} have no id in common.")
    ours = a.results.where(in_b & rows_meeting(where, a.results.trials) if where else in_b)
    theirs = b.results.where(ids_b.is_in(ours.trials["id"].implode()))
    theirs = replace(theirs, trials=ours.trials.select("id").join(theirs.trials, on="id", maintain_order="left"))
    # References that differ only in how they are written, such as by punctuation, are the same reference.
    first, second = ours.trials, theirs.trials
    if len(odd := _other_references(first, second, a)):
        raise InputError(
            f"case '{odd[0]}' has different references in {a.source.inputs[0]} and {b.source.inputs[0]}."
            " Give one with --ref."
        )

    rates = [
        rate
        for rate in available(first)
        if isinstance(rate, Rate) and rate.name in COMPARED and rate in available(second)
    ]
    table = _paired(first, second, rates)
    slices: list[Group] = []
    for spec in by:
        keys = slice_keys(first, spec)
        members = (
            keys.with_row_index("__member__")
            .group_by(keys.columns)
            .agg("__member__")
            .sort(keys.columns, nulls_last=True)
        )
        slices += [_group(table[row.pop("__member__")], rates, row) for row in members.iter_rows(named=True)]
    return Comparison(
        _narrowed(a, ours, where),
        _narrowed(b, theirs, where),
        _group(table, rates, {}),
        _allowing_for_many(slices),
        tuple(ids_a.filter(~in_b)),
        tuple(ids_b.filter(~in_a)),
    )


def _other_references(first: pl.DataFrame, second: pl.DataFrame, score: Score) -> pl.Series:
    differ = first["ref"] != second["ref"]
    texts = Normalizer(score.rules).compare(first["ref"].filter(differ), second["ref"].filter(differ))
    return first["id"].filter(differ).filter(differences(texts.ref, texts.hyp, "mixed", None).errors > 0)


def _narrowed(score: Score, results: Results, where: Condition | None) -> Score:
    return replace(score, results=results, summary=summarise(results.trials, score.summary.metrics), where=where)


def _paired(first: pl.DataFrame, second: pl.DataFrame, rates: list[Rate]) -> pl.DataFrame:
    def side(rows: pl.DataFrame, label: str) -> pl.DataFrame:
        parts = (
            part.cast(pl.Int64).alias(f"{rate.name}:{what}:{label}")
            for rate in rates
            for what, part in (("y", rate.count), ("n", rate.base))
        )
        return rows.select(RIGHT.alias(f"right:{label}"), *parts)

    table = side(first, "a").hstack(side(second, "b")).with_columns(first["id"])
    for rows in (second, first):
        if "speaker" in rows.columns:
            alone = pl.when(pl.col("speaker").is_null()).then("row")
            table = table.with_columns(rows.select(speaker=pl.struct("speaker", alone).rank("dense")))
    return table


def _group(table: pl.DataFrame, rates: list[Rate], by: dict[str, Any]) -> Group:
    speakers = table["speaker"].to_numpy() if "speaker" in table.columns else None
    changes = {}
    for rate in rates:
        ya, na, yb, nb = (table[f"{rate.name}:{what}:{label}"].to_numpy() for label in "ab" for what in "yn")
        if nb.sum() and (found := paired_difference(yb - ya, na, speakers)):
            a, b = float(ya.sum() / na.sum()), float(yb.sum() / nb.sum())
            worse = found.value < 0 if rate.higher_is_better else found.value > 0
            # A share of the trials cannot change by more than all of them.
            most = math.inf if rate.of == "tokens" else 1
            changes[rate.name] = Change(
                a,
                b,
                found.value,
                (max(found.low, -most), min(found.high, most)),
                found.p_value,
                significant=found.p_value < 0.05,
                worse=worse,
                regressed=worse and found.p_value_by_row < 0.05,
                p_value_by_row=found.p_value_by_row,
                net=int((yb - ya).sum()),
                base=int(na.sum()),
            )
    before, after = table["right:a"], table["right:b"]
    return Group(
        by,
        len(table),
        changes,
        table["id"].filter(before & ~after).to_list(),
        table["id"].filter(after & ~before).to_list(),
    )


def _allowing_for_many(slices: list[Group]) -> tuple[Group, ...]:
    """Among twenty slices, one would pass for significant by chance."""
    for name in COMPARED:
        tested = [group.changes for group in slices if name in group.changes]
        at_large = still_significant([changes[name].p_value for changes in tested])
        by_row = still_significant([changes[name].p_value_by_row for changes in tested])
        for changes, significant, shown in zip(tested, at_large, by_row, strict=True):
            changes[name] = replace(changes[name], significant=significant, regressed=changes[name].worse and shown)
    return tuple(slices)
