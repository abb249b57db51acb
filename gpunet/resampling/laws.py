"""The distribution of each link's weight under the schemes that draw links independently."""

from typing import NamedTuple

import numba
import numpy as np
import scipy.sparse as sp

from gpunet.inlining import for_callers
from gpunet.kernels.draws import ALIAS_BITS, ArticleLinks, Laws
from gpunet.kernels.random import random_bits

# With this and LARGEST_WEIGHT, a draw passes 32 bits less than once in 10**20.
LARGEST_EVENT = 10**7
# The most used laws get alias tables, which cost one lookup a draw. The rest are drawn term by term.
_MOST_TABLES = 2**14
_LONGEST_TABLE = 2**ALIAS_BITS
# A table leaves out only what a 64-bit random number could not reach.
_UNREACHABLE = 2.0**-70


class Terms(NamedTuple):
    """Distinct laws and the one that each link follows."""

    law_of_link: np.ndarray
    events: sp.csr_array  # events[law, k] is the mean number of events that add k to the weight.


def minimal_terms(weights: np.ndarray, exponent: float) -> Terms:
    """A weight w comes from w**exponent articles, which cite k or k + 1 times each. Exponent 1 is Poisson."""
    distinct = np.unique(weights)
    articles = distinct**exponent
    size = np.floor(distinct / np.where(distinct > 0, articles, 1))
    larger = np.clip(distinct - size * articles, 0, articles)
    smaller = (articles - larger) * (size > 0)
    sizes = np.column_stack([size, size + 1]).astype(np.int64).ravel()
    starts = np.arange(0, len(sizes) + 1, 2)
    events = sp.csr_array((np.column_stack([smaller, larger]).ravel(), sizes, starts))
    events.eliminate_zeros()
    return Terms(np.searchsorted(distinct, weights), events)


def multinomial_terms(links: ArticleLinks) -> Terms:
    """Links have the same law if as many articles cite once, twice and so on along them."""
    hashes = random_bits(np.uint64(0), np.arange(links.citations.max() + 1))
    signatures = np.add.reduceat(hashes[links.citations], links.starts[:-1])
    _, examples, law_of_link = np.unique(signatures, return_index=True, return_inverse=True)
    events = sp.csr_array((np.ones(len(links.citations), np.int32), links.citations, links.starts))[examples]
    events.sum_duplicates()
    return Terms(law_of_link, events.astype(np.float64))


def tabulate(terms: Terms, population: int) -> Laws:
    events = terms.events
    starts, sizes = events.indptr.astype(np.int64), events.indices.astype(np.int64)
    most_used = np.argsort(-np.bincount(terms.law_of_link), kind="stable")[:_MOST_TABLES]
    tables = _alias_tables(population, starts, sizes, events.data, most_used)
    return Laws(population, starts, sizes, events.data, *tables)


@numba.njit(cache=True)
def _alias_tables(
    population: int, starts: np.ndarray, sizes: np.ndarray, means: np.ndarray, wanted: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    table_starts = np.zeros(len(starts) - 1, np.int32)
    table_bits = np.zeros(len(starts) - 1, np.int32)
    tables = np.empty(len(wanted) * _LONGEST_TABLE, np.uint64)
    chances = np.empty(_LONGEST_TABLE)
    used = 0
    for law in wanted:
        first, last = starts[law], starts[law + 1]
        length = _fill_chances(population, sizes[first:last], means[first:last], chances)
        if length:
            table_starts[law] = used
            table_bits[law] = np.ceil(np.log2(length))
            width = 1 << int(table_bits[law])
            _fill_alias_table(chances[:width], tables[used : used + width])
            used += width
    return table_starts, table_bits, tables[: used + 1].copy()


@for_callers
def _fill_chances(population: int, sizes: np.ndarray, means: np.ndarray, chances: np.ndarray) -> int:
    """The chance of each weight by Panjer's recursion. Returns how many there are, or 0 if too many."""
    n_events, mean_weight = 0.0, 0.0
    for term in range(len(sizes)):
        n_events += means[term]
        mean_weight += means[term] * sizes[term]
    if n_events == 0 or mean_weight > len(chances) / 2 or 0 < population < 2 * n_events:
        return 0
    if population:
        chances[0] = np.exp(population * np.log1p(-n_events / population))
        rise, fall = (population + 1) / (population - n_events), 1 / (population - n_events)
    else:
        chances[0], rise, fall = np.exp(-n_events), 1.0, 0.0
    last_reachable = 1
    # Past the population the recursion has negative terms, and is unstable.
    limit = min(len(chances), population) if population else len(chances)
    for weight in range(1, limit):
        chances[weight] = 0
        for term in range(len(sizes)):
            if sizes[term] <= weight:
                factor = (sizes[term] * rise / weight - fall) * means[term]
                chances[weight] += factor * chances[weight - sizes[term]]
        if chances[weight] > _UNREACHABLE:
            last_reachable = weight
        elif weight > mean_weight and weight >= last_reachable + sizes[-1]:
            for unreachable in range(weight, len(chances)):
                chances[unreachable] = 0
            return last_reachable + 1
    return 0


@for_callers
def _fill_alias_table(chances: np.ndarray, table: np.ndarray) -> None:
    """Vose's method: top up each column that is under the average from one that is over it."""
    width = len(chances)
    total = chances.sum()
    under, over = np.empty(width, np.int64), np.empty(width, np.int64)
    n_under, n_over = 0, 0
    for column in range(width):
        chances[column] *= width / total
        table[column] = column  # Its own alias, until it needs another.
        if chances[column] < 1:
            under[n_under], n_under = column, n_under + 1
        else:
            over[n_over], n_over = column, n_over + 1
    while n_under and n_over:
        column, donor = under[n_under - 1], over[n_over - 1]
        threshold = np.uint64(chances[column] * 2.0 ** (64 - ALIAS_BITS))
        table[column] = threshold << np.uint64(ALIAS_BITS) | np.uint64(donor)
        chances[donor] -= 1 - chances[column]
        if chances[donor] < 1:
            under[n_under - 1], n_over = donor, n_over - 1
        else:
            n_under -= 1
