"""`earbench demo`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from earbench.api.arguments import PathLike
from earbench.api.run import run
from earbench.api.score import score

if TYPE_CHECKING:
    from earbench.runner.run import Progress
    from earbench.scoring.score import Score


def demo(
    output: PathLike = "earbench-demo",
    *,
    jobs: int | None = None,
    lang: str | None = None,
    progress: Progress | None = None,
) -> Score:
    """Plays 1,200 air-conditioner trials to PocketSphinx, offline, and scores them by command and scene.

    The commands are Mandarin, in synthetic voices, under steady and unsteady noise at several SNRs.
    Leaves `report.html`, the `run` folder and an editable `example` in `output`.
    """
    from importlib.resources import files

    from earbench.formats.files import replacing

    folder = Path(output)
    example = folder / "example"
    for shipped in files("earbench").joinpath("example").iterdir():
        if not (example / shipped.name).exists():  # the user's edits stay
            with replacing(example / shipped.name) as draft:
                draft.write_bytes(shipped.read_bytes())

    played = run(
        example / "experiment.csv",
        f"pocketsphinx:{example / 'commands.txt'}",
        folder / "run",
        scenes=example / "scenes.yaml",
        jobs=jobs,
        progress=progress,
    )
    slices = ["scene", "snr_db", "noise", "scene,snr_db", "intent", "speaker"]
    return score(played, by=slices, criteria=example / "criteria.yaml", report=folder / "report.html", lang=lang)
