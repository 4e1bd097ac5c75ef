"""For a test set that repeats a short list of commands: how each one fares, and what it is taken for."""

from dataclasses import dataclass

import polars as pl

from earbench.scoring.metrics import METRICS, RIGHT
from earbench.scoring.summary import Summary, summarise

MAX_COMMANDS = 500
_SHOWN = ("n", "sentence_accuracy", "rejection_rate", "timeout_rate", "error_rate")


@dataclass(frozen=True)
class Commands:
    summary: Summary
    # `command`, `heard`, `outcome` and `count`. An empty command is speech that should have been ignored.
    confusions: pl.DataFrame


def by_command(results: pl.DataFrame) -> Commands | None:
    """None unless the references are few, and are said twice or more on average."""
    if not 0 < results["ref"].hash().n_unique() <= min(4 * MAX_COMMANDS, len(results)):
        return None
    # However a command was written, it goes by the first spelling among the references.
    rows = results.with_columns(pl.col("ref_compared", "hyp_compared").str.replace_all(r"\s", ""))
    names = rows.group_by("ref_compared", maintain_order=True).agg(pl.col("ref").first())
    if len(names) > min(MAX_COMMANDS, len(results) / 2):
        return None
    names = names.with_columns(ref=pl.when(pl.col("ref_compared") == "").then(pl.lit("")).otherwise("ref"))
    command = pl.col("ref_compared").replace_strict(names["ref_compared"], names["ref"])
    other = pl.col("hyp_compared").replace_strict(names["ref_compared"], names["ref"], default=pl.col("hyp"))
    heard = pl.when(RIGHT).then(command).when(pl.col("outcome") == "wrong").then(other).otherwise(pl.lit(""))
    rows = rows.with_columns(command=command.cast(pl.Enum(names["ref"].unique(maintain_order=True))), heard=heard)
    confusions = (
        rows.group_by("command", "heard", "outcome")
        .len("count")
        .sort("command", "count", "heard", descending=[False, True, False])
    )
    summary = summarise(rows, [METRICS[name] for name in _SHOWN], rows.select("command"))
    return Commands(summary, confusions.with_columns(pl.col("command").cast(pl.String)))
