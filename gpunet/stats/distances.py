"""Distances between partitions, sets of cores, and rankings."""

from typing import Any, NamedTuple

import numba
import numpy as np

from gpunet.errors import InputError


class RankingDistance(NamedTuple):
    distance: float
    discordant: float  # The share of pairs that the two rankings put in opposite orders.


def partition_distance(one: Any, other: Any, weights: Any = None) -> float:
    """1 - I / max(H, H'), for two labellings of the same nodes. 0 where both are one cluster."""
    return _distance(*_entropies(one, other, weights))


def normalized_mutual_information(one: Any, other: Any) -> float:
    """Unweighted, and normalised by the arithmetic mean of the entropies."""
    first, second, joint = _entropies(one, other, None)
    return 2 * (first + second - joint) / (first + second) if first + second > 0 else 1.0


def cores_as_clusters(module: np.ndarray, core: np.ndarray) -> np.ndarray:
    """Each node outside a core is a cluster of its own. Modules are labelled from 0 up."""
    return np.where(core, module, -1 - np.arange(len(module)))


def ranking_distance(one: Any, other: Any, weights: Any = None) -> RankingDistance:
    """The same distance on the order of two different nodes, drawn in proportion to weight.

    `one` and `other` are ranks or scores, and a tie is a third outcome. This is exact, in O(n log n).
    """
    one, other, weights = _coded(one, other, weights)

    def pairs_within(labels: np.ndarray) -> float:
        return float((np.bincount(labels, weights) ** 2).sum() - weights @ weights)

    everything = pairs_within(np.zeros_like(one))
    if everything <= 0:
        return RankingDistance(0.0, 0.0)
    both_tied = pairs_within(_joint_labels(one, other))
    first_tied, second_tied = pairs_within(one) - both_tied, pairs_within(other) - both_tied
    order = np.lexsort((other, one))
    opposite = 2 * _inverted_weight(other[order], weights[order])
    same = everything - opposite - first_tied - second_tied - both_tied
    # Rows and columns are: before, tied, after. Swapping the two nodes mirrors the table.
    table = np.array(
        [
            [same, second_tied, opposite],
            [first_tied, 2 * both_tied, first_tied],
            [opposite, second_tied, same],
        ]
    )
    entropies = _entropy(table.sum(axis=1)), _entropy(table.sum(axis=0)), _entropy(table.ravel())
    return RankingDistance(_distance(*entropies), opposite / everything)


def _coded(one: Any, other: Any, weights: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    one, other = (np.unique(np.asarray(labels), return_inverse=True)[1] for labels in (one, other))
    weights = np.ones(one.shape) if weights is None else np.asarray(weights, float)
    if one.ndim != 1 or not one.shape == other.shape == weights.shape or not (weights >= 0).all():
        raise InputError("A distance needs two values and a weight from 0 up for each node, in flat arrays.")
    return one, other, weights


def _joint_labels(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    return np.unique(one * len(one) + other, return_inverse=True)[1]


def _entropies(one: Any, other: Any, weights: Any) -> tuple[float, ...]:
    one, other, weights = _coded(one, other, weights)
    return tuple(_entropy(np.bincount(labels, weights)) for labels in (one, other, _joint_labels(one, other)))


def _entropy(weights: np.ndarray) -> float:
    held = weights[weights > 1e-15 * weights.sum()]  # Differences of sums may leave a trace of rounding.
    shares = held / held.sum()
    return float(-(shares * np.log(shares)).sum())


def _distance(first: float, second: float, joint: float) -> float:
    largest = max(first, second)
    return float(np.clip(1 - (first + second - joint) / largest, 0, 1)) if largest > 0 else 0.0


@numba.njit(cache=True)
def _inverted_weight(values: np.ndarray, weights: np.ndarray) -> float:
    """The summed weight products of pairs whose earlier value is the greater, by a Fenwick tree."""
    n = len(values)
    tree, total = np.zeros(n + 1), 0.0
    for index in range(n):
        place = n - values[index] - 1  # Counted from the top, so that a prefix holds the greater values.
        while place > 0:
            total += weights[index] * tree[place]
            place -= place & -place
        place = n - values[index]
        while place <= n:
            tree[place] += weights[index]
            place += place & -place
    return total
