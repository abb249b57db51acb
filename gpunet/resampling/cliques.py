"""Cuts an undirected network into cliques, as the articles that might have made it."""

from typing import NamedTuple

import numba
import numpy as np
import scipy.sparse as sp

from gpunet.data.network import Network
from gpunet.inlining import for_callers

# A clique stops growing after this many neighbours in a row fail to join it, which bounds the time.
_MOST_MISSES = 200

# A neighbour with more weight left than this may wait for a later clique.
_SURE_TO_JOIN = 3


class _Edges(NamedTuple):
    """Each edge once, in CSR form, from its end with fewer neighbours. Nodes are numbered from the fewest up."""

    starts: np.ndarray
    targets: np.ndarray
    left: np.ndarray  # The weight that no clique has taken yet.


def cover_with_cliques(
    network: Network, weights: np.ndarray, largest: int, random: np.random.Generator
) -> sp.csr_array:
    """Links × cliques, with a 1 for both arcs of each edge that a clique takes. Its rows sum to `weights`.

    A clique of `largest` nodes takes only those further ones that cannot wait.
    """
    matrix = network.matrix
    # Rare nodes come first, as it is least in doubt which articles they are in.
    place = np.argsort(np.lexsort((random.random(network.n_nodes), np.diff(matrix.indptr))))
    sources, targets = place[network.link_sources()], place[matrix.indices]
    upward = np.flatnonzero(sources <= targets)
    arcs = sp.csr_array((upward, (sources[upward], targets[upward])), matrix.shape)
    edges = _Edges(arcs.indptr.astype(np.int64), arcs.indices.astype(np.int64), weights[arcs.data])
    ends = np.cumsum(edges.left)
    cliques = np.empty(ends[-1], np.int32)
    n_cliques = _cover(edges, largest, ends, cliques, random)
    by_edge = sp.csr_array((np.ones(len(cliques), np.int32), cliques, np.append(0, ends)), (len(ends), n_cliques))
    edge_of_arc = np.empty(matrix.nnz, np.int64)
    edge_of_arc[arcs.data] = edge_of_arc[network.links_by_target()[arcs.data]] = np.arange(len(ends))
    return by_edge[edge_of_arc]


@numba.njit(cache=True)
def _cover(edges: _Edges, largest: int, ends: np.ndarray, cliques: np.ndarray, random: np.random.Generator) -> int:
    """Lists each edge's cliques in `cliques`, up to its end in `ends`. Returns their number."""
    members = np.empty(len(edges.starts), np.int64)
    n_cliques = 0
    for node in range(len(edges.starts) - 1):
        for first_edge in range(edges.starts[node], edges.starts[node + 1]):
            members[0], members[1] = node, edges.targets[first_edge]
            may_grow = members[1] != node
            while edges.left[first_edge]:
                size = 2
                if may_grow:
                    size, may_grow = _grow(edges, first_edge, members, largest, random)
                for later in range(1, size):
                    for earlier in range(later):
                        edge = _edge_between(edges, members[earlier], members[later])
                        if edges.left[edge]:
                            cliques[ends[edge] - edges.left[edge]] = n_cliques
                            edges.left[edge] -= 1
                n_cliques += 1
    return n_cliques


@for_callers
def _grow(
    edges: _Edges, first_edge: int, members: np.ndarray, largest: int, random: np.random.Generator
) -> tuple[int, bool]:
    """Add the first member's further neighbours that fit. Returns the size, and whether any could have joined."""
    size, any_fits, misses = 2, False, 0
    for edge in range(first_edge + 1, edges.starts[members[0] + 1]):
        if not edges.left[edge]:
            continue
        least = _least_left(edges, edge, members, size)
        misses += 1
        any_fits |= least > 0
        # One that may wait joins every other time. Else a dense network would be cut
        # into copies of one clique, and resampling those would change nothing.
        if 0 < least <= _SURE_TO_JOIN or (least and size < largest and random.random() < 0.5):
            members[size] = edges.targets[edge]
            size, misses = size + 1, 0
        elif misses > _MOST_MISSES:
            break
    return size, any_fits


@for_callers
def _least_left(edges: _Edges, edge: int, members: np.ndarray, size: int) -> int:
    """The least weight left between the edge's target and the members, or 0 if it does not fit.

    It must be a neighbour of them all. Some of those edges may be used up, as earlier cliques were guesses.
    """
    least, n_used_up = edges.left[edge], 0
    for member in members[1:size]:
        other = _edge_between(edges, member, edges.targets[edge])
        if other < 0:
            return 0
        n_used_up += edges.left[other] == 0
        least = min(least, max(edges.left[other], 1))
    return least if 2 * n_used_up <= size else 0


@for_callers
def _edge_between(edges: _Edges, source: int, target: int) -> int:
    """-1 if there is none. Numba's np.searchsorted takes a second to compile."""
    low, high = edges.starts[source], edges.starts[source + 1]
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if edges.targets[middle] <= target else (low, middle)
    return low if low < high and edges.targets[low] == target else -1
