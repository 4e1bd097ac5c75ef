"""`python:module:function`: a function that takes samples, and the rate if it wants it, and returns text."""

import asyncio
import importlib
import inspect
import sys
from collections.abc import Callable, Mapping
from functools import reduce
from pathlib import Path
from typing import Any

from earbench.model.errors import InputError, TargetError
from earbench.model.records import Clip, Event
from earbench.targets.base import Clock, Listener, transcript


class Function:
    def __init__(self, function: str | Callable[..., Any]) -> None:
        self._function = function
        if callable(function):
            self._module, self._name = (
                function.__module__,
                getattr(function, "__qualname__", type(function).__name__),
            )
            return
        self._module, _, self._name = function.rpartition(":")
        if not (self._module and self._name):
            raise InputError(
                f"the target 'python:{function}' should be python:MODULE:FUNCTION or python:FILE.py:FUNCTION."
            )

    def settings(self) -> Mapping[str, Any]:
        return {"target": f"python:{self._module}:{self._name}"}

    def open(self) -> Listener:
        function = self._function if callable(self._function) else self._load()
        wants_rate = _wants_rate(function)

        def listen(clip: Clip, clock: Clock) -> list[Event]:
            try:
                answer = function(clip.samples, clip.rate_hz) if wants_rate else function(clip.samples)
                if inspect.iscoroutine(answer):
                    answer = asyncio.run(answer)
            except Exception as error:
                raise TargetError(f"{type(error).__name__}: {error}") from None
            if isinstance(answer, Mapping) and "text" in answer:
                answer = answer["text"]
            if not isinstance(answer, str | None):
                raise TargetError(f"it returned {type(answer).__name__}, not text")
            return transcript(answer or "", clock)

        return listen

    def _load(self) -> Callable[..., Any]:
        file = Path(self._module)
        folder, module = (file.parent, file.stem) if file.suffix == ".py" else (Path(), self._module)
        sys.path.insert(0, str(folder.resolve()))
        try:
            function: Any = reduce(getattr, self._name.split("."), importlib.import_module(module))
        except Exception as error:
            raise InputError(f"cannot load python:{self._function}: {type(error).__name__}: {error}") from None
        if not callable(function):
            raise InputError(f"python:{self._function} is not a function.")
        return function  # type: ignore[no-any-return]


def _wants_rate(function: Callable[..., Any]) -> bool:
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:  # native code
        return False
    if len(parameters) < 2 or parameters[1].kind > inspect.Parameter.VAR_POSITIONAL:
        return False
    # An optional second parameter may be something else, such as `language="zh"`.
    second = parameters[1]
    return second.default is second.empty or "rate" in second.name or second.name in ("sr", "fs")
