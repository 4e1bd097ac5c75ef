"""Everything that scoring finds, in one record."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any

import polars as pl

from earbench.conditions.parse import Condition
from earbench.criteria.limits import Criterion
from earbench.model.errors import InputError
from earbench.model.verdict import Status, Verdict, status_of
from earbench.scoring.commands import Commands, by_command
from earbench.scoring.details import details
from earbench.scoring.metrics import available, find_metric
from earbench.scoring.pairs import Pairs
from earbench.scoring.results import Results, measure
from earbench.scoring.slices import slice_keys
from earbench.scoring.sound_tables import SoundTables, sound_tables
from earbench.scoring.summary import Summary, summarise
from earbench.scoring.verdicts import judge, rows_meeting
from earbench.text.pinyin import Pronouncer
from earbench.text.rules import Rules

# How many of a character's source rows the JSON lists. The data frames have them all.
_IDS_IN_JSON = 20


@dataclass(frozen=True, repr=False)
class Score:
    rules: Rules
    source: Pairs
    results: Results
    summary: Summary
    slicings: tuple[Summary, ...]
    verdicts: tuple[Verdict, ...]
    where: Condition | None = None

    @property
    def signature(self) -> str:
        return self.rules.signature

    @cached_property
    def overall(self) -> dict[str, Any]:
        return self.summary.to_dicts()[0]

    @cached_property
    def slices(self) -> list[dict[str, Any]]:
        return [row for slicing in self.slicings for row in slicing.to_dicts()]

    @cached_property
    def missing(self) -> list[str]:
        trials = self.results.trials
        return trials["id"].filter(trials["outcome"] == "missing").to_list()

    @property
    def extra(self) -> list[str]:
        return list(self.source.extra)

    @cached_property
    def details(self) -> pl.DataFrame:
        return details(self.results)

    @cached_property
    def commands(self) -> Commands | None:
        return None if self.results.edits is None else by_command(self.results.trials)

    @cached_property
    def sounds(self) -> SoundTables | None:
        if self.results.edits is None:
            return None
        return sound_tables(self.results.edits, self.results.trials, Pronouncer(self.rules.dictionary))

    @property
    def status(self) -> Status:
        return status_of(self.verdicts, complete=not (self.source.unplayed or self.source.errors))

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        document = {
            "signature": self.signature,
            "overall": self.overall,
            "slices": self.slices,
            "missing": self.missing,
            "extra": self.extra,
            "verdicts": [asdict(verdict) for verdict in self.verdicts],
        }
        if self.source.run:
            document |= {"unplayed": list(self.source.unplayed), "errors": list(self.source.errors)}
        if self.commands:
            document["commands"] = self.commands.summary.to_dicts()
            document["command_confusions"] = self.commands.confusions.to_dicts()
        if self.sounds:
            document["sounds"] = {
                name: table.with_columns(
                    pl.selectors.by_name("ids", require_all=False).list.head(_IDS_IN_JSON)
                ).to_dicts()
                for name, table in vars(self.sounds).items()
            }
        return document

    def __repr__(self) -> str:
        rate = self.overall["error_rate"]
        shown = "undefined" if rate is None else f"{rate:.2%}"
        return f"<Score: {self.overall['n']:,} trials, error rate {shown}, {self.signature}>"


def score_pairs(
    pairs: Pairs,
    rules: Rules,
    *,
    by: Sequence[str] = (),
    where: Condition | None = None,
    criteria: Sequence[Criterion] = (),
    evidence: str = "default",
    counts_only: bool = False,
) -> Score:
    results = measure(pairs.table, rules, counts_only=counts_only)
    if where:
        results = results.where(rows_meeting(where, results.trials))
    trials = results.trials
    metrics = available(trials)
    for criterion in criteria:
        metric, _ = find_metric(criterion.metric)
        if metric.name == "raw_error_rate" and rules.normalize == "none":
            raise InputError(f"'{criterion.id}': with --normalize none, the raw rate is error_rate.")
        if counts_only and metric not in metrics and metric.name != "response_s":
            raise InputError(f"'{criterion.id}' needs the edits, which --counts-only leaves out.")
    return Score(
        rules,
        replace(pairs, table=pairs.table.clear()),
        results,
        summarise(trials, metrics),
        tuple(summarise(trials, metrics, slice_keys(trials, spec)) for spec in by),
        tuple(verdict for criterion in criteria for verdict in judge(criterion, trials, evidence)),
        where,
    )
