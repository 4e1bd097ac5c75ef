"""Runs the manual's examples, each page in a folder where `earbench demo` has been run.

A block marked `title=NAME` is written to that file. In a `console` block each `$ earbench` line is run, and the
lines shown under it must be in its output. A `python` block is executed.
"""

import os
import re
import shlex
import shutil
from pathlib import Path

import pytest
from filelock import FileLock

import earbench

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
BLOCK = re.compile(r"^```(\w+)(?: title=(\S+))?\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    # Parallel test processes share the folder above their own.
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "docs-demo"
    with FileLock(f"{folder}.lock"):
        if not (folder / "report.html").exists():
            earbench.demo(folder)
    return folder


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, demo, write, cli):
    text = page.read_text(encoding="utf-8")
    assert [link for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", text) if not (page.parent / link).exists()] == []
    shutil.copytree(demo, "earbench-demo")
    names = {}
    for language, title, body in BLOCK.findall(text):
        if title:
            write(title, body)
        elif language == "python":
            exec(body, names)
        elif language == "console":
            for example in re.split(r"^\$ ", body.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                command, *shown = example.strip().split("\n")
                program, *words = shlex.split(command, comments=True)
                outcome = cli(*words)
                assert (program, outcome.status != 2) == ("earbench", True), outcome.err
                printed = " ".join((outcome.out + outcome.err).split())
                assert [line for line in shown if " ".join(line.split()) not in printed + "…"] == [], printed
