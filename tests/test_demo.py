import json
from collections import Counter
from pathlib import Path


def test_the_demo_is_the_air_conditioner_experiment(write, cli):
    outcome = cli("demo", "--json")
    found, folder = outcome.json, Path("earbench-demo")
    assert (outcome.status, found["overall"]["n"]) == (0, 1200)
    assert [command["n"] for command in found["commands"]] == [100] * 12
    accuracy = {tuple(one["by"].values()): one["sentence_accuracy"] for one in found["slices"]}
    assert accuracy["clean",] > 0.8
    for scene in ("steady", "unsteady"):
        assert accuracy[scene, 5] < accuracy[scene, 10] < accuracy[scene, 20]
    cases = [json.loads(line) for line in (folder / "run/cases.jsonl").read_text(encoding="utf-8").splitlines()]
    assert Counter((case["sex"], case["synthetic"]) for case in cases) == {("female", True): 600, ("male", True): 600}
    assert "合成语音" in (folder / "report.html").read_text(encoding="utf-8")

    summary = cli("demo").out
    assert [one["by"] for one in found["commands"] if f"  {one['by']['command']} " not in summary] == []

    played = (folder / "run/trials.jsonl").read_bytes()
    write("earbench-demo/example/criteria.yaml", "- require: sentence_accuracy >= 99%\n")
    again = cli("demo", "--json")
    assert (again.status, [verdict["outcome"] for verdict in again.json["verdicts"]]) == (0, ["fail"])
    assert (folder / "run/trials.jsonl").read_bytes() == played
