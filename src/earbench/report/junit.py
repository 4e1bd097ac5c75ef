"""A report as JUnit XML: a test case for each verdict.

What is inconclusive, untested or unfinished is an error and not a skip, which a CI server would show as green.
"""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from earbench.model.text import printable
from earbench.report import terminal
from earbench.report.describe import with_cases
from earbench.report.description import Depth, Report
from earbench.report.write import Destination

_TAGS = {"fail": "failure", "inconclusive": "error", "untested": "error", "incomplete": "error", "unjudged": "skipped"}


def render(report: Report, destination: Destination) -> bytes:
    cases = list(_cases(report))
    tags = [_TAGS.get(outcome) for _, outcome, _ in cases]
    totals = {"tests": len(cases), "failures": tags.count("failure"), "errors": tags.count("error")}
    counts = {name: str(count) for name, count in totals.items()}
    root = Element("testsuites", counts, name="earbench")
    suite = SubElement(root, "testsuite", counts, name=report.title, skipped=str(tags.count("skipped")))
    properties = SubElement(suite, "properties")
    for name, fact in report.facts.items():
        SubElement(properties, "property", name=printable(name), value=printable(fact))
    for name, outcome, message in cases:
        case = SubElement(suite, "testcase", classname="earbench", name=printable(name))
        if outcome in _TAGS:
            SubElement(case, _TAGS[outcome], type=outcome, message=printable(message))
        else:
            SubElement(case, "system-out").text = printable(message)
    SubElement(suite, "system-out").text = terminal.render(report)
    SubElement(suite, "system-err").text = "\n".join(printable(with_cases(one, report.say)) for one in report.notices)
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document + b"\n"


def _cases(report: Report) -> Iterator[tuple[str, str, str]]:
    """Each one's name, outcome and message."""
    say, verdicts = report.say, report.verdicts
    told = [column for column in verdicts.shown(Depth.PAGE) if column.name not in ("outcome", "metric", "criterion")]
    for row in verdicts.first(len(verdicts.rows)):
        facts = (f"{column.title}: {text}" for column in told if (text := column.show(row, say)))
        yield row["criterion"], row["outcome"], "; ".join([say.word(row["outcome"]), *facts])
    if unfinished := [with_cases(notice, say) for notice in report.notices if notice.level == "incomplete"]:
        yield say("every case was scored", "全部用例均已评分"), "incomplete", "; ".join(unfinished)
    elif verdicts.rows.is_empty():
        yield say("criteria", "判据"), report.standing, report.reason
