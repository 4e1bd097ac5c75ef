"""`earbench compare`."""

import argparse
from pathlib import Path
from typing import Any

from earbench.api.compare import compare
from earbench.cli import options
from earbench.cli.output import show
from earbench.model.verdict import Status

SUMMARY = "what changed between two systems, and whether it is noise"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("a", type=Path, metavar="A", help="the baseline: a run, a table, or with --ref its hypotheses")
    parser.add_argument("b", type=Path, metavar="B", help="the system to compare with it")
    parser.add_argument("--ref", type=Path, metavar="REF", help="the references for both")
    options.add_slicing(parser)
    judging = options.add_require(parser, "error_rate_change<=0.5%")
    judging.add_argument(
        "--fail-on-regression",
        action="store_true",
        help="exit 1 if B is significantly worse, overall or in a slice",
    )
    options.add_rules(parser)
    options.add_reading(parser)
    options.add_outputs(parser, "the rows that changed")


def execute(as_json: bool, arguments: dict[str, Any]) -> Status:
    return show(compare(**arguments), as_json, arguments["lang"])
