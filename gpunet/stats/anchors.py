"""The compiled search for the heaviest sets that stay whole.

A set of nodes is whole in a resample if all of them share the module of the heaviest, its *anchor*. Each anchor has
an upper bound on the weight of its best set. The highest bound is tightened again and again. Once it is the exact
weight of a set, no other set can be heavier.
"""

import hashlib
from pathlib import Path
from typing import Any, NamedTuple

import numba
import numpy as np

from gpunet.inlining import for_callers
from gpunet.stats import packing
from gpunet.stats.packing import pack

_WORK_PER_COMPARISON = 30
_WORK_PER_STEP = 5000


class Items(NamedTuple):
    """Nodes of a module that never part are one item. They are in order of module, and there the heaviest first."""

    labels: np.ndarray  # Nodes × resamples.
    node: np.ndarray  # One of the item's nodes.
    weights: np.ndarray
    sizes: np.ndarray


class _Anchors(NamedTuple):
    """What is known of each item of one module, as an anchor."""

    bounds: np.ndarray
    is_exact: np.ndarray  # The bound is the weight of its best set.
    available: np.ndarray  # It is in no core yet.
    companions: list[np.ndarray]  # Empty until they are needed.
    best_set: list[np.ndarray]


class Limits(NamedTuple):
    allowed: int
    work_for_core: int
    work_for_secondary_cores: int
    most_leftovers: int


def _compiled_with_packing(function: Any) -> Any:
    """Numba's cache is keyed by name, and by itself misses edits to callees in other files."""
    function.__qualname__ += "_" + hashlib.sha256(Path(packing.__file__).read_bytes()).hexdigest()[:12]
    return numba.njit(cache=True, nogil=True)(function)


@_compiled_with_packing
def search_modules(
    items: Items, starts: np.ndarray, modules: np.ndarray, limits: Limits, tier: np.ndarray, proven: np.ndarray
) -> None:
    for module in modules:
        first, end = starts[module], starts[module + 1]
        own = Items(items.labels, items.node[first:end], items.weights[first:end], items.sizes[first:end])
        anchors, left = _first_bounds(own)
        number, work_left = 1, limits.work_for_core
        while len(left) and work_left > -limits.work_for_secondary_cores:
            best, is_proven, work_left = _heaviest_set(own, anchors, left, limits, work_left)
            counts = number == 1 or len(best) > 1 or own.sizes[best[0]] > 1  # A secondary core has several nodes.
            for item in best:
                anchors.available[item], tier[first + item] = False, number if counts else 0
            left = _only(left, anchors.available)
            if number == 1:
                for item in left[limits.most_leftovers :]:
                    anchors.available[item] = False
                left, work_left = left[: limits.most_leftovers], limits.work_for_secondary_cores
                proven[module] = is_proven
            number += counts


@for_callers
def _first_bounds(items: Items) -> tuple[_Anchors, np.ndarray]:
    """At first an anchor's bound is its weight and that of all lighter items. Also returns a list of all items."""
    n_items, weight = len(items.weights), 0.0
    bounds, left, available = np.empty(n_items), np.empty(n_items, np.int64), np.empty(n_items, np.bool_)
    for item in range(n_items - 1, -1, -1):
        weight += items.weights[item]
        bounds[item], left[item], available[item] = weight, item, True
    return _Anchors(bounds, np.zeros(n_items, np.bool_), available, [left[:0]] * n_items, [left[:0]] * n_items), left


