"""`earbench audit`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from earbench.api.arguments import PathLike, Source, check_outputs, several

if TYPE_CHECKING:
    from earbench.auditing.audit import Audit


def audit(
    cases: Source,
    *,
    hyp: PathLike | Iterable[Source] = (),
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
) -> Audit:
    """Checks a test set's labels against the prompts that were read, and against what systems heard.

    Each of `hyp` is one system's output. So is each column of `cases` whose name starts with `hyp`.
    """
    from earbench.api.inputs import read_rules, read_systems
    from earbench.auditing.audit import audit_cases, check_audit_criteria
    from earbench.auditing.labels import RiskLevels
    from earbench.criteria.limits import parse_criterion
    from earbench.formats import export
    from earbench.formats.tables import Layout
    from earbench.report.write import check_reports, write_reports

    reports, others = [Path(path) for path in several(report)], several(hyp)  # type: ignore[type-var]
    check_reports(reports)
    check_outputs([*reports, *several(details)], [cases, *others, equivalents, dictionary])
    if details:
        export.check_ending(Path(details))
    limits = [parse_criterion(text) for text in several(require)]
    check_audit_criteria(limits)
    levels = RiskLevels(max(risk_levels), min(risk_levels))
    rules = read_rules(normalize, "mixed", ignore, equivalents, dictionary)

    table, systems, inputs = read_systems(cases, others, Layout(columns or {}, sheet, tier, format))
    found = audit_cases(table, systems, inputs, rules, levels, limits)
    if details:
        export.write_table(found.details.lazy(), Path(details))
    write_reports(found, reports)
    return found
