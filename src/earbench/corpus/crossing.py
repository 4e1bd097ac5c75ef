"""Crosses cases with variations, and settles what each resulting row asks for.

A scene column is never applied twice and never ignored. It is an order, unless its row is `as_recorded` or has
a `recipe` from `build`: then it describes audio that already has it. Afterwards, every scene cell is true of the
audio that the row will have.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from earbench.corpus.render import RECIPE, SOURCE_ID, Recipe
from earbench.corpus.scene import COLUMNS, GROUPS, NO_NOISE, Scene, read_scene, truth
from earbench.corpus.sources import Source, find_noise, find_responses
from earbench.corpus.variations import Variation
from earbench.formats.header import ROW
from earbench.model.errors import InputError
from earbench.model.records import Hertz

MAX_CASES = 5_000_000
_KIND, _SUFFIX = "__kind__", "__suffix__"
_DESCRIBES = "If the scene columns only describe the recordings, add --as-recorded."


@dataclass(frozen=True)
class Staging:
    """How the user wants a table turned into audio."""

    variations: Sequence[Variation]
    seed: int
    rate_hz: Hertz
    as_recorded: bool
    # `build` is there to add scenes. To `run`, a lone snr_db or distance_m could as well be a description.
    is_build: bool
    has_voice: bool


@dataclass(frozen=True)
class Staged:
    # Has `ROW`, `SOURCE_ID`, and `RECIPE` as a place in `recipes`.
    cases: pl.DataFrame
    recipes: Sequence[Recipe]
    notes: tuple[str, ...]


def stage(cases: pl.DataFrame, origin: Path, staging: Staging) -> Staged:
    if (count := len(cases) * len(staging.variations)) > MAX_CASES:
        raise InputError(f"{origin}: its scenes make {count:,} cases, which is over the limit of {MAX_CASES:,}.")
    varied = list(dict.fromkeys(name for variation in staging.variations for name in variation.cells))
    if "scene" in varied and "scene" in cases.columns and "scene_input" not in cases.columns:
        cases = cases.rename({"scene": "scene_input"})
    given = [
        name
        for name in dict.fromkeys([*COLUMNS, *varied, "as_recorded", "synthetic", "simulated_room"])
        if name in cases.columns
    ]
    if nested := [name for name in given if cases.schema[name].is_nested()]:
        raise InputError(f"{origin}: the {nested[0]} column holds lists or objects. Use --sweep for several values.")
    if "voice" in varied and not (staging.has_voice and cases["audio"].has_nulls()):
        raise InputError(f"{origin}: a voice speaks only the cases that have no recording, and needs --tts.")

    # Rows that agree in these are treated alike, so a large table takes no longer than its few kinds of row.
    traits = cases.select(
        *given, ROW, __spoken__=pl.col("audio").is_null() & staging.has_voice, __built__=_built_steps(cases)
    )
    alike = [name for name in traits.columns if name != ROW]
    traits = traits.with_row_index(_KIND).with_columns(pl.col(_KIND).first().over(alike))
    crosser = _Crosser(origin, staging)
    made = []
    for row in traits.filter(pl.col(_KIND).is_first_distinct()).iter_rows(named=True):
        try:
            made += [{**cells, _KIND: row[_KIND]} for cells in crosser.cross(row)]
        except InputError as error:
            raise InputError(f"{origin}, row {row[ROW]}: {error}") from None

    changes = as_table(made)
    kept = cases.drop(*changes.columns, strict=False).with_columns(traits[_KIND], cases["id"].alias(SOURCE_ID))
    if "source_id" in kept.columns and "source_id_input" not in kept.columns:
        kept = kept.rename({"source_id": "source_id_input"}) if any(row[_SUFFIX] for row in made) else kept
    table = kept.join(changes, on=_KIND, maintain_order="left_right")
    if table[_SUFFIX].ne("").any():
        table = table.with_columns(source_id="id", id=pl.col("id") + pl.col(_SUFFIX))
        if len(twice := table.filter(pl.col("id").is_duplicated())):
            raise InputError(f"{origin}, row {twice[ROW][0]}: its scenes give the id '{twice['id'][0]}' twice.")
    if "simulated_room" in table.columns and table.schema["simulated_room"] == pl.Boolean:
        table = table.with_columns(pl.col("simulated_room").fill_null(False))
    order = [name for name in cases.columns if name in table.columns]
    table = table.select(*order, pl.exclude(*order, _KIND, _SUFFIX))
    return Staged(table, list(crosser.recipes.values()), tuple(crosser.notes))


def _built_steps(cases: pl.DataFrame) -> pl.Expr:
    """What `build` did to each row, or null. A `recipe` column of the user's own is just a factor."""
    match cases.schema.get("recipe"):
        case pl.Struct() as recipe if "digest" in (names := recipe.to_schema()):
            steps = (pl.col("recipe").struct.field(name) for name in ("format", *COLUMNS) if name in names)
            return pl.when(pl.col("recipe").struct.field("digest").is_not_null()).then(pl.struct(*steps, built=True))
        case pl.String():  # saved as CSV, it is JSON text
            is_ours = pl.col("recipe").str.contains(r'^\{.*"digest"')
            steps = (pl.col("recipe").str.json_path_match(f"$.{name}").alias(name) for name in ("format", *COLUMNS))
            return pl.when(is_ours).then(pl.struct(*steps, built=True))
    return pl.lit(None, pl.Boolean)


