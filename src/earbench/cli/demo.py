"""`earbench demo`."""

import argparse
from pathlib import Path
from typing import Any

from earbench.api.demo import demo
from earbench.cli import options
from earbench.cli.output import progress, show
from earbench.model.text import printable
from earbench.model.verdict import Status

SUMMARY = "the whole pipeline on a bundled example, offline"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("earbench-demo"),
        metavar="DIR",
        help="where to leave the report, the run and the example (default: earbench-demo)",
    )
    options.add_jobs(parser)


def execute(as_json: bool, arguments: dict[str, Any]) -> Status:
    with progress() as advance:
        found = demo(**arguments, progress=advance)
    show(found, as_json)
    if not as_json:
        folder = printable(str(arguments["output"]))
        print("\nThe voices and noises are synthetic. The recogniser is PocketSphinx's English model.")
        print(f"Report: {Path(folder, 'report.html')}")
        print(f"To edit: experiment.csv, scenes.yaml and criteria.yaml in {Path(folder, 'example')}")
    return Status.DONE
