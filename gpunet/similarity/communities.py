"""From chosen pairs to core communities, tides and real communities."""

from collections.abc import Iterable
from typing import NamedTuple

import numba
import numpy as np

# Past this many pairs, which only ties can give, just those that build the communities are kept.
MOST_PAIRS = 5 * 10**6


class Pairs(NamedTuple):
    nodes: np.ndarray
    partners: np.ndarray
    squared_cosines: np.ndarray

    def take(self, which: np.ndarray) -> "Pairs":
        return Pairs(*(array[which] for array in self))


class Communities(NamedTuple):
    pairs: Pairs  # Each once, with the lower node first, by falling similarity.
    is_tide: np.ndarray
    core: np.ndarray  # By node. Each community is labelled by one of its nodes.
    real: np.ndarray


def joined(pieces: Iterable[Pairs]) -> Pairs:
    return Pairs(*map(np.concatenate, zip(*pieces, strict=True)))


def form_communities(chosen: Pairs, n_nodes: int) -> Communities:
    pairs = _in_order(chosen, n_nodes)
    core, real, _ = _grow(pairs.nodes, pairs.partners, n_nodes)
    return Communities(pairs, core[pairs.nodes] != core[pairs.partners], core, real)


def gather(pieces: Iterable[Pairs], n_nodes: int) -> tuple[Pairs, bool]:
    """The pairs in bounded memory, and whether they are all there. The communities are the same either way."""
    kept, is_whole = Pairs(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0)), True
    for piece in pieces:
        kept = joined([kept, piece])
        if len(kept.nodes) > MOST_PAIRS + n_nodes:
            kept, is_whole = _building(kept, n_nodes), False
    return (kept if is_whole else _building(kept, n_nodes)), is_whole


def _building(chosen: Pairs, n_nodes: int) -> Pairs:
    pairs = _in_order(chosen, n_nodes)
    return pairs.take(_grow(pairs.nodes, pairs.partners, n_nodes)[2])


def _in_order(chosen: Pairs, n_nodes: int) -> Pairs:
    lower, higher = np.minimum(chosen.nodes, chosen.partners), np.maximum(chosen.nodes, chosen.partners)
    keys = lower.astype(np.int64) * n_nodes + higher
    by_nodes = np.argsort(keys)
    firsts = np.flatnonzero(np.diff(keys[by_nodes], prepend=-1))
    # The two ends of a pair may have rounded its similarity differently.
    similarity = np.maximum.reduceat(chosen.squared_cosines[by_nodes], firsts)
    distinct = Pairs(lower[by_nodes[firsts]].astype(np.int32), higher[by_nodes[firsts]].astype(np.int32), similarity)
    return distinct.take(np.argsort(-similarity, kind="stable"))


@numba.njit(cache=True, nogil=True)
def root_of(parents: np.ndarray, node: int) -> int:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


@numba.njit(cache=True, nogil=True)
def connect(parents: np.ndarray, one: int, other: int) -> bool:
    """Union-find, with the lowest node as the root. Says whether the two were apart."""
    one, other = root_of(parents, one), root_of(parents, other)
    parents[max(one, other)] = min(one, other)
    return one != other


@numba.njit(cache=True, nogil=True)
def _grow(nodes: np.ndarray, partners: np.ndarray, n_nodes: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    core, real = np.arange(n_nodes), np.arange(n_nodes)
    is_placed, connects = np.zeros(n_nodes, np.bool_), np.empty(len(nodes), np.bool_)
    for pair in range(len(nodes)):
        one, other = nodes[pair], partners[pair]
        if not is_placed[other]:
            core[other] = core[one]
        elif not is_placed[one]:
            core[one] = core[other]
        is_placed[one] = is_placed[other] = True
        connects[pair] = connect(real, one, other)
    for node in range(n_nodes):
        real[node] = root_of(real, node)
    return core, real, connects


@numba.njit(cache=True, nogil=True)
def connect_choices(
    parents: np.ndarray, first: np.ndarray, nodes: np.ndarray, partners: np.ndarray, masks: np.ndarray
) -> None:
    """Connect pairs in each network whose bit is set. `parents` is networks × nodes."""
    for entry in range(len(masks)):
        network, mask = first[entry], masks[entry]
        while mask:
            if mask & 1 and parents[network, nodes[entry]] != parents[network, partners[entry]]:
                connect(parents[network], nodes[entry], partners[entry])
            network, mask = network + 1, mask >> 1


@numba.njit(cache=True, nogil=True)
def number_roots(parents: np.ndarray) -> None:
    """Replace each row of parents by community numbers from 0. A parent is never above its child."""
    for labels in parents:
        n_roots = 0
        for node in range(len(labels)):
            is_root = labels[node] == node
            labels[node] = n_roots if is_root else labels[labels[node]]
            n_roots += is_root


@numba.njit(cache=True, nogil=True)
def mark_chosen(
    bits: np.ndarray,
    starts: np.ndarray,
    higher_nodes: np.ndarray,
    first: np.ndarray,
    nodes: np.ndarray,
    partners: np.ndarray,
    masks: np.ndarray,
) -> None:
    """Set each network's bit for the listed pairs that it chose. They are listed by lower node, as in CSR."""
    for entry in range(len(masks)):
        lower, higher = min(nodes[entry], partners[entry]), max(nodes[entry], partners[entry])
        pair = starts[lower] + np.searchsorted(higher_nodes[starts[lower] : starts[lower + 1]], higher)
        if pair < starts[lower + 1] and higher_nodes[pair] == higher:
            network, mask = first[entry], masks[entry]
            while mask:
                bits[network, pair >> 3] |= (mask & 1) << (pair & 7)
                network, mask = network + 1, mask >> 1
