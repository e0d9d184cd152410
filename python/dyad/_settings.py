"""What Dyad runs on."""

import operator

from . import _core


def set_threads(count: int) -> None:
    """Sets how many threads a large call on the CPU may use. 0 means every core that the process may use."""
    if not 0 <= operator.index(count) < 2**31:
        raise ValueError(f"count is {count}, but must be 0 or a number of threads")
    _core.set_threads(count)


def threads() -> int:
    """Gives the number of threads that a large call on the CPU may use."""
    return _core.threads()


def cpu_target() -> str:
    """Names the instruction set in use, such as "avx2"."""
    return _core.cpu_target()


def gpus() -> list[str]:
    """Describes each GPU, or raises a RuntimeError that says why Dyad can use none."""
    return _core.describe_gpus()
