import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyroomacoustics.experimental import measure_rt60
from scipy import signal

from earbench.audio.excerpts import Loop
from earbench.audio.filters import Filter, telephone
from earbench.audio.rooms import reverberation_s, simulate
from earbench.audio.tempo import at_tempo
from earbench.corpus.sources import Part, load_noise

RATE = 16_000


def hiss(length, seed=0):
    return (0.1 * np.random.default_rng(seed).standard_normal(length)).astype(np.float32)


@pytest.mark.parametrize("distance_m", [1, 3])
@pytest.mark.parametrize("rt60_s", [0.3, 0.45, 0.65, 0.9])
def test_a_simulated_room_measures_as_asked_by_another_meter(rt60_s, distance_m):
    response = simulate(rt60_s, distance_m, RATE)
    assert measure_rt60(response, RATE, decay_db=30) == pytest.approx(rt60_s, rel=0.02)
    assert measure_rt60(response, RATE, decay_db=20) == pytest.approx(rt60_s, rel=0.05)


def test_the_far_field_arrives_later_with_less_direct_sound():
    near, far = (Filter(simulate(0.4, distance_m, RATE)) for distance_m in (1, 3))
    direct = [np.sum(room.response[room.delay - 20 : room.delay + 20] ** 2) for room in (near, far)]
    assert (far.delay - near.delay) / RATE == pytest.approx(2 / 343, abs=2e-4)
    assert 6 < 10 * np.log10(direct[0] / direct[1]) < 11


def test_reverberation_of_a_known_decay():
    decay = hiss(RATE) * 10 ** (-3 * np.arange(RATE) / RATE / 0.5)
    assert reverberation_s(decay, RATE) == pytest.approx(0.5, rel=0.03)
    assert reverberation_s(np.array([1, 0, 0], np.float32), RATE) is None


@given(st.integers(1, 3000), st.integers(1, 900), st.integers(1, 9))
def test_filtering_in_blocks_is_convolution(length, taps, pieces):
    samples, response = hiss(length), hiss(taps, 1)
    filtered = np.concatenate(list(Filter(response).apply(np.array_split(samples, min(pieces, length)))))
    np.testing.assert_allclose(filtered, np.convolve(samples, response), atol=1e-5)


@pytest.mark.parametrize("rate_hz", [8_000, 16_000, 48_000])
def test_the_telephone_band(rate_hz):
    gains = abs(signal.freqz(telephone(rate_hz).response, worN=[100, 400, 1000, 3300, 3700], fs=rate_hz)[1])
    np.testing.assert_allclose(gains, [0, 1, 1, 1, 0], atol=0.005)


@pytest.mark.parametrize("factor", [0.25, 0.5, 0.8, 1.3, 2, 4])
def test_tempo_changes_the_length_and_keeps_pitch_and_level(factor):
    tone = (0.3 * np.sin(2 * np.pi * 173 * np.arange(2 * RATE) / RATE)).astype(np.float32)
    changed = np.concatenate(list(at_tempo([tone], factor, RATE)))
    assert len(changed) == round(len(tone) / factor)
    assert np.argmax(abs(np.fft.rfft(changed, 8 * RATE))) / 8 == pytest.approx(173, abs=1)
    assert changed.std() == pytest.approx(tone.std(), rel=0.03)


@given(st.integers(1, 9000), st.floats(0.25, 4), st.integers(1, 40))
def test_tempo_is_the_same_however_the_audio_is_cut(length, factor, pieces):
    samples = hiss(length)
    whole, cut = (np.concatenate([[], *at_tempo(np.array_split(samples, n), factor, RATE)]) for n in (1, pieces))
    assert len(whole) == round(length / factor)
    np.testing.assert_array_equal(whole, cut)


@pytest.mark.parametrize(
    ("name", "is_steady"),
    [
        *((name, True) for name in ("white", "pink", "fan")),
        *((name, False) for name in ("babble", "music", "office", "tv")),
    ],
)
def test_steady_noises_are_steady_and_the_others_are_not(name, is_steady):
    samples = next(load_noise(Part(name), RATE, False).play(0, 30 * RATE, 30 * RATE))
    spread_db = np.std(10 * np.log10(np.mean(samples.reshape(-1, RATE // 10) ** 2, axis=1)))
    assert spread_db < 0.7 if is_steady else spread_db > 1.2


@pytest.mark.parametrize(("name", "db_an_octave"), [("white", 0), ("pink", -3)])
def test_noise_colours(name, db_an_octave):
    hz, power = signal.welch(
        next(load_noise(Part(name), RATE, False).play(0, 30 * RATE, 30 * RATE)), RATE, nperseg=1024
    )
    assert np.polyfit(np.log2(hz[10:400]), 10 * np.log10(power[10:400]), 1)[0] == pytest.approx(db_an_octave, abs=0.1)


@given(st.integers(0, 1000), st.sampled_from([0.0, 0.2]))
def test_the_only_sounding_stretch_of_a_noise_is_found(seed, offset):
    samples = np.zeros(60 * RATE, np.float32)
    samples[40 * RATE : 42 * RATE] = hiss(2 * RATE)
    loop = Loop(samples + np.float32(offset), RATE)
    start = loop.choose(RATE, (4000, 12_000), np.random.default_rng(seed))
    assert next(loop.play(start, RATE, RATE))[4000:12_000].std() == pytest.approx(0.1, rel=0.06)


def test_a_short_noise_loops_for_as_long_as_it_is_needed():
    loop = Loop(hiss(3000), RATE)
    whole, cut = (np.concatenate(list(loop.play(160, 50_000, block))) for block in (50_000, 777))
    np.testing.assert_array_equal(whole, cut)
    assert (len(whole), round(float(whole[-3000:].std()), 2)) == (50_000, 0.1)
