import json
from pathlib import Path

import numpy as np
import pytest

import earbench

TWO = "id,audio,ref\na,a.wav,开机\nb,a.wav,关机\n"


def files(folder):
    return {path.name: path.read_bytes() for path in Path(folder, "audio").iterdir()}


def hiss(seed):
    return 0.1 * np.random.default_rng(seed).standard_normal(40_000)


def test_the_same_seed_gives_the_same_files_whatever_the_jobs_and_the_order(example, write):
    header, *lines = (example / "cases.csv").read_text(encoding="utf-8").splitlines()
    write("example/some.csv", "\n".join([header, *lines[:20]]))
    write("example/reversed.csv", "\n".join([header, *lines[19::-1]]))
    sweep = {"noise": ["babble", "pink"], "snr_db": 5, "rt60_s": 0.3}
    earbench.build("example/some.csv", "one", sweep=sweep, jobs=1)
    earbench.build("example/reversed.csv", "three", sweep=sweep, jobs=3)
    earbench.build("example/some.csv", "other", sweep=sweep, jobs=1, seed=1)
    assert files("one") == files("three")
    assert len(set(files("one").values()) & set(files("other").values())) <= 1


def test_a_case_meets_the_same_noise_at_every_snr_and_another_case_does_not(speech, built):
    a0, a10, b0, _ = (row["recipe"]["noise_start_s"] for row in built(TWO, sweep="snr_db=0,10"))
    assert a0 == a10 != b0


def test_a_rebuild_redoes_only_what_changed(speech, sound, write):
    sound("b.wav", speech)
    sound("noise/n.wav", hiss(0))
    table = "id,audio,ref,noise,snr_db\na,a.wav,x,pink,5\nb,b.wav,x,pink,5\nc,a.wav,x,noise,5\nd,a.wav,x,,\n"

    def rendered(**options):
        count = earbench.build(write("t.csv", table), "out", jobs=1, **options).rendered
        rows = [json.loads(line) for line in Path("out/cases.jsonl").read_text(encoding="utf-8").splitlines()]
        assert {Path(row["audio"]).name for row in rows} == set(files("out")) - {"mine.wav"}
        return count

    assert (rendered(), rendered()) == (4, 0)
    write("out/audio/mine.wav", b"mine")
    table = table.replace(",x,", ",relabelled,")
    assert rendered() == 0
    table = table.replace("pink,5", "pink,6", 1)
    assert rendered() == 1
    sound("b.wav", speech / 2)
    assert rendered() == 1
    sound("noise/n.wav", hiss(1))
    assert rendered() == 1
    next(Path("out/audio").glob("a.*")).unlink()
    next(Path("out/audio").glob("b.*")).write_bytes(b"torn")
    with Path("out/.built-1.jsonl").open("ab") as journal:
        journal.write(b'{"id": "c", "audio": "audio/c.')
    assert rendered() == 2
    assert rendered(seed=5) == 3
    assert files("out")["mine.wav"] == b"mine"


def test_a_bad_row_is_named_and_the_rest_is_kept(speech, sound, write, cli):
    sound("hush.wav", np.zeros(16_000))
    write("t.csv", "id,audio,ref\na,a.wav,x\nb,gone.wav,x\nc,hush.wav,x\nd,,x\n")
    message = cli("build", "t.csv", "-o", "out", "--sweep", "snr_db=5").message
    assert "t.csv, row 3: case 'b@snr_db=5'" in message
    assert "gone.wav: no such file. Other rows that failed: 4, 5." in message
    write("t.csv", "id,audio,ref\na,a.wav,x\n")
    assert cli("build", "t.csv", "-o", "out", "--sweep", "snr_db=5", "--json").json["reused"] == 1


def test_ids_are_only_text_in_file_names(speech, built):
    ids = ["../../up", "A", "a", "CON", "c:\\x", "开/机", "长" * 300, "-rf", "."]
    rows = built("id,audio,ref\n" + "".join(f"{name},a.wav,x\n" for name in ids))
    assert [row["id"] for row in rows] == ids
    assert len({name.lower() for name in files("out")}) == len(ids)


def test_a_table_of_someone_else_is_not_written_over(speech, write, cli):
    table = write("mine/cases.jsonl", '{"audio": "../a.wav", "ref": "x"}\n')
    assert "would be written over" in cli("build", table, "-o", "mine").message
    assert "would be written over" in cli("build", write("t.csv", TWO), "-o", "mine").message


