"""Runs a fused function over a Dask array, in worker processes on this machine."""

import dask.array as da
import dyad
import numpy as np
from dask.distributed import Client, LocalCluster


@dyad.fuse
def damped(t, rate):
    return np.exp(-rate * t) * np.sin(2 * np.pi * t)


if __name__ == "__main__":
    t = np.linspace(0, 10, 1_000_003)
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with cluster, Client(cluster) as client:
        client.run(dyad.set_threads, 1)  # Dask already has a worker for each core.
        result = da.from_array(t, chunks=100_000).map_blocks(damped, 0.3).compute()
    print(result.tobytes() == damped(t, 0.3).tobytes())  # prints: True
