"""How many cores there are to use."""

import os


def core_count() -> int:
    # A container or `taskset` may allow fewer than the machine has.
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1
