"""The kinds of argument that the verbs share."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from earbench.model.errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]
# A path, a list of texts, a mapping from id to text, or a data frame.
Source: TypeAlias = PathLike | Iterable[Any] | Mapping[Any, Any]
One = TypeVar("One", bound=PathLike)


def several(given: One | Iterable[One] | None) -> list[One]:
    """An option that repeats on the command line may be given once without a list."""
    return [] if given is None else [given] if isinstance(given, str | os.PathLike) else list(given)


def check_outputs(outputs: Iterable[PathLike], inputs: Iterable[object]) -> None:
    """Refuses, before any work, to write over an input or into a run's own files."""
    taken = [Path(source) for source in inputs if isinstance(source, str | os.PathLike) and len(str(source)) < 4096]
    taken += [source / name for source in taken for name in ("cases.jsonl", "trials.jsonl")]
    for output in filter(os.path.exists, outputs):
        if any(os.path.samefile(output, source) for source in filter(os.path.exists, taken)):  # noqa: PTH121
            raise InputError(f"{output}: is an input, and would be written over. Choose another name.")
