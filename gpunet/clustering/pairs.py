"""The engine that takes each network's communities of most similar pairs."""

from collections.abc import Callable, Mapping

import numpy as np

from gpunet.clustering.base import AnyRecipe, Cost, Engine, Workers
from gpunet.errors import InputError
from gpunet.kernels.partners import NO_GUESS
from gpunet.measures import Measures
from gpunet.options import Recipe
from gpunet.ranking.walks import Walks
from gpunet.references import cite
from gpunet.resampling.batch import NetworkBatch
from gpunet.similarity.communities import connect_choices, form_communities, gather, mark_chosen, number_roots
from gpunet.similarity.cosine import has_counts
from gpunet.similarity.partners import PartnerSearch
from gpunet.similarity.strategies import as_pairs

_SECONDS_PER_LINK = 108e-9


class PairsEngine(Engine):
    """Besides the communities, it notes which of the observed network's pairs each resample chooses."""

    def __init__(self, observed: NetworkBatch, recipe: Recipe, workers: Workers) -> None:
        super().__init__(observed, recipe, workers)
        self._n = observed.pattern.n_nodes
        self._search = PartnerSearch(observed.pattern)
        self._has_counts = has_counts(observed.pattern.network)
        chosen, _ = gather(map(as_pairs, self._search.choices(observed, exact=self._has_counts)), self._n)
        self._communities = form_communities(chosen, self._n)
        self._guesses = np.full(self._n, NO_GUESS)
        self._guesses[chosen.nodes] = chosen.partners
        pairs = self._communities.pairs
        self._pairs = pairs.take(np.lexsort((pairs.partners, pairs.nodes)))
        self._pair_starts = np.searchsorted(self._pairs.nodes, np.arange(self._n + 1))
        self.bytes_per_resample = self._search.bytes_per_resample + len(pairs.nodes) // 8

    @classmethod
    def settle(cls, recipe: AnyRecipe) -> AnyRecipe:
        if recipe.resolution != 1:
            raise InputError("Communities of similar pairs have no resolution. Leave it out, or use another engine.")
        return recipe

    @classmethod
    def cost(cls, n_nodes: int, n_links: int, recipe: Recipe) -> Cost:
        return Cost(kernel_seconds=_SECONDS_PER_LINK * n_links)

    @classmethod
    def methods(cls, recipe: Recipe, directed: bool, versions: Mapping[str, str]) -> str:
        return (
            "In each network, every node was joined to those whose outgoing weights had the greatest cosine with "
            f"its own {cite('chang2018')}."
        )

    def start(self, walks: Walks, keys: np.ndarray) -> Callable[[], Measures]:
        batch = walks.batch
        found = self._describe_observed() if batch is self._observed else self.measure(batch)
        return lambda: found

    def measure(self, batch: NetworkBatch) -> Measures:
        parents = np.tile(np.arange(self._n, dtype=np.int32), (len(batch), 1))
        chosen = np.zeros((len(batch), (len(self._pairs.nodes) + 7) // 8), np.uint8)
        for choices in self._search.choices(batch, self._guesses, self._has_counts or batch.tiles.dtype.kind == "i"):
            connect_choices(parents, *choices[:4])
            mark_chosen(chosen, self._pair_starts, self._pairs.partners, *choices[:4])
        return _numbered(parents) | {"pairs_chosen": chosen}

    def _describe_observed(self) -> Measures:
        pairs = {
            "pair_nodes": np.array(self._pairs[:2]),
            "pair_similarities": np.sqrt(self._pairs.squared_cosines),
        }
        return _numbered(self._communities.real[None].astype(np.int32)) | {name: a[None] for name, a in pairs.items()}


def _numbered(parents: np.ndarray) -> Measures:
    number_roots(parents)
    return {"partitions": parents, "n_modules": np.array([(np.bincount(row) > 1).sum() for row in parents])}
