from xml.etree import ElementTree

import earbench


def suite_of(*sources, **options):
    earbench.score(*sources, report="r.xml", lang="en", **options)
    return ElementTree.parse("r.xml").find("testsuite")


def test_each_verdict_is_a_case_and_only_a_pass_is_green(scenes):
    require = ["error_rate<=50%", "error_rate<=1%", "timeout_rate<=1%", "false_acceptance_rate<=1%"]
    suite = suite_of(scenes, require=require)
    assert {case.get("name"): (case[0].tag, case[0].get("type")) for case in suite.iter("testcase")} == {
        "error_rate<=50%": ("system-out", None),
        "error_rate<=1%": ("failure", "fail"),
        "timeout_rate<=1%": ("error", "inconclusive"),
        "false_acceptance_rate<=1%": ("error", "untested"),
    }
    assert [suite.get(name) for name in ("tests", "failures", "errors", "skipped")] == ["4", "1", "2", "0"]
    assert suite.find("testcase/failure").get("message").startswith("FAIL; Value: 16.67% [")
    assert suite.find("testcase/error").get("message").endswith("Sample: 48; Note: needs 251 more trials")


def test_with_no_criteria_the_one_case_is_skipped(write):
    assert [case[0].tag for case in suite_of(["a"], ["b"]).iter("testcase")] == ["skipped"]
