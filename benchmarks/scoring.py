"""Races `earbench score` against its peers, and prints a Markdown table.

python benchmarks/scoring.py [RACE ...] [--repeats N] [--seed S] [--scale X]
"""

import argparse
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import corpus
from measure import race


@dataclass(frozen=True)
class Race:
    options: str
    # Rows, or with `long` the tokens of one pair.
    size: int
    peers: tuple[str, ...]
    long: bool = False


RACES = {
    "counts": Race("--normalize none --counts-only", 1_000_000, ("werx", "werx_by_character", "jiwer")),
    "details": Race("--normalize none --details {out}", 1_000_000, ("kaldialign",)),
    "default-7k": Race("", 7_000, ("mix", "lean_mix")),
    "default-100k": Race("", 100_000, ("mix", "lean_mix")),
    "default-1m": Race("", 1_000_000, ()),
    "long": Race("--normalize none --details {out}", 100_000, ("jiwer",), long=True),
}
_PEERS = Path(__file__).parent / "peers" / "scorers.py"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("races", nargs="*", default=list(RACES), help=", ".join(RACES))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1, help="multiplies every size")
    options = parser.parse_args()

    print("| Race | Language | Tool | Seconds | Peak MB | Error rate | Time ÷ earbench's |\n|" + "---|" * 7)
    for name in options.races:
        contest = RACES[name]
        size = round(contest.size * options.scale)
        for language in ("zh", "en"):
            with tempfile.TemporaryDirectory() as folder:
                if contest.long:
                    pairs = corpus.one_long_pair(language, size, options.seed)
                else:
                    pairs = corpus.rows(language, size, options.seed, untidy=not contest.options)
                files, out = corpus.write_kaldi(pairs, Path(folder)), str(Path(folder, "out.jsonl"))
                flags = [word.format(out=out) for word in contest.options.split()]
                commands = {"earbench": [sys.executable, "-m", "earbench", "score", *files, *flags]}
                commands |= {
                    peer: [sys.executable, str(_PEERS), peer, language, *files, out]
                    for peer in contest.peers
                    if language == "zh" or peer != "werx_by_character"
                }
                costs = race(commands, options.repeats)
            for tool, cost in costs.items():
                rate = (
                    re.findall(r"[\d.]+%(?= +\[)", cost.output)[0]
                    if tool == "earbench"
                    else f"{float(cost.output):.2%}"
                )
                ratio = cost.seconds / costs["earbench"].seconds
                cells = (name, language, tool, f"{cost.seconds:.2f}", f"{cost.megabytes:.0f}", rate, f"{ratio:.1f}")
                print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
