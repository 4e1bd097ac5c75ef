"""`earbench audit`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from earbench.api.arguments import PathLike, Source, several
from earbench.api.staging import check_jobs

if TYPE_CHECKING:
    from earbench.auditing.audit import Audit


def audit(
    cases: Source,
    *,
    hyp: PathLike | Iterable[Source] = (),
    by: str | Iterable[str] = (),
    criteria: str | None = None,
    audio: bool = True,
    jobs: int | None = None,
    risk_levels: tuple[float, float] = (0.9, 0.7),
    require: str | Iterable[str] = (),
    normalize: str = "default",
    ignore: str | Iterable[str] = (),
    equivalents: PathLike | None = None,
    dictionary: PathLike | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    tier: str | None = None,
    format: str | None = None,
    details: PathLike | None = None,
    report: PathLike | Iterable[PathLike] = (),
    lang: str | None = None,
    embed_audio: bool = False,
) -> Audit:
    """Checks a test set's audio, its coverage, and its labels against the prompts and what systems heard.

    Each of `by` names factors to cross, such as "sex,age_group". `criteria` names a standard: "db34-t-3609".
    Each of `hyp` is one system's output. So is each column of `cases` whose name starts with `hyp`.
    """
    from earbench.api.inputs import read_systems
    from earbench.api.outputs import Outputs
    from earbench.api.rules import read_rules
    from earbench.auditing.audit import audit_cases, check_audit_criteria
    from earbench.auditing.labels import RiskLevels
    from earbench.criteria.limits import parse_criterion
    from earbench.formats.tables import Layout
    from earbench.workers.cores import core_count

    others = several(hyp)  # type: ignore[type-var]
    outputs = Outputs(details, report, lang, embed_audio, [cases, *others, equivalents, dictionary])
    limits = [parse_criterion(text) for text in several(require)]
    check_audit_criteria(limits, criteria)
    check_jobs(jobs)
    levels = RiskLevels(max(risk_levels), min(risk_levels))
    rules = read_rules(normalize, "mixed", ignore, equivalents, dictionary)

    table, systems, inputs = read_systems(cases, others, Layout(columns or {}, sheet, tier, format))
    found = audit_cases(
        table,
        systems,
        inputs,
        rules,
        levels,
        limits,
        by=several(by),
        standard=criteria,
        listens=audio,
        jobs=jobs or core_count(),
    )
    outputs.write(found, lambda: found.details)
    return found
