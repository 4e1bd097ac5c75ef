"""Writes reports, each in the medium that its file's ending names."""

import os
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from earbench.formats.files import replacing
from earbench.model.errors import InputError
from earbench.report.describe import Findings, describe

# Each module has `render(report, destination) -> bytes`, and is imported only when it is needed.
_MEDIA = {".html": "page.render", ".htm": "page.render", ".xlsx": "workbook.render", ".xml": "junit", ".md": "markdown"}


class Destination(NamedTuple):
    path: Path
    embed_audio: bool = False

    def way_to(self, name: str) -> str:
        """A file's path from the report's folder, which holds when the two are moved or sent together."""
        try:
            return os.path.relpath(name, self.path.parent).replace(os.sep, "/")
        except ValueError:  # on another drive
            return name


def check_reports(paths: Sequence[Path]) -> None:
    for path in paths:
        if path.suffix.lower() not in _MEDIA:
            raise InputError(f"{path}: a report's name must end in one of {', '.join(_MEDIA)}.")


def write_reports(found: Findings, paths: Sequence[Path], lang: str | None = None, embed_audio: bool = False) -> None:
    """One report that cannot be written does not cost the others."""
    if not paths:
        return
    report, faults = describe(found, lang), []
    for path in paths:
        medium = import_module(f"earbench.report.{_MEDIA[path.suffix.lower()]}")
        try:
            with replacing(path) as draft:
                draft.write_bytes(medium.render(report, Destination(path.absolute(), embed_audio)))
        except InputError as fault:
            faults.append(str(fault))
    if faults:
        raise InputError(" ".join(faults))
