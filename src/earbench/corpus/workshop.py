"""A worker's share of a build: it renders cases to files, unless the right file is there already."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from earbench.audio.convert import to_int16
from earbench.corpus.render import Recipe, rendering
from earbench.formats.cache import key_of
from earbench.formats.sound import digest, open_sound, write_pcm16
from earbench.model.errors import InputError

FORMAT = 1


class Order(NamedTuple):
    id: str
    source_id: str
    audio: str | None
    recipe: int
    # The journal's last line for this id.
    before: str | None


class Workshop:
    def __init__(self, recipes: Sequence[Recipe], folder: Path) -> None:
        self._recipes, self._folder = recipes, folder

    def make_all(self, orders: Sequence[Order]) -> tuple[bytes, list[tuple[str, str]]]:
        """The journal's lines for those that were rendered, and the id and cause of those that could not be."""
        lines, faults = [], []
        for order in orders:
            try:
                if entry := self._make(order):
                    # In ASCII, so that a line is still text wherever it is torn.
                    lines.append(json.dumps(entry) + "\n")
            except InputError as error:
                faults.append((order.id, str(error)))
        return "".join(lines).encode(), faults

    def _make(self, order: Order) -> dict[str, Any] | None:
        if order.audio is None:
            raise InputError("its audio cell is empty. Give it a recording, or name a voice with --tts.")
        recipe, source = self._recipes[order.recipe], Path(order.audio)
        if (made_from := recipe.digest(order.source_id, source)) is None:
            with open_sound(source):  # to learn the cause
                raise InputError(f"{source}: cannot be read.")
        # A new recipe gets a new name, so a build that is cut short never leaves new audio under old labels.
        name = f"audio/{_file_stem(order.id)}.{key_of(order.id, made_from)[:10]}.wav"
        path = self._folder / name
        if order.before and (before := json.loads(order.before))["audio"] == name and before["holds"] == digest(path):
            return None
        draft = path.with_suffix(".part")
        try:
            with rendering(recipe, order.source_id, source) as rendered:
                write_pcm16(map(to_int16, rendered.mix), len(rendered.mix.speech), recipe.rate_hz, draft)
            draft.replace(path)
        except OSError as error:
            draft.unlink(missing_ok=True)
            raise OSError(f"{path}: cannot be written: {error.strerror}. Build again to go on.") from None
        drawn = {"seed": recipe.seed, "rate_hz": recipe.rate_hz} | rendered.drawn
        return {"id": order.id, "audio": name, "holds": digest(path), **rendered.measures, "digest": made_from, **drawn}


def _file_stem(name: str) -> str:
    """An id as part of a file's name: short, with nothing that a system reads as a folder or a device."""
    stem = re.sub(r"[^\w=@+-]", "_", name).encode()[:100].decode(errors="ignore")
    return f"_{stem}" if re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d|-.*|", stem) else stem
