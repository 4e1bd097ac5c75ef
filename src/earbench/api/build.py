"""`earbench build`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from earbench.api.arguments import PathLike
from earbench.api.staging import SceneOptions, Sweep

if TYPE_CHECKING:
    from earbench.corpus.building import Build
    from earbench.runner.run import Progress


def build(
    cases: PathLike,
    output: PathLike,
    *,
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
) -> Build:
    """Renders each case in its scene, and writes `cases.jsonl` and `audio/` in the folder `output`.

    `scenes` are built-in names or YAML files, and `sweep` is such as `{"snr_db": [0, 5, 10]}`. Every case is
    crossed with both. The same call again renders only what has changed.
    """
    from earbench.corpus.building import build_cases
    from earbench.formats.build_folder import BuildFolder
    from earbench.formats.cases import read_numbered_cases
    from earbench.formats.tables import Layout
    from earbench.workers.cores import core_count

    options = SceneOptions(scenes, sweep, seed, as_recorded, tts, tts_model, rate_hz, jobs)
    origin, folder, tell = Path(cases), BuildFolder(Path(output)), progress or (lambda done, total: None)
    table = read_numbered_cases(origin, Layout(columns or {}, sheet), needs_audio=False)
    folder.check_free(origin)
    return build_cases(options.stage(table, origin, tell, is_build=True), origin, folder, jobs or core_count(), tell)