def test_scenes_and_sweeps_cross_every_case(speech, sound, write, built):
    sound("scenes/street.wav", hiss(0))
    write("scenes/s.yaml", "clean:\nstreet: {noise: street.wav, snr: [0, 5 dB], labels: {floor: 3, code: '007'}}\n")
    rows = built(TWO, scenes="scenes/s.yaml", sweep="rate_factor=1,1.2")
    assert [row["id"] for row in rows[:4]] == [
        "a@clean,rate_factor=1",
        "a@clean,rate_factor=1.2",
        "a@street,snr_db=0,rate_factor=1",
        "a@street,snr_db=0,rate_factor=1.2",
    ]
    shown = ("source_id", "ref", "scene", "noise", "snr_db", "rate_factor", "floor", "code", "synthetic")
    assert [rows[11][name] for name in shown] == ["b", "关机", "street", "street.wav", 5, 1.2, 3, "007", False]


def test_the_scenes_of_the_standard(speech, built):
    rows = built("audio,ref\na.wav,x\n", scenes="db34")
    assert [[row[name] for name in ("noise_band", "snr_db", "rt60_s", "distance_m")] for row in rows] == [
        ["quiet", 15, 0.65, 1],
        ["quiet", 15, 0.65, 3],
        ["noisy", 10, 0.65, 1],
        ["noisy", 10, 0.65, 3],
    ]


def test_clean_audio_is_never_labelled_with_an_snr_nor_counted_twice(speech, built):
    rows = built("id,audio,ref\na,a.wav,x\n", sweep=["noise=none,风扇", "snr_db=clean,0,10"])
    assert [(row["id"], row["noise"], row["snr_db"]) for row in rows][:2] == [
        ("a@noise=none", "none", None),
        ("a@noise=风扇,snr_db=0", "fan", 0),
    ]
    assert len(rows) == 3
    np.testing.assert_allclose(rows[0]["samples"], speech, atol=2e-5)


@pytest.mark.parametrize(
    ("columns", "cells", "options", "cause"),
    [
        ("noise,snr_db", "pnik,5", "", "row 2: noise 'pnik' is not built in"),
        ("noise,snr_db", "pink,loud", "", "row 2: snr_db is 'loud', which is not a number"),
        ("noise,snr_db", "pink,", "", "row 2: noise is 'pink', but there is no snr_db"),
        ("rt60_s", "650", "", "row 2: rt60_s is 650, and must be from 0.1 to 2"),
        ("phone_band", "maybe", "", "should be true or false"),
        ("rir", "gone.wav", "", "rir 'gone.wav' is not a file or folder"),
        ("snr_db", "5", "--sweep snr_db=0,10", "row 2: it already has snr_db 5"),
        ("snr_db", "5", "--as-recorded --sweep noise=fan", "row 2: it already has snr_db 5"),
        ("x", "1", "--sweep snr_dbs=0", "Did you mean 'snr_db'"),
        ("x", "1", "--sweep snr_db", "needs COLUMN=VALUE"),
        ("x", "1", "--sweep snr_db=5,5.0", "the same value twice"),
        ("x", "1", "--sweep snr_db=nan", "must be from -30 to 60"),
        ("x", "1", "--sweep snr_db=5 --scenes db34", "snr_db is set twice"),
        ("x", "1", "--sweep voice=zf_xiaoni", "only the cases that have no recording"),
        ("x", "1", "--scenes db43", "unknown scene 'db43'"),
        ("x", "1", "--scenes gone.yaml", "gone.yaml: no such file"),
        ("x", "1", "--seed -1", "the seed must be"),
    ],
)
def test_bad_scenes_are_refused_before_any_work(speech, write, cli, columns, cells, options, cause):
    table = write("t.csv", f"audio,ref,{columns}\na.wav,x,{cells}\n")
    assert cause in cli("build", table, "-o", "out", *options.split()).message
    assert not Path("out").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("- a\n", "should give each scene's name"),
        ("k: {rt6O: 1}\n", "scene 'k': unknown column 'rt6O'"),
        ("k: {snr_db: []}\n", "needs a value"),
        ("k: {labels: {snr_db: 5}}\n", "'snr_db' cannot be a label"),
        ("k: {labels: {信噪比: 5}}\n", "'信噪比' cannot be a label"),
        ("format: 2\nk: {}\n", "newer earbench"),
        (
            f"k: {{snr_db: {list(range(50))}, padding_s: {list(range(50))}, pitch_semitones: {list(range(9))}}}",
            "over the limit",
        ),
    ],
)
def test_bad_scenes_files(speech, write, cli, text, cause):
    assert cause in cli("build", write("t.csv", TWO), "-o", "out", "--scenes", write("s.yaml", text)).message


def test_a_built_set_is_not_built_a_second_time(speech, built, cli):
    built(TWO, scenes="db34-noisy-far")
    assert "row 1: its audio was built with a scene already" in cli("build", "out/cases.jsonl", "-o", "again").message
