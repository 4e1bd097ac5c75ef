"""The results as a table for people and programs: a row per trial, with its edits."""

import polars as pl

from earbench.scoring.results import Results

_COUNTS = ("ref_tokens", "substitutions", "deletions", "insertions", "outcome", "response_s", "failed_fields")
_EDIT = ("op", "at", "ref", "hyp", "sound", "ref_pinyin", "hyp_pinyin")


def details(results: Results) -> pl.DataFrame:
    trials = results.trials
    table = trials.select("id", *results.factors, "ref", "hyp", *(name for name in _COUNTS if name in trials.columns))
    if results.edits is None:
        return table
    edits = results.edits.group_by("row", maintain_order=True).agg(edits=pl.struct(_EDIT))
    lists = trials.select("row").join(edits, on="row", how="left", maintain_order="left")["edits"]
    return table.with_columns(lists.fill_null([]))
