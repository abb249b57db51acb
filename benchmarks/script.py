"""What a skilled user writes today, "the script", as the baseline for speed.

In a process pool on all cores, for each resample: NumPy's Poisson, a SciPy PageRank, and Infomap fed one array.
"""

import time
from typing import Any

import infomap
import loky
import numpy as np
import scipy.sparse as sp

_network: dict[str, Any] = {}


def _pagerank(matrix: sp.csr_array, start: np.ndarray, tolerance: float) -> np.ndarray:
    out = matrix.sum(axis=1)
    inverse = np.divide(0.85, out, out=np.zeros(len(out)), where=out > 0)
    into, rank = matrix.T, start
    while True:
        walked = into @ (rank * inverse)
        walked += (1 - walked.sum()) / len(rank)
        if np.abs(walked - rank).sum() < tolerance:
            return walked
        rank = walked


def _load(matrix: sp.csr_array) -> None:
    matrix = sp.csr_array(matrix - sp.diags_array(matrix.diagonal()))
    matrix.eliminate_zeros()
    n = matrix.shape[0]
    _network.update(matrix=matrix, start=_pagerank(matrix, np.full(n, 1 / n), 1e-12))


def _resample(seed: int, cluster: bool) -> tuple[np.ndarray, dict[int, int]]:
    observed = _network["matrix"]
    counts = np.random.default_rng(seed).poisson(observed.data).astype(float)
    matrix = sp.csr_array((counts, observed.indices.copy(), observed.indptr.copy()), observed.shape)
    matrix.eliminate_zeros()
    pagerank = _pagerank(matrix, _network["start"], 1e-7)
    if not cluster:
        return pagerank, {}
    links = matrix.tocoo()
    network = infomap.Network().add_links(np.column_stack([links.row, links.col, links.data]))
    return pagerank, network.run(two_level=True, directed=True, seed=seed + 1, num_threads=1).modules()


def seconds_per_resample(matrix: sp.csr_array, n_resamples: int, cluster: bool) -> float:
    """With the workers started and the data loaded."""
    workers = loky.cpu_count()
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    with loky.ProcessPoolExecutor(workers, initializer=_load, initargs=(matrix,), env=one_thread) as pool:
        list(pool.map(time.sleep, [1.0] * workers))
        list(pool.map(_resample, range(workers), [False] * workers))
        start = time.perf_counter()
        piece = max(1, n_resamples // (16 * workers))
        list(pool.map(_resample, range(n_resamples), [cluster] * n_resamples, chunksize=piece))
        return (time.perf_counter() - start) / n_resamples
