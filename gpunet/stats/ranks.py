"""Ranks, and intervals for them and for the values that are ranked.

Several functions take a `worth`: what one average citing article adds to a node's value, for all nodes or for each.
"""

import math
from typing import Any

import numba
import numpy as np

from gpunet.options import as_written

# Values this close are equal but for the order in which their terms were added.
_ROUNDING = 1e-13
_MOST_KEPT_BY_LUCK = 0.1  # More than this shows nodes that are alike, as in a ring, and no threshold.


def ranks(values: np.ndarray) -> np.ndarray:
    """1 + the number of nodes with a greater value, along the last axis."""
    rows = np.atleast_2d(values)
    found: Any = np.empty(rows.shape, np.int32)
    for row, of_nodes in zip(found, rows, strict=True):
        order = np.argsort(-of_nodes)
        falling = of_nodes[order]
        is_lower = np.append(True, falling[1:] < falling[:-1] * (1 - _ROUNDING))
        row[order] = np.maximum.accumulate(np.arange(1, len(row) + 1) * is_lower)
    return found.reshape(values.shape)


@numba.njit(cache=True, nogil=True)
def ranks_within(ranks_of_all: np.ndarray, group_of: np.ndarray) -> np.ndarray:
    """From rows of ranks among all nodes, those among the nodes of one's own group."""
    n_rows, n_nodes = ranks_of_all.shape
    within = np.empty((n_rows, n_nodes), np.int32)
    in_order = np.empty(n_nodes, np.int64)
    for row in range(n_rows):
        n_tied = np.zeros(n_nodes + 1, np.int64)
        for node in range(n_nodes):
            rank = ranks_of_all[row, node]
            in_order[rank - 1 + n_tied[rank]] = node
            n_tied[rank] += 1
        n_seen, last_node = np.zeros(group_of.max() + 1, np.int64), np.empty(group_of.max() + 1, np.int64)
        for place in range(n_nodes):
            node = in_order[place]
            group = group_of[node]
            is_tie = n_seen[group] and ranks_of_all[row, last_node[group]] == ranks_of_all[row, node]
            n_seen[group] += 1
            within[row, node] = within[row, last_node[group]] if is_tie else n_seen[group]
            last_node[group] = node
    return within


def unseen_articles(level: float) -> float:
    """How many citing articles a node may be due where it got none: 3.7 at 95%. No resample can show them."""
    return -math.log((1 - level) / 2)


def widening(worth: Any, level: float) -> tuple[Any, Any]:
    """How far an interval's low end is lowered, and its high end raised."""
    return unseen_articles(level) / 2 * worth, unseen_articles(level) * worth


def share_kept_by_luck(observed: np.ndarray, n_articles: np.ndarray) -> float:
    """How much of the total value is owed to keeping only the nodes that enough articles list.

    Some just made it by luck. By Robbins's formula, what they have too much is what the nodes at the threshold have in
    all. Most items are rare, so the threshold is the commonest number of articles; where that is 1, there is none.
    """
    counts, n_nodes = np.unique(np.rint(n_articles), return_counts=True)
    threshold = counts[n_nodes.argmax()]
    if not 1 < threshold < np.inf or not observed.any():
        return 0.0
    return min(observed[np.rint(n_articles) == threshold].sum() / observed.sum(), _MOST_KEPT_BY_LUCK)


def value_interval(
    observed: np.ndarray, resampled: np.ndarray, level: float, kind: str, worth: Any = 0.0
) -> np.ndarray:
    """The low and high ends, for values from 0 up.

    Reflecting the percentiles on the log scale undoes the resamples' bias. On sparse data that bias is itself
    uncertain, which the envelope of both intervals allows for.
    """
    # Weibull's percentiles leave the stated share outside however few the resamples are.
    method: Any = "weibull" if kind == "widened" else "linear"
    ends = np.quantile(resampled, [(1 - level) / 2, (1 + level) / 2], axis=0, method=method)
    if kind == "percentile":
        return ends
    # A value that can be 0 has no logarithm, so it is reflected with one more article.
    shift = worth * (resampled.min(axis=0) <= 0)
    reflected = quotient((observed + shift) ** 2, ends[::-1] + shift) - shift
    if kind == "reflected":
        return reflected.clip(0)
    lowered, raised = widening(worth, level) if kind == "widened" else (0, 0)
    return np.array([np.minimum(ends[0], reflected[0]) - lowered, np.maximum(ends[1], reflected[1]) + raised]).clip(0)


def rank_interval(resampled_ranks: np.ndarray, level: float) -> np.ndarray:
    """The two order statistics that each leave at most (1 - level) / 2 outside."""
    outside = math.floor((1 - as_written(level)) / 2 * (len(resampled_ranks) - 1))
    return np.sort(resampled_ranks, axis=0)[[outside, -1 - outside]]


def stretched(observed: np.ndarray, resampled: np.ndarray, factor: float) -> np.ndarray:
    """Resamples that lie this many times as far from the observed values, on the log scale."""
    return observed * quotient(resampled, observed) ** factor


def widened_ranks(ends: np.ndarray, observed: np.ndarray, worth: Any, level: float) -> np.ndarray:
    """Move each end of the rank intervals past the nodes whose values lie within the widening of the value there."""
    if not np.any(worth):
        return ends
    rising, n_nodes = np.sort(observed), len(observed)
    (best, worst), (lowered, raised) = rising[n_nodes - ends], widening(worth, level)
    n_above = n_nodes - np.searchsorted(rising, best + raised, "right")
    n_not_below = n_nodes - np.searchsorted(rising, worst - lowered)
    return np.array([n_above + 1, n_not_below], ends.dtype)


def quotient(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """0 where both are 0."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(above == 0, 0.0, above / below)
