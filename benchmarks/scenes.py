"""Races `earbench build` against its peers, and prints Markdown tables. The speech, rooms and noise are synthetic.

python benchmarks/scenes.py [speed] [memory] [demo] [--peers PYTHON] [--clips N] [--repeats N]
"""

import argparse
import shutil
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

import numpy as np
import psutil
import soundfile
from measure import once

from earbench.audio.rooms import simulate
from earbench.corpus.sources import Part, load_noise
from earbench.workers.cores import core_count

RATE_HZ = 16_000
_PEERS = Path(__file__).parent / "peers" / "augmenters.py"
_LIBRARIES = ("audiomentations", "lhotse")
_EARBENCH = [sys.executable, "-m", "earbench"]
# Runs a command with all of its processes on one core.
_PINNED = """
import psutil, subprocess, sys
psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[:1])
sys.exit(subprocess.call(sys.argv[1:]))
"""
# Prints the peak memory of a command and of its largest worker, in MB. It looks every 10 ms.
_PEAKS = """
import contextlib, psutil, sys, time
command, peaks = psutil.Popen(sys.argv[1:]), [0, 0]
while command.poll() is None:
    with contextlib.suppress(psutil.Error):
        for process in (command, *command.children()):
            if (is_worker := process is not command) and "earbench.workers.child" not in process.cmdline():
                continue
            peaks[is_worker] = max(peaks[is_worker], process.memory_info().rss / 2**20)
    time.sleep(0.01)
print(*peaks)
sys.exit(command.returncode)
"""


def write_table(folder: Path, name: str, clips: list[str]) -> None:
    rows = "".join(f"{clip},x,rooms,noise,10\n" for clip in clips)
    (folder / name).write_text(f"audio,ref,rir,noise,snr_db\n{rows}", encoding="utf-8")


def commands() -> list[np.ndarray]:
    example = Path(str(files("earbench") / "example"))
    return [soundfile.read(path, dtype="float32")[0] / 2 for path in sorted(example.glob("*.flac"))]


def write_inputs(folder: Path, count: int) -> list[float]:
    """Four rooms, four noises and `count` different padded utterances. Returns the length of each of those."""
    for name in ("rooms", "noise", "clips"):
        (folder / name).mkdir()
    for rt60_s, distance_m in ((0.3, 1), (0.5, 3), (0.65, 1), (0.65, 3)):
        soundfile.write(
            folder / f"rooms/{rt60_s}-{distance_m}.wav", simulate(rt60_s, distance_m, RATE_HZ), RATE_HZ, "FLOAT"
        )
    for name in ("fan", "babble", "music", "office"):
        noise = next(load_noise(Part(name), RATE_HZ, False).play(0, 30 * RATE_HZ, 30 * RATE_HZ))
        soundfile.write(folder / f"noise/{name}.wav", noise, RATE_HZ)
    random, said, lengths_s = np.random.default_rng(1), commands(), []
    for number in range(count):
        words = [said[place] for place in random.integers(len(said), size=random.integers(1, 4))]
        clip = np.pad(np.concatenate(words), random.integers(3_000, 10_000, 2))
        soundfile.write(folder / f"clips/{number}.wav", clip, RATE_HZ)
        lengths_s.append(len(clip) / RATE_HZ)
    return lengths_s


def speed(folder: Path, lengths_s: list[float], peers: str, repeats: int) -> None:
    write_table(folder, "cases.csv", [f"clips/{number}.wav" for number in range(len(lengths_s))])
    output = folder / "out"
    ours = [*_EARBENCH, "build", str(folder / "cases.csv"), "-o", str(output)]
    tools = {"earbench": ours} | {peer: [peers, str(_PEERS), peer, str(folder), str(output)] for peer in _LIBRARIES}
    machines = {f"{core_count()} cores": []}
    if hasattr(psutil.Process, "cpu_affinity"):
        machines["1 core"] = [sys.executable, "-c", _PINNED]
    seconds: dict[tuple[str, str], list[float]] = {(machine, tool): [] for machine in machines for tool in tools}
    for _ in range(repeats):
        for (machine, tool), times in seconds.items():
            times.append(once([*machines[machine], *tools[tool]]).seconds)
            assert len(list(output.rglob("*.wav"))) == len(lengths_s)
            shutil.rmtree(output)  # or the next build would reuse it
    print(f"{len(lengths_s):,} clips, {sum(lengths_s) / 60:.0f} minutes. Start-up counts. Each peer is one process.\n")
    print("| Given | Tool | Seconds | × real time | Time ÷ earbench's |\n|" + "---|" * 5)
    for (machine, tool), times in seconds.items():
        # The best of each: a peer's first run also compiles its code.
        took, ratio = min(times), min(times) / min(seconds[machine, "earbench"])
        print(f"| {machine} | {tool} | {took:.1f} | {sum(lengths_s) / took:,.0f} | {ratio:.1f} |", flush=True)


def memory(folder: Path) -> None:
    minute = np.resize(np.concatenate([np.pad(clip, 2000) for clip in commands()]), 60 * RATE_HZ)
    for minutes in (1, 60):
        with soundfile.SoundFile(folder / f"{minutes}.wav", "w", RATE_HZ, 1) as file:
            for _ in range(minutes):
                file.write(minute)
    sets = {f"{count:,} cases": [f"clips/{number}.wav" for number in range(count)] for count in (1_000, 10_000)}
    print("\n| Build | Seconds | Peak MB, main process | Peak MB, largest worker |\n|" + "---|" * 4)
    for name, clips in (sets | {"a clip of a minute": ["1.wav"], "a clip of an hour": ["60.wav"]}).items():
        write_table(folder, "set.csv", clips)
        cost = once(
            [sys.executable, "-c", _PEAKS, *_EARBENCH, "build", str(folder / "set.csv"), "-o", str(folder / "out")]
        )
        main_mb, worker_mb = map(float, cost.output.split()[-2:])
        print(f"| {name} | {cost.seconds:.1f} | {main_mb:.0f} | {worker_mb:.0f} |", flush=True)
        shutil.rmtree(folder / "out")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["speed", "memory", "demo"])
    parser.add_argument("--peers", default=sys.executable, help="a Python that has audiomentations and lhotse")
    parser.add_argument("--clips", type=int, default=2_000)
    parser.add_argument("--repeats", type=int, default=2)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        lengths_s = write_inputs(folder, max(options.clips, 10_000 * ("memory" in options.parts)))
        if "speed" in options.parts:
            speed(folder, lengths_s[: options.clips], options.peers, options.repeats)
        if "memory" in options.parts:
            memory(folder)
        if "demo" in options.parts:
            cost = once([*_EARBENCH, "demo", "-o", str(folder / "demo")])
            print(f"\n`earbench demo`, 1,200 trials on {core_count()} cores: {cost.seconds:.1f} s")


if __name__ == "__main__":
    main()
