"""Everything that an audit finds, in one record."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from typing import Any

import polars as pl

from earbench.auditing import db34
from earbench.auditing.coverage import Coverage, coverage_of
from earbench.auditing.labels import RiskLevels, contradicted, label_risk, risk_summary
from earbench.auditing.recordings import PROBLEMS, Recordings, check_audio
from earbench.criteria.judge import check_limit, verdict_of
from earbench.criteria.limits import Criterion
from earbench.model.errors import unknown
from earbench.model.verdict import Status, Verdict, status_of
from earbench.text.rules import Rules

_RATES = ("high_risk_rate", "mean_similarity")
_METRICS = (*_RATES, "contradicted", *PROBLEMS, "empty_cells")


@dataclass(frozen=True, repr=False)
class Audit:
    signature: str
    inputs: tuple[str, ...]
    # The cases, with `similarity` and `risk` if they have a `script`, and what was found in their audio.
    details: pl.DataFrame
    levels: RiskLevels
    # None with fewer than two systems.
    contradicted: pl.DataFrame | None
    coverage: Coverage
    # None if the cases have no audio, or it was left out.
    recordings: Recordings | None
    # The categories of the standard's table 2, with their shares, if it was asked for.
    categories: pl.DataFrame | None
    verdicts: tuple[Verdict, ...] = ()

    @property
    def risk(self) -> dict[str, Any] | None:
        return risk_summary(self.details).row(0, named=True) if "script" in self.details.columns else None

    @property
    def labellers(self) -> pl.DataFrame | None:
        return risk_summary(self.details, "labeller") if {"script", "labeller"} <= set(self.details.columns) else None

    @property
    def risky(self) -> pl.DataFrame | None:
        """The labels at medium or high risk, the least similar first."""
        if "script" not in self.details.columns:
            return None
        shown = pl.selectors.by_name("id", "labeller", "script", "ref", "similarity", "risk", require_all=False)
        return self.details.filter(pl.col("risk") != "low").select(shown).sort("similarity", maintain_order=True)

    @property
    def breaches(self) -> pl.DataFrame | None:
        """The cases whose speech is outside the standard's limits, if it was asked for."""
        return db34.breaches(self.recordings) if self.recordings and self.categories is not None else None

    @property
    def status(self) -> Status:
        return status_of(self.verdicts, complete=True)

    def to_dict(self) -> dict[str, Any]:
        def rows(table: pl.DataFrame | None) -> list[dict[str, Any]]:
            return [] if table is None else table.to_dicts()

        risk = self.risk and {
            "levels": asdict(self.levels),
            "overall": self.risk,
            "labellers": rows(self.labellers),
            "rows": rows(self.risky),
        }
        return {
            "signature": self.signature,
            "n": len(self.details),
            "label_risk": risk,
            "contradicted": None if self.contradicted is None else rows(self.contradicted),
            "audio": self.recordings and self.recordings.to_dict(),
            "coverage": self.coverage.to_dict(),
            "categories": None if self.categories is None else rows(self.categories),
            "breaches": None if self.breaches is None else rows(self.breaches),
            "verdicts": [asdict(verdict) for verdict in self.verdicts],
        }

    def __repr__(self) -> str:
        return f"<Audit: {len(self.details):,} cases>"


def check_audit_criteria(criteria: Sequence[Criterion], standard: str | None = None) -> None:
    if standard and standard.lower() not in (db34.NAME, "db34"):
        raise unknown("standard", standard, [db34.NAME])
    for criterion in criteria:
        if criterion.metric not in _METRICS:
            raise unknown("metric of an audit", criterion.metric, _METRICS)
        check_limit(criterion.id, criterion.limit, is_rate=criterion.metric in _RATES)


def audit_cases(
    cases: pl.DataFrame,
    systems: list[pl.Series],
    inputs: tuple[str, ...],
    rules: Rules,
    levels: RiskLevels,
    criteria: Sequence[Criterion],
    *,
    by: Sequence[str] = (),
    standard: str | None = None,
    listens: bool = True,
    jobs: int = 1,
) -> Audit:
    coverage = coverage_of(cases, by)
    has_audio = listens and "audio" in cases.columns and cases["audio"].count() > 0
    recordings = check_audio(cases, jobs) if has_audio else None
    categories = db34.categories(cases, recordings) if standard else None
    cases = cases.rename({name: f"{name}_input" for name in ("similarity", "risk") if name in cases.columns})
    rated = label_risk(cases, rules, levels) if "script" in cases.columns else cases
    found = Audit(
        rules.signature,
        inputs,
        recordings.added_to(rated) if recordings else rated,
        levels,
        contradicted(cases, systems, rules) if len(systems) > 1 else None,
        coverage,
        recordings,
        categories,
    )
    values: dict[str, Fraction | float | None] = {"empty_cells": Fraction(coverage.empty_cells)}
    if recordings:
        values |= {name: Fraction(count) for name, count in recordings.counts.items()}
    if (risk := found.risk) and (judged := risk["n"] - risk["unrated"]):
        values |= {
            "high_risk_rate": Fraction(risk["high"], judged),
            "mean_similarity": risk["mean_similarity"],
        }
    if found.contradicted is not None:
        values["contradicted"] = Fraction(len(found.contradicted))
    # An audit is about these very cases, so no sample is too small.
    verdicts = (
        verdict_of(criterion, values.get(criterion.metric), len(cases), None, 0, "none") for criterion in criteria
    )
    return replace(found, verdicts=(*verdicts, *(() if categories is None else db34.verdicts(categories, recordings))))
