"""`earbench compare`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from earbench.api.arguments import PathLike, Source, several

if TYPE_CHECKING:
    from earbench.scoring.comparison import Comparison


def compare(
    a: Source,
    b: Source,
    *,
    ref: Source | None = None,
    by: str | Iterable[str] = (),
    where: str | None = None,
    require: str | Iterable[str] = (),
    fail_on_regression: bool = False,
    evidence: str = "default",
    normalize: str = "default",
    unit: str = "mixed",
    ignore: str | Iterable[str] = (),
    equivalents: PathLike | None = None,
    dictionary: PathLike | None = None,
    keywords: PathLike | None = None,
    meta: PathLike | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    tier: str | None = None,
    format: str | None = None,
    details: PathLike | None = None,
    report: PathLike | Iterable[PathLike] = (),
    lang: str | None = None,
    embed_audio: bool = False,
) -> Comparison:
    """Compares system `b` with the baseline `a` on the cases that both have.

    Each is a run folder or a table with `ref` and `hyp`, or, with `ref`, anything that `score` takes as
    hypotheses. The options are those of the command line.
    """
    from dataclasses import replace

    from earbench.api.inputs import add_columns, read_pairs
    from earbench.api.outputs import Outputs
    from earbench.api.rules import read_rules
    from earbench.conditions.parse import parse_condition
    from earbench.criteria.limits import parse_criterion
    from earbench.formats.tables import Layout
    from earbench.scoring.comparison import compare_scores
    from earbench.scoring.regressions import check_change_criteria, judge_change, regression_verdicts
    from earbench.scoring.score import score_pairs

    outputs = Outputs(details, report, lang, embed_audio, [a, b, ref, meta, keywords, equivalents, dictionary])
    limits = [parse_criterion(text) for text in several(require)]
    check_change_criteria(limits, evidence)
    condition = parse_condition(where) if where else None
    rules = read_rules(normalize, unit, ignore, equivalents, dictionary)

    layout = Layout(columns or {}, sheet, tier, format)
    pairs = (read_pairs(side, None, layout) if ref is None else read_pairs(ref, side, layout) for side in (a, b))
    first, second = (score_pairs(add_columns(side, meta, keywords), rules) for side in pairs)
    found = compare_scores(first, second, several(by), condition)
    verdicts = [judge_change(limit, found.overall, evidence) for limit in limits]
    found = replace(found, verdicts=(*verdicts, *(regression_verdicts(found) if fail_on_regression else ())))
    outputs.write(found, lambda: found.changed)
    return found
