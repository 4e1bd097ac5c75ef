"""Writes reports, each in the medium that its file's ending names."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from earbench.formats.files import replacing
from earbench.model.errors import InputError
from earbench.report.describe import Findings, describe

_MEDIA = {".html": "html", ".htm": "html"}


def check_reports(paths: Sequence[Path]) -> None:
    for path in paths:
        if path.suffix.lower() not in _MEDIA:
            raise InputError(f"{path}: a report's name must end in one of {', '.join(_MEDIA)}.")


def write_reports(found: Findings, paths: Sequence[Path]) -> None:
    if not paths:
        return
    report = describe(found)
    for path in paths:
        content = import_module(f"earbench.report.{_MEDIA[path.suffix.lower()]}").render(report)
        with replacing(path) as draft:
            draft.write_bytes(content)
