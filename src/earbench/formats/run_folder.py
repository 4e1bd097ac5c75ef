"""The run folder: `run.json`, `cases.jsonl` and `trials.jsonl`.

A trial exists once its line, with the newline, is on disk. Anything after the last newline is a torn
write: readers ignore it and the next writer removes it. `run.json` is written last, so a folder that has
it is whole.
"""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import polars as pl

from earbench.formats.cases import with_absolute_audio, write_cases
from earbench.formats.files import read_bytes, read_text, replacing
from earbench.formats.header import ROW
from earbench.formats.jsonl import parse_jsonl
from earbench.model.errors import InputError
from earbench.model.records import Trial
from earbench.model.version import __version__

FORMAT = 1
TRIAL_KEY = ("case", "device", "repeat")
_EVENT = pl.Struct({"name": pl.String, "time_s": pl.Float64, "data": pl.Struct({"text": pl.String})})
_TRIAL: dict[str, pl.DataType] = {
    "case": pl.String(),
    "device": pl.String(),
    "repeat": pl.Int64(),
    "attempt": pl.Int64(),
    "ending": pl.String(),
    "detail": pl.String(),
    "audio_digest": pl.String(),
    "events": pl.List(_EVENT),
}


@dataclass(frozen=True)
class RunFolder:
    path: Path

    def exists(self) -> bool:
        return (self.path / "run.json").is_file()

    def check_free(self) -> None:
        """Refuses a place where a new run would write over someone's files."""
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path}: is a file. A run needs a folder.")
        for name in ("cases.jsonl", "trials.jsonl"):
            if (self.path / name).exists():
                raise InputError(f"{self.path}: holds {name} but is not a run folder. Choose another folder.")

    def create(self, settings: Mapping[str, Any], cases: pl.DataFrame) -> None:
        write_cases(cases, self.path / "cases.jsonl")
        started = datetime.now(UTC).isoformat(timespec="seconds")
        header = {"format": FORMAT, "earbench": __version__, "started": started, "settings": settings}
        with replacing(self.path / "run.json") as draft:
            draft.write_text(json.dumps(header, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")

    def header(self) -> dict[str, Any]:
        path = self.path / "run.json"
        if not self.exists():
            raise InputError(f"{self.path}: not a run folder: it has no run.json.")
        try:
            header: dict[str, Any] = json.loads(read_text(path))
            newer, _ = header.get("format", 1) > FORMAT, header["settings"]["target"]
        except (ValueError, AttributeError, KeyError, TypeError, RecursionError):
            raise InputError(f"{path}: damaged: not the settings of a run.") from None
        if newer:
            raise InputError(f"{path}: format {header['format']} is from a newer earbench. Upgrade to read it.")
        return header

    def cases(self) -> pl.DataFrame:
        path = self.path / "cases.jsonl"
        cases = parse_jsonl(read_bytes(path), path).drop(ROW)
        if not {"id", "ref", "audio"} <= set(cases.columns):
            raise InputError(f"{path}: damaged: it needs id, ref and audio.")
        return with_absolute_audio(cases.with_columns(pl.col("audio").cast(pl.String)), self.path)

    def trials(self) -> pl.DataFrame:
        """The last attempt of each trial."""
        path = self.path / "trials.jsonl"
        data = read_bytes(path) if path.exists() else b""
        trials = parse_jsonl(data[: data.rfind(b"\n") + 1], path, _TRIAL)
        if len(odd := trials.filter(pl.col("case").is_null() | pl.col("ending").is_null())):
            raise InputError(f"{path}, row {odd[ROW][0]}: not a trial.")
        return trials.drop(ROW).unique(TRIAL_KEY, keep="last", maintain_order=True)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps a second run out. The system releases the lock if this process is killed."""
        from filelock import FileLock, Timeout

        lock = FileLock(self.path / ".lock", timeout=0)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise InputError(f"{self.path}: another run is using this folder.") from None
        except OSError as error:
            raise InputError(f"{self.path}: cannot be written: {error.strerror}.") from None
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def appending(self) -> Iterator[Callable[[Trial], None]]:
        """Yields the function that stores a trial, and returns only once it is on disk."""
        path = self.path / "trials.jsonl"
        with path.open("ab", buffering=0) as file:
            file.truncate(path.read_bytes().rfind(b"\n") + 1)

            def append(trial: Trial) -> None:
                line = (json.dumps(asdict(trial), ensure_ascii=False) + "\n").encode(errors="replace")
                try:
                    while line:
                        line = line[file.write(line) :]
                    os.fsync(file.fileno())
                except OSError as error:
                    raise InputError(f"{path}: cannot be written: {error.strerror}. Run again to resume.") from None

            yield append
