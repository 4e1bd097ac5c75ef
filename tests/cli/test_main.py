import json
import os
import subprocess
import sys

import pytest

import earbench

TABLE = "id,ref,hyp,speaker\n1,开机,关机,a\n2,把客厅的窗帘拉开,把客厅的窗帘拉开,b\n"


def test_json_is_one_document_in_the_documented_shape(write, cli):
    document = cli("score", write("t.csv", TABLE), "--by", "speaker", "--require", "error_rate<=0.3", "--json").json
    assert document["signature"] == "earbench:0.1|normalize:default|unit:mixed"
    expected = {
        "n": 2, "ref_tokens": 10, "correct": 9, "substitutions": 1, "deletions": 0, "insertions": 0,
        "error_rate": 0.1, "sentence_error_rate": 0.5, "sentence_accuracy": 0.5,
    }  # fmt: skip
    assert document["overall"].items() >= expected.items()
    assert document["slices"][0].items() >= {"by": {"speaker": "a"}, "n": 1}.items()
    assert (document["missing"], document["extra"]) == ([], [])
    assert document["verdicts"][0].items() >= {"id": "error_rate<=0.3", "outcome": "pass", "value": 0.1}.items()
    assert document == json.loads(
        json.dumps(earbench.score("t.csv", by="speaker", require="error_rate<=0.3").to_dict())
    )


@pytest.mark.parametrize(
    ("criteria", "status"),
    [([], 0), (["wer<=0.3"], 0), (["wer<=0.05"], 1), (["wer<=0.1"], 3), (["wer<=0.1", "ser<=0.1"], 1)],
)
def test_exit_statuses(write, cli, criteria, status):
    assert cli("score", write("t.csv", TABLE), *(f"--require={one}" for one in criteria)).status == status


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("score nowhere.csv", "nowhere.csv: no such file"),
        ("score t.csv nowhere.txt", "nowhere.txt: no such file"),
        ("score .", "not a run folder"),
        ("score t.csv --by speeker", "Did you mean 'speaker'"),
        ("score t.csv --unit chars", "Did you mean 'char'"),
        ("score t.csv --normalize nome", "Did you mean 'none'"),
        ("score t.csv --details out.doc", "must end in"),
        ("score t.csv --details t.csv/out.jsonl", "cannot be written"),
        ("score t.csv --counts-only --require tone_error_rate<=5%", "--counts-only leaves out"),
        ("score t.csv --fast", "unrecognized arguments"),
        ("scroe t.csv", "Did you mean 'score'"),
        ("run t.csv --target pocketsphinx", "required"),
        ("run t.csv --target pocketsphinx -o run --jobs 0", "jobs"),
        ("run t.csv --target pocketsphinx -o run --timeout nan", "time-out"),
    ],
)
def test_bad_usage_gets_one_message(write, cli, words, message):
    write("t.csv", TABLE)
    assert message in cli(*words.split()).message


def test_a_message_cannot_drive_the_terminal(write, cli):
    assert "\\x1b[2J" in cli("score", write("t.csv", "id,ref,hyp\n\x1b[2J,a,a\n\x1b[2J,a,a\n")).message


def test_a_console_that_has_no_chinese_still_gets_utf8_json_and_a_summary(write):
    command = [sys.executable, "-m", "earbench", "score", write("t.csv", TABLE), "--by", "ref"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert json.loads(subprocess.check_output([*command, "--json"], env=environment))["slices"][0]["by"] == {
        "ref": "开机"
    }
    assert b"10.00%" in subprocess.check_output(command, env=environment)


def test_help_loads_no_heavy_library():
    script = (
        "import sys; from earbench.cli.main import main; main([]); print({'polars', 'numpy', 'rich'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip().endswith(b"set()")
