"""Times calls."""

import importlib
import math
import statistics
import time
from collections.abc import Callable

Call = Callable[[], object]

CALLS_IN_GRAPH = 20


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


def seconds_on_gpu(call: Call) -> float:
    """A graph's replay leaves out the host's time, of which torch.compile takes far more than Dyad."""
    cuda = importlib.import_module("torch").cuda
    graph = cuda.CUDAGraph()
    with cuda.graph(graph):
        for _ in range(CALLS_IN_GRAPH):
            call()
    return seconds_per_call(graph.replay, cuda.synchronize) / CALLS_IN_GRAPH


def seconds_on_cpu(call: Call) -> float:
    time.sleep(0.3)  # The last engine's idle threads may spin for this long.
    return seconds_per_call(call, lambda: None)


def median_seconds(calls: dict[str, Call], wait: Call) -> dict[str, float]:
    """The engines take turns, so that a change in the machine's load meets them all."""
    counts = {name: count_for(0.02, call, wait) for name, call in calls.items()}
    rounds = [{name: time_batch(call, counts[name], wait) for name, call in calls.items()} for _ in range(5)]
    return {name: statistics.median(times[name] for times in rounds) for name in calls}
