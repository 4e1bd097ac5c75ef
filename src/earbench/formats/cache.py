"""Where synthetic speech and simulated rooms are kept. Any of it can be deleted, and is then made again."""

import hashlib
import json
import os
from pathlib import Path


def key_of(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def cache_path(kind: str, *parts: object) -> Path:
    """The file for the audio that `parts` describe."""
    from platformdirs import user_cache_path

    folder = os.environ.get("EARBENCH_CACHE") or user_cache_path("earbench", appauthor=False)
    return Path(folder).absolute() / kind / f"{key_of(*parts)}.wav"
