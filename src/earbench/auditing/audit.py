"""Everything that an audit finds, in one record."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from typing import Any

import polars as pl

from earbench.auditing.labels import RiskLevels, contradicted, label_risk, risk_summary
from earbench.criteria.judge import check_limit, verdict_of
from earbench.criteria.limits import Criterion
from earbench.model.errors import unknown
from earbench.model.verdict import Status, Verdict, status_of
from earbench.text.rules import Rules

_METRICS = ("high_risk_rate", "mean_similarity", "contradicted")


@dataclass(frozen=True, repr=False)
class Audit:
    signature: str
    inputs: tuple[str, ...]
    # The cases, with `similarity` and `risk` if they have a `script`.
    details: pl.DataFrame
    levels: RiskLevels
    # None with fewer than two systems.
    contradicted: pl.DataFrame | None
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
            "verdicts": [asdict(verdict) for verdict in self.verdicts],
        }

    def __repr__(self) -> str:
        return f"<Audit: {len(self.details):,} cases>"


def check_audit_criteria(criteria: Sequence[Criterion]) -> None:
    for criterion in criteria:
        if criterion.metric not in _METRICS:
            raise unknown("metric of an audit", criterion.metric, _METRICS)
        check_limit(criterion.id, criterion.limit, is_rate=criterion.metric != "contradicted")


def audit_cases(
    cases: pl.DataFrame,
    systems: list[pl.Series],
    inputs: tuple[str, ...],
    rules: Rules,
    levels: RiskLevels,
    criteria: Sequence[Criterion],
) -> Audit:
    cases = cases.rename({name: f"{name}_input" for name in ("similarity", "risk") if name in cases.columns})
    rated = label_risk(cases, rules, levels) if "script" in cases.columns else cases
    found = Audit(
        rules.signature,
        inputs,
        rated,
        levels,
        contradicted(cases, systems, rules) if len(systems) > 1 else None,
    )
    values: dict[str, Fraction | float | None] = {}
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
    return replace(found, verdicts=tuple(verdicts))
