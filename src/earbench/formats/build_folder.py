"""The folder that `build` fills: `cases.jsonl`, `audio/`, and a journal of the files that it made.

The journal marks the folder as ours, lets a build that was cut short go on, and is the only list of files that a
later build may delete.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from earbench.formats.files import replacing
from earbench.formats.run_folder import RunFolder
from earbench.model.errors import InputError

# JSON takes many times its own size to read or write, so it goes this many rows at a time.
SLICE = 250
_OUR_AUDIO = re.compile(r"audio/[\w=@+-]+\.[0-9a-f]{10}\.wav")


@dataclass(frozen=True)
class BuildFolder:
    path: Path

    @property
    def cases(self) -> Path:
        return self.path / "cases.jsonl"

    @property
    def _journal(self) -> Path:
        return self.path / ".built-1.jsonl"

    def check_free(self, source: Path) -> None:
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path}: is a file. A build needs a folder.")
        if self.cases.exists() and (self.cases.samefile(source) or not self._journal.exists()):
            raise InputError(f"{self.cases}: would be written over. Choose another folder.")

    def entries(self) -> pl.DataFrame:
        """Each whole line of the journal, with its `id` and `audio`."""
        self._journal.touch()
        if not self._journal.stat().st_size:
            return pl.DataFrame(schema=dict.fromkeys(("line", "id", "audio"), pl.String))
        fields = {name: pl.col("line").str.json_path_match(f"$.{name}") for name in ("id", "audio")}
        return pl.read_lines(self._journal, glob=False).with_columns(**fields).drop_nulls()

    @contextmanager
    def appending(self) -> Iterator[Callable[[bytes], object]]:
        with RunFolder(self.path).locked(), self._journal.open("a+b", buffering=0) as file:
            (self.path / "audio").mkdir(exist_ok=True)
            # Ends a torn line, so that it spoils no other.
            file.write(b"\n" if file.seek(0, 2) else b"")
            yield file.write

    def finish(self, cases: pl.DataFrame, current: pl.DataFrame, entries: pl.DataFrame) -> None:
        """Writes the cases, then removes the audio that only earlier builds used."""
        with replacing(self.cases) as draft, draft.open("wb") as file:
            for rows in cases.iter_slices(SLICE):
                file.write(rows.write_ndjson().encode())
        for name in entries.join(current, on="audio", how="anti")["audio"]:
            if _OUR_AUDIO.fullmatch(name):
                (self.path / name).unlink(missing_ok=True)
        with self._journal.open("wb") as file:
            for rows in current.iter_slices(SLICE):
                file.writelines(f"{line}\n".encode() for line in rows["line"])
