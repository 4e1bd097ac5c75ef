"""`earbench build`."""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from earbench.api.build import build
from earbench.cli import options
from earbench.cli.output import print_json, progress, warn
from earbench.model.text import printable
from earbench.model.verdict import Status

SUMMARY = "render cases into noise and rooms, from recordings or synthetic voices"


def add_scene_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("scenes")
    group.add_argument(
        "--sweep",
        action="append",
        default=[],
        metavar="COLUMN=A,B",
        help="cross every case with these values, as in snr_db=0,5,10; may repeat. Columns: noise (white, pink, fan,"
        " babble, music, office, tv, home, a file or a folder), snr_db, rt60_s, distance_m, rir, speech_dbfs,"
        " rate_factor, pitch_semitones, phone_band, padding_s, voice",
    )
    group.add_argument(
        "--scenes",
        action="append",
        default=[],
        metavar="FILE|NAME",
        help="cross every case with the scenes of a YAML file, or with db34, db34-quiet or db34-noisy; may repeat",
    )
    group.add_argument("--seed", type=int, default=0, metavar="S", help="picks each stretch of noise (default: 0)")
    group.add_argument(
        "--as-recorded",
        action="store_true",
        help="the table's scene columns describe its recordings, and are not to be added to them",
    )
    group.add_argument(
        "--rate", dest="rate_hz", type=int, default=16_000, metavar="HZ", help="the sample rate (default: 16000)"
    )
    group = parser.add_argument_group("voices, for cases with no recording")
    group.add_argument("--tts", metavar="SYNTHESISER", help="kokoro, wyoming://HOST:PORT or http(s)://HOST/v1")
    group.add_argument(
        "--tts-model", metavar="MODEL", help="a folder with Kokoro's files, or the model's name for an HTTP service"
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("cases", type=Path, metavar="CASES", help="a table with ref, and any audio and scene columns")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="where to leave cases.jsonl and the audio"
    )
    options.add_jobs(parser)
    add_scene_options(parser)
    options.add_reading(parser, transcripts=False)


def execute(as_json: bool, arguments: dict[str, Any]) -> Status:
    # A log hears of progress only if the build takes a while, so that bad input earns one line.
    with progress() as advance:
        built = build(**arguments, progress=_after_a_while(advance))
    for note in built.notes:
        warn(note)
    if as_json:
        print_json(built.to_dict())
        return built.status
    reused = built.cases - built.rendered
    print(
        f"{built.cases:,} cases, {built.duration_s / 60:,.1f} minutes of audio:"
        f" {built.rendered:,} rendered, {reused:,} unchanged."
        + f" {built.synthetic:,} have synthetic voices."
        * bool(built.synthetic)
    )
    print(printable(f"Next: earbench run {built.path} --target TARGET -o RUN"))
    return built.status


def _after_a_while(advance: Callable[[int, int], None]) -> Callable[[int, int], None]:
    shown_from = time.monotonic() + (0 if sys.stderr.isatty() else 10)
    return lambda done, total: advance(done, total) if time.monotonic() >= shown_from else None
