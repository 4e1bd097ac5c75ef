"""`--scenes` and `--sweep`: the variations that every case is crossed with."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from earbench.corpus.scene import COLUMNS, read_cell
from earbench.formats.columns import rename, resolve
from earbench.formats.settings import read_yaml
from earbench.model.errors import InputError, unknown

MAX_VARIATIONS = 10_000
_BUILT_IN = Path(__file__).with_name("db34.yaml")
_VARIABLE = (*COLUMNS, "voice")
_RESERVED = (*_VARIABLE, "id", "ref", "hyp", "audio", "scene", "recipe", "synthetic", "as_recorded", "source_id")


@dataclass(frozen=True)
class Variation:
    # The parts of its name, by column. They go into the id of each case.
    name: Mapping[str, str]
    cells: Mapping[str, str]
    # For each cell that may name a file: the folder that the name is relative to.
    folders: Mapping[str, Path]


def read_variations(scenes: Sequence[str], sweeps: Sequence[tuple[str, Sequence[object]]]) -> list[Variation]:
    """Every scene, crossed with every sweep. With neither, one variation that changes nothing."""
    named: dict[str, list[Variation]] = {}
    for source in scenes:
        for name, variations in _read_scenes(source).items():
            if named.setdefault(name, variations) is not variations:
                raise InputError(f"{source}: the scene '{name}' is given twice.")
    axes = [[variation for variations in named.values() for variation in variations]] if named else []
    for column, values in sweeps:
        axes.append(_axis(column, values, Path(), "--sweep", always_named=True))
    return _crossed(axes, "--sweep")


def parse_sweep(text: str) -> tuple[str, list[str]]:
    column, _, values = text.partition("=")
    if not (column.strip() and values.strip()):
        raise InputError(f"--sweep needs COLUMN=VALUE,VALUE, such as snr_db=0,5,10, not '{text}'.")
    return column.strip(), re.split("[,，]", values)


def _read_scenes(source: str) -> dict[str, list[Variation]]:
    built_in = read_yaml(_BUILT_IN)
    path = Path(source)
    scenes = {name: scene for name, scene in built_in.items() if f"{name}-".startswith(f"{source.lower()}-")}
    if not scenes:
        if not (path.suffix or path.is_file()):
            raise unknown("scene", source, ["db34", "db34-quiet", "db34-noisy", *built_in])
        scenes = read_yaml(path)
    if not (isinstance(scenes, dict) and scenes):
        raise InputError(f"{source}: should give each scene's name and columns, as in: kitchen: {{snr_db: 10}}")
    if str(scenes.pop("format", "1")) != "1":
        raise InputError(f"{source}: its format is from a newer earbench. Upgrade to read it.")
    if list(scenes) == ["scenes"] and isinstance(scenes["scenes"], dict):
        scenes = scenes["scenes"]
    if not scenes:
        raise InputError(f"{source}: holds no scene.")
    return {name: _scene(name, scene or {}, path.parent, f"{source}, scene '{name}'") for name, scene in scenes.items()}


def _scene(name: str, scene: Any, folder: Path, origin: str) -> list[Variation]:
    if not isinstance(scene, dict) or not isinstance(labels := scene.get("labels", {}), dict):
        raise InputError(f"{origin}: should be columns and their values, such as {{noise: fan, snr_db: [5, 10]}}.")
    for label, value in labels.items():
        if _is_reserved(label) or not isinstance(value, str):
            raise InputError(f"{origin}: '{label}' cannot be a label. A label is a column of your own, with one value.")
    axes = [[Variation({"scene": name}, {"scene": name, **labels}, {})]]
    for column, values in scene.items():
        if column != "labels":
            axes.append(_axis(column, values if isinstance(values, list) else [values], folder, origin))
    return _crossed(axes, origin)


def _is_reserved(label: str) -> bool:
    """In any spelling, since the built table will be read again."""
    return label.startswith("__") or rename([label], {}, "", "ref")[0] in _RESERVED


def _axis(
    column: str, values: Iterable[object], folder: Path, origin: str, *, always_named: bool = False
) -> list[Variation]:
    texts = [str(value).strip() if not isinstance(value, list | dict) else "" for value in values]
    try:
        column = resolve(column, _VARIABLE)
        if not (texts and all(texts)):
            raise InputError(f"{column} needs a value, or a list of values with none empty.")
        if len({read_cell(column, text) for text in texts}) < len(texts):
            raise InputError(f"{column} has the same value twice.")
    except InputError as error:
        raise InputError(f"{origin}: {error}") from None
    is_named = always_named or len(texts) > 1
    return [
        Variation({column: f"{column}={text}"} if is_named else {}, {column: text}, {column: folder}) for text in texts
    ]


def _crossed(axes: list[list[Variation]], origin: str) -> list[Variation]:
    if (count := math.prod(map(len, axes))) > MAX_VARIATIONS:
        raise InputError(f"{origin}: makes {count:,} scenes, which is over the limit of {MAX_VARIATIONS:,}.")
    crossed = []
    for parts in product(*axes):
        whole = Variation({}, {}, {})
        for part in parts:
            if twice := whole.cells.keys() & part.cells.keys():
                raise InputError(f"{origin}: {min(twice)} is set twice. Give all its values in one place.")
            whole = Variation(
                {**whole.name, **part.name}, {**whole.cells, **part.cells}, {**whole.folders, **part.folders}
            )
        crossed.append(whole)
    return crossed
