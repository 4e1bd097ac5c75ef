"""Wall time and peak memory of whole processes. Peak memory needs Linux or macOS."""

import statistics
import subprocess
import sys
from dataclasses import dataclass

# A child's peak starts at its parent's size, so a small process stands between this one and the command.
_TIMER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stderr=subprocess.DEVNULL).returncode
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
sys.exit(status)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    output: str


def once(command: list[str]) -> Cost:
    done = subprocess.run([sys.executable, "-c", _TIMER, *command], capture_output=True, encoding="utf-8", check=True)
    seconds, peak = map(float, done.stderr.split())
    return Cost(seconds, peak / (1 << 20 if sys.platform == "darwin" else 1 << 10), done.stdout)


def race(commands: dict[str, list[str]], repeats: int) -> dict[str, Cost]:
    """The median time and the highest peak of each. They take turns, so that a busy spell slows all alike."""
    rounds = [{name: once(command) for name, command in commands.items()} for _ in range(repeats)]
    return {
        name: Cost(
            statistics.median(costs[name].seconds for costs in rounds),
            max(costs[name].megabytes for costs in rounds),
            rounds[-1][name].output,
        )
        for name in commands
    }
