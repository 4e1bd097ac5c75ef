"""`earbench run`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from earbench.api.arguments import PathLike
from earbench.model.errors import InputError

if TYPE_CHECKING:
    from earbench.runner.run import Progress, Run

MAX_JOBS = 256
MAX_TIMEOUT_S = 86_400


def run(
    cases: PathLike,
    target: str | Callable[..., Any],
    output: PathLike,
    *,
    timeout_s: float | None = None,
    jobs: int | None = None,
    rate_hz: int = 16_000,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    progress: Progress | None = None,
) -> Run:
    """Plays each case to a target, and stores its trial in the folder `output`. The same call again resumes.

    `target` is as on the command line, or is a function of samples and their rate that returns text.
    `progress` is told how many cases are done, of how many.
    """
    from functools import partial

    from earbench.corpus.recordings import check_recordings, recording
    from earbench.formats.cases import read_cases
    from earbench.formats.run_folder import RunFolder
    from earbench.formats.tables import Layout
    from earbench.runner.run import run_cases
    from earbench.targets.base import find_target
    from earbench.targets.function import Function
    from earbench.workers.cores import core_count

    if timeout_s is not None and not 0 < timeout_s <= MAX_TIMEOUT_S:
        raise InputError(f"the time-out must be above 0 and at most {MAX_TIMEOUT_S:,} seconds.")
    if jobs is not None and not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"the number of jobs must be from 1 to {MAX_JOBS}.")
    if not 4_000 <= rate_hz <= 192_000:
        raise InputError("the sample rate must be from 4,000 to 192,000 Hz.")
    table = read_cases(Path(cases), Layout(columns or {}, sheet))
    listener = Function(target) if callable(target) else find_target(target)
    check_recordings(table, cases)
    return run_cases(
        table,
        listener,
        RunFolder(Path(output)),
        render=partial(recording, rate_hz=rate_hz),
        render_settings={"rate_hz": rate_hz},
        timeout_s=timeout_s,
        jobs=jobs or core_count(),
        progress=progress or (lambda done, total: None),
    )
