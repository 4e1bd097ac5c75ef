"""Lists that users keep by hand."""

import re
from pathlib import Path

from earbench.formats.files import read_text
from earbench.model.errors import InputError


def read_equivalents(path: Path) -> tuple[tuple[str, ...], ...]:
    """A group a line, such as `wifi, 无线网`. `#` starts a comment."""
    groups = []
    for row, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip(" \t,;") or line.lstrip().startswith("#"):
            continue
        # The clearest separator wins, so that the others can be part of a phrase.
        separator = next(
            (one for one in ("\t", r"\|", " / ", "=", "[;；]", "[,，、]", "/") if re.search(one, line)), "\t"
        )
        group = tuple(phrase for cell in re.split(separator, line) if (phrase := cell.strip(' "{}')))
        if len(group) < 2:
            raise InputError(f"{path}, row {row}: expected two or more phrases with commas between: wifi, 无线网")
        groups.append(group)
    return tuple(groups)
