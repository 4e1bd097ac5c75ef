"""Gives each case that has no recording the speech of a synthetic voice. Nothing is said twice: it is cached."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from earbench.audio.activity import find_speech, frame_powers
from earbench.audio.blocks import peak
from earbench.audio.mix import CEILING
from earbench.formats.cache import cache_path
from earbench.formats.files import replacing
from earbench.formats.sound import write_wav
from earbench.model.errors import InputError, TargetError
from earbench.model.records import Clip
from earbench.targets.base import Speak, Synthesiser
from earbench.workers.pool import Pool
from earbench.workers.worker import Worker, WorkerLostError, WorkerTimeoutError

if TYPE_CHECKING:
    import polars as pl

MAX_CHARACTERS = 4096
# Each worker holds a model, or a connection to one service.
_MAX_JOBS = 4
_LIMIT_S = 900


def with_voices(
    cases: "pl.DataFrame", origin: Path, synthesiser: Synthesiser, jobs: int, progress: Callable[[int, int], None]
) -> "pl.DataFrame":
    """The cases, each with `audio`. A spoken one gets `voice`, which is also its `speaker` if it had none."""
    import polars as pl

    from earbench.formats.header import ROW

    def column(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.String) if name in cases.columns else pl.lit(None, pl.String)

    cases = cases.with_columns(voice=column("voice"), speaker=column("speaker"))
    lines = cases.filter(pl.col("audio").is_null()).unique(["ref", "voice"], keep="first", maintain_order=True)
    script_of, settings_of = cache(synthesiser.script), cache(synthesiser.settings)
    voices, paths = [], []
    to_say: dict[Path, tuple[str, str, str, Path]] = {}
    for row, text, named in lines.select(ROW, "ref", "voice").iter_rows():
        try:
            if not 0 < len(text.strip()) <= MAX_CHARACTERS:
                raise InputError(f"it has no recording, and a voice needs a ref of 1 to {MAX_CHARACTERS:,} characters.")
            voice = named or synthesiser.default_voice(text)
            path = cache_path("speech", settings_of(voice), script_of(text))
        except InputError as error:
            raise InputError(f"{origin}, row {row}: {error}") from None
        voices.append(voice or None)
        paths.append(path.as_posix())
        if not path.is_file():
            to_say.setdefault(path, (f"{origin}, row {row}", script_of(text), voice, path))
    if to_say:
        with Pool(synthesiser.open, min(jobs, _MAX_JOBS, len(to_say))) as pool:
            for done, _ in enumerate(pool.each(_ask, to_say.values()), 1):
                progress(done, len(to_say))

    said = lines.select("ref", "voice", __audio__=pl.Series(paths), __voice__=pl.Series(voices, dtype=pl.String))
    spoken = pl.when(pl.col("audio").is_null()).then
    return (
        cases.join(said, on=["ref", "voice"], how="left", nulls_equal=True, maintain_order="left")
        .with_columns(
            audio=pl.coalesce("audio", "__audio__"),
            voice=pl.coalesce(spoken("__voice__"), "voice"),
            speaker=pl.coalesce("speaker", spoken("__voice__")),
        )
        .drop("__audio__", "__voice__")
    )


def _ask(worker: Worker[Speak], line: tuple[str, str, str, Path]) -> None:
    origin, *arguments = line
    try:
        worker.call(_say, *arguments, timeout_s=_LIMIT_S)
    except (InputError, TargetError, WorkerLostError, WorkerTimeoutError) as error:
        raise InputError(f"{origin}: the voice could not say it: {str(error).rstrip('.')}.") from None


def _say(speak: Speak, script: str, voice: str, path: Path) -> None:
    clip = speak(script, voice)
    if find_speech(frame_powers([clip.samples], clip.rate_hz), clip.rate_hz) is None:
        raise TargetError("it gave only silence")
    with replacing(path) as draft:
        write_wav(Clip(clip.samples / np.float32(max(1, peak(clip.samples) / CEILING)), clip.rate_hz), draft)
