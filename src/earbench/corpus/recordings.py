"""A case's own recording."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from earbench.audio.convert import resample
from earbench.formats.sound import digest, read_clip
from earbench.model.errors import InputError
from earbench.model.records import Case, Clip, Hertz

if TYPE_CHECKING:
    import polars as pl


def recording(case: Case, rate_hz: Hertz) -> tuple[Clip, str | None]:
    if case.audio is None:
        raise InputError("its audio cell is empty.")
    return resample(read_clip(case.audio), rate_hz), digest(case.audio)


def check_recordings(cases: pl.DataFrame, origin: object) -> None:
    """One lost clip spoils only its own trial. If all are lost, the table is in the wrong place."""
    paths = cases["audio"].drop_nulls()
    if not any(map(os.path.isfile, paths)):
        example = f"{paths[0]}: no such file" if len(paths) else "the column is empty"
        raise InputError(f"{origin}: none of its audio was found ({example}). Paths are relative to the table.")
