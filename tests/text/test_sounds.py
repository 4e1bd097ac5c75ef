import json
from pathlib import Path

import pytest

import earbench
from earbench.text.pinyin import Pronouncer, initial_and_final

CASES = (Path(__file__).parents[1] / "data/sound_pairs.jsonl").read_text(encoding="utf-8").splitlines()


def classes(ref, hyp, **options):
    edits = earbench.score(ref, hyp, **options).details["edits"][0]
    return [{"ref": edit["ref"], "hyp": edit["hyp"], "class": edit["sound"]} for edit in edits if edit["op"] == "S"]


@pytest.mark.parametrize("case", list(map(json.loads, CASES)), ids=lambda case: case["id"])
def test_reported_cases(case):
    assert classes(case["ref"], case["hyp"]) == case["expect"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("空调调到", "kong1 tiao2 tiao2 dao4"),
        ("强调高效", "qiang2 diao4 gao1 xiao4"),
        ("声音调小", "sheng1 yin1 tiao2 xiao3"),
        ("音量调一下", "yin1 liang4 tiao2 yi1 xia4"),
        ("一个不要", "yi1 ge4 bu4 yao4"),
        ("你好", "ni3 hao3"),
        ("衣服", "yi1 fu2"),
        ("重启银行", "chong2 qi3 yin2 hang2"),
        ("播放音乐", "bo1 fang4 yin1 yue4"),
        ("绿", "lv4"),
    ],
)
def test_readings_follow_the_context_and_keep_citation_tones(text, expected):
    assert Pronouncer().read(text) == expected.split()


def test_a_users_dictionary_comes_first(write):
    assert classes("乐事薯片", "月事薯片")[0]["class"] == "syllable"
    assert classes("乐事薯片", "月事薯片", dictionary=write("words.txt", "乐事\tyuè shì\n"))[0]["class"] == "homophone"
    with pytest.raises(earbench.InputError, match="row 2: expected a word and one syllable per character"):
        classes("乐", "月", dictionary=write("words.txt", "# ours\n乐事 yue4\n"))


def test_initials_and_finals_are_as_they_sound():
    parts = {
        "yu": ("", "v"),
        "jun": ("j", "vn"),
        "you": ("", "iu"),
        "wen": ("", "un"),
        "zhi": ("zh", "i"),
        "er": ("", "er"),
    }
    assert {syllable: initial_and_final(syllable) for syllable in parts} == parts


def test_only_han_substitutions_have_a_sound():
    assert [edit["class"] for edit in classes("开on灯", "on开等")] == ["tone"]
    assert [edit["class"] for edit in classes("开 on", "go off")] == [None, None]


def test_the_two_rates_and_the_merged_tables():
    refs = {"a1": "煮饭", "a2": "吃饭饭", "a3": "做饭", "a4": "蓝色", "a5": "心情", "a6": "空调"}
    hyps = {"a1": "煮泛", "a2": "吃泛范", "a3": "做反", "a4": "男色", "a5": "星情", "a6": "空条"}
    score = earbench.score(refs, hyps)
    assert score.overall["fractions"]["syllable_error_rate"] == [2, 7]
    assert score.overall["fractions"]["tone_error_rate"] == [1, 5]

    def wrong(*entries):
        return [dict(zip(("character", "tone", "count"), entry, strict=True)) for entry in entries]

    sounds = score.to_dict()["sounds"]
    fan = {"character": "饭", "syllable": "fan", "tone": 4, "other_readings": []}
    assert sounds["same_syllable"][0] == {
        **fan, "count": 4, "wrong": wrong(("泛", 4, 2), ("反", 3, 1), ("范", 4, 1)), "ids": ["a1", "a2", "a3"],
    }  # fmt: skip
    assert sounds["other_tone"] == [{**fan, "count": 1, "wrong": wrong(("反", 3, 1)), "ids": ["a3"]}]
    assert [(row["character"], row["count"]) for row in sounds["same_tone"]] == [("饭", 3), ("调", 1)]
    assert sounds["same_tone"][1]["other_readings"] == ["diao4"]
    assert sounds["initials"] == [{"expected": "l", "heard": "n", "count": 1}]
    assert sounds["finals"] == [{"expected": "in", "heard": "ing", "count": 1}]
    assert sounds["tones"] == [{"expected": "4", "heard": "3", "count": 1}]
