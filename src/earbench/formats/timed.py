"""Labels with times: Praat TextGrids and Audacity label tracks. Both give `start_s`, `end_s` and `text`."""

import re
from pathlib import Path

import polars as pl

from earbench.model.errors import InputError, unknown

_SCHEMA = {"start_s": pl.Float64, "end_s": pl.Float64, "text": pl.String}
# What forced aligners write between words.
_PAUSES = ("", "sil", "sp", "spn", "<eps>")
_LABEL = re.compile(r"(-?\d+(?:[.,]\d+)?)\t(-?\d+(?:[.,]\d+)?)(?:\t(.*))?")
# Praat reads only the strings and the free-standing numbers. The long form's other words are comments.
_VALUE = re.compile(r'"((?:[^"]|"")*+)"|![^\n]*|(?<![^\s=])(-?\d*\.?\d+(?:[eE][-+]?\d+)?)(?!\S)')


def is_textgrid(first_line: str) -> bool:
    return first_line.startswith('File type = "ooTextFile')


def is_audacity(first_line: str) -> bool:
    return bool(re.match(r"(?=[\d\t]*[.,]\d)\d+([.,]\d+)?\t\d+([.,]\d+)?(\t|$)", first_line))


def parse_audacity(text: str, path: Path) -> pl.DataFrame:
    labels = []
    for row, line in enumerate(text.split("\n"), 1):
        # A line that starts with a backslash is the frequency range of the label above.
        if not line.strip() or line.startswith("\\"):
            continue
        if not (found := _LABEL.fullmatch(line.strip())):
            raise InputError(f"{path}, row {row}: an Audacity label is a start, an end and a text, with tabs between.")
        labels.append((float(found[1].replace(",", ".")), float(found[2].replace(",", ".")), found[3] or ""))
    return pl.DataFrame(labels, schema=_SCHEMA, orient="row")


def parse_textgrid(text: str, path: Path, tier: str | None) -> pl.DataFrame:
    """The labels of one tier, from the long or the short form."""
    values = iter([found[2] or found[1].replace('""', '"') for found in _VALUE.finditer(text) if found.lastindex][4:])
    tiers: dict[str, list[tuple[float, float, str]]] = {}
    try:
        for _ in range(int(next(values))):
            kind, name, _start, _end, size = (next(values) for _ in range(5))
            tiers.setdefault(name, [])
            for _ in range(int(size)):
                start = float(next(values))
                end = float(next(values)) if kind == "IntervalTier" else start
                if (label := next(values).strip()) not in _PAUSES:
                    tiers[name].append((start, end, label))
        if next(values, None) is not None:
            raise ValueError
    except (StopIteration, RuntimeError, ValueError):
        raise InputError(f"{path}: a damaged TextGrid: its tiers do not hold as many labels as they say.") from None
    # The two sides may call their tiers differently, so several names can be given.
    wanted = [name for name, labels in tiers.items() if (name in tier.split(",") if tier else labels)]
    if tier and not wanted:
        raise InputError(f"{path}: {unknown('tier', tier, tiers)}")
    if not tier and len(wanted) > 1:
        raise InputError(f"{path}: several tiers have labels ({', '.join(wanted)}). Choose one with --tier NAME.")
    return pl.DataFrame([label for name in wanted for label in tiers[name]], schema=_SCHEMA, orient="row")
