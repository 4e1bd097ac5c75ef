import polars as pl
import pytest

import earbench


def heard(cases, target, folder, **options):
    return earbench.score(earbench.run(cases, target, folder, **options), by="speaker")


def test_human_digits(shared, tmp_path):
    folder = shared / "audio/fsdd"
    score = heard(folder / "cases.csv", f"pocketsphinx:{folder / 'commands.txt'}", tmp_path)
    assert (score.overall["n"], len(score.slices)) == (300, 6)
    assert score.overall["sentence_accuracy"] >= 0.7


def test_mandarin_answers_depend_on_neither_jobs_nor_order(example, tmp_path):
    target = f"pocketsphinx:{example / 'commands.txt'}"
    pl.read_csv(example / "cases.csv").reverse().write_csv(example / "reversed.csv")
    one = heard(example / "cases.csv", target, tmp_path / "one", jobs=1)
    three = heard(example / "reversed.csv", target, tmp_path / "three", jobs=3)
    assert one.details["hyp"].to_list() == three.details["hyp"].reverse().to_list()
    assert one.overall["sentence_accuracy"] >= 0.8


def test_a_command_list_may_be_typed_in_any_way_and_answers_come_as_typed(example, write):
    cases = pl.read_csv(example / "cases.csv").filter(pl.col("ref").is_in(["二十六度", "开机", "定时一小时"]))
    cases.write_csv(example / "some.csv")
    commands = write(
        "list.txt", "26度\r\n\r\n開機！\r\n定时1小时\r\n打开WiFi\r\n<Xyzzq> | set to 24%;\r\n嗯\r\n開機！", "gb18030"
    )
    details = heard(example / "some.csv", f"pocketsphinx:{commands}", "run").details
    assert set(details["hyp"]) >= {"26度", "開機！", "定时1小时"}
    assert (details["outcome"] == "correct").mean() >= 0.9


def test_a_command_that_cannot_be_said_is_named(example, write):
    commands = write("list.txt", "on\nсвет\n")
    with pytest.raises(earbench.InputError, match="row 2: 'свет' cannot be read"):
        earbench.run(example / "cases.csv", f"pocketsphinx:{commands}", "run")


def test_open_english(shared, write):
    clips = sorted((shared / "audio/wakewords/computer").iterdir())[:4]
    cases = write("cases.csv", "audio,ref,speaker\n" + "".join(f"{clip},computer,x\n" for clip in clips))
    assert heard(cases, "pocketsphinx", "run").overall["correct"] >= 2
