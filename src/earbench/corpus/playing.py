"""A staged table as the runner takes it."""

import polars as pl

from earbench.corpus.crossing import Staged
from earbench.corpus.render import RECIPE, SOURCE_ID, Renderer
from earbench.formats.header import ROW
from earbench.model.records import Hertz


def for_playing(staged: Staged, rate_hz: Hertz, *, has_synthetic: bool) -> tuple[pl.DataFrame, Renderer]:
    """The cases to store in the run folder, and what renders them."""
    cases = staged.cases
    active = [place for place, recipe in enumerate(staged.recipes) if recipe.steps]
    rendered = cases.filter(pl.col(RECIPE).is_in(active)).select("id", RECIPE, SOURCE_ID)
    recipes = {name: (staged.recipes[place], source_id) for name, place, source_id in rendered.iter_rows()}
    # Plain recordings are stored as they came, with no column added.
    unasked = [] if recipes or has_synthetic or cases["synthetic"].any() else ["synthetic"]
    return cases.drop(ROW, RECIPE, SOURCE_ID, *unasked), Renderer(recipes, rate_hz)
