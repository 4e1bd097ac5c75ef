import math

import pytest

import earbench

SHEET = """标注任务
编号,录音文本,标注文本,标注人员工号
1,把空调调到24度,把空调调到二十四度。,007
2,打开客厅的空调,打开卧室的空调,007
3,打开空调,播放音乐,012
4,关闭窗帘,,012
5,,你好,012
"""


def test_risk_is_the_cosine_of_the_word_counts(write):
    found = earbench.audit(write("labels.csv", SHEET, "gbk"))
    assert found.details["similarity"].to_list() == [1, 0.75, 0, 0, None]
    assert found.details["risk"].to_list() == ["low", "medium", "high", "high", None]
    assert found.risky["id"].to_list() == ["3", "4", "2"]
    assert {key: found.risk[key] for key in ("n", "low", "medium", "high", "unrated", "high_risk_rate")} == {
        "n": 5, "low": 1, "medium": 1, "high": 2, "unrated": 1, "high_risk_rate": 0.5,
    }  # fmt: skip
    assert found.labellers.select("labeller", "high_risk_rate").rows() == [("012", 1), ("007", 0)]


def test_a_repeated_word_weighs_more():
    found = earbench.audit([{"script": "go go left", "ref": "go left"}])
    assert found.details["similarity"][0] == pytest.approx(3 / math.sqrt(10))


def test_the_levels_can_be_moved_and_held_to_a_limit(write, cli):
    write("labels.csv", SHEET)
    outcome = cli("audit", "labels.csv", "--risk-levels", "0.95,0.8", "--require", "high_risk_rate<=50%", "--json")
    assert (outcome.status, outcome.json["label_risk"]["overall"]["high"]) == (1, 3)
    assert "from 0 to 1" in cli("audit", "labels.csv", "--risk-levels", "90,70").message


def test_labels_that_systems_contradict_alike_are_listed(write):
    labels = write("ref.txt", "u1 购买债劵\nu2 打开空调\nu3 关闭窗帘\nu4 二十四度\n")
    systems = [
        write("a.txt", "u1 购买债券\nu2 打开空条\nu3\nu4 24度\n"),
        write("b.txt", "u1 够买债券\nu2 打开空掉\nu4 24度\n"),
        write("c.txt", "u1 购买债劵\nu2 打开空调\nu3\nu4 24度\n"),
    ]
    [row] = earbench.audit(labels, hyp=systems).contradicted.to_dicts()
    assert (row["id"], row["systems"], row["hyp"]) == ("u1", 2, "购买债券")
    assert [(edit["ref"], edit["hyp"]) for edit in row["edits"]] == [("劵", "券")]
    assert earbench.audit(labels, hyp=systems[0]).contradicted is None


def test_systems_may_be_columns_of_the_table():
    found = earbench.audit([{"ref": "turn of the light", "hyp_a": "turn off the light", "hyp_b": "Turn off the night"}])
    assert found.contradicted["edits"][0].struct.field("hyp").to_list() == ["off"]
