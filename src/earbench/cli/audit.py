"""`earbench audit`."""

import argparse
from pathlib import Path
from typing import Any

from earbench.api.audit import audit
from earbench.cli import options
from earbench.cli.output import show
from earbench.model.verdict import Status

SUMMARY = "check a test set's audio, coverage and labels"


def _levels(text: str) -> tuple[float, float]:
    try:
        first, second = map(float, text.split(","))
    except ValueError:
        raise argparse.ArgumentTypeError("expected two similarities, such as 0.9,0.7") from None
    return first, second


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "cases", type=Path, metavar="CASES", help="the labels (ref), with any audio, factors and prompts (script)"
    )
    parser.add_argument(
        "--hyp",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a system's output or run; give two or more to find labels that they contradict alike",
    )
    parser.add_argument(
        "--risk-levels",
        type=_levels,
        default=(0.9, 0.7),
        metavar="A,B",
        help="low risk from similarity A up, high risk below B (default: 0.9,0.7)",
    )
    parser.add_argument(
        "--by",
        action="append",
        default=[],
        metavar="A,B",
        help="factors to cross in looking for empty cells; may repeat (default: every pair)",
    )
    parser.add_argument("--no-audio", dest="audio", action="store_false", help="do not open the recordings")
    options.add_jobs(parser)
    judging = options.add_require(parser, "high_risk_rate<=1%", evidence=False)
    judging.add_argument("--criteria", metavar="NAME", help="db34-t-3609: that standard's rules for a test set")
    options.add_rules(parser, unit=False)
    options.add_reading(parser)
    options.add_outputs(parser, "every case with its risk and its audio")


def execute(as_json: bool, arguments: dict[str, Any]) -> Status:
    return show(audit(**arguments), as_json, arguments["lang"])
