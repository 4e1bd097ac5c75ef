"""Renders a staged table into a folder, and writes the table that describes the result."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from earbench.corpus.crossing import Staged, as_table
from earbench.corpus.render import RECIPE, SOURCE_ID
from earbench.corpus.workshop import FORMAT, Order, Workshop
from earbench.formats.build_folder import SLICE, BuildFolder
from earbench.formats.cache import cache_path
from earbench.formats.cases import relative_audio
from earbench.formats.header import ROW
from earbench.model.errors import InputError, some
from earbench.model.verdict import Status
from earbench.workers.pool import Pool
from earbench.workers.worker import Worker, WorkerLostError

# Enough cases to make a trip to a worker worth while.
_MOST_AT_ONCE = 48
_MEASURES = ("duration_s", "speech_start_s", "speech_end_s")
_DRAWN: dict[str, Any] = {
    "digest": pl.String,
    "seed": pl.Int64,
    "rate_hz": pl.Int64,
    "noise_file": pl.String,
    "noise_start_s": pl.Float64,
    "rir_file": pl.String,
    "measured_rt60_s": pl.Float64,
    "gain": pl.Float64,
    "active_dbfs": pl.Float64,
    "noise_dbfs": pl.Float64,
    "longest_pause_s": pl.Float64,
    "shortest_sound_s": pl.Float64,
}


@dataclass(frozen=True)
class Build:
    """A built test set. Pass it to `run` or `audit`."""

    path: Path
    cases: int
    rendered: int
    synthetic: int
    duration_s: float
    notes: tuple[str, ...]
    status = Status.DONE

    def __fspath__(self) -> str:
        return str(self.path)

    def to_dict(self) -> dict[str, Any]:
        return {**vars(self), "path": str(self.path), "reused": self.cases - self.rendered, "notes": list(self.notes)}


def build_cases(
    staged: Staged, origin: Path, folder: BuildFolder, jobs: int, progress: Callable[[int, int], None]
) -> Build:
    cases = staged.cases
    with folder.appending() as append:
        orders = cases.select("id", SOURCE_ID, "audio", RECIPE).join(
            _latest(folder.entries()).select("id", "line"), on="id", how="left", maintain_order="left"
        )
        done = rendered = 0
        faults: dict[str, str] = {}
        workshop = partial(Workshop, staged.recipes, folder.path.absolute())
        progress(0, len(cases))
        with Pool(workshop, min(jobs, len(cases))) as pool:
            for count, lines, failed in pool.each(_send, _batches(orders, jobs)):
                append(lines)
                rendered += lines.count(b"\n")
                faults |= dict(failed)
                progress(done := done + count, len(cases))
        if faults:
            raise _failure(cases, origin, faults)
        entries = folder.entries()
        current = cases.select("id").join(_latest(entries), on="id", maintain_order="left")
        fields = pl.Struct(dict.fromkeys(_MEASURES, pl.Float64) | _DRAWN)
        made = pl.concat(rows["line"].str.json_decode(fields).struct.unnest() for rows in current.iter_slices(SLICE))
        folder.finish(_described(staged, current["audio"], made, folder.path), current, entries)
    duration_s = round(float(made["duration_s"].sum()), 3)
    return Build(folder.cases, len(cases), rendered, int(cases["synthetic"].sum()), duration_s, staged.notes)


def _latest(entries: pl.DataFrame) -> pl.DataFrame:
    return entries.filter(pl.col("id").is_last_distinct())


def _batches(orders: pl.DataFrame, jobs: int) -> Iterator[list[Order]]:
    # Scene by scene, so that a worker has few noises and rooms in use at a time.
    for batch in orders.sort(RECIPE, maintain_order=True).iter_slices(
        min(_MOST_AT_ONCE, len(orders) // (8 * jobs) + 1)
    ):
        yield [Order(*row) for row in batch.iter_rows()]


def _send(worker: Worker[Workshop], orders: list[Order]) -> tuple[int, bytes, list[tuple[str, str]]]:
    try:
        return len(orders), *worker.call(Workshop.make_all, orders)
    except WorkerLostError as error:
        return len(orders), b"", [(order.id, f"rendering stopped: {error}.") for order in orders]


def _failure(cases: pl.DataFrame, origin: Path, faults: dict[str, str]) -> InputError:
    failed = cases.filter(pl.col("id").is_in(list(faults)))
    first, *others = (str(row) for row in failed[ROW].unique(maintain_order=True))
    more = f" Other rows that failed: {some(others, 20)}." if others else ""
    kept = f" The other {len(cases) - len(faults):,} cases are kept for the next build." * (len(faults) < len(cases))
    return InputError(f"{origin}, row {first}: case '{failed['id'][0]}': {faults[failed['id'][0]]}{more}{kept}")


def _described(staged: Staged, audio: pl.Series, made: pl.DataFrame, folder: Path) -> pl.DataFrame:
    cases = staged.cases
    steps = as_table([{"format": FORMAT, **recipe.steps} for recipe in staged.recipes])[cases[RECIPE]]
    # A voice's speech is in the cache, whose place is no part of the recipe.
    spoken = pl.col("audio").str.starts_with(f"{cache_path('speech').parent.as_posix()}/")
    source = pl.when(~spoken).then(relative_audio(cases["audio"], folder)).otherwise(pl.lit("voice"))
    drawn = made.select(name for name in _DRAWN if made[name].null_count() < len(made))
    recipe = steps.with_columns(*cases.select(source=source), *drawn)
    # Lengths and times in the table were those of the source.
    renamed = {name: f"{name}_input" for name in (*_MEASURES, "duration", "recipe") if name in cases.columns}
    return (
        cases.drop(ROW, RECIPE, SOURCE_ID, *renamed.values(), strict=False)
        .rename(renamed)
        .with_columns(audio, *made.select(_MEASURES), recipe.to_struct("recipe"))
    )
