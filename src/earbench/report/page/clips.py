"""Where the page finds each clip. Recordings of people are private, so it holds them only on request."""

import base64
import os
from pathlib import Path
from urllib.parse import quote

from earbench.report.write import Destination

_MOST_EMBEDDED_BYTES = 100 << 20
_PLAYABLE = {"WAV": "wav", "WAVEX": "wav", "FLAC": "flac", "OGG": "ogg", "MP3": "mpeg"}


class Clips:
    def __init__(self, destination: Destination) -> None:
        self._destination = destination
        self._room = _MOST_EMBEDDED_BYTES if destination.embed_audio else 0
        self._numbers: dict[str, int | None] = {}
        # Rows refer to these by number, since many rows may share a clip.
        self.addresses: list[str] = []
        self.embedded = self.linked = self.absent = self.link_bytes = 0

    def number(self, name: str) -> int | None:
        """None for a clip that is not there."""
        if name not in self._numbers:
            # `os.path` says no to a name that is too long or odd, where `pathlib` would raise.
            if os.path.isfile(name):  # noqa: PTH113
                self._numbers[name] = len(self.addresses)
                self.addresses.append(self._data(Path(name)) or self._link(name))
            else:
                self._numbers[name] = None
                self.absent += 1
        return self._numbers[name]

    def _link(self, name: str) -> str:
        self.linked += 1
        way = self._destination.way_to(name)
        link = Path(way).as_uri() if Path(way).is_absolute() else quote(os.fsencode(way))
        self.link_bytes += len(link)
        return link

    def _data(self, path: Path) -> str | None:
        if not 0 < path.stat().st_size <= self._room:
            return None
        import soundfile

        # A table can name any file. Only one that really is audio may leave the machine in a report.
        try:
            with path.open("rb") as file:
                kind = _PLAYABLE[soundfile.info(file).format]
            content = path.read_bytes()
        except (soundfile.SoundFileError, KeyError, OSError):
            return None
        self._room -= len(content)
        self.embedded += 1
        return f"data:audio/{kind};base64,{base64.b64encode(content).decode()}"
