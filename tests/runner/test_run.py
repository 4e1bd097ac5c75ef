import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
import soundfile

import earbench

# Each clip's length in tenths of a second tells the target what to do.
TARGET = """
import os, re, time
from pathlib import Path

def hear(samples, rate):
    tenths = round(10 * len(samples) / rate)
    print("chatter")
    with open("heard.log", "a") as log:
        log.write(f"{tenths}\\n")
    if tenths == 2:
        Path("hung.pid").write_text(str(os.getpid()))
        re.match(r"(a+)+$", "a" * 99 + "b")  # native code that never lets go
    if tenths == 3:
        os._exit(9)
    if tenths == 4:
        raise ValueError("bad key " + os.environ.get("ASR_API_KEY", ""))
    while tenths == 7 and not Path("go").exists():
        Path("waiting.pid").write_text(str(os.getpid()))
        time.sleep(0.02)
    return {5: None, 6: 42}.get(tenths, "开机")
"""
RUN = ("run", "cases.csv", "--target", "python:engine:hear", "-o", "run")


@pytest.fixture
def cases(write):
    def make(*tenths):
        write("engine.py", TARGET)
        for number, length in enumerate(tenths):
            soundfile.write(f"{number}.wav", np.full(length * 1600, 0.1), 16_000)
        return write(
            "cases.csv", "id,audio,ref,room\n" + "".join(f"c{n},{n}.wav,开机,007\n" for n in range(len(tenths)))
        )

    return make


def trials():
    return [json.loads(line) for line in Path("run/trials.jsonl").read_text(encoding="utf-8").splitlines()]


def outcomes():
    return earbench.score("run").details["outcome"].to_list()


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_gone(pid_file):
    try:
        return psutil.Process(int(Path(pid_file).read_text(encoding="utf-8"))).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_every_fault_of_a_target_ends_only_its_own_trial(cases, cli, monkeypatch):
    monkeypatch.setenv("ASR_API_KEY", "sk-0123456789")
    cases(1, 2, 1, 3, 1, 4, 5, 6)
    outcome = cli(*RUN, "--timeout", 2, "--jobs", 1, "--json")
    assert (outcome.status, outcome.json["endings"]) == (0, {"answered": 4, "timeout": 1, "disconnected": 3})
    assert outcomes() == [
        "correct",
        "timeout",
        "correct",
        "disconnected",
        "correct",
        "disconnected",
        "rejected",
        "disconnected",
    ]
    assert is_gone("hung.pid")
    assert trials()[5]["detail"] == "ValueError: bad key $ASR_API_KEY"
    overall = earbench.score("run").overall
    assert (overall["deletions"], overall["timeout_rate"], overall["response_s"]["n"]) == (10, 1 / 8, 4)


def test_a_target_that_crashed_did_not_ignore_the_speech(cases, write):
    cases(3)
    run = earbench.run(write("cases.csv", "audio,ref\n0.wav,\n"), "python:engine:hear", "run")
    score = earbench.score(run, require="false_acceptance_rate<=0")
    assert (score.verdicts[0].outcome, score.overall["sentence_accuracy"]) == ("untested", 0)


def test_the_run_folder_is_versioned_and_holds_no_score(cases):
    earbench.run(cases(1), "python:engine.py:hear", "run", timeout_s=20)
    header = json.loads(Path("run/run.json").read_text(encoding="utf-8"))
    assert (header["format"], header["settings"]["target"], header["settings"]["timeout_s"]) == (
        1,
        "python:engine.py:hear",
        20,
    )
    [trial] = trials()
    assert (trial["case"], trial["ending"], trial["attempt"]) == ("c0", "answered", 1)
    assert [(event["name"], event["source"]) for event in trial["events"]] == [
        ("audio_sent", "observed"),
        ("transcript", "observed"),
    ]
    assert earbench.score("run", by="room").slices[0]["by"] == {"room": "007"}
    Path("run/run.json").write_text(json.dumps(header | {"format": 2}), encoding="utf-8")
    with pytest.raises(earbench.InputError, match="newer earbench"):
        earbench.score("run")


def test_an_unreadable_clip_is_the_benchs_fault_and_is_played_once_mended(cases, cli):
    cases(1, 1, 1)
    good = Path("1.wav").read_bytes()
    Path("1.wav").write_bytes(b"not audio")
    Path("2.wav").unlink()
    outcome = cli(*RUN)
    assert outcome.status == 3
    assert "1.wav: damaged, or not WAV" in outcome.err
    assert "2.wav: no such file" in outcome.err
    scored = cli("score", "run", "--json")
    assert (scored.status, scored.json["overall"]["n"], [error["id"] for error in scored.json["errors"]]) == (
        3,
        1,
        ["c1", "c2"],
    )

    Path("1.wav").write_bytes(good), Path("2.wav").write_bytes(good)
    assert cli(*RUN, "--json").json["played"] == 2
    assert sorted(trial["attempt"] for trial in trials()) == [1, 1, 1, 2, 2]
    assert (cli("score", "run").status, outcomes()) == (0, ["correct"] * 3)


