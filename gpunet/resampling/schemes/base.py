"""What a run asks of a scheme: what it needs of the data, how it draws, and how it is described."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from gpunet.data.network import Network
from gpunet.options import Recipe
from gpunet.resampling.batch import Pattern
from gpunet.resampling.samplers import (
    LARGEST_WEIGHT,
    Sampler,
)
from gpunet.resampling.theory import LinkTheory
from gpunet.resampling.weights import require_at_most
from gpunet.stats.links import Events


class Scheme(ABC):
    """The weights that its methods get are in events."""

    name: ClassVar[str]
    reference: ClassVar[str] = ""  # The work that defines it, in `REFERENCES`.
    # The fields of `Recipe` that this scheme reads. Those that only other schemes read are not in its runs' identity.
    options: ClassVar[tuple[str, ...]] = ()
    needs_articles: ClassVar[bool] = False
    draws_whole_articles: ClassVar[bool] = False  # Then the links of one article vary together.
    changes_weights: ClassVar[bool] = True
    default_exponent: ClassVar[float] = 0.9
    caution: ClassVar[float] = 1  # Comparisons of nodes take their errors to be this many times as large.
    rank_caution: ClassVar[float] = 1  # The same for widened intervals of ranks.

    @property
    def keeps_cliques(self) -> bool:
        """Whether it suits things that occur together, whose links come and go with the articles that list them."""
        return (self.needs_articles and self.draws_whole_articles) or not self.changes_weights

    def check(self, data: Network, recipe: Recipe) -> None:
        """Refuse data that this scheme cannot resample."""
        require_at_most(data, data.matrix, LARGEST_WEIGHT, "a link")

    @abstractmethod
    def sampler(self, pattern: Pattern, recipe: Recipe) -> Sampler: ...

    @abstractmethod
    def law(self, theory: LinkTheory, recipe: Recipe, links: np.ndarray) -> Events:
        """The distribution that the scheme gives each of these links."""

    @abstractmethod
    def phrase(self, recipe: Recipe) -> str:
        """What follows "We made 1,000 bootstrap networks by" in the methods paragraph."""

    def details(self, recipe: Recipe, directed: bool, has_article_counts: bool) -> str:
        """Further sentences for the methods paragraph."""
        return ""

    def exponent(self, recipe: Recipe) -> float:
        """A link of weight w comes from w ** exponent events."""
        return self.default_exponent if recipe.exponent is None else recipe.exponent

    def variance_of_sum(self, theory: LinkTheory, recipe: Recipe, links: np.ndarray, factors: np.ndarray) -> float:
        """Of these links' weights, each times its factor."""
        return theory.variance_by_link(links, factors, self.law(theory, recipe, links))

    def n_citing(self, data: Network, recipe: Recipe) -> np.ndarray:
        """How many events cite each node."""
        return events_by_target(data, data.matrix.data ** self.exponent(recipe), recipe)


def events_by_target(data: Network, events: np.ndarray, recipe: Recipe) -> np.ndarray:
    walked = walked_links(data, recipe)
    return np.bincount(data.matrix.indices[walked], events[walked], data.n_nodes)


def walked_links(data: Network, recipe: Recipe) -> np.ndarray:
    return np.flatnonzero((data.link_sources() != data.matrix.indices) | recipe.self_links)
