import itertools
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import soundfile

import earbench

RATE = 16_000
STANDARD = "db34-t-3609"


def burst(seconds, seed=0):
    return 0.1 * np.random.default_rng(seed).standard_normal(round(seconds * RATE))


def outcomes(audit):
    return {verdict.id: verdict.outcome for verdict in audit.verdicts}


def test_each_fault_of_the_audio_is_found_and_sound_audio_is_left_alone(example, write, cli):
    speech = soundfile.read(example / "yunxi_08.flac")[0]
    cut = np.clip(8 * speech, -1, 1)
    sounds = {
        "copy": speech,
        "zeros": np.zeros(RATE),
        "offset": np.full(RATE, 0.3),
        "faint": burst(1) / 1000,
        "cut": cut,
        "cut_then_lowered": cut / 2,
        "one_side_cut": np.stack([cut, speech], axis=1),
        "normalised": speech / abs(speech).max(),
        "background": np.zeros(2 * RATE),
    }
    write("text.wav", "not audio")
    for name, samples in sounds.items():
        soundfile.write(f"{name}.wav", samples, RATE)
    lines = [f"{name},{name}.wav,{'' if name == 'background' else '二十六度'}" for name in [*sounds, "text", "gone"]]
    write(
        "t.csv",
        "\n".join(["id,audio,ref", "first,example/yunxi_08.flac,26度", *lines, "blank,,x", "other,copy.wav,开机"]),
    )
    outcome = cli("audit", "t.csv", "--json", "--require", "clipped<=0", "--require", "silent<=3", "--report", "r.html")
    found = {}
    for problem in outcome.json["audio"]["problems"]:
        found.setdefault(problem["problem"], []).append(problem["id"])
    assert found == {
        "unreadable": ["text", "gone", "blank"],
        "silent": ["zeros", "offset", "faint"],
        "clipped": ["cut", "cut_then_lowered", "one_side_cut"],
        "duplicate": ["copy", "other"],
    }
    assert outcome.json["audio"]["problems"][-1]["detail"] == "same as first, whose label differs"
    assert (outcome.status, [verdict["outcome"] for verdict in outcome.json["verdicts"]]) == (1, ["fail", "pass"])
    assert "cut_then_lowered" in Path("r.html").read_text(encoding="utf-8")


def test_real_recordings_raise_no_false_alarm(shared):
    found = earbench.audit(shared / "audio/fsdd/cases.csv").recordings
    assert (found.n, found.counts) == (300, {"unreadable": 0, "silent": 0, "clipped": 0, "duplicate": 0})


def test_one_recording_in_two_scenes_is_no_duplicate(example, write):
    write(
        "example/t.csv", "id,audio,ref,snr_db\na,yunxi_00.flac,开机,0\nb,yunxi_00.flac,开机,5\nc,yunxi_00.flac,开机,5\n"
    )
    assert earbench.audit("example/t.csv").recordings.problems.rows() == [("c", "duplicate", "same as b")]