def as_table(rows: list[dict[str, Any]]) -> pl.DataFrame:
    columns = []
    for name in dict.fromkeys(name for row in rows for name in row):
        values = [row.get(name) for row in rows]
        types = {type(value) for value in values if value is not None}
        if str in types:
            columns.append(pl.Series(name, [value if value is None else str(value) for value in values]))
        elif types:
            columns.append(pl.Series(name, values, pl.Float64 if float in types else None, strict=False))
        else:
            columns.append(pl.Series(name, values, pl.String if name in ("noise", "rir", "voice") else pl.Float64))
    return pl.DataFrame(columns)


def _label(text: str) -> object:
    """A label as a number if it is written as one, so that conditions can compare it."""
    for kind in (int, float):
        try:
            if text.lstrip("-").replace(".", "").isdigit() and str(kind(text)) == text:
                return kind(text)
        except ValueError:
            continue
    return text


@dataclass
class _Crosser:
    origin: Path
    staging: Staging
    recipes: dict[tuple[Scene, Source | None, Source | None], Recipe] = field(default_factory=dict)
    notes: dict[str, None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._noise: Callable[..., Source] = cache(find_noise)
        self._responses: Callable[..., Source] = cache(find_responses)
        self._places: dict[Recipe, int] = {}

    def cross(self, row: Mapping[str, Any]) -> list[dict[str, Any]]:
        built, spoken = row["__built__"], row["__spoken__"]
        cells = {name: cell for name, cell in row.items() if not name.startswith("__") and name != ROW}
        recorded = truth("as_recorded", cells.pop("as_recorded", None)) or (self.staging.as_recorded and not spoken)
        synthetic = truth("synthetic", cells.pop("synthetic", None)) or spoken
        if spoken and (recorded or built):
            raise InputError("it is marked as recorded or built, but its audio cell is empty.")
        if built:
            self._check_built(cells, built, recorded)
        distinct: dict[tuple[object, ...], dict[str, Any]] = {}
        for variation in self.staging.variations:
            # A recording keeps its own voice.
            asked = {name: cell for name, cell in variation.cells.items() if spoken or name != "voice"}
            try:
                new = self._vary(cells, asked, variation, describes=bool(recorded or built))
            except InputError as error:
                ordered = not (recorded or built or spoken) and any(cells.get(name) is not None for name in COLUMNS)
                raise InputError(f"{error} {_DESCRIBES}" if ordered else str(error)) from None
            new |= {"synthetic": synthetic} | ({"as_recorded": recorded} if recorded or "as_recorded" in row else {})
            parts = {column: part for column, part in variation.name.items() if spoken or column != "voice"}
            if new.get("noise") == NO_NOISE and parts.keys() & {"noise", "snr_db"}:
                parts |= {"noise": f"noise={NO_NOISE}", "snr_db": ""}
            name = ",".join(filter(None, parts.values()))
            # With no noise, three SNRs are one scene. Playing it three times would count it three times.
            distinct.setdefault(tuple(new.items()), new | {_SUFFIX: f"@{name}" if name else ""})
        return list(distinct.values())

    def _check_built(self, cells: Mapping[str, Any], built: Mapping[str, Any], recorded: bool) -> None:
        if str(built.get("format") or 1) != "1":
            raise InputError("it was built by a newer earbench. Upgrade to read it.")
        done = read_scene(built).steps()
        adds = any(name in COLUMNS for variation in self.staging.variations for name in variation.cells)
        if done and (adds or self.staging.is_build):
            raise InputError("its audio was built with a scene already. Start from the table that it was built from.")
        if not recorded and read_scene(cells).steps() != done:
            raise InputError(
                "its scene columns no longer match the recipe that its audio was built with."
                " Change the table that it was built from, and build again."
            )

    def _vary(
        self, cells: Mapping[str, Any], asked: Mapping[str, str], variation: Variation, *, describes: bool
    ) -> dict[str, Any]:
        for name in asked:
            related = next((group for group in GROUPS if describes and name in group), (name,))
            for other in related:
                if cells.get(other) not in (None, ""):
                    raise InputError(f"it already has {other} {cells[other]}, so a scene or sweep cannot set {name}.")
        orders = {**({} if describes else cells), **asked}
        scene = read_scene(orders)
        self._note_gaps({name: orders.get(name) not in (None, "") for name in COLUMNS}, scene, asked)
        folders = {name: variation.folders.get(name, self.origin.parent) for name in ("noise", "rir")}
        noise = self._noise(scene.noise, folders["noise"], self.staging.rate_hz) if scene.has_noise else None
        responses = self._responses(scene.rir, folders["rir"]) if scene.rir else None
        recipe = self.recipes.setdefault(
            (scene, noise, responses), Recipe(scene, noise, responses, self.staging.seed, self.staging.rate_hz)
        )
        applied = {name: value for name, value in vars(scene).items() if value is not None or name in orders}
        simulated = scene.has_simulated_room or truth("simulated_room", cells.get("simulated_room"))
        labels = {name: cell if name in ("scene", "voice") else _label(cell) for name, cell in asked.items()}
        return {
            **cells,
            **labels,
            **applied,
            **({"noise": noise.name} if noise else {}),
            **({"simulated_room": simulated} if simulated or "rt60_s" in {*cells, *asked} else {}),
            RECIPE: self._places.setdefault(recipe, len(self._places)),
        }

    def _note_gaps(self, has: Mapping[str, bool], scene: Scene, asked: Mapping[str, str]) -> None:
        for name, partner in (("snr_db", "noise"), ("distance_m", "rt60_s"), ("rt60_s", "distance_m")):
            if has[name] and not has[partner] and partner in scene.steps():
                if not (self.staging.is_build or name in asked or name == "rt60_s"):
                    raise InputError(f"it has {name} but no {partner}. To add it to the audio, give {partner} too.")
                self.notes[f"where {name} came without {partner}, {partner} is {getattr(scene, partner)}."] = None
        if has["snr_db"] and not scene.has_noise:
            self.notes["cases with no noise have an empty snr_db."] = None
        if scene.rir and has["distance_m"]:
            self.notes["with rir, distance_m is taken as a description of that impulse response."] = None
        if any(name not in asked for name in scene.steps() if has[name]) and not self.staging.is_build:
            self.notes[f"the table's scene columns are added to its audio. {_DESCRIBES}"] = None
