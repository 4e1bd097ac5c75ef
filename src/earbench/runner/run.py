"""Plays every case that a run folder still lacks."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from earbench.formats.run_folder import RunFolder
from earbench.model.records import Seconds
from earbench.model.verdict import Status
from earbench.runner.resume import Identify, recording_digest, still_to_play
from earbench.runner.secrets import redact
from earbench.runner.trial import Booth, Render, play
from earbench.targets.base import Target
from earbench.workers.pool import Pool

# Told how many cases are done, of how many.
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Run:
    """How a run stands. Pass it to `score`."""

    path: Path
    cases: int
    played: int
    endings: Mapping[str, int]
    # The id, ending and detail of each trial that got no answer.
    faults: tuple[Mapping[str, str], ...]
    # What the user should know of how the audio was made.
    notes: tuple[str, ...] = ()

    def __fspath__(self) -> str:
        return str(self.path)

    @property
    def status(self) -> Status:
        done = sum(count for ending, count in self.endings.items() if ending != "error")
        return Status.DONE if done == self.cases else Status.UNDECIDED

    def to_dict(self) -> dict[str, Any]:
        return {
            "run": str(self.path),
            "cases": self.cases,
            "played": self.played,
            "complete": self.status == Status.DONE,
            "endings": dict(self.endings),
            "faults": list(self.faults),
            **({"notes": list(self.notes)} if self.notes else {}),
        }


def run_cases(
    cases: pl.DataFrame,
    target: Target,
    folder: RunFolder,
    *,
    render: Render,
    render_settings: Mapping[str, Any],
    timeout_s: Seconds | None,
    jobs: int,
    progress: Progress,
    identify: Identify = recording_digest,
) -> Run:
    settings = {**target.settings(), **render_settings, "timeout_s": timeout_s}
    settings["target"] = redact(settings["target"])
    with folder.locked():
        attempts = still_to_play(folder, settings, cases, identify)
        done = len(cases) - len(attempts)
        if attempts:
            # The target starts first: one that cannot must not leave its settings behind to block the next try.
            with Pool(partial(Booth, target, render), min(jobs, len(attempts))) as pool:
                if not folder.exists():
                    folder.create(settings, cases)
                progress(done, len(cases))
                with folder.appending() as append:
                    for trial in pool.each(partial(play, timeout_s=timeout_s), attempts):
                        append(trial)
                        progress(done := done + 1, len(cases))
        trials = cases.select("id").join(folder.trials(), left_on="id", right_on="case", maintain_order="left")
    faults = trials.filter(pl.col("ending") != "answered").select("id", "ending", "detail")
    return Run(folder.path, len(cases), len(attempts), Counter(trials["ending"]), tuple(faults.to_dicts()))
