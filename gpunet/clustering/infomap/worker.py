"""One Infomap run, as a pool's worker does it. This imports little, so that workers start quickly."""

import functools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import infomap
import numpy as np


class Network(NamedTuple):
    """What Infomap is given."""

    n_nodes: int
    links: np.ndarray  # Rows of source, target, and weight or precomputed flow.
    node_flows: np.ndarray | None = None  # If the flow is precomputed.


class SharedNetwork(NamedTuple):
    """A whole resample. Its arrays are in .npy files, which all workers map, so that a task stays small."""

    links: Path  # Holds sources, targets and the CSR positions of the links that Infomap gets.
    batch: Path  # Holds counts and, if the flow is precomputed, node and per_count; a row for each network.
    row: int


class Task(NamedTuple):
    network: Network | SharedNetwork
    start: np.ndarray | None
    options: Mapping[str, Any]
    wants_flow: bool = False


class Outcome(NamedTuple):
    partition: np.ndarray  # The finest, if there is a hierarchy.
    codelength: float
    flow: np.ndarray | None = None  # If asked for. NaN for nodes that Infomap did not see.
    paths: np.ndarray | None = None  # Nodes × depths, if there is a hierarchy.


def run_infomap(tasks: Sequence[Task]) -> list[Outcome]:
    mapped = functools.cache(lambda folder, name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")))
    return [
        _run(task.network if isinstance(task.network, Network) else _read(task.network, task.options, mapped), task)
        for task in tasks
    ]


def _read(shared: SharedNetwork, options: Mapping[str, Any], mapped: Callable[[Path, str], np.ndarray]) -> Network:
    n_nodes = int(mapped(shared.links, "n_nodes")[0])
    sources, targets, positions = mapped(shared.links, "links")
    weights = mapped(shared.batch, "counts")[shared.row][positions]
    # infomap.Network ignores the weight threshold, so it is applied here.
    drawn = np.flatnonzero((weights > 0) & (weights >= (options.get("weight_threshold") or 0)))
    links = np.empty((len(drawn), 3))
    links[:, 0], links[:, 1], links[:, 2] = sources[drawn], targets[drawn], weights[drawn]
    if options.get("flow_model") != "precomputed":
        return Network(n_nodes, links)
    links[:, 2] *= mapped(shared.batch, "per_count")[shared.row][sources[drawn]]
    return Network(n_nodes, links, mapped(shared.batch, "node")[shared.row])


def _run(network: Network, task: Task) -> Outcome:
    n_nodes, links, node_flows = network
    flow = np.full(n_nodes, np.nan) if task.wants_flow else None
    if not len(links):
        alone = np.arange(n_nodes, dtype=np.int32)
        return Outcome(alone, 0.0, flow, alone[:, None])

    # A node with flow counts even without links, as Infomap scales the nodes' flows to sum to 1.
    is_seen = np.zeros(n_nodes, bool) if node_flows is None else node_flows > 0
    is_seen[links[:, :2].astype(np.int32)] = True
    nodes = np.flatnonzero(is_seen).tolist()
    engine = infomap.Network()  # Unlike infomap.Infomap, it has no reference cycle, so its memory is freed at once.
    if node_flows is not None:
        for node, node_flow in zip(nodes, node_flows[nodes].tolist(), strict=True):
            engine.add_node(node, teleportation_weight=node_flow)
    engine.add_links(links)
    start = None if task.start is None else dict(zip(nodes, task.start[nodes].tolist(), strict=True))
    result = engine.run(options=task.options, initial_partition=start)

    modules = result.multilevel_modules()  # Also for flat partitions, as modules() takes five times as long.
    seen = np.array(list(modules.values())).reshape(len(modules), -1)
    # Nodes that Infomap did not see stay alone.
    paths = np.repeat(np.arange(n_nodes)[:, None] + n_nodes + 1, seen.shape[1], axis=1)
    paths[list(modules)] = seen
    if flow is not None:
        for leaf in result.nodes():
            flow[leaf.node_id] = leaf.flow
    finest = np.unique(paths[:, -1], return_inverse=True)[1].astype(np.int32)
    return Outcome(finest, result.codelength, flow, None if task.options["two_level"] else paths)
