"""The kinds of argument that the verbs share."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias, TypeVar

PathLike: TypeAlias = str | os.PathLike[str]
# A path, a list of texts, a mapping from id to text, or a data frame.
Source: TypeAlias = PathLike | Iterable[Any] | Mapping[Any, Any]
One = TypeVar("One", bound=PathLike)


def several(given: One | Iterable[One] | None) -> list[One]:
    """An option that repeats on the command line may be given once without a list."""
    return [] if given is None else [given] if isinstance(given, str | os.PathLike) else list(given)
