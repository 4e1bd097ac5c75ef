import json
from pathlib import Path

import pytest
import soundfile

import earbench


@pytest.fixture
def sound(write):
    """Writes an audio file in the working folder."""

    def write_sound(name, samples, rate_hz=16_000, subtype="FLOAT"):
        path = write(name, b"")
        with path.open("wb") as file:
            soundfile.write(file, samples, rate_hz, subtype, format=path.suffix[1:])
        return path

    return write_sound


@pytest.fixture
def speech(example, sound):
    """A Mandarin command, which is also written as a.wav."""
    samples = soundfile.read(example / "yunxi_08.flac", dtype="float32")[0] * 0.3
    sound("a.wav", samples)
    return samples


@pytest.fixture
def built(write):
    """Builds a table, given as text or as a path, and returns its rows, each with its `samples`."""

    def build(table, output="out", **options):
        path = write("cases.csv", table) if isinstance(table, str) else table
        earbench.build(path, output, **{"jobs": 1, **options})
        rows = map(json.loads, Path(output, "cases.jsonl").read_text(encoding="utf-8").splitlines())
        return [row | {"samples": soundfile.read(Path(output, row["audio"]), dtype="float32")[0]} for row in rows]

    return build


@pytest.fixture(autouse=True)
def cache(tmp_path_factory, monkeypatch):
    """Rooms are simulated by this version of the code, once, and not in the user's cache."""
    monkeypatch.setenv("EARBENCH_CACHE", str(tmp_path_factory.getbasetemp() / "cache"))
