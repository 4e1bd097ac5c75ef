import math

import numpy as np
import pytest
import soundfile
import soxr

from earbench.audio.activity import find_speech, frame_powers
from earbench.audio.level import measure


def literal_p56(samples, rate_hz):
    """Method B, one sample at a time, as the recommendation describes it."""
    decay, hangover = math.exp(-1 / (rate_hz * 0.03)), math.ceil(0.2 * rate_hz)
    thresholds = [2.0**octave for octave in range(-15, 1)]
    active, since = [0] * 16, [hangover] * 16
    energy = first = second = 0.0
    for sample in samples.tolist():
        energy += sample * sample
        first = decay * first + (1 - decay) * abs(sample)
        second = decay * second + (1 - decay) * first
        for j, threshold in enumerate(thresholds):
            if second >= threshold:
                active[j], since[j] = active[j] + 1, 0
            elif since[j] < hangover:
                active[j], since[j] = active[j] + 1, since[j] + 1
    before = None
    for count, threshold in zip(active, thresholds, strict=True):
        level = 10 * math.log10(energy / count)
        excess = level - 20 * math.log10(threshold) - 15.9
        if excess <= 0:
            return before[0] + (level - before[0]) * before[1] / (before[1] - excess)
        before = level, excess
    raise AssertionError("no active level")


def command(example, name="xiaoni_07", rate_hz=16_000):
    return soxr.resample(soundfile.read(example / f"{name}.flac", dtype="float32")[0], 16_000, rate_hz)


@pytest.mark.parametrize("rate_hz", [8_000, 16_000, 22_050, 44_100])
@pytest.mark.parametrize(
    ("name", "padding_s", "gain"), [("xiaoni_00", 0, 1), ("yunxi_11", 1, 0.3), ("xiaoyi_04", 0.1, 0.02)]
)
def test_the_meter_agrees_with_a_literal_reading(example, rate_hz, name, padding_s, gain):
    samples = np.pad(command(example, name, rate_hz), round(padding_s * rate_hz))
    wanted = literal_p56(samples * gain, rate_hz)
    assert measure([samples * np.float32(gain)], rate_hz).level_db() == pytest.approx(wanted, abs=0.03)
    assert measure([samples], rate_hz).level_db(gain) == pytest.approx(wanted, abs=0.03)


def test_it_agrees_on_human_speech(shared):
    clips = [*sorted(shared.glob("audio/fsdd/*.flac"))[::15], *sorted(shared.glob("audio/wakewords/*/*.flac"))[::30]]
    assert len(clips) > 20
    for path in clips:
        samples, rate_hz = soundfile.read(path, dtype="float32")
        assert measure([samples], rate_hz).level_db() == pytest.approx(literal_p56(samples, rate_hz), abs=0.05), path


def test_a_steady_sine_reads_as_its_rms():
    sine = (0.5 * np.sin(np.arange(160_000) * 0.3)).astype(np.float32)
    assert measure([sine], 16_000).level_db() == pytest.approx(-9.03, abs=0.02)


@pytest.mark.parametrize("pieces", [2, 7, 1000])
def test_how_audio_is_cut_into_blocks_does_not_matter(example, pieces):
    samples = np.pad(command(example), 9000)
    whole = measure([samples], 16_000).level_db()
    assert measure(np.array_split(samples, pieces), 16_000).level_db() == pytest.approx(whole, abs=1e-3)


def test_silence_and_a_click_have_no_level_and_no_speech():
    click = np.zeros(16_000, np.float32)
    click[8000] = 0.9
    for samples in (click * 0, click):
        assert measure([samples], 16_000).level_db() is None
        assert find_speech(frame_powers([samples], 16_000), 16_000) is None


@pytest.mark.parametrize("floor", [0, 1e-4, 4e-3])
def test_speech_and_its_pause_are_found_over_a_noise_floor(floor):
    random = np.random.default_rng(1)
    samples = floor * random.standard_normal(6 * 16_000)
    for start_s, end_s in ((1, 1.5), (3.8, 4.9)):
        samples[round(start_s * 16_000) : round(end_s * 16_000)] += 0.1 * random.standard_normal(
            round((end_s - start_s) * 16_000)
        )
    samples[4000] = 0.5
    found = find_speech(frame_powers([samples.astype(np.float32)], 16_000), 16_000)
    assert tuple(vars(found).values()) == pytest.approx((1, 4.9, 2.3, 0.5), abs=0.011)
