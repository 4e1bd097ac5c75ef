"""A run folder's trials as pairs: what the events say that the target heard, and how soon."""

import polars as pl

from earbench.formats.run_folder import RunFolder
from earbench.scoring.pairs import FAULT, Pairs


def pair_run(folder: RunFolder) -> Pairs:
    header, cases = folder.header(), folder.cases()

    def first(name: str) -> pl.Expr:
        return pl.col("events").list.filter(pl.element().struct.field("name") == name).list.first()

    trials = folder.trials().select(
        id="case",
        hyp=first("transcript").struct.field("data").struct.field("text").fill_null(""),
        response_s=first("transcript").struct.field("time_s") - first("audio_sent").struct.field("time_s"),
        __ending__="ending",
        __detail__="detail",
    )
    cases = cases.rename({name: f"{name}_input" for name in ("hyp", "response_s") if name in cases.columns})
    table = cases.join(trials, on="id", how="left", maintain_order="left")
    ending = pl.col("__ending__")
    return Pairs(
        table.filter(ending != "error")
        .with_columns(ending.replace("answered", None).alias(FAULT))
        .drop("__ending__", "__detail__"),
        (str(folder.path),),
        run=header,
        unplayed=tuple(table.filter(ending.is_null())["id"]),
        errors=tuple(table.filter(ending == "error").select("id", detail="__detail__").to_dicts()),
    )
