"""The `earbench` command."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from earbench.cli import audit, build, compare, demo, run, score
from earbench.cli.output import warn
from earbench.model.errors import InputError, unknown
from earbench.model.verdict import Status
from earbench.model.version import __version__

_VERBS = {"demo": demo, "build": build, "run": run, "score": score, "compare": compare, "audit": audit}
_STATUSES = (
    "exit status: 0 done, and every criterion passed; 1 a criterion failed; 2 bad input or usage;"
    " 3 inconclusive, untested or incomplete"
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="earbench",
        description="A test bench for speech systems, Mandarin first. Start with: earbench demo",
        epilog=_STATUSES,
    )
    parser.add_argument("--version", action="version", version=f"earbench {__version__}")
    verbs = parser.add_subparsers(dest="verb", metavar="COMMAND")
    for name, module in _VERBS.items():
        verb = verbs.add_parser(
            name, help=module.SUMMARY, description=module.SUMMARY, epilog=_STATUSES, allow_abbrev=False
        )
        module.add_arguments(verb)
        verb.add_argument("--json", action="store_true", help="print one JSON document, and nothing else")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if arguments is None:
        # Importing makes many objects and no garbage. Searching them for it, as they are made and again on
        # the way out, would take a fifth of a short run.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        parser = _parser()
        if not words:
            parser.print_help()
            return Status.BAD_INPUT
        if words[0] not in _VERBS and not words[0].startswith("-"):
            raise unknown("command", words[0], _VERBS)
        if words[0] != "run":  # whose target may need them
            # We do no linear algebra, and the idle threads of NumPy's library would spin on cores that we need.
            os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        options = vars(parser.parse_args(words))
        status: Status = _VERBS[options.pop("verb")].execute(options.pop("json"), options)
        sys.stdout.flush()
    except InputError as error:
        warn(f"error: {error}")
        return Status.BAD_INPUT
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Status.UNDECIDED
    except (OSError, MemoryError) as error:
        warn(f"error: {str(error) or 'out of memory.'}")
        return Status.BAD_INPUT
    except KeyboardInterrupt:
        warn("interrupted. A run keeps its finished trials, and the same command resumes it.")
        return Status.UNDECIDED
    return status
