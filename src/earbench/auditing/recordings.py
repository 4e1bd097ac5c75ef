"""What is wrong with a test set's audio, and how fast, long and broken up its speech is."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from earbench.auditing.inspection import inspect_all
from earbench.corpus.scene import COLUMNS
from earbench.text import tokens
from earbench.text.normalize import Normalizer
from earbench.text.rules import Rules
from earbench.workers.pool import Pool

PROBLEMS = ("unreadable", "silent", "clipped", "duplicate")
MEASURES = ("length_s", "speech_s", "per_minute", "longest_pause_s", "shortest_sound_s", "active_dbfs")
_AT_ONCE = 32
_FOUND: dict[str, Any] = {
    **dict.fromkeys(("audio", "unreadable", "content"), pl.String),
    **dict.fromkeys(("length_s", "active_dbfs", "start_s", "end_s", "longest_pause_s", "shortest_sound_s"), pl.Float64),
    "silent": pl.Boolean,
    "clipped_samples": pl.Int64,
}


@dataclass(frozen=True)
class Recordings:
    # A row for each case: `id`, the `MEASURES`, and for each of the `PROBLEMS` its detail or null.
    rows: pl.DataFrame
    # The cases that name a recording.
    n: int

    @property
    def counts(self) -> dict[str, int]:
        return {name: self.rows[name].count() for name in PROBLEMS}

    @property
    def problems(self) -> pl.DataFrame:
        return self.rows.unpivot(PROBLEMS, index="id", variable_name="problem", value_name="detail").drop_nulls()

    @property
    def spread(self) -> pl.DataFrame:
        value = pl.col("value")
        return (
            self.rows.unpivot(MEASURES, variable_name="measure")
            .drop_nulls()
            .group_by("measure", maintain_order=True)
            .agg(n=pl.len(), min=value.min(), p50=value.median(), max=value.max())
        )

    def added_to(self, cases: pl.DataFrame) -> pl.DataFrame:
        found = self.rows.drop("id")
        return cases.rename({name: f"{name}_input" for name in found.columns if name in cases.columns}).hstack(found)

    def to_dict(self) -> dict[str, Any]:
        measures = {row.pop("measure"): row for row in self.spread.to_dicts()}
        return {"n": self.n, **self.counts, "problems": self.problems.to_dicts(), "measures": measures}


def check_audio(cases: pl.DataFrame, jobs: int) -> Recordings:
    found = _inspected(cases["audio"].drop_nulls().unique(maintain_order=True), jobs)
    # One recording in several scenes, or several parts of one, is no duplicate. The same sound with two labels is.
    variant = [pl.col(name).cast(pl.String) for name in (*COLUMNS, "offset") if name in cases.columns]
    kind = pl.col("kind").cast(pl.String).str.to_lowercase() if "kind" in cases.columns else pl.lit(None, pl.String)
    said = Normalizer(Rules()).usual(cases["ref"].fill_null(""))
    table = cases.select(
        "id",
        "audio",
        said=said,
        units=pl.Series(tokens.count(said, "mixed")),
        variant=pl.concat_str(
            [pl.lit(""), *(each.fill_null("") for each in variant), kind.fill_null("")], separator="|"
        ),
        part=pl.col("offset").cast(pl.String) if "offset" in cases.columns else pl.lit(""),
        expects_speech=(said != "") & kind.ne_missing("background"),
        **_as_built(cases),
    ).join(found, on="audio", how="left", maintain_order="left")

    def timing(name: str) -> pl.Expr:
        return pl.when("expects_speech").then(pl.coalesce(f"built_{name}", name)).round(3)

    def first(name: str, *group: str) -> pl.Expr:
        return pl.col(name).first().over("content", *group)

    speech_s = (timing("end_s") - timing("start_s")).round(3)
    is_sound = pl.col("content").is_not_null() & ~pl.col("silent")
    rows = table.select(
        "id",
        longest_pause_s=timing("longest_pause_s"),
        length_s=pl.col("length_s").round(3),
        speech_s=speech_s,
        per_minute=(60 * pl.col("units") / speech_s).round(1),
        shortest_sound_s=timing("shortest_sound_s"),
        active_dbfs=pl.col("active_dbfs").round(1),
        unreadable=pl.when(pl.col("audio").is_null()).then(pl.lit("the audio cell is empty")).otherwise("unreadable"),
        silent=pl.when(pl.col("silent") & pl.col("expects_speech")).then(pl.lit("no speech")),
        clipped=pl.when(pl.col("clipped_samples") > 0).then(pl.format("{} samples", "clipped_samples")),
        duplicate=pl.when(is_sound & (pl.col("said") != first("said", "part")))
        .then(pl.format("same as {}, whose label differs", first("id", "part")))
        .when(is_sound & (pl.col("id") != first("id", "variant")))
        .then(pl.format("same as {}", first("id", "variant"))),
    )
    return Recordings(rows.select("id", *MEASURES, *PROBLEMS), cases["audio"].count())


def _as_built(cases: pl.DataFrame) -> dict[str, pl.Expr]:
    """The timing that `build` took before it added noise and echo, which would now hide it."""
    recipe = cases.schema.get("recipe")
    known = recipe.to_schema() if isinstance(recipe, pl.Struct) else {}
    timing = {name: pl.lit(None) for name in ("start_s", "end_s", "longest_pause_s", "shortest_sound_s")}
    if {"longest_pause_s", "shortest_sound_s"} <= set(known) and {"speech_start_s", "speech_end_s"} <= set(
        cases.columns
    ):
        timing = {
            name: pl.col("recipe").struct.field(name) if name in known else pl.col(f"speech_{name}") for name in timing
        }
    return {f"built_{name}": value.cast(pl.Float64, strict=False) for name, value in timing.items()}


def _inspected(paths: pl.Series, jobs: int) -> pl.DataFrame:
    batches = [paths[start : start + _AT_ONCE].to_list() for start in range(0, len(paths), _AT_ONCE)]
    with Pool(object, min(jobs, len(batches))) as pool:
        found = pool.each(lambda worker, batch: worker.call(inspect_all, batch), batches)
        return pl.concat([pl.DataFrame(rows, _FOUND) for rows in found])
