"""Times calls."""

import math
import statistics
import time
from collections.abc import Callable

Call = Callable[[], object]


def time_batch(call: Call, count: int, wait: Call) -> float:
    start = time.perf_counter()
    for _ in range(count):
        call()
    wait()
    return (time.perf_counter() - start) / count


def count_for(seconds: float, call: Call, wait: Call) -> int:
    return math.ceil(seconds / min(time_batch(call, 1, wait), time_batch(call, 1, wait)))


def seconds_per_call(call: Call, wait: Call) -> float:
    """The median of seven batches of about 10 ms."""
    count = count_for(0.01, call, wait)
    return statistics.median(time_batch(call, count, wait) for _ in range(7))


def median_seconds(calls: dict[str, Call], wait: Call) -> dict[str, float]:
    """The engines take turns, so that a change in the machine's load meets them all."""
    counts = {name: count_for(0.02, call, wait) for name, call in calls.items()}
    rounds = [{name: time_batch(call, counts[name], wait) for name, call in calls.items()} for _ in range(5)]
    return {name: statistics.median(times[name] for times in rounds) for name in calls}
