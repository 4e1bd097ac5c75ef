"""What a target is, and how its name is found. A package adds one under the `earbench.targets` entry point."""

from collections.abc import Callable, Mapping
from importlib.metadata import entry_points
from typing import Any, Protocol

from earbench.model.errors import unknown
from earbench.model.records import Clip, Event, Seconds

Clock = Callable[[], Seconds]


class Listener(Protocol):
    def __call__(self, clip: Clip, clock: Clock) -> list[Event]:
        """Hears one clip, and returns what happened. Raises `TargetError` if the target is at fault."""


class Target(Protocol):
    """Made from whatever follows the colon in `--target`. It is sent to each worker, so it holds no model."""

    def settings(self) -> Mapping[str, Any]:
        """What decides its answers. The run folder stores this, and will not resume if it changes."""

    def open(self) -> Listener:
        """Loads the model or connects. Raises `InputError` if it cannot."""


# Says a script in the voice of that name. Raises `TargetError` if the synthesiser is at fault.
Speak = Callable[[str, str], Clip]


class Synthesiser(Protocol):
    """A target that speaks. Made from `--tts` and `--tts-model`, and found under the `earbench.voices` entry point."""

    def settings(self, voice: str) -> Mapping[str, Any]:
        """What decides how this voice sounds. Speech is cached by this and the script."""

    def default_voice(self, text: str) -> str:
        """The voice for a case that names none. Empty leaves it to the service."""

    def script(self, text: str) -> str:
        """What it is given in order to say `text`. Raises `InputError` if it cannot say it."""

    def open(self) -> Speak:
        """Loads the model. Raises `InputError` if it cannot."""


def find_synthesiser(spec: str, model: str | None) -> Synthesiser:
    scheme = spec.partition(":")[0].lower()
    known = entry_points(group="earbench.voices")
    if scheme not in known.names:
        raise unknown("synthesiser", scheme, sorted(known.names))
    synthesiser: Synthesiser = known[scheme].load()(spec, model)
    return synthesiser


def find_target(spec: str) -> Target:
    scheme, _, argument = spec.partition(":")
    known = entry_points(group="earbench.targets")
    if scheme.lower() not in known.names:
        raise unknown("target", scheme, sorted(known.names))
    target: Target = known[scheme.lower()].load()(argument)
    return target


def transcript(text: str, clock: Clock) -> list[Event]:
    """The events of a target that gives one answer."""
    return [Event("transcript", clock(), data={"text": text.strip()})]
