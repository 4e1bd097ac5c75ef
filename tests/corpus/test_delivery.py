"""What is in the files is what the rows say. Levels are measured from the files, never taken from the recipe."""

import json
from pathlib import Path

import numpy as np
import pytest
import soundfile
from pyroomacoustics.experimental import measure_rt60
from scipy import signal

from earbench.audio.level import measure

RATE = 16_000
ONE = "id,audio,ref\na,a.wav,二十六度\n"


def power_db(samples):
    return 10 * np.log10(np.mean(np.square(samples, dtype=float)))


def parts(mixed, clean):
    """The speech and the noise in a mix, given the same scene with no noise."""
    speech = clean["samples"] * np.float32(mixed["recipe"]["gain"] / clean["recipe"]["gain"])
    return speech, mixed["samples"] - speech


def worst_snr_miss_db(rows, *same):
    clean = {tuple(row[name] for name in same): row for row in rows if row["noise"] == "none"}
    misses = []
    for row in rows:
        if row["noise"] != "none":
            speech, noise = parts(row, clean[tuple(row[name] for name in same)])
            misses.append(abs(measure([speech], RATE).level_db() - power_db(noise) - row["snr_db"]))
            assert abs(row["samples"]).max() < 0.99
    return max(misses)


def test_the_snr_is_delivered_for_each_noise_with_any_padding(speech, sound, built):
    for padding_s in (0, 1, 20):
        sound(f"{padding_s}.wav", np.pad(speech, padding_s * RATE))
    noises = ["none", "white", "pink", "fan", "babble", "music", "office", "tv", "home"]
    rows = built("audio,ref\n0.wav,x\n1.wav,x\n20.wav,x\n", sweep={"noise": noises, "snr_db": [-20, 0, 10, 40]})
    assert len(rows) == 3 * (1 + 8 * 4)
    assert worst_snr_miss_db(rows, "source_id") < 0.05
    for row in rows:
        if row["noise"] != "none":
            clean = next(one for one in rows if (one["source_id"], one["noise"]) == (row["source_id"], "none"))
            noise = parts(row, clean)[1]
            under = noise[round(row["speech_start_s"] * RATE) : round(row["speech_end_s"] * RATE)]
            assert power_db(under) == pytest.approx(power_db(noise), abs=0.3)


def test_the_snr_is_the_one_at_the_microphone(speech, built):
    sweep = {
        "noise": ["none", "babble"],
        "snr_db": 5,
        "rt60_s": [0, 0.5],
        "phone_band": [False, True],
        "rate_factor": [1, 1.4],
    }
    assert worst_snr_miss_db(built(ONE, sweep=sweep), "rt60_s", "phone_band", "rate_factor") < 0.05


def test_the_snr_is_delivered_on_human_speech_in_recorded_noise(shared, built):
    clips = [*sorted(shared.glob("audio/fsdd/*.flac"))[::7], *sorted(shared.glob("audio/wakewords/*/*.flac"))[::7]]
    table = "audio,ref\n" + "".join(f"{clip},x\n" for clip in clips)
    rows = built(table, sweep={"noise": ["none", shared / "audio/noise_ambient"], "snr_db": [-5, 15]})
    assert worst_snr_miss_db(rows, "source_id") < 0.05
    assert len({row["recipe"]["noise_file"] for row in rows}) == 5


@pytest.fixture(scope="session")
def situations():
    lines = (Path(__file__).parents[1] / "data/situations.jsonl").read_text(encoding="utf-8").splitlines()
    return {row["id"]: row for row in map(json.loads, lines)}


def test_padding_does_not_change_the_noise_level(situations, sound, built):
    situation = situations["snr01"]
    sound("a.wav", np.pad(0.1 * np.random.default_rng(0).standard_normal(RATE), (0, 3 * RATE)))
    [row] = built(ONE, sweep={"snr_db": situation["input"]["snr_db"]})
    assert row["samples"][RATE:].std() == pytest.approx(situation["expect"]["noise_rms"], abs=0.0005)


@pytest.mark.parametrize("level", [0.0, 0.3, 2e-5])
def test_silent_noise_is_refused(situations, speech, sound, write, cli, level):
    sound("hush.wav", np.full(RATE, level))
    table = write("t.csv", f"audio,ref,noise,snr_db\na.wav,x,hush.wav,{situations['snr02']['input']['snr_db']}\n")
    assert "t.csv, row 2: noise 'hush.wav' is silent" in cli("build", table, "-o", "out").message
    assert not Path("out/cases.jsonl").exists()


def test_silent_files_and_stretches_of_a_noise_folder_are_passed_over(speech, sound, built):
    sound("noise/a.wav", np.zeros(RATE))
    sound(
        "noise/街道/b.wav",
        np.pad(0.1 * np.random.default_rng(0).standard_normal(88_200), (70 * 44_100, 50 * 44_100)),
        44_100,
    )
    table = "id,audio,ref,noise,snr_db\n" + "".join(f"{n},a.wav,x,noise,10\n" for n in range(12))
    for row in built(table):
        noise = row["samples"] - speech
        assert measure([speech], RATE).level_db() - power_db(noise) == pytest.approx(10, abs=0.05)
        assert row["recipe"]["noise_file"] == "街道/b.wav"
        assert 69.9 < row["recipe"]["noise_start_s"] < 71.5


def test_a_noise_that_is_one_click_is_refused(speech, sound, write, cli):
    sound("click.wav", np.pad(np.hanning(400), RATE * 5))
    assert (
        "mostly silence"
        in cli("build", write("t.csv", ONE), "-o", "out", "--sweep", "noise=click.wav", "--sweep", "snr=5").message
    )


