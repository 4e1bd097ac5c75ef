import json
import os
import shutil
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import pytest
from hypothesis import settings

from earbench.cli.main import main

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def needs():
    """Skips a test whose real part is absent. In CI, everything must be there."""

    def check(present, reason):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
        return present

    return check


@pytest.fixture(scope="session")
def shared(needs):
    """The `data` folder of the third-party recordings and transcripts, which are not part of this project."""
    folder = Path(os.environ.get("EARBENCH_SHARED", Path(__file__).resolve().parents[2] / "shared")) / "data"
    needs(folder.is_dir(), "needs the shared data: put it in ../shared, or set EARBENCH_SHARED")
    return folder


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in a fresh working folder."""
    monkeypatch.chdir(tmp_path)

    def write_file(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write_file


@pytest.fixture
def example(tmp_path):
    """A copy of the bundled air-conditioner clips."""
    return Path(shutil.copytree(str(files("earbench") / "example"), tmp_path / "example"))


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def message(self):
        """The one line that bad input earns."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self
        return self.err


@pytest.fixture
def cli(capfd):
    def call(*words):
        capfd.readouterr()
        return Outcome(main([str(word) for word in words]), *capfd.readouterr())

    return call
