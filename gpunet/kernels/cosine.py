"""Cosine similarity between the rows of one network."""

from typing import NamedTuple

from gpunet.kernels.search.labels import fill
from gpunet.kernels.team import Array, append_if, barrier, close_list, is_leader, kernel, row, shared_range

ROWS_PER_TASK = 4


class Matrix(NamedTuple):
    """Sparse rows, each with its columns in order."""

    starts: Array
    columns: Array
    values: Array


class SimilarRows(NamedTuple):
    """For each task, the nodes that cite something in common with its node, in no fixed order."""

    lengths: Array
    nodes: Array
    dots: Array


@kernel
def multiply_rows(
    task: int, first: int, n_nodes: int, by_source: Matrix, by_target: Matrix, sums: Array, found: SimilarRows
) -> None:
    """The dot products of ROWS_PER_TASK rows with all others."""
    fill(sums, n_nodes, 0)
    for place in range(task * ROWS_PER_TASK, min((task + 1) * ROWS_PER_TASK, n_nodes - first)):
        node = first + place
        others = row(found.nodes, place)
        n_others = 0
        for link in range(by_source.starts[node], by_source.starts[node + 1]):
            cited = by_source.columns[link]
            weight = by_source.values[link]
            for entry in shared_range(by_target.starts[cited], by_target.starts[cited + 1]):
                other = by_target.columns[entry]
                before = sums[other]
                after = before + weight * by_target.values[entry]
                sums[other] = after
                n_others = append_if((before == 0.0) & (after > 0.0) & (other != node), others, n_others, other)
            barrier()  # One column at a time, so that no sum is raced for and all have one order.
        n_others = close_list(n_others)
        for entry in shared_range(0, n_others):
            row(found.dots, place)[entry] = sums[others[entry]]
            sums[others[entry]] = 0.0
        if is_leader():
            sums[node] = 0.0
            found.lengths[place] = n_others
        barrier()
