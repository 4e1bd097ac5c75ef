"""Describes a score, a comparison or an audit as a report."""

from typing import TYPE_CHECKING, TypeAlias

from earbench.model.errors import some
from earbench.report.description import Notice, Report
from earbench.report.language import Language
from earbench.scoring.score import Score

if TYPE_CHECKING:
    from earbench.auditing.audit import Audit
    from earbench.scoring.comparison import Comparison

Findings: TypeAlias = "Score | Comparison | Audit"


def describe(found: Findings, lang: str | None = None) -> Report:
    """With no `lang`, the language is that of the references."""
    # Each verb imports only its own description: a short run is mostly imports.
    if isinstance(found, Score):
        from earbench.report.content.score import describe_score

        return describe_score(found, lang)

    from earbench.scoring.comparison import Comparison

    if isinstance(found, Comparison):
        from earbench.report.content.comparison import describe_comparison

        return describe_comparison(found, lang)

    from earbench.report.content.audit import describe_audit

    return describe_audit(found, lang)


def with_cases(notice: Notice, say: Language) -> str:
    """A notice and the first few of its cases."""
    if not notice.cases:
        return notice.text
    few = [case[:200] for case in notice.cases[:5]]
    more = " 等" if len(notice.cases) > len(few) else ""
    return say(f"{notice.text}: {some([*few, *notice.cases[5:]])}", f"{notice.text}：{'、'.join(few)}{more}")
