"""Accuracy against the signal-to-noise ratio, for each noise."""

from collections.abc import Iterator

import polars as pl

from earbench.report.charts import Curves
from earbench.report.content.measures import Measures
from earbench.report.content.names import labels, title_of
from earbench.report.description import Column, Depth, Table
from earbench.scoring.summary import summarise

_MOST_LEVELS, _BIN_DB = 16, 5


def noise_tables(measures: Measures) -> Iterator[Table]:
    trials, say = measures.score.results.trials, measures.say
    if "snr_db" not in trials.columns or not trials.schema["snr_db"].is_numeric():
        return
    snr = trials.select(pl.when(pl.col("snr_db").cast(pl.Float64).is_finite()).then("snr_db")).to_series()
    if not snr.count():
        return
    note = ""
    if snr.n_unique() > _MOST_LEVELS:
        snr = (snr / _BIN_DB + 0.5).floor() * _BIN_DB
        note = say(f"Each SNR is rounded to the nearest {_BIN_DB} dB.", f"信噪比按最接近的 {_BIN_DB} dB 整数倍归并。")
    has_noise = "noise" in trials.columns
    noise = labels(trials.select("noise"), say) if has_noise else pl.repeat("", len(trials), eager=True)
    rows = summarise(trials, measures.metrics, pl.DataFrame({"noise": noise, "snr_db": snr.cast(pl.Float64)})).table

    accuracy = next((rate.name for rate in measures.rates if rate.higher_is_better), measures.rates[0].name)
    columns = (
        *([Column("noise", say.column("noise"))] if has_noise else []),
        Column("snr_db", say.column("snr_db")),
        measures.column("n"),
        measures.column(accuracy),
        *(
            measures.column(rate.name, Depth.PAGE if rate.name in measures.main else Depth.WORKBOOK)
            for rate in measures.rates
            if rate.name != accuracy
        ),
    )
    limit, name = measures.overall_limit(accuracy), title_of(accuracy, say)
    points = rows.select(series="noise", x="snr_db", y=accuracy, low=f"{accuracy}_low", high=f"{accuracy}_high")
    chart = Curves(points.drop_nulls("y"), say.column("snr_db"), name, say("none", "无"), limit)
    yield Table(say(f"{name} against SNR", f"{name}随信噪比的变化"), columns, rows, note=note, chart=lambda: chart)
