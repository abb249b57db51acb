"""The engine that runs the batched search alone."""

from collections.abc import Callable, Mapping
from typing import ClassVar, NamedTuple

import numpy as np
from scipy.special import entr

from gpunet.backend import search_seconds_on_a_core
from gpunet.clustering.base import AnyRecipe, Cost, Engine, Workers
from gpunet.clustering.search import BatchSearch, SearchPattern
from gpunet.clustering.trials import MOST_AUTOMATIC_TRIALS, agreed_groups, disagreement, trials_for
from gpunet.errors import InputError
from gpunet.measures import Measures
from gpunet.options import Recipe
from gpunet.ranking.walks import Walks
from gpunet.references import REFERENCES, cite
from gpunet.resampling.batch import NetworkBatch

# More searches than this agree on too little to give the next one a head start.
_TRIALS_COMBINED = 4
_FIRST_METHOD_TO_COMBINE = 3


class Partitions(NamedTuple):
    partitions: np.ndarray
    scores: np.ndarray  # Codelengths or modularities.
    n_modules: np.ndarray  # Isolated nodes aside.

    def followed_by(self, others: "Partitions") -> "Partitions":
        return Partitions(*map(np.concatenate, zip(self, others, strict=True)))


class BatchedEngine(Engine):
    options: ClassVar[tuple[str, ...]] = ("objective", "resolution", "trials", "teleportation")
    observed_trials = 20

    def __init__(self, observed: NetworkBatch, recipe: Recipe, workers: Workers) -> None:
        super().__init__(observed, recipe, workers)
        self._is_modularity = recipe.objective == "modularity"
        self._shared = SearchPattern(observed.pattern, self._is_modularity, recipe.resolution)
        self.bytes_per_resample = self._shared.bytes_per_resample

    @classmethod
    def settle(cls, recipe: AnyRecipe) -> AnyRecipe:
        if recipe.objective == "modularity" and recipe.teleportation == "recorded":
            raise InputError("Recorded teleportation belongs to the map equation. Add objective map (--objective map).")
        return recipe

    @classmethod
    def cost(cls, n_nodes: int, n_links: int, recipe: Recipe) -> Cost:
        return Cost(kernel_seconds=search_seconds_on_a_core(n_nodes, 2 * n_links) * cls._least_trials(recipe))

    @classmethod
    def trials(cls, recipe: Recipe, observed: Measures) -> int:
        return trials_for(float(observed["disagreement"])) if isinstance(recipe.trials, str) else recipe.trials

    @staticmethod
    def _least_trials(recipe: Recipe) -> int:
        return 1 if isinstance(recipe.trials, str) else recipe.trials

    def start(self, walks: Walks, keys: np.ndarray) -> Callable[[], Measures]:
        search = self._prepare(walks, len(keys))
        measures = self._best_measures(search, self._search(search, keys))
        return lambda: measures

    def _prepare(self, walks: Walks, trials: int) -> BatchSearch:
        flow = walks.shares_of_weight() if self._is_modularity else walks.flow(self._recipe.teleportation)
        return BatchSearch(self._shared, walks, flow, trials)

    def _search(self, search: BatchSearch, keys: np.ndarray) -> Partitions:
        """A search for each of the trials × networks keys. After several, one more starts from what they agree on."""
        tried = self._finish(search, search.search(keys.ravel()))
        if len(keys) == 1:
            return tried
        best_few = tried.partitions[self._best_first(tried, len(search.batch))[:_TRIALS_COMBINED]]
        return tried.followed_by(self._finish(search, search.search(~keys[0], agreed_groups(best_few))))

    def _finish(self, search: BatchSearch, partitions: np.ndarray) -> Partitions:
        completed, n_modules = search.complete(partitions)
        return Partitions(completed, search.score(completed), n_modules)

    def _best_first(self, tried: Partitions, n_networks: int) -> np.ndarray:
        """Trials × networks: each network's rows from the best down. The rows go round the batch once a trial."""
        costs = (-tried.scores if self._is_modularity else tried.scores).reshape(-1, n_networks)
        return costs.argsort(axis=0, kind="stable") * n_networks + np.arange(n_networks)

    def _best(self, tried: Partitions, n_networks: int) -> Partitions:
        best_rows = self._best_first(tried, n_networks)[0]
        return Partitions(*(array[best_rows] for array in tried))

    def _best_measures(self, search: BatchSearch, tried: Partitions) -> Measures:
        return self._measures(self._best(tried, len(search.batch))) | self._on_trials(search, tried.partitions)

    def _measures(self, found: Partitions) -> Measures:
        scores = "modularities" if self._is_modularity else "codelengths"
        return {"partitions": found.partitions, scores: found.scores, "n_modules": found.n_modules}

    def _on_trials(self, search: BatchSearch, partitions: np.ndarray) -> Measures:
        """For the observed network: how much its searches disagree, and the codelength that they have to beat."""
        if search.batch is not self._observed:
            return {}
        node_flows = search.node_flows().flow[0]
        measures = {"disagreement": np.array([disagreement(partitions, node_flows)])}
        if not self._is_modularity:
            measures["one_module_codelength"] = np.array([entr(node_flows).sum() / np.log(2)])
        return measures

    @classmethod
    def methods(cls, recipe: Recipe, directed: bool, versions: Mapping[str, str]) -> str:
        trials = f"{recipe.trials} for each resample"
        if isinstance(recipe.trials, str):
            trials = f"1 to {MOST_AUTOMATIC_TRIALS} for each resample, more where those searches disagreed more"
        return (
            f"Networks were partitioned {cls._objective_phrase(recipe, directed)}, "
            f"by {cls._search_phrase(recipe, versions)}: the best of {cls.observed_trials} searches for the observed "
            f"network, and of {trials}.{cls._combining_sentence(recipe)}"
        )

    @classmethod
    def _combining_sentence(cls, recipe: Recipe) -> str:
        if recipe.method < _FIRST_METHOD_TO_COMBINE:
            return ""
        return " After several searches, one more started from the groups of nodes that the best ones agreed on."

    @classmethod
    def _objective_phrase(cls, recipe: Recipe, directed: bool) -> str:
        if recipe.objective == "modularity":
            kind = "directed modularity" if directed else "modularity"
            sources = ["leicht2008" if directed else "newman2004"]
            if recipe.resolution != 1:
                sources.append("reichardt2006")
            return f"for the highest {kind} at resolution {recipe.resolution:g} {cite(*sources)}"
        levels, source = ("multilevel", "rosvall2011") if recipe.multilevel else ("two-level", "rosvall2008")
        phrase = f"under the {levels} map equation with {cls._flow_phrase(recipe, directed)} {cite(source)}"
        if recipe.resolution != 1:
            markov_time = REFERENCES["kheirkhahzadeh2016"].citation
            phrase += f", at Markov time {1 / recipe.resolution:.4g} (resolution {recipe.resolution:g}; {markov_time})"
        return phrase

    @classmethod
    def _flow_phrase(cls, recipe: Recipe, directed: bool) -> str:
        if directed or recipe.teleportation == "recorded":
            return f"{recipe.teleportation} teleportation"
        return "undirected flow"

    @classmethod
    def _search_phrase(cls, recipe: Recipe, versions: Mapping[str, str]) -> str:
        return "gpunet's batched search"