@for_callers
def _heaviest_set(
    items: Items, anchors: _Anchors, left: np.ndarray, limits: Limits, work_left: int
) -> tuple[np.ndarray, bool, int]:
    """The heaviest set of the items that are left, whether that is proven, and the work that may still be done."""
    bounds, is_exact, available, companions, best_set = anchors
    best, best_weight, proven = left[:0], -1.0, True
    while True:
        anchor = _first_in_line(left, bounds, is_exact)
        if bounds[anchor] <= best_weight:
            break
        if len(best) and work_left < 0:
            proven = False
            if work_left < -limits.work_for_secondary_cores:
                break
        work_left -= _WORK_PER_STEP
        if not is_exact[anchor] or len(_only(best_set[anchor], available)) < len(best_set[anchor]):
            if not len(companions[anchor]):
                companions[anchor], n_compared = _companions(items, anchor, left, limits.allowed)
                work_left -= _WORK_PER_COMPARISON * n_compared
            candidates = _only(companions[anchor], available)
            weight, needs_any_answer = _weight_of(items, candidates), best_weight < 0 and work_left < 0
            if weight < bounds[anchor] and not needs_any_answer:
                bounds[anchor], is_exact[anchor] = weight, False
                continue
            best_set[anchor], is_proven, work = _packed(items, candidates, limits.allowed, best_weight, work_left)
            work_left, proven = work_left - work, proven and is_proven
            is_exact[anchor] = len(best_set[anchor]) > 0
            bounds[anchor] = _weight_of(items, best_set[anchor]) if is_exact[anchor] else best_weight
        if is_exact[anchor] and bounds[anchor] > best_weight:
            best, best_weight = best_set[anchor], bounds[anchor]
    return best, proven, work_left


@for_callers
def _first_in_line(anchors: np.ndarray, bounds: np.ndarray, is_exact: np.ndarray) -> int:
    """The anchor with the highest bound. Among equals an exact one comes first, and then the heaviest."""
    first = anchors[0]
    for anchor in anchors:
        if bounds[anchor] > bounds[first] or (bounds[anchor] == bounds[first] and is_exact[anchor] > is_exact[first]):
            first = anchor
    return first


@for_callers
def _only(items: np.ndarray, available: np.ndarray) -> np.ndarray:
    kept, n_kept = np.empty(len(items), np.int64), 0
    for item in items:
        kept[n_kept] = item
        n_kept += available[item]
    return kept[:n_kept]


@for_callers
def _weight_of(items: Items, chosen: np.ndarray) -> float:
    weight = 0.0
    for item in chosen:
        weight += items.weights[item]
    return weight


@for_callers
def _companions(items: Items, anchor: int, left: np.ndarray, allowed: int) -> tuple[np.ndarray, int]:
    """The anchor, and the lighter items that part from it in at most `allowed` resamples; and how many were tried."""
    found, n_found, n_compared = np.empty(len(left), np.int64), 0, 0
    for item in left:
        if item >= anchor:
            partings = 0
            for first in range(0, items.labels.shape[1], 256):  # In blocks: vector instructions, and an early way out.
                of_item = items.labels[items.node[item], first : first + 256]
                of_anchor = items.labels[items.node[anchor], first : first + 256]
                for resample in range(len(of_item)):
                    partings += of_item[resample] != of_anchor[resample]
                if partings > allowed:
                    break
            found[n_found] = item
            n_found += partings <= allowed
            n_compared += 1
    return found[:n_found].copy(), n_compared


@for_callers
def _packed(
    items: Items, candidates: np.ndarray, allowed: int, to_beat: float, work_left: int
) -> tuple[np.ndarray, bool, int]:
    """The best set of the candidates, of which the first is the anchor. It is empty unless it outweighs `to_beat`."""
    fails, weights = np.empty((len(candidates), items.labels.shape[1]), np.bool_), np.empty(len(candidates))
    of_anchor = items.labels[items.node[candidates[0]]]
    for place, item in enumerate(candidates):
        weights[place], of_item = items.weights[item], items.labels[items.node[item]]
        for resample in range(len(of_item)):
            fails[place, resample] = of_item[resample] != of_anchor[resample]
    chosen, proven, work = pack(fails, weights, allowed, to_beat, work_left // 3)
    best, n_chosen = candidates.copy(), 0
    for place, item in enumerate(candidates):
        best[n_chosen] = item
        n_chosen += chosen[place]
    return best[:n_chosen], proven, work
