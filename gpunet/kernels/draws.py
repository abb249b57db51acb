"""Resampled link weights, written into tiles. Links are in tile order: by target, then by source."""

from typing import NamedTuple

from gpunet.kernels.random import Key, binomial, poisson, random_below, random_bits
from gpunet.kernels.team import Array, add, barrier, f64, i64, kernel, row, shared_range, u64
from gpunet.kernels.tiles import everywhere, load, own_tile, store, tile_width

# An alias table's entry holds its alias in these low bits, under its threshold.
ALIAS_BITS = 10
ALIAS_MASK = u64((1 << ALIAS_BITS) - 1)


class Chunks(NamedTuple):
    """Consecutive ranges of links or nodes, each a task's worth of work."""

    n: int
    starts: Array


class Laws(NamedTuple):
    """Distributions of a link's weight. Each is a sum of terms: a size times a random number of events."""

    population: int  # The events are a multinomial draw of this many, or Poisson where it is 0.
    term_starts: Array
    sizes: Array
    means: Array
    table_starts: Array
    table_bits: Array  # A law has an alias table of 2**bits entries, or none where this is 0.
    tables: Array


class IndependentLinks(NamedTuple):
    law: Array
    stream: Array  # The two arcs of an undirected edge have the same stream, and so the same draws.


class ArticleLinks(NamedTuple):
    """The articles behind each link, and how often each cites along it."""

    starts: Array
    articles: Array
    citations: Array


class Strata(NamedTuple):
    """For each of the n draws, the range of articles that it picks from."""

    n: int
    first: Array
    size: Array


@kernel
def draw_from_table(tables: Array, start: int, bits: int, key: Key) -> int:
    """Walker's alias method: the key's top bits pick an entry, and the rest pick it or its alias."""
    column = key >> u64(64 - bits)
    entry = tables[start + i64(column)]
    return i64(column if (key << u64(bits)) < (entry & ~ALIAS_MASK) else entry & ALIAS_MASK)


@kernel
def draw_by_terms(laws: Laws, law: int, key: Key) -> int:
    weight = 0
    undrawn = laws.population
    unclaimed = f64(laws.population)
    for term in range(laws.term_starts[law], laws.term_starts[law + 1]):
        term_key = random_bits(key, laws.sizes[term])
        if laws.population == 0:
            events = poisson(laws.means[term], term_key)
        else:
            events = binomial(undrawn, laws.means[term] / unclaimed, term_key)
            undrawn -= events
            unclaimed -= laws.means[term]
        weight += events * laws.sizes[term]
    return weight


@kernel
def draw_links(task: int, chunks: Chunks, links: IndependentLinks, laws: Laws, keys: Array, tiles: Array) -> None:
    """Draw each link by itself, from its law."""
    counts = own_tile(tiles, task, chunks.n)
    resample_keys = own_tile(keys, task, chunks.n)
    chunk = task % chunks.n
    for link in range(chunks.starts[chunk], chunks.starts[chunk + 1]):
        law = links.law[link]
        stream = links.stream[link]
        start = i64(laws.table_starts[law])
        bits = i64(laws.table_bits[law])
        if bits > 0:
            for slot in shared_range(0, tile_width()):
                key = random_bits(resample_keys[slot], stream)
                counts[link * tile_width() + slot] = draw_from_table(laws.tables, start, bits, key)
        else:
            for slot in shared_range(0, tile_width()):
                key = random_bits(resample_keys[slot], stream)
                counts[link * tile_width() + slot] = draw_by_terms(laws, law, key)


@kernel
def pick_articles(resample: int, strata: Strata, keys: Array, times_picked: Array, picks: Array) -> None:
    """Count how often one resample picks each article.

    It counts in scratch, as random writes to a tile would miss the cache.
    """
    tile = resample // tile_width()
    slot = resample % tile_width()
    key = row(keys, tile)[slot]
    for article in shared_range(0, strata.n):
        times_picked[article] = 0
    barrier()
    for draw in shared_range(0, strata.n):
        add(times_picked, strata.first[draw] + random_below(strata.size[draw], key, draw), 1)
    barrier()
    for article in shared_range(0, strata.n):
        row(picks, tile)[article * tile_width() + slot] = times_picked[article]


@kernel
def sum_articles(task: int, chunks: Chunks, links: ArticleLinks, picks: Array, tiles: Array) -> None:
    """A link's weight is the sum of its articles' citations, each as often as the article was picked."""
    counts = own_tile(tiles, task, chunks.n)
    times_picked = own_tile(picks, task, chunks.n)
    chunk = task % chunks.n
    for link in range(chunks.starts[chunk], chunks.starts[chunk + 1]):
        weight = everywhere(0.0)
        for entry in range(links.starts[link], links.starts[link + 1]):
            weight = weight + load(times_picked, links.articles[entry]) * f64(links.citations[entry])
        store(counts, link, weight)


@kernel
def untile(task: int, chunks: Chunks, tile_order: Array, tiles: Array, by_resample: Array) -> None:
    """Copy tiles to one row for each resample, with links by source as in CSR."""
    counts = own_tile(tiles, task, chunks.n)
    first_resample = task // chunks.n * tile_width()
    chunk = task % chunks.n
    for link in shared_range(chunks.starts[chunk], chunks.starts[chunk + 1]):
        start = i64(tile_order[link]) * tile_width()
        for slot in range(tile_width()):
            row(by_resample, first_resample + slot)[link] = counts[start + slot]
