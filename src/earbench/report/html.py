"""A report as one HTML file that works offline."""

from jinja2 import Environment, PackageLoader

from earbench.model.text import printable
from earbench.report.description import Depth, Report
from earbench.report.write import Destination

_MAX_ROWS = 500


def render(report: Report, destination: Destination) -> bytes:
    pages = Environment(
        loader=PackageLoader("earbench.report"), autoescape=True, finalize=lambda value: printable(str(value))
    )
    return pages.get_template("report.html").render(report=report, depth=Depth.PAGE, most=_MAX_ROWS).encode()
