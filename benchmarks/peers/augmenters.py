"""Room and noise from files to files, as each library's own documentation has it.

python augmenters.py (audiomentations | lhotse) FOLDER OUTPUT
"""

import csv
import random
import sys
from pathlib import Path

import soundfile


def with_audiomentations(folder: Path, clips: list[Path], output: Path) -> None:
    from audiomentations import AddBackgroundNoise, ApplyImpulseResponse, Compose

    augment = Compose(
        [
            ApplyImpulseResponse(folder / "rooms", p=1, leave_length_unchanged=False),
            AddBackgroundNoise(folder / "noise", min_snr_db=10, max_snr_db=10, p=1),
        ]
    )
    for clip in clips:
        samples, rate_hz = soundfile.read(clip, dtype="float32")
        soundfile.write(output / clip.name, augment(samples, rate_hz), rate_hz, "PCM_16")


def with_lhotse(folder: Path, clips: list[Path], output: Path) -> None:
    from lhotse import CutSet, Recording, RecordingSet

    def cuts(paths: list[Path]) -> CutSet:
        return CutSet.from_manifests(RecordingSet.from_recordings(map(Recording.from_file, paths)))

    rooms = [Recording.from_file(path) for path in sorted(folder.glob("rooms/*"))]
    echoing = cuts(clips).map(lambda cut: cut.reverb_rir(random.choice(rooms)))
    noise = cuts(sorted(folder.glob("noise/*")))
    for clip, cut in zip(clips, echoing.mix(noise, snr=10, mix_prob=1, random_mix_offset=True), strict=True):
        soundfile.write(output / clip.name, cut.load_audio()[0], cut.sampling_rate, "PCM_16")


if __name__ == "__main__":
    peer, source, target = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    target.mkdir(exist_ok=True)
    with (source / "cases.csv").open(encoding="utf-8") as table:
        listed = [source / row["audio"] for row in csv.DictReader(table)]
    {"audiomentations": with_audiomentations, "lhotse": with_lhotse}[peer](source, listed, target)
