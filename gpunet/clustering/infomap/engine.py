"""The engine that runs Infomap on each network."""

import shutil
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from gpunet.clustering.base import AnyRecipe, Cost, Workers, shared_links
from gpunet.clustering.batched import BatchedEngine, Partitions
from gpunet.clustering.infomap.options import changes_objective, check_options, flow_options
from gpunet.clustering.infomap.worker import Network, Outcome, SharedNetwork, Task, run_infomap
from gpunet.clustering.search import BatchSearch
from gpunet.errors import InputError
from gpunet.measures import Measures
from gpunet.options import Recipe
from gpunet.ranking.walks import Walks
from gpunet.resampling.batch import NetworkBatch
from gpunet.seeds import library_seed
from gpunet.words import listed

Found = TypeVar("Found")

_SECONDS_PER_CALL = 1.25e-3
_SECONDS_PER_LINK = 500e-9
_SHARE_AFTER_CONTRACTING = 0.3  # Of that time, on real networks.
_BYTES_PER_LINK = 250
# The batched engine is suggested where Infomap took longer than this, and most of the run.
_LONG_WAIT_SECONDS = 30


class InfomapEngine(BatchedEngine):
    """Infomap in a pool, from the batched search's partition of the same network or from singletons."""

    options = (*BatchedEngine.options, "start", "multilevel", "infomap_options")

    def __init__(self, observed: NetworkBatch, recipe: Recipe, workers: Workers) -> None:
        super().__init__(observed, recipe, workers)
        self._own_objective = changes_objective(recipe.infomap_options)
        self._contracts = _gets_contracted_network(recipe)
        directed = observed.pattern.network.directed
        options = flow_options(directed, recipe.teleportation, recipe.infomap_options)
        # Infomap ignores recorded teleportation when the flow is precomputed; undirected flow costs it nothing.
        if self._contracts or (directed and recipe.teleportation == "unrecorded" and not self._own_objective):
            options = {**recipe.infomap_options, "flow_model": "precomputed"}
        if recipe.resolution != 1:
            options["markov_time"] = 1 / recipe.resolution
        if recipe.start == "batched" and not recipe.multilevel:
            # Infomap merges modules and moves nodes. Moving submodules too, as the batched search has just done,
            # takes it 40% longer and finds nothing.
            options = {"tune_iteration_limit": 2} | options
        self._options = options | {"two_level": not recipe.multilevel, "num_threads": 1}

    @classmethod
    def settle(cls, recipe: AnyRecipe) -> AnyRecipe:
        if recipe.objective == "modularity":
            if recipe.infomap_options or recipe.start == "singletons":
                raise InputError("Infomap knows only the map equation. To use it, add objective map (--objective map).")
            return BatchedEngine.settle(replace(recipe, engine="batched"))
        if recipe.resolution != 1 and "markov_time" in recipe.infomap_options:
            raise InputError("resolution is 1 / markov_time, so give only one of the two.")
        check_options(recipe.infomap_options)
        # The batched search knows only the plain map equation.
        return replace(recipe, start="singletons") if changes_objective(recipe.infomap_options) else recipe

    @classmethod
    def cost(cls, n_nodes: int, n_links: int, recipe: Recipe) -> Cost:
        contracts = _gets_contracted_network(recipe)
        one_run = _SECONDS_PER_CALL + _SECONDS_PER_LINK * n_links * (_SHARE_AFTER_CONTRACTING if contracts else 1)
        return (
            super()
            .cost(n_nodes, n_links, recipe)
            ._replace(
                worker_seconds=one_run * (1 if recipe.start == "batched" else cls._least_trials(recipe)),
                worker_bytes=_BYTES_PER_LINK * n_links,  # A network of loose nodes does not shrink.
                passes_files=not contracts,
            )
        )

    def start(self, walks: Walks, keys: np.ndarray) -> Callable[[], Measures]:
        search = self._prepare(walks, len(keys))
        if self._recipe.start == "singletons":
            wait = self._start_on_whole(search, [None] * len(walks.batch), keys)
            return lambda: self._best_measures(search, wait())
        tried = self._search(search, keys)
        starts, on_trials = self._best(tried, len(walks.batch)), self._on_trials(search, tried.partitions)
        start_infomap = self._start_on_contracted if self._contracts else self._start_on_whole
        wait = start_infomap(search, starts.partitions, keys[:1])

        def finish() -> Measures:
            # Infomap drags a node of one link along with its neighbour, which now and then lengthens the code.
            return self._measures(self._best(wait().followed_by(starts), len(walks.batch))) | on_trials

        return finish

    def _start_on_contracted(self, search: BatchSearch, starts: Any, keys: np.ndarray) -> Callable[[], Partitions]:
        networks, tasks = search.contract(starts), []
        for (group_of, node_flows, links), start, key in zip(networks, starts, keys[0], strict=True):
            module_of_group = np.empty(len(node_flows), np.int32)
            module_of_group[group_of] = start
            tasks.append(Task(Network(len(node_flows), links, node_flows), module_of_group, self._seeded(key)))
        wait = self._workers.start(run_infomap, tasks)

        def finish() -> Partitions:
            expanded = [outcome.partition[small.group_of] for outcome, small in zip(wait(), networks, strict=True)]
            return self._finish(search, np.array(expanded))

        return finish

    def _start_on_whole(self, search: BatchSearch, starts: Any, keys: np.ndarray) -> Callable[[], Partitions]:
        def score(tasks: list[Task], outcomes: list[Outcome]) -> Partitions:
            if self._own_objective:
                return self._finish_by_infomap(search, tasks, outcomes)
            return self._finish(search, np.array([outcome.partition for outcome in outcomes]))

        return self._run_on_whole(search, list(starts) * len(keys), keys, score)

    def _run_on_whole(
        self, search: BatchSearch, starts: Any, keys: np.ndarray, conclude: Callable[[list[Task], list[Outcome]], Found]
    ) -> Callable[[], Found]:
        """Run Infomap for each of the trials × networks keys, each from its own start."""
        batch, nodes = search.batch, search.node_flows()
        counts = batch.pattern.backend.to_host(batch.counts)
        shared = self._workers.share(counts=counts, node=nodes.flow, per_count=nodes.per_count)
        networks = [SharedNetwork(self._shared_links, shared, row) for row in range(len(batch))] * len(keys)
        tasks = [
            Task(network, start, self._seeded(key), self._own_objective)
            for network, start, key in zip(networks, starts, keys.ravel(), strict=True)
        ]
        wait = self._workers.start(run_infomap, tasks)

        def finish() -> Found:
            found = conclude(tasks, wait())
            shutil.rmtree(shared)
            return found

        return finish

    @cached_property
    def _shared_links(self) -> Path:
        pattern = self._observed.pattern
        edges_once = not pattern.network.directed and self._options.get("directed") is False
        return shared_links(self._workers, pattern, self._recipe.self_links, edges_once)

    def _on_trials(self, search: BatchSearch, partitions: np.ndarray) -> Measures:
        measures = super()._on_trials(search, partitions)
        if self._own_objective:  # Its flow may not be the search's.
            measures.pop("one_module_codelength", None)
        return measures

    def _seeded(self, key: np.uint64) -> dict[str, Any]:
        return self._options | {"seed": library_seed(key)}

    def _finish_by_infomap(self, search: BatchSearch, tasks: list[Task], outcomes: list[Outcome]) -> Partitions:
        """Under the user's own objective, only Infomap knows which nodes have flow, and the codelength."""
        node_flows = np.array([outcome.flow for outcome in outcomes[: len(search.batch)]])
        partitions, n_modules = search.complete(np.array([outcome.partition for outcome in outcomes]), node_flows)
        codelengths = np.array([outcome.codelength for outcome in outcomes])
        changed = [i for i, outcome in enumerate(outcomes) if (outcome.partition != partitions[i]).any()]
        only_score = self._options | {"no_infomap": True}
        again = [tasks[i]._replace(start=partitions[i], options=only_score) for i in changed]
        codelengths[changed] = [outcome.codelength for outcome in self._workers.start(run_infomap, again)()]
        return Partitions(partitions, codelengths, n_modules)

    @classmethod
    def _combining_sentence(cls, recipe: Recipe) -> str:
        return super()._combining_sentence(recipe) if recipe.start == "batched" and not recipe.multilevel else ""

    @classmethod
    def _flow_phrase(cls, recipe: Recipe, directed: bool) -> str:
        phrase = super()._flow_phrase(recipe, directed)
        if changes := [f"{name} = {value}" for name, value in recipe.infomap_options.items()]:
            phrase += f", as changed by the options {listed(changes)}"
        return phrase

    @classmethod
    def _search_phrase(cls, recipe: Recipe, versions: Mapping[str, str]) -> str:
        program = f"Infomap {versions['infomap']}" if "infomap" in versions else "Infomap"
        start = "singletons"
        if recipe.start == "batched":
            start = f"the partition that {super()._search_phrase(recipe, versions)} found for it"
        return f"{program}, starting on each network from {start}"

    @classmethod
    def advice(cls, recipe: Recipe, seconds: Mapping[str, float]) -> str:
        waited, total = seconds.get("pool", 0), sum(seconds.values())
        if waited < max(_LONG_WAIT_SECONDS, total / 2) or recipe.infomap_options:
            return ""
        return (
            f"The run waited {waited:,.0f} s of {total:,.0f} s for Infomap; --engine batched would skip that and find "
            "partitions of about the same codelength."
        )


def _gets_contracted_network(recipe: Recipe) -> bool:
    """Contracting needs a partition to start from, and precomputed flow, which has no recorded teleportation."""
    return recipe.start == "batched" and recipe.teleportation == "unrecorded" and not recipe.multilevel