@pytest.mark.parametrize("distance_m", [1, 3])
def test_the_room_in_the_file_has_the_rt60_of_its_row(sound, built, distance_m):
    sound("a.wav", np.pad([0.5], (0, 10)))
    for row in built(ONE, sweep={"rt60_s": [0.3, 0.65, 0.9], "distance_m": distance_m}):
        assert measure_rt60(row["samples"], RATE, decay_db=30) == pytest.approx(row["rt60_s"], rel=0.05)
        assert row["simulated_room"] is True


def test_a_recorded_room_is_used_by_its_first_channel_and_its_label_is_checked(speech, sound, built, write, cli):
    response = np.random.default_rng(0).standard_normal(8000) * 10 ** (-3 * np.arange(8000) / RATE / 0.4) / 20
    response = np.concatenate([np.zeros(1600), [1], response])
    sound("hall.wav", np.stack([response, -response], axis=1))
    [row] = built("audio,ref,rir,rt60_s\na.wav,x,hall.wav,0.4\n")
    np.testing.assert_allclose(
        row["samples"], signal.fftconvolve(speech, response / np.linalg.norm(response)), atol=1e-4
    )
    assert row["speech_start_s"] == pytest.approx(0.1, abs=0.05)
    assert row["simulated_room"] is False
    wrong = write("t.csv", "audio,ref,rir,rt60_s\na.wav,x,hall.wav,0.9\n")
    assert "hall.wav measures 0.4" in cli("build", wrong, "-o", "wrong").message


def test_speech_is_set_to_its_level_or_refused_if_that_would_clip(speech, built, write, cli):
    for row in built(ONE, sweep={"speech_dbfs": [-55, -26, -20]}):
        assert measure([row["samples"]], RATE).level_db() == pytest.approx(row["speech_dbfs"], abs=0.05)
    assert "would clip" in cli("build", "cases.csv", "-o", "loud", "--sweep", "speech_dbfs=-4").message
    assert (
        "too faint" in cli("build", "cases.csv", "-o", "f", "--sweep", "speech_dbfs=-55", "--sweep", "snr=40").message
    )


def test_audio_over_full_scale_is_turned_down_and_not_cut_off(speech, sound, built):
    sound("a.wav", speech * 40)
    [row] = built(ONE)
    np.testing.assert_allclose(row["samples"] / abs(row["samples"]).max(), speech / abs(speech).max(), atol=1e-4)


def test_rate_pitch_and_padding_move_what_they_name_and_the_times_follow(sound, built):
    sound("a.wav", np.pad(0.2 * np.sin(2 * np.pi * 200 * np.arange(44_100) / 44_100), 22_050), 44_100)
    for row in built(ONE, sweep={"rate_factor": [0.5, 1, 1.25], "pitch_semitones": [-12, 0, 7], "padding_s": [0, 2]}):
        hz = np.argmax(abs(np.fft.rfft(row["samples"], 10 * RATE))) / 10
        assert hz == pytest.approx(200 * 2 ** (row["pitch_semitones"] / 12), rel=0.01)
        times_s = np.array([0.5, 1.5, 2]) / row["rate_factor"] + np.array([1, 1, 2]) * row["padding_s"]
        assert (row["speech_start_s"], row["speech_end_s"], row["duration_s"]) == pytest.approx(
            tuple(times_s), abs=0.08
        )
        assert len(row["samples"]) == pytest.approx(row["duration_s"] * RATE, abs=1)


def test_the_telephone_band_takes_speech_and_noise_alike(speech, built):
    [row] = built(ONE, sweep={"phone_band": "yes", "noise": "white", "snr_db": 0})
    hz, power = signal.welch(row["samples"], RATE, nperseg=512)
    assert power[(hz < 150) | (hz > 3700)].sum() < 1e-3 * power.sum()


def test_a_clip_of_many_blocks_is_rendered_as_a_whole(speech, sound, built):
    sound("a.wav", np.tile(np.pad(speech, 4000), 50), subtype="PCM_16")
    rows = built(ONE, sweep={"noise": ["none", "music"], "snr_db": 3, "rt60_s": 0.3})
    assert rows[0]["duration_s"] > 60
    assert worst_snr_miss_db(rows) < 0.05
    period = len(speech) + 8000
    np.testing.assert_allclose(
        rows[0]["samples"][period : 49 * period], rows[0]["samples"][2 * period : 50 * period], atol=1e-4
    )


@pytest.mark.parametrize("rate_hz", [8_000, 22_050, 48_000])
def test_other_sample_rates(speech, built, rate_hz):
    clean, noisy = built(ONE, sweep={"noise": ["none", "office"], "snr_db": 7, "rt60_s": 0.3}, rate_hz=rate_hz)
    voice, noise = parts(noisy, clean)
    assert soundfile.info(Path("out", noisy["audio"])).samplerate == rate_hz
    assert measure([voice], rate_hz).level_db() - power_db(noise) == pytest.approx(7, abs=0.05)


def test_a_recordings_offset_is_neither_speech_nor_part_of_its_level(speech, sound, built):
    quiet = np.pad(speech, RATE) + np.random.default_rng(0).normal(0, 1e-4, len(speech) + 2 * RATE)
    found = []
    for offset in (0, 0.05):
        sound("a.wav", quiet + offset)
        [row] = built(ONE, sweep={"noise": "white", "snr_db": 10})
        found.append((row["recipe"]["noise_dbfs"], row["speech_start_s"], row["speech_end_s"]))
    assert found[1] == pytest.approx(found[0], abs=0.1)
