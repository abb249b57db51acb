"""Makes up the articles behind a network that has only links."""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import scipy.sparse as sp

from gpunet.data.network import Network
from gpunet.resampling.batch import Pattern
from gpunet.resampling.cliques import cover_with_cliques
from gpunet.resampling.laws import LARGEST_EVENT, minimal_terms
from gpunet.resampling.samplers import ArticleSampler, LinkSampler
from gpunet.seeds import Stream, generator

# The articles hold at most this many clumps, or this many for each link if that is more.
MOST_CLUMPS = 2**23
_MOST_CLUMPS_PER_LINK = 8
# Among more articles, most clumps get one of their own, and drawing an article costs ten times as much as a clump.
_MANY_ARTICLES = 2**21
_MOST_ARTICLES_OF_A_SOURCE = 2**31


class ImputedArticles(NamedTuple):
    """Each link's weight is the sum of its row of `contributions`, and its `rest`. Links are in CSR order."""

    contributions: sp.csr_array  # Links × articles. Two clumps of a link in one article are two entries.
    # Fractions of an event, and the top of links too heavy to cut up. This is drawn for each link by itself.
    rest: np.ndarray


# A run needs the same articles for its draws and again for its statistics.
_latest: WeakKeyDictionary[Network, tuple[tuple[float, float, int], ImputedArticles]] = WeakKeyDictionary()


def impute(data: Network, references_per_article: float, exponent: float, seed: int) -> ImputedArticles:
    """A function of its arguments alone. The weights must be in events."""
    arguments, latest = (references_per_article, exponent, seed), _latest.get(data)
    if latest is None or latest[0] != arguments:
        latest = _latest[data] = arguments, _made_up(data, *arguments)
    return latest[1]


def _made_up(data: Network, references_per_article: float, exponent: float, seed: int) -> ImputedArticles:
    random, weights = generator(seed, Stream.IMPUTATION), data.matrix.data
    if data.directed:
        n_articles = _articles_of(data, references_per_article)
        most_clumps = MOST_CLUMPS if n_articles.sum() <= _MANY_ARTICLES else MOST_CLUMPS // 8
        in_articles = _cut_up(weights, exponent, most_clumps)
        contributions = _deal_clumps(data, in_articles, n_articles, exponent, random)
    else:
        in_articles, largest = _cut_up(weights, 1, MOST_CLUMPS), round(min(references_per_article, data.n_nodes))
        contributions = cover_with_cliques(data, in_articles, largest, random)
    return ImputedArticles(contributions, weights - in_articles)


def _cut_up(weights: np.ndarray, exponent: float, most_clumps: int) -> np.ndarray:
    """How much of each link the articles can take, within the limit on clumps."""
    limit, heaviest = max(most_clumps, _MOST_CLUMPS_PER_LINK * len(weights)), int(min(weights.max(), LARGEST_EVENT))
    distinct, n_links = np.unique(weights, return_counts=True)
    while n_links @ np.minimum(distinct, heaviest) ** exponent > limit:
        heaviest = int(0.8 * heaviest)
    return np.minimum(weights, heaviest).astype(np.int64)


def _articles_of(data: Network, references_per_article: float) -> np.ndarray:
    """For each source, its real number where that is known. A node that cites nothing needs none."""
    cited = data.matrix.sum(axis=1)
    known = np.array([data.article_counts.get(name, 0) for name in data.names])
    articles = np.where(known > 0, known, cited / references_per_article)
    return np.rint(articles).clip(1, _MOST_ARTICLES_OF_A_SOURCE).astype(np.int64) * (cited > 0)


def _deal_clumps(
    data: Network, weights: np.ndarray, n_articles: np.ndarray, exponent: float, random: np.random.Generator
) -> sp.csr_array:
    """Cut each link into about w ** exponent equal clumps, and give each to one of its source's articles."""
    n_clumps = np.minimum(weights**exponent + random.random(len(weights)), weights).astype(np.int64)
    starts = np.append(0, np.cumsum(n_clumps))
    size, n_larger = np.divmod(weights, np.maximum(n_clumps, 1))
    sizes = np.repeat(
        np.column_stack([size + 1, size]).astype(np.int32).ravel(),
        np.column_stack([n_larger, n_clumps - n_larger]).ravel(),
    )
    clumps_of_source, total = np.diff(starts[data.matrix.indptr]), int(n_articles.sum())
    articles = np.repeat(np.cumsum(n_articles) - n_articles, clumps_of_source)
    articles += (random.random(len(sizes)) * np.repeat(n_articles, clumps_of_source)).astype(np.int64)
    if total > max(len(sizes), MOST_CLUMPS // 64):  # Articles that got no clump would take most of the time.
        used, articles = np.unique(articles, return_inverse=True)
        total = len(used)
    return sp.csr_array((sizes, articles.astype(np.int32), starts), (len(weights), total))


class ImputedSampler:
    """The made-up articles with replacement, and the rest of each link as under the minimal scheme."""

    def __init__(self, pattern: Pattern, imputed: ImputedArticles, exponent: float) -> None:
        self._parts: list[ArticleSampler | LinkSampler] = []
        if imputed.contributions.nnz:
            self._parts.append(ArticleSampler(pattern, imputed.contributions))
        if imputed.rest.any():
            self._parts.append(LinkSampler(pattern, minimal_terms(imputed.rest[pattern.in_links], exponent)))
        self.bytes_per_resample = sum(part.bytes_per_resample for part in self._parts)

    def draw(self, keys: Any) -> Any:
        tiles = self._parts[0].draw(keys)
        if len(self._parts) > 1:
            tiles += self._parts[1].draw(~keys)  # Other keys keep the two parts independent.
        return tiles
