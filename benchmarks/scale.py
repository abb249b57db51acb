"""How time and memory grow with the network, and time falls with Dask workers."""

import json
import tempfile
from pathlib import Path

import scipy.sparse as sp

import gpunet
from benchmarks import workloads
from benchmarks.measure import against, announce, command_line, print_row, seconds, whole_process

_ANALYSE = """
import gpunet, scipy.sparse, sys
matrix = scipy.sparse.load_npz(sys.argv[1])
gpunet.analyze(matrix, n_resamples=int(sys.argv[2]), backend=sys.argv[3], output=sys.argv[4])
"""
_PER_RESAMPLE = ("resample", "pagerank", "search", "pool")


def _by_size(backend: str, n_resamples: int) -> None:
    for scale in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            matrix = workloads.large(scale).matrix
            sp.save_npz(Path(folder, "in.npz"), matrix, compressed=False)
            n_links = matrix.nnz
            del matrix
            time, peak = whole_process(
                "-c", _ANALYSE, Path(folder, "in.npz"), n_resamples, backend, Path(folder, "out")
            )
            stages = json.loads(Path(folder, "out", "run.json").read_text())["seconds"]
        each = sum(stages[stage] for stage in _PER_RESAMPLE) / n_resamples
        detail = f"{each:.2f} s a resample, {1e9 * each / n_links:.0f} ns a link; {peak:.1f} GB"
        print_row(
            f"{n_links:,} links, default engine, -n {n_resamples}",
            time,
            detail,
            f"GB {against(peak, 24, at_most=True)}",
        )


def _by_workers(backend: str) -> None:
    from distributed import Client, LocalCluster

    data, times = workloads.load("socialscience"), []
    for n_workers in (1, 2):
        cluster = LocalCluster(n_workers=n_workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
        with cluster, Client(cluster) as client:
            gpunet.analyze(data, n_resamples=64, client=client, backend=backend)
            times.append(seconds(gpunet.analyze, data, client=client, backend=backend))
        gain = times[0] / times[-1]
        print_row(
            f"socialscience on {n_workers} Dask workers",
            times[-1],
            f"{gain:.2f}×",
            against(gain, 1.7 if n_workers == 2 else None),
        )


def main() -> None:
    parser = command_line(__doc__, ["size", "workers"])
    parser.add_argument("-n", type=int, default=32)
    arguments = parser.parse_args()
    announce(arguments.backend, "run", "seconds", "detail", "target")
    if "size" in arguments.workloads:
        _by_size(arguments.backend, arguments.n)
    if "workers" in arguments.workloads:
        _by_workers(arguments.backend)


if __name__ == "__main__":
    main()
