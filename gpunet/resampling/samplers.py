"""One sampler for each way to draw: it fills tiles, given a random key for each resample."""

from typing import Any, Protocol

import numpy as np
import scipy.sparse as sp

from gpunet.backend import to_device
from gpunet.kernels.binding import Scratch
from gpunet.kernels.draws import (
    ArticleLinks,
    IndependentLinks,
    Strata,
    draw_links,
    pick_articles,
    sum_articles,
)
from gpunet.resampling.batch import Pattern, balanced_chunks
from gpunet.resampling.laws import Terms, tabulate

LARGEST_WEIGHT = 10**9


class Sampler(Protocol):
    bytes_per_resample: int

    def draw(self, keys: Any) -> Any:
        """Tiles of counts, from keys that are tiles × tile width."""


class ObservedSampler:
    """The observed weights, every time."""

    def __init__(self, pattern: Pattern) -> None:
        weights = pattern.network.matrix.data[pattern.in_links]
        if weights.max() <= LARGEST_WEIGHT and (weights == np.rint(weights)).all():
            weights = weights.astype(np.int32)
        self._pattern = pattern
        self._weights = to_device(pattern.backend, weights)
        self.bytes_per_resample = weights.nbytes

    def draw(self, keys: Any) -> Any:
        tiles = self._pattern.new_tiles(keys.size, self._pattern.n_links, self._weights.dtype)
        tiles[:] = self._weights[:, None]
        return tiles


class LinkSampler:
    """Each link independently of the others."""

    def __init__(self, pattern: Pattern, terms: Terms, population: int = 0) -> None:
        streams = np.arange(pattern.n_links, dtype=np.int32)
        if not pattern.network.directed:
            # In a symmetric pattern, a link's CSR position is its reverse's position in a tile.
            streams = np.minimum(streams, pattern.in_links)
        self._pattern = pattern
        self._links = to_device(pattern.backend, IndependentLinks(terms.law_of_link.astype(np.int32), streams))
        self._laws = to_device(pattern.backend, tabulate(terms, population))
        self.bytes_per_resample = 4 * pattern.n_links

    def draw(self, keys: Any) -> Any:
        pattern, chunks = self._pattern, self._pattern.link_chunks
        tiles = pattern.new_tiles(keys.size, pattern.n_links, np.int32)
        pattern.backend.launch(draw_links, len(tiles) * chunks.n, chunks, self._links, self._laws, keys, tiles)
        return tiles


class ArticleSampler:
    """Whole articles with replacement: from all of them, or from each of the `strata`, which must be in order."""

    def __init__(self, pattern: Pattern, contributions: sp.csr_array, strata: np.ndarray | None = None) -> None:
        n_articles = contributions.shape[1]
        strata = np.zeros(n_articles, np.int32) if strata is None else strata
        sizes = np.bincount(strata).astype(np.int32)
        firsts = np.cumsum(sizes, dtype=np.int32) - sizes
        links = article_links(pattern, contributions)
        self._pattern = pattern
        self._strata = to_device(pattern.backend, Strata(n_articles, firsts[strata], sizes[strata]))
        self._links = to_device(pattern.backend, links)
        self._chunks = to_device(pattern.backend, balanced_chunks(links.starts))
        self.bytes_per_resample = links.citations.itemsize * pattern.n_links + n_articles

    def draw(self, keys: Any) -> Any:
        pattern, backend = self._pattern, self._pattern.backend
        # An article is picked once on average, and over 127 times less than once in 10**200.
        picks, counting = pattern.new_tiles(keys.size, self._strata.n, np.int8), Scratch(self._strata.n, np.int32)
        backend.launch(pick_articles, keys.size, self._strata, keys, counting, picks, team_size=256)
        tiles = pattern.new_tiles(keys.size, pattern.n_links, self._links.citations.dtype)
        backend.launch(sum_articles, len(tiles) * self._chunks.n, self._chunks, self._links, picks, tiles)
        return tiles


def article_links(pattern: Pattern, contributions: sp.csr_array) -> ArticleLinks:
    """The articles behind each link, in tile order. What they add is int32, or float64 if some of it is fractions."""
    added = contributions.data.astype(np.int32)
    if (added != contributions.data).any():
        added = contributions.data.astype(np.float64, copy=False)
    counts = sp.csr_array((added, contributions.indices, contributions.indptr), contributions.shape)
    counts = counts[pattern.in_links]
    return ArticleLinks(counts.indptr.astype(np.int64), counts.indices.astype(np.int32, copy=False), counts.data)
