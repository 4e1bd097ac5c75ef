"""YAML files that people write. Every value is read as text, so `007`, `no` and `7:45` stay as typed."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import yaml

from earbench.formats.files import read_text
from earbench.model.errors import InputError, unknown

MAX_CHARACTERS = 5_000_000
MAX_DEPTH = 50
MAX_VALUES = 1_000_000


def read_yaml(path: Path) -> Any:
    text = read_text(path)
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{path}: longer than the limit of {MAX_CHARACTERS:,} characters.")
    values = 0

    def plain(node: yaml.Node, depth: int) -> Any:
        # Aliases can make a short file stand for a huge or an endless one.
        nonlocal values
        if (values := values + 1) > MAX_VALUES or depth > MAX_DEPTH:
            raise RecursionError
        if isinstance(node, yaml.SequenceNode):
            return [plain(item, depth + 1) for item in node.value]
        if not isinstance(node, yaml.MappingNode):
            return node.value
        mapping: dict[str, Any] = {}
        shared: dict[str, Any] = {}
        for key, value in node.value:
            name, content = str(plain(key, depth + 1)), plain(value, depth + 1)
            if name in mapping:
                raise InputError(f"{path}, row {key.start_mark.line + 1}: the key '{name}' is given twice.")
            if name == "<<" and isinstance(content, dict):
                shared |= content
            else:
                mapping[name] = content
        return shared | mapping

    try:
        root = yaml.compose(text, yaml.BaseLoader)
        return root and plain(root, 0)
    except RecursionError:
        raise InputError(f"{path}: past the limit of {MAX_DEPTH} levels or {MAX_VALUES:,} values.") from None
    except yaml.MarkedYAMLError as error:
        row = error.problem_mark.line + 1 if error.problem_mark else 1
        raise InputError(f"{path}, row {row}: not valid YAML: {error.problem}.") from None
    except yaml.YAMLError:
        raise InputError(f"{path}: not valid YAML: it holds a control character.") from None


def check_keys(mapping: Mapping[str, Any], known: Sequence[str], origin: object) -> dict[str, Any]:
    """The mapping with its keys in lower case. A misspelt key is an error, since ignoring it would drop a limit."""
    for key in mapping:
        if key.lower() not in known:
            raise InputError(f"{origin}: {unknown('key', key, known)}")
    return {key.lower(): value for key, value in mapping.items()}
