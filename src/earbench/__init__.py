"""A test bench for speech systems, Mandarin first."""

from earbench.api.audit import audit
from earbench.api.build import build
from earbench.api.compare import compare
from earbench.api.demo import demo
from earbench.api.run import run
from earbench.api.score import score
from earbench.model.errors import InputError
from earbench.model.version import __version__

__all__ = ["InputError", "__version__", "audit", "build", "compare", "demo", "run", "score"]
