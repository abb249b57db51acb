"""The most similar partners of a run of resamples, beside the peers on the same hardware."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from benchmarks import workloads
from benchmarks.measure import against, announce, command_line, print_row, seconds, seconds_per_resample
from gpunet import resample
from gpunet.machine import usable_cores

_NETWORKS_FOR_PEERS = 3


def _by_sparse_dot_topn(matrix: sp.csr_array) -> None:
    from sklearn.preprocessing import normalize
    from sparse_dot_topn import sp_matmul_topn

    unit = normalize(sp.csr_matrix(matrix, dtype=np.float32))
    sp_matmul_topn(unit, unit.T.tocsr(), top_n=2, n_threads=usable_cores())


def _by_scikit_learn(matrix: sp.csr_array) -> None:
    from sklearn.neighbors import NearestNeighbors

    NearestNeighbors(n_neighbors=1, metric="cosine", n_jobs=usable_cores()).fit(matrix.astype(np.float32)).kneighbors()


def _by_dense_product(dense: Any) -> None:
    import cupy

    unit = dense / cupy.maximum(cupy.linalg.norm(dense, axis=1, keepdims=True), 1e-30)
    similarities = unit @ unit.T
    cupy.fill_diagonal(similarities, -1)
    similarities.argmax(axis=1).get()


def main() -> None:
    arguments = command_line(__doc__, ["large", "sna"]).parse_args()
    backend = announce(arguments.backend, "workload", "peer", "peer, ms", "gpunet, ms", "ratio", "target")
    for name in arguments.workloads:
        data = workloads.load(name)
        (batch,) = resample(data, scheme="poisson", n_resamples=_NETWORKS_FOR_PEERS + 1, rng=1)
        networks: list[Any] = [batch.to_scipy(i) for i in range(len(batch))]
        peers: dict[str, Any] = {"sparse_dot_topn": _by_sparse_dot_topn, "scikit-learn": _by_scikit_learn}
        if backend.name == "cuda":
            peers = {"dense float32 in CuPy": _by_dense_product}
            networks = [backend.xp.asarray(matrix.astype(np.float32).toarray()) for matrix in networks]
        # gpunet's time also has the draw, PageRank and the communities in it.
        ours = seconds_per_resample(
            data, backend, 1000 if backend.name == "cuda" else 64, scheme="poisson", engine="pairs"
        )
        for peer, find in peers.items():
            theirs = float(np.mean([seconds(find, network) for network in networks][1:]))
            target = against(theirs / ours, 5 if backend.name == "cuda" else 2)
            if (backend.name, name) == ("cuda", "large"):
                target += f"; ms {against(1000 * ours, 10, at_most=True)}"
            print_row(name, peer, 1000 * theirs, 1000 * ours, theirs / ours, target)


if __name__ == "__main__":
    main()
