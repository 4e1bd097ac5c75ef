"""What synthesis services have in common: an address, and limits."""

from urllib.parse import SplitResult, urlsplit

from earbench.model.errors import InputError

MAX_ANSWER_BYTES = 256 << 20
TIMEOUT_S = 120


def read_address(spec: str, example: str, *, needs_port: bool) -> SplitResult:
    # Neither message repeats the address, which may hold a secret.
    try:
        address = urlsplit(spec)
        if not address.hostname or (address.port is None and needs_port):
            raise ValueError
    except ValueError:
        raise InputError(f"the address in --tts should be such as {example}.") from None
    if "@" in address.netloc or address.query or address.fragment:
        raise InputError("the address in --tts takes no password or query. A key goes in EARBENCH_TTS_KEY.")
    return address