def test_a_killed_run_leaves_no_worker_and_resumes_with_each_case_once(cases, cli):
    cases(1, 1, 7, 1)
    with subprocess.Popen([sys.executable, "-m", "earbench", *RUN, "--jobs", "1"]) as process:
        until(lambda: Path("waiting.pid").exists())
        assert "another run is using" in cli(*RUN).message
        process.kill()
    until(lambda: Path("waiting.pid").stat().st_size == 0 or is_gone("waiting.pid"))
    with Path("run/trials.jsonl").open("ab") as file:
        file.write('{"case": "c2", "ending": "answered", "detail": "开'.encode()[:-1])
    unfinished = cli("score", "run", "--json")
    assert (unfinished.status, unfinished.json["unplayed"]) == (3, ["c2", "c3"])

    Path("go").touch()
    assert cli(*RUN).status == 0
    assert sorted(trial["case"] for trial in trials()) == ["c0", "c1", "c2", "c3"]
    assert cli(*RUN, "--json").json["played"] == 0


def test_a_run_does_not_resume_with_other_settings_cases_or_audio(cases, cli):
    table = cases(1, 1)
    assert cli(*RUN).status == 0
    before = trials()
    assert "timeout_s changed" in cli(*RUN, "--timeout", 5).message
    soundfile.write("1.wav", np.full(1600, 0.2), 16_000)
    assert "of case 'c1' changed" in cli(*RUN).message
    table.write_text(table.read_text(encoding="utf-8").replace("开机", "关机"), encoding="utf-8")
    assert "cases changed" in cli(*RUN).message
    assert trials() == before


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("pocketsphynx", "unknown target 'pocketsphynx'. Did you mean 'pocketsphinx'?"),
        ("pocketsphinx:list.txt", "list.txt: no such file"),
        ("python:engine:listen", "has no attribute 'listen'"),
        ("python:engine", "python:MODULE:FUNCTION"),
        ("command:no-such-program {audio}", "'no-such-program' was not found"),
        ("command:cat", "needs {audio}"),
    ],
)
def test_a_target_that_cannot_start_gets_one_message_and_blocks_nothing(cases, cli, target, message):
    cases(1, 1)
    assert message in cli("run", "cases.csv", "--target", target, "-o", "run").message
    assert not Path("run/run.json").exists()


def test_a_folder_with_someones_cases_is_not_written_over(cases, cli, write):
    cases(1)
    write("run/cases.jsonl", "mine")
    assert "not a run folder" in cli(*RUN).message


def test_a_table_whose_audio_is_elsewhere_is_refused_at_once(cases, cli):
    cases(1)
    Path("0.wav").unlink()
    assert "0.wav: no such file" in cli(*RUN).message


def test_a_script_needs_no_main_guard_and_may_pass_its_own_function(cases, write):
    cases(1, 1)
    script = "import earbench\nword = '关机'\nrun = earbench.run('cases.csv', lambda x: word, 'run')\n"
    script += "print(earbench.score(run).overall['error_rate'])"
    assert subprocess.check_output([sys.executable, write("job.py", script)]).strip() == b"0.5"


def test_a_run_can_be_scored_against_corrected_references(cases, write):
    earbench.run(cases(1, 3), "python:engine:hear", "run")
    details = earbench.score(write("ref.txt", "c0 关机\nc1 开机\n"), "run").details
    assert details["outcome"].to_list() == ["wrong", "disconnected"]


def test_any_format_rate_and_channel_count_arrives_as_16_khz_mono(write):
    forms = {
        "a.wav": (8_000, 1),
        "乙.flac": (44_100, 2),
        "c.mp3": (48_000, 2),
        "d.ogg": (22_050, 1),
        "e.wav": (96_000, 6),
    }
    for name, (rate, channels) in forms.items():
        tone = 0.5 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)
        soundfile.write(name, np.tile(tone[:, None], channels), rate)

    def describe(samples, rate):
        pitch = np.abs(np.fft.rfft(samples, rate)).argmax()
        return f"{samples.dtype} {samples.ndim} {rate} {pitch} {len(samples) / rate:.0f} {samples.std():.2f}"

    run = earbench.run(write("cases.csv", "audio,ref\n" + "".join(f"{name},\n" for name in forms)), describe, "run")
    assert earbench.score(run).details["hyp"].to_list() == ["float32 1 16000 440 1 0.35"] * 5
