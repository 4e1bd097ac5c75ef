"""The files that a verb was asked to write."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

import polars as pl

from earbench.api.arguments import PathLike, several
from earbench.formats import export
from earbench.model.errors import InputError
from earbench.report.describe import Findings
from earbench.report.language import check_language
from earbench.report.write import check_reports, write_reports


class Outputs:
    """Checked when made, so that a wrong name is refused before the work and not after it."""

    def __init__(
        self,
        details: PathLike | None,
        reports: PathLike | Iterable[PathLike],
        lang: str | None,
        embed_audio: bool,
        inputs: list[object],
    ) -> None:
        self._details = [Path(path) for path in several(details)]
        self._reports = [Path(path) for path in several(reports)]
        self._lang, self._embed_audio = lang, embed_audio
        check_language(lang)
        check_reports(self._reports)
        for path in self._details:
            export.check_ending(path)
        taken = [Path(source) for source in inputs if isinstance(source, str | os.PathLike)]
        taken += [source / name for source in taken for name in ("cases.jsonl", "trials.jsonl")]
        for path in filter(os.path.exists, [*self._details, *self._reports]):
            if any(map(path.samefile, filter(os.path.exists, taken))):
                raise InputError(f"{path}: is an input, and would be written over. Choose another name.")

    def write(self, found: Findings, details: Callable[[], pl.DataFrame]) -> None:
        for path in self._details:
            export.write_table(details().lazy(), path)
        write_reports(found, self._reports, self._lang, self._embed_audio)
