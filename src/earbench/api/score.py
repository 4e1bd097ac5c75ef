"""`earbench score`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from earbench.api.arguments import PathLike, Source, several

if TYPE_CHECKING:
    from earbench.scoring.score import Score


def score(
    source: Source,
    hyp: Source | None = None,
    *,
    by: str | Iterable[str] = (),
    where: str | None = None,
    require: str | Iterable[str] = (),
    criteria: PathLike | Iterable[PathLike] = (),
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
    counts_only: bool = False,
    details: PathLike | None = None,
    report: PathLike | Iterable[PathLike] = (),
    lang: str | None = None,
    embed_audio: bool = False,
) -> Score:
    """Scores a run folder, a table with `ref` and `hyp`, or references against hypotheses.

    Each side may be a file, a list of texts, a mapping from id to text, or a data frame. Two strings that
    do not name files are one utterance. The options are those of the command line.
    """
    from concurrent.futures import ThreadPoolExecutor

    from earbench.api.inputs import add_columns, read_pairs
    from earbench.formats.tables import Layout

    # Large files take about as long to read as the scorer takes to import, so the two go side by side.
    with ThreadPoolExecutor(1) as thread:
        reading = thread.submit(read_pairs, source, hyp, Layout(columns or {}, sheet, tier, format))

        from earbench.api.outputs import Outputs
        from earbench.api.rules import read_rules
        from earbench.conditions.parse import parse_condition
        from earbench.criteria.limits import parse_criterion
        from earbench.scoring.score import score_pairs
        from earbench.scoring.verdicts import check_criteria

    files = several(criteria)
    outputs = Outputs(
        details, report, lang, embed_audio, [source, hyp, meta, keywords, equivalents, dictionary, *files]
    )
    limits = [parse_criterion(text) for text in several(require)]
    if files:
        from earbench.criteria.files import read_criteria

        limits += [criterion for path in files for criterion in read_criteria(Path(path))]
    check_criteria(limits, evidence)
    condition = parse_condition(where) if where else None
    rules = read_rules(normalize, unit, ignore, equivalents, dictionary)

    pairs = add_columns(reading.result(), meta, keywords)
    found = score_pairs(
        pairs,
        rules,
        by=several(by),
        where=condition,
        criteria=limits,
        evidence=evidence,
        counts_only=counts_only,
    )
    outputs.write(found, lambda: found.details)
    return found
