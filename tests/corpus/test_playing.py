"""`run` with scenes. The target answers with a digest of the samples that it was given."""

import hashlib
import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import earbench

PLAIN = "id,audio,ref\na,a.wav,x\n"
NOISY = "id,audio,ref,noise,snr_db,rt60_s\na,a.wav,x,babble,5,0.3\nb,a.wav,x,,,\n"


def fingerprint(samples):
    return hashlib.sha256(np.rint(samples * 32768).astype("<i2").tobytes()).hexdigest()


@pytest.fixture
def heard(write):
    def play(table, output="run", **options):
        def target(samples):
            return hashlib.sha256(np.rint(samples * 32768).astype("<i2").tobytes()).hexdigest()

        path = write("cases.csv", table) if isinstance(table, str) else table
        return earbench.score(earbench.run(path, target, output, jobs=1, **options), counts_only=True).details

    return play


def test_on_the_fly_and_built_the_target_hears_the_same_and_hears_it_once(speech, built, heard):
    options = {"sweep": "pitch_semitones=0,2", "seed": 3}
    wanted = [fingerprint(row["samples"]) for row in built(NOISY, **options)]
    assert len(set(wanted)) == 4
    for trials in (heard(NOISY, **options), heard(Path("out/cases.jsonl"), "second")):
        assert trials["hyp"].to_list() == wanted
        assert trials["snr_db"].to_list() == [5, 5, None, None]
        assert trials["distance_m"].to_list() == [1, 1, None, None]
        assert trials["synthetic"].to_list() == [False] * 4


def test_a_built_set_saved_as_csv_is_still_known_as_built(speech, built, heard):
    wanted = [fingerprint(row["samples"]) for row in built(NOISY)]
    pl.read_ndjson("out/cases.jsonl").with_columns(pl.col("recipe").struct.json_encode()).write_csv("out/cases.csv")
    assert heard(Path("out/cases.csv"))["hyp"].to_list() == wanted


def test_a_built_set_takes_no_second_scene_and_no_new_labels(speech, built, write, cli):
    built(NOISY)
    words = ("run", "out/cases.jsonl", "--target", "pocketsphinx", "-o", "run")
    assert "row 1: its audio was built with a scene already" in cli(*words, "--sweep", "rate_factor=2").message
    write("out/cases.jsonl", Path("out/cases.jsonl").read_text(encoding="utf-8").replace('"snr_db":5', '"snr_db":0', 1))
    assert "row 1: its scene columns no longer match" in cli(*words).message


def test_a_set_built_with_no_scene_can_be_given_one(speech, built, heard):
    [row] = built(PLAIN)
    assert fingerprint(row["samples"]) not in heard(Path("out/cases.jsonl"), sweep="snr_db=0,10")["hyp"]


def test_columns_that_describe_recordings_add_nothing(speech, heard):
    table = "id,audio,ref,noise,snr_db,distance_m\na,a.wav,x,街道,7,25\n"
    trials = heard(table, as_recorded=True)
    assert trials.select("hyp", "noise", "snr_db", "distance_m").row(0) == (fingerprint(speech), "街道", 7, 25)
    assert heard(Path("run/cases.jsonl"), "again")["hyp"][0] == fingerprint(speech)
    mixed = heard("id,audio,ref,noise,snr_db,as_recorded\na,a.wav,x,fan,7,是\nb,a.wav,x,fan,7,\n", "mixed")
    assert [hyp == fingerprint(speech) for hyp in mixed["hyp"]] == [True, False]


@pytest.mark.parametrize("column", ["snr_db", "distance_m"])
def test_a_column_that_could_be_an_order_or_a_description_is_not_guessed_at(speech, write, cli, column):
    message = cli(
        "run", write("t.csv", f"audio,ref,{column}\na.wav,x,3\n"), "--target", "pocketsphinx", "-o", "r"
    ).message
    assert f"t.csv, row 2: it has {column} but no" in message
    assert "--as-recorded" in message


def test_plain_recordings_are_played_and_stored_as_they_are(speech, heard):
    assert heard(PLAIN)["hyp"][0] == fingerprint(speech)
    assert json.loads(Path("run/cases.jsonl").read_text(encoding="utf-8")) == {
        "id": "a",
        "audio": "../a.wav",
        "ref": "x",
    }


def test_a_run_resumes_only_with_the_same_seed_scenes_and_noise(speech, sound, heard):
    noise = 0.1 * np.random.default_rng(0).standard_normal(40_000)
    sound("noise/n.wav", noise)
    sweep = {"noise": "noise", "snr_db": 5}
    assert heard(PLAIN, sweep=sweep).equals(heard(PLAIN, sweep=sweep))
    with pytest.raises(earbench.InputError, match="its seed changed from 0 to 1"):
        heard(PLAIN, sweep=sweep, seed=1)
    with pytest.raises(earbench.InputError, match="its cases changed"):
        heard(PLAIN, sweep=sweep | {"snr_db": 6})
    sound("noise/n.wav", -noise)
    with pytest.raises(earbench.InputError, match=r"the audio of case .* changed"):
        heard(PLAIN, sweep=sweep)


def test_a_case_that_cannot_be_rendered_is_the_benchs_fault(speech, sound, write):
    sound("hush.wav", np.zeros(8000))
    run = earbench.run(write("t.csv", PLAIN + "b,hush.wav,x\n"), lambda _: "x", "run", sweep="snr_db=5", jobs=1)
    assert (run.endings, run.status) == ({"answered": 1, "error": 1}, 3)
    assert "holds no speech" in run.faults[0]["detail"]
