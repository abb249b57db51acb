"""The schemes that need only the links."""

from typing import ClassVar

import numpy as np
import scipy.sparse as sp

from gpunet.data.network import Network
from gpunet.errors import InputError
from gpunet.options import Recipe
from gpunet.resampling.batch import Pattern
from gpunet.resampling.imputed import ImputedArticles, ImputedSampler, impute
from gpunet.resampling.laws import LARGEST_EVENT, minimal_terms
from gpunet.resampling.samplers import (
    LinkSampler,
    ObservedSampler,
    Sampler,
)
from gpunet.resampling.schemes.base import Scheme, events_by_target, walked_links
from gpunet.resampling.theory import LinkTheory, law_of_minimal, variance_by_article
from gpunet.resampling.weights import require_whole
from gpunet.stats.links import Events


class Poisson(Scheme):
    name = "poisson"
    reference = "rosvall2010"

    def check(self, data: Network, recipe: Recipe) -> None:
        super().check(data, recipe)
        if recipe.weight_unit is None:
            require_whole(data, data.matrix)

    def sampler(self, pattern: Pattern, recipe: Recipe) -> Sampler:
        weights = pattern.network.matrix.data[pattern.in_links]
        return LinkSampler(pattern, minimal_terms(weights, self.exponent(recipe)))

    def law(self, theory: LinkTheory, recipe: Recipe, links: np.ndarray) -> Events:
        return law_of_minimal(theory.weights[links], self.exponent(recipe))

    def phrase(self, recipe: Recipe) -> str:
        return "drawing each link's weight independently from a Poisson distribution with the observed mean"

    def exponent(self, recipe: Recipe) -> float:
        return 1.0


class Minimal(Poisson):
    name = "minimal"
    reference = "mirshahvalad2013"
    options: ClassVar[tuple[str, ...]] = ("exponent",)
    exponent = Scheme.exponent

    def check(self, data: Network, recipe: Recipe) -> None:
        super().check(data, recipe)
        if data.matrix.max() ** (1 - self.exponent(recipe)) > LARGEST_EVENT:
            raise InputError(
                f"With exponent {self.exponent(recipe)}, one event would weigh over {LARGEST_EVENT:,}. Raise the "
                "exponent, or give a larger weight_unit."
            )

    def phrase(self, recipe: Recipe) -> str:
        return (
            "drawing each link's weight w independently as the citations of a Poisson number of articles with mean "
            f"w^{self.exponent(recipe)}"
        )


class Imputed(Minimal):
    name = "imputed"
    reference = ""
    options = ("exponent", "references_per_article")
    draws_whole_articles = True
    default_exponent = 0.8
    caution = 1.5  # Made-up articles cite nodes together that real ones may not, which steadies their ratio.
    rank_caution = 1.25

    def sampler(self, pattern: Pattern, recipe: Recipe) -> Sampler:
        return ImputedSampler(pattern, self._articles(pattern.network, recipe), self.exponent(recipe))

    def law(self, theory: LinkTheory, recipe: Recipe, links: np.ndarray) -> Events:
        return theory.law_of_imputed(links, self._articles(theory.data, recipe), self.exponent(recipe))

    def variance_of_sum(self, theory: LinkTheory, recipe: Recipe, links: np.ndarray, factors: np.ndarray) -> float:
        articles = self._articles(theory.data, recipe)
        of_rest = theory.variance_by_link(links, factors, law_of_minimal(articles.rest[links], self.exponent(recipe)))
        return variance_by_article(articles.contributions, links, factors) + of_rest

    def phrase(self, recipe: Recipe) -> str:
        return "drawing imputed articles with replacement"

    def details(self, recipe: Recipe, directed: bool, has_article_counts: bool) -> str:
        if not directed:
            return "Articles were imputed once, by cutting the network greedily into cliques."
        given = "its given number of articles, or else " if has_article_counts else ""
        return (
            f"Articles were imputed once: each source got {given}one article for every "
            f"{recipe.references_per_article:g} of its references, and each link of weight w was cut into about "
            f"w^{self.exponent(recipe):.3g} equal parts, which went to its source's articles at random."
        )

    def n_citing(self, data: Network, recipe: Recipe) -> np.ndarray:
        if data.directed:
            return super().n_citing(data, recipe)
        articles, walked = self._articles(data, recipe), walked_links(data, recipe)
        into_nodes = sp.csr_array(
            (np.ones(len(walked)), (data.matrix.indices[walked], walked)), (data.n_nodes, data.matrix.nnz)
        )
        of_rest = events_by_target(data, articles.rest ** self.exponent(recipe), recipe)
        return np.diff((into_nodes @ articles.contributions).indptr) + of_rest

    def _articles(self, data: Network, recipe: Recipe) -> ImputedArticles:
        return impute(data, recipe.references_per_article, self.exponent(recipe), recipe.seed)


class Unchanged(Scheme):
    name = "none"
    changes_weights = False

    def check(self, data: Network, recipe: Recipe) -> None:
        """Any weights will do."""

    def sampler(self, pattern: Pattern, recipe: Recipe) -> Sampler:
        return ObservedSampler(pattern)

    def law(self, theory: LinkTheory, recipe: Recipe, links: np.ndarray) -> Events:
        """Poisson's, as a timeline needs some variance to compare couplings by."""
        return law_of_minimal(theory.weights[links], 1.0)

    def phrase(self, recipe: Recipe) -> str:
        return "leaving the network as it is, so that only the search varies"

    def n_citing(self, data: Network, recipe: Recipe) -> np.ndarray:
        """No one event counts for anything."""
        return np.full(data.n_nodes, np.inf)
