"""Keeps the environment's secrets out of what is stored."""

import os
import re

_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSW|CREDENTIAL|AUTH", re.IGNORECASE)


def redact(text: str) -> str:
    """`text` with each secret's value replaced by its name. A shell or an error message may have put it there."""
    for name, value in sorted(os.environ.items(), key=lambda item: -len(item[1])):
        # A short value, such as "true", is a setting and would match ordinary words.
        if len(value) >= 8 and _SECRET_NAME.search(name):
            text = text.replace(value, f"${name}")
    return text
