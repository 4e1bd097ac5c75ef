"""`earbench run`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from earbench.api.arguments import PathLike
from earbench.api.staging import SceneOptions, Sweep
from earbench.model.errors import InputError

if TYPE_CHECKING:
    from earbench.runner.run import Progress, Run

MAX_TIMEOUT_S = 86_400


def run(
    cases: PathLike,
    target: str | Callable[..., Any],
    output: PathLike,
    *,
    timeout_s: float | None = None,
    scenes: PathLike | Iterable[PathLike] = (),
    sweep: Sweep = (),
    seed: int = 0,
    as_recorded: bool = False,
    tts: str | None = None,
    tts_model: PathLike | None = None,
    jobs: int | None = None,
    rate_hz: int = 16_000,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    progress: Progress | None = None,
) -> Run:
    """Plays each case to a target, and stores its trial in the folder `output`. The same call again resumes.

    `target` is as on the command line, or is a function of samples and their rate that returns text.
    `progress` is told how many cases are done, of how many. Scenes and voices are as for `build`, and are rendered
    as each case is played.
    """
    from dataclasses import replace

    from earbench.corpus.playing import for_playing
    from earbench.formats.cases import read_numbered_cases
    from earbench.formats.run_folder import RunFolder
    from earbench.formats.tables import Layout
    from earbench.runner.run import run_cases
    from earbench.targets.base import find_target
    from earbench.targets.function import Function
    from earbench.workers.cores import core_count

    if timeout_s is not None and not 0 < timeout_s <= MAX_TIMEOUT_S:
        raise InputError(f"the time-out must be above 0 and at most {MAX_TIMEOUT_S:,} seconds.")
    options = SceneOptions(scenes, sweep, seed, as_recorded, tts, tts_model, rate_hz, jobs)
    origin, tell = Path(cases), progress or (lambda done, total: None)
    table = read_numbered_cases(origin, Layout(columns or {}, sheet), needs_audio=not (tts or tts_model))
    listener = Function(target) if callable(target) else find_target(target)
    staged = options.stage(table, origin, tell, is_build=False)
    playing, renderer = for_playing(staged, rate_hz, has_synthetic="synthetic" in table.columns)
    played = run_cases(
        playing,
        listener,
        RunFolder(Path(output)),
        render=renderer,
        identify=renderer.identify,
        render_settings={"rate_hz": rate_hz, **({"seed": seed} if renderer.recipes else {})},
        timeout_s=timeout_s,
        jobs=jobs or core_count(),
        progress=tell,
    )
    return replace(played, notes=staged.notes)
