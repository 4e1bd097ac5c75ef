"""What `build` and `run` share: from a table and the options for scenes and voices, to cases that can be rendered."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from earbench.api.arguments import PathLike, several
from earbench.model.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from earbench.corpus.crossing import Staged
    from earbench.runner.run import Progress

# "snr_db=0,5", several such, or {"snr_db": [0, 5]}.
Sweep: TypeAlias = str | Iterable[str] | Mapping[str, object]
MAX_JOBS = 256


def check_jobs(jobs: int | None) -> None:
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"the number of jobs must be from 1 to {MAX_JOBS}.")


@dataclass(frozen=True)
class SceneOptions:
    scenes: PathLike | Iterable[PathLike]
    sweep: Sweep
    seed: int
    as_recorded: bool
    tts: str | None
    tts_model: PathLike | None
    rate_hz: int
    jobs: int | None

    def __post_init__(self) -> None:
        check_jobs(self.jobs)
        if not 4_000 <= self.rate_hz <= 192_000:
            raise InputError("the sample rate must be from 4,000 to 192,000 Hz.")
        if not 0 <= self.seed < 1 << 63:
            raise InputError("the seed must be a whole number from 0 to 2^63 - 1.")

    def stage(self, table: pl.DataFrame, origin: Path, progress: Progress, *, is_build: bool) -> Staged:
        from earbench.corpus.crossing import Staging, stage
        from earbench.corpus.recordings import check_recordings
        from earbench.corpus.variations import parse_sweep, read_variations
        from earbench.workers.cores import core_count

        if isinstance(self.sweep, Mapping):
            sweeps = [(name, _listed(values)) for name, values in self.sweep.items()]
        else:
            sweeps = [(name, _listed(values)) for name, values in map(parse_sweep, several(self.sweep))]
        variations = read_variations([os.fspath(source) for source in several(self.scenes)], sweeps)
        only_text = table["audio"].null_count() == len(table)
        tts = self.tts or ("kokoro" if self.tts_model or (is_build and only_text) else None)
        if not (tts and only_text):
            check_recordings(table, origin)
        staging = Staging(variations, self.seed, self.rate_hz, self.as_recorded, is_build, has_voice=bool(tts))
        staged = stage(table, origin, staging)
        if not (tts and table["audio"].has_nulls()):
            return staged

        from earbench.corpus.voices import with_voices
        from earbench.targets.base import find_synthesiser

        synthesiser = find_synthesiser(tts, os.fspath(self.tts_model) if self.tts_model else None)
        note = f"{staged.cases['audio'].null_count():,} cases have no recording. Their voices are synthetic."
        spoken = with_voices(staged.cases, origin, synthesiser, self.jobs or core_count(), progress)
        return replace(staged, cases=spoken, notes=(*staged.notes, note))


def _listed(values: object) -> list[object]:
    return list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
