"""Pairs labels that have times instead of ids."""

import numpy as np
import polars as pl

from earbench.model.errors import InputError


def pair_by_time(refs: pl.DataFrame, hyps: pl.DataFrame, origins: tuple[str, str]) -> pl.DataFrame:
    """A row per reference label, with the hypotheses that overlap it.

    A hypothesis that spans several references joins them into one row, so that its words are not charged
    to the wrong one. A hypothesis that overlaps none has a row with an empty reference.
    """
    if refs["recording"].n_unique() == 1 == hyps["recording"].n_unique():
        hyps = hyps.with_columns(recording=pl.lit(refs["recording"][0]))  # two files may have any names
    ours, theirs = (
        side.sort("start_s", maintain_order=True).partition_by("recording", as_dict=True) for side in (refs, hyps)
    )
    parts = [
        _one_recording(ours.get(name, refs.clear()), theirs.get(name, hyps.clear()))
        for name in sorted({*ours, *theirs})
    ]
    if not parts:
        raise InputError(f"{origins[0]}: there are no labels.")
    number = pl.int_range(1, pl.len() + 1).over("recording")
    return pl.concat(parts).with_columns(id=pl.format("{}-{}", "recording", number))


def _one_recording(refs: pl.DataFrame, hyps: pl.DataFrame) -> pl.DataFrame:
    starts, ends = refs["start_s"].to_numpy(), refs["end_s"].to_numpy()
    latest_end = np.maximum.accumulate(ends)
    joins_previous = np.zeros(len(refs), bool)
    owners: list[int | None] = []
    for start, end in hyps.select("start_s", "end_s").iter_rows():
        near = np.arange(np.searchsorted(latest_end, start), np.searchsorted(starts, end, side="right"))
        overlap = np.minimum(ends[near], end) - np.maximum(starts[near], start)
        touches = (
            len(near)
            and overlap.max() >= 0
            and (overlap.max() > 0 or start == end or (starts[near] == ends[near]).any())
        )
        owners.append(int(near[overlap.argmax()]) if touches else None)
        # Boundaries never agree exactly, so a slight overlap does not count as spanning.
        spanned = near[(overlap > 0) & ((overlap >= (ends[near] - starts[near]) / 2) | (overlap > 0.5))]
        if len(spanned) and (owner := owners[-1]) is not None:
            joins_previous[min(spanned[0], owner) + 1 : max(spanned[-1], owner) + 1] = True
    groups = np.cumsum(~joins_previous).tolist()
    heard = [-1 - place if owner is None else groups[owner] for place, owner in enumerate(owners)]
    both = [side.with_columns(group=pl.Series(keys, dtype=pl.Int64)) for side, keys in ((refs, groups), (hyps, heard))]
    return (
        pl.concat(both, how="diagonal")
        .group_by("group")
        .agg(
            pl.col("recording").first(),
            pl.col("start_s").min(),
            pl.col("end_s").max(),
            pl.col("ref", "hyp").str.join(" "),
        )
        .sort("start_s", "group")
        .drop("group")
    )