def test_the_limits_of_speech_at_and_just_past_each_one(write):
    def paused(seconds):
        return np.concatenate([burst(1), np.zeros(round(seconds * RATE)), burst(1)])

    cases = {
        "300": (burst(1), 5),
        "fast": (burst(0.99), 5),
        "60": (burst(2), 2),
        "slow": (burst(2.02), 2),
        "30s": (burst(30), 90),
        "31s": (burst(31), 90),
        "60s": (burst(60), 90),
        "61s": (burst(60.1), 90),
        "pause": (paused(2), 8),
        "long_pause": (paused(2.02), 8),
        "unit": (np.concatenate([burst(0.15), np.zeros(RATE // 2), burst(1)]), 4),
    }
    write("t.csv", "id,audio,ref\n" + "".join(f"{name},{name}.wav,{'开' * n}\n" for name, (_, n) in cases.items()))
    for name, (samples, _) in cases.items():
        soundfile.write(f"{name}.wav", np.pad(samples, 3 * RATE), RATE)
    audit = earbench.audit("t.csv", criteria=STANDARD)
    assert dict(audit.breaches.select("id", "rule").rows()) == {
        "fast": "4.2.1b-rate",
        "slow": "4.2.1b-rate",
        "61s": "4.2.1b-length",
        "long_pause": "4.2.1c-pause",
        "31s": "4.2.1b-exception",
        "60s": "4.2.1b-exception",
        "unit": "4.2.1c-unit",
    }
    assert {name: outcome for name, outcome in outcomes(audit).items() if name.startswith("4.")} == dict.fromkeys(
        ("4.2.1b-rate", "4.2.1b-length", "4.2.1c-pause"), "fail"
    )


def test_noise_and_echo_do_not_hide_the_timing_of_a_built_set(write):
    write("t.csv", "audio,ref\na.wav,打开空调\n")
    soundfile.write("a.wav", np.concatenate([burst(0.5), np.zeros(40_000), burst(1)]), RATE)
    audit = earbench.audit(earbench.build("t.csv", "out", sweep={"snr_db": 0, "rt60_s": 0.3, "padding_s": 1}))
    assert audit.details.select("speech_s", "longest_pause_s", "per_minute").row(0) == (4, 2.5, 60)


def test_shares_and_empty_cells(write, cli):
    rows = ["a,f,child", "a,f,child", "b,m,child", "c,m,adult", "d,m,adult", "e,m,"]
    write("t.csv", "ref,speaker,性别,age_group\n" + "".join(f"x,{row}\n" for row in rows))
    coverage = cli("audit", "t.csv", "--json").json["coverage"]
    ages = {row["value"]: (row["n"], row["share"]) for row in coverage["shares"] if row["factor"] == "age_group"}
    assert ages == {"adult": (2, pytest.approx(2 / 6)), "child": (3, 0.5), None: (1, pytest.approx(1 / 6))}
    assert coverage["crossings"] == [
        {"by": ["sex", "age_group"], "cells": 4, "empty": [{"sex": "f", "age_group": "adult"}]}
    ]
    asked = cli("audit", "t.csv", "--json", "--by", "speaker,性别", "--require", "empty_cells<=0")
    assert (asked.status, asked.json["coverage"]["empty_cells"]) == (1, 5)
    assert "f × adult" in cli("audit", "t.csv").out
    assert "unknown column 'sx'" in cli("audit", "t.csv", "--by", "sx").message
    assert "unknown standard" in cli("audit", "t.csv", "--criteria", "db35").message


def test_a_set_with_every_category_passes_and_fails_for_each_that_it_loses(write):
    people = zip(
        itertools.cycle(["儿童", "中青年", "老年"]),
        itertools.cycle("男女"),
        ["开机", "打开客厅的空调"] * 3,
        strict=False,
    )
    lines = [f"{n}.wav,{ref},{age},{sex},{ref[:2]}" for n, (age, sex, ref) in enumerate(people)]
    write("t.csv", "\n".join(["audio,ref,age_group,sex,scenario", *lines]))
    for n in range(6):
        soundfile.write(f"{n}.wav", burst(1.5, n), RATE)
    built = earbench.build("t.csv", "out", scenes="db34", sweep="speech_dbfs=-35,-26", jobs=1)
    audit = earbench.audit(built, criteria=STANDARD, report="r.html")
    assert (audit.status, set(outcomes(audit).values())) == (0, {"pass"})
    assert audit.categories.filter(category="child")["share"].item() == pytest.approx(1 / 3)
    cases = pl.read_ndjson(built.path)
    for rule, kept in {
        "table2-age": pl.col("age_group") != "老年",
        "table2-distance": pl.col("distance_m") == 1,
        "table2-noise": pl.col("noise_band") == "quiet",
        "table2-volume": pl.col("speech_dbfs") == -26,
        "table1-scene table2-noise": pl.col("snr_db") == 10,
        "table2-sex table2-scenario table2-length": pl.col("ref") == "开机",
    }.items():
        found = outcomes(earbench.audit(cases.filter(kept), criteria=STANDARD, audio=False))
        assert [name for name, outcome in found.items() if outcome == "fail"] == [f"{one}-asr" for one in rule.split()]
        assert found["4.2.1b-rate"] == "untested"


def test_the_categories_of_synthesis_text():
    texts = [
        "长城很长",
        "请拨13812345678",
        "Good morning",
        "打开WiFi",
        "床前明月光",
        '<phoneme ph="hang2">航</phoneme>',
    ]
    cases = pl.DataFrame({"ref": texts, "kind": "synthesis", "text_type": [None] * 4 + ["诗词", None]})
    audit = earbench.audit(cases, criteria=STANDARD)
    assert outcomes(audit) == {"table2-text-synthesis": "pass"}
    assert audit.categories["n"].to_list()[1:] == [1] * 5
    assert outcomes(earbench.audit(cases[:5], criteria=STANDARD)) == {"table2-text-synthesis": "fail"}
