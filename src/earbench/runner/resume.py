"""Decides what a run still has to play, and refuses to mix trials that do not belong together."""

from collections.abc import Callable, Mapping
from typing import Any

import polars as pl

from earbench.formats.cases import each_case
from earbench.formats.header import ROW
from earbench.formats.jsonl import parse_jsonl
from earbench.formats.run_folder import RunFolder
from earbench.formats.sound import digest
from earbench.model.errors import InputError
from earbench.model.records import Case
from earbench.runner.trial import Attempt

# The digest that rendering a case would give, without rendering it. None if its audio cannot be read.
Identify = Callable[[Case], str | None]


def recording_digest(case: Case) -> str | None:
    return digest(case.audio) if case.audio else None


def still_to_play(
    folder: RunFolder, settings: Mapping[str, Any], cases: pl.DataFrame, identify: Identify = recording_digest
) -> list[Attempt]:
    if not folder.exists():
        folder.check_free()
        return [Attempt(case, 1) for case in each_case(cases)]

    def refusal(change: str) -> InputError:
        return InputError(f"{folder.path}: cannot resume: {change}. Choose another folder, or delete this one.")

    stored = folder.header()["settings"]
    for name in {**stored, **settings}:
        if stored.get(name) != settings.get(name):
            then = "" if isinstance(stored.get(name), list) else f" from {stored.get(name)} to {settings.get(name)}"
            raise refusal(f"its {name} changed{then}")
    # Audio is compared by what it holds, so that the files may move. The round trip evens out types.
    as_stored = parse_jsonl(cases.drop("audio").write_ndjson().encode(), "cases").drop(ROW)
    if not folder.cases().drop("audio").equals(as_stored):
        raise refusal("its cases changed")

    last = {row[0]: row[1:] for row in folder.trials().select("case", "ending", "attempt", "audio_digest").iter_rows()}
    attempts = []
    for case in each_case(cases):
        ending, number, heard = last.get(case.id, ("error", 0, None))
        if ending == "error":
            attempts.append(Attempt(case, number + 1))
        elif identify(case) not in (heard, None):
            raise refusal(f"the audio of case '{case.id}' changed")
    return attempts
