"""The engine that takes Infomap's whole hierarchy of modules."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gpunet.clustering.base import AnyRecipe, Cost
from gpunet.clustering.batched import Partitions
from gpunet.clustering.infomap.engine import InfomapEngine
from gpunet.clustering.infomap.worker import Outcome, Task
from gpunet.errors import InputError
from gpunet.measures import Measures
from gpunet.options import Recipe
from gpunet.ranking.walks import Walks
from gpunet.stats.trees import Tree, modules_at, tree_from


class HierarchyEngine(InfomapEngine):
    """Its partitions are the top modules. Each whole hierarchy is stored too, as the arrays of a `Tree`."""

    @classmethod
    def settle(cls, recipe: AnyRecipe) -> AnyRecipe:
        if recipe.engine != "infomap" or recipe.objective == "modularity":
            raise InputError(
                "multilevel takes Infomap's hierarchy, so it needs the engine infomap and the objective map. For "
                "modularity's levels, use scales."
            )
        if "two_level" in recipe.infomap_options:
            raise InputError("multilevel and the Infomap option two_level contradict each other. Give only one.")
        return super().settle(recipe)

    @classmethod
    def cost(cls, n_nodes: int, n_links: int, recipe: Recipe) -> Cost:
        cost = super().cost(n_nodes, n_links, recipe)
        return cost._replace(worker_seconds=2 * cost.worker_seconds)

    def start(self, walks: Walks, keys: np.ndarray) -> Callable[[], Measures]:
        search, n_networks = self._prepare(walks, len(keys)), len(walks.batch)
        starts: Any = [None] * keys.size
        if self._recipe.start == "batched":
            starts = search.complete(search.search(keys.ravel()))[0]

        def conclude(_: list[Task], outcomes: list[Outcome]) -> Measures:
            flows = np.array([each.flow for each in outcomes[:n_networks]]) if self._own_objective else None
            finest, n_finest = search.complete(np.array([each.partition for each in outcomes]), flows)
            codelengths = np.array([each.codelength for each in outcomes])
            best = codelengths.reshape(-1, n_networks).argmin(axis=0) * n_networks + np.arange(n_networks)
            node_flows = np.nan_to_num(search.node_flows().flow if flows is None else flows)
            trees = [_tree(outcomes[row].paths, finest[row], node_flows[row % n_networks]) for row in best]
            tree = Tree(*map(np.array, zip(*trees, strict=True)))
            top = modules_at(tree, 1)
            n_top = n_finest[best] - (tree.forks > 1).sum(axis=1)
            # Infomap's finest levels differ even where its starts agree, but more runs then hardly change the cores.
            on_trials = self._on_trials(search, starts if self._recipe.start == "batched" else finest)
            return self._measures(Partitions(top, codelengths[best], n_top)) | tree._asdict() | on_trials

        return self._run_on_whole(search, starts, keys, conclude)


def _tree(paths: Any, finest: np.ndarray, node_flows: np.ndarray) -> Tree:
    """Each completed module takes the path of its node of most flow. One that was cut loose moves to the top."""
    by_flow = np.lexsort((-node_flows, finest))
    _, first, module_of = np.unique(finest[by_flow], return_index=True, return_inverse=True)
    module_paths, sizes = paths[by_flow[first]], np.bincount(module_of)
    _, path_of, uses = np.unique(module_paths, axis=0, return_inverse=True, return_counts=True)
    is_loose = (uses[path_of.ravel()] > 1) & (sizes == 1)
    module_paths[is_loose] = -1 - np.flatnonzero(is_loose)[:, None]
    node_paths = np.empty_like(paths)
    node_paths[by_flow] = module_paths[module_of]
    return tree_from(node_paths)
