"""Launches the search's kernels on a whole batch."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from gpunet.backend import SearchLoad, to_device
from gpunet.kernels.binding import Scratch, scratch_bytes
from gpunet.kernels.link_flows import NO_LINK, Ends, list_arriving_flows, list_end_flows, sum_entering
from gpunet.kernels.search.bookmark import BEGIN, BEGIN_FROM_GROUPS, Bookmark
from gpunet.kernels.search.completion import complete
from gpunet.kernels.search.contraction import Arrivals, Contracted, contract_firm_nodes
from gpunet.kernels.search.networks import Networks, NodeFlows, sum_nodes
from gpunet.kernels.search.scoring import score
from gpunet.kernels.search.search import search
from gpunet.kernels.search.tally import tally_space
from gpunet.kernels.search.totals import FLOW_UNIT, TOTALS_PER_ROW, Totals
from gpunet.kernels.search.workspace import members_space, workspace_for
from gpunet.kernels.walk import Neighbours
from gpunet.ranking.walks import Flow, Walks
from gpunet.resampling.batch import Pattern, balanced_chunks

OnBackend = Callable[[Any], tuple[Any, Any]]  # Takes a backend, and copies a pair of arrays there once.


class SmallNetwork(NamedTuple):
    """A resample in which each module's firm nodes are one node."""

    group_of: np.ndarray  # The node here that each node of the resample is part of.
    node_flows: np.ndarray
    links: np.ndarray  # Rows of source, target and flow.


class SearchPattern:
    """What the searches on all resamples of one network share."""

    def __init__(self, pattern: Pattern, is_modularity: bool, resolution: float) -> None:
        self.is_modularity, self.resolution = is_modularity, float(resolution)
        ends = _list_ends(pattern)
        self.ends = to_device(pattern.backend, ends)
        self.n_ends = len(ends.neighbours.items)
        # A team shares one node's links, so more threads than a typical node has links would only wait.
        self.team_size = max(1, self.n_ends // pattern.n_nodes)
        self.workspace = workspace_for(pattern.n_nodes, self.n_ends)
        self.bytes_per_resample = 4 * self.n_ends + 8 * (TOTALS_PER_ROW + len(NodeFlows._fields)) * pattern.n_nodes
        self.bytes_per_search = scratch_bytes(self.workspace)
        self.neighbours_on: OnBackend = cache(
            lambda backend: to_device(backend, (ends.neighbours.starts, ends.neighbours.items))
        )
        self.sources_on: OnBackend = cache(lambda backend: to_device(backend, (pattern.in_starts, pattern.in_sources)))


def _list_ends(pattern: Pattern) -> Ends:
    """Each link at both its ends, self-links aside."""
    # A link's place in a tile, plus one so that no link is a zero. That of its reverse is added in the high bits.
    places = np.where(pattern.sources != pattern.targets, pattern.tile_order + np.int64(1), 0)
    links = sp.csr_array((places, pattern.targets, pattern.out_starts), (pattern.n_nodes, pattern.n_nodes))
    both = links + links.T * 2**32
    starts = both.indptr.astype(np.int32)
    link_from, link_to = (places.astype(np.int32) + np.int32(NO_LINK) for places in np.divmod(both.data, 2**32))
    return Ends(Neighbours(balanced_chunks(starts), starts, both.indices.astype(np.int32)), link_to, link_from)


class BatchSearch:
    """Searches for, completes, scores and contracts partitions of a batch. They are NumPy arrays with a row for each.

    There may be several for each network: row r then belongs to network r % batch size.
    """

    def __init__(self, shared: SearchPattern, walks: Walks, flow: Flow, trials: int) -> None:
        batch, pattern = walks.batch, walks.batch.pattern
        self._shared, self.batch, self._sources, self._flow = shared, batch, walks.links.sources, flow
        self._n = pattern.n_nodes
        # Kernels on tiles run on the batch's device. Those on one network at a time may be sooner on the CPU.
        self._device = pattern.backend
        load = SearchLoad(len(batch) * trials, self._n, shared.n_ends, shared.team_size, shared.bytes_per_search)
        self._searcher = pattern.backend.for_searches(load)
        is_copied = self._searcher is not self._device
        if is_copied and 2 * len(batch) * shared.bytes_per_resample > self._searcher.free_memory():
            raise MemoryError  # The host would hand out the memory, and kill the run once it is used.

        flows, imbalance = self._new_rows(shared.n_ends), batch.zero_tiles(self._n)
        self._launch_on_tiles(list_end_flows, shared.ends.neighbours, shared.ends, flows, imbalance)
        by_node = (flow.node, flow.per_count[:, :-1], imbalance, flow.teleported)
        self._nodes = NodeFlows(*(self._to_searcher(batch.by_resample(tiles)) for tiles in by_node))
        xp = self._searcher.xp
        self._networks = Networks(
            len(batch),
            self._n,
            *shared.neighbours_on(self._searcher),
            flows=self._rows_to_searcher(flows),
            totals=xp.empty((len(batch), self._n * TOTALS_PER_ROW), np.int64),
            teleportation=xp.empty((len(batch), 2), np.float64),
            is_modularity=shared.is_modularity,
            resolution=shared.resolution,
        )
        self._launch(sum_nodes, len(batch), self._nodes)

    def node_flows(self) -> NodeFlows:
        """On the host."""
        return NodeFlows(*map(self._searcher.to_host, self._nodes))

    def search(self, keys: np.ndarray, groups: np.ndarray | None = None) -> np.ndarray:
        """One search for each random key. With a row of `groups` for each, it begins by moving whole groups."""
        searcher = self._searcher
        partitions = np.zeros((len(keys), self._n), np.int32) if groups is None else groups.astype(np.int32)
        bookmarks = np.zeros((len(keys), len(Bookmark._fields)), np.int32)
        bookmarks[:, Bookmark._fields.index("stage")] = BEGIN if groups is None else BEGIN_FROM_GROUPS
        keys, bookmarks, partitions = (to_device(searcher, array) for array in (keys, bookmarks, partitions))
        self._launch(search, len(keys), keys, self._shared.workspace, bookmarks, partitions)
        return searcher.to_host(partitions)

    def complete(self, partitions: np.ndarray, node_flows: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Place the nodes that the objective leaves open. Also returns the numbers of modules, isolated nodes aside."""
        searcher = self._searcher
        completed, n_modules = to_device(searcher, partitions.copy()), searcher.xp.empty(len(partitions), np.int64)
        flows = self._nodes.flow if node_flows is None else to_device(searcher, node_flows)
        scratch = tally_space(2 * self._n), Scratch(2 * self._n, np.int32)
        self._launch(complete, len(partitions), flows, *scratch, completed, n_modules)
        return searcher.to_host(completed), searcher.to_host(n_modules)

    def score(self, partitions: np.ndarray) -> np.ndarray:
        """The codelengths in bits, or the modularities."""
        return np.concatenate([self._score_trial(trial) for trial in partitions.reshape(-1, len(self.batch), self._n)])

    def contract(self, partitions: np.ndarray) -> list[SmallNetwork]:
        """For one partition of each network."""
        searcher, n_links, n_resamples = self._searcher, self.batch.pattern.n_links, len(self.batch)
        flows = self._new_rows(n_links)
        self._launch_on_tiles(list_arriving_flows, self._sources, self._sources, flows)
        arrivals = Arrivals(*self._shared.sources_on(searcher), self._rows_to_searcher(flows))
        found = Contracted(
            group_of=searcher.xp.empty((n_resamples, self._n), np.int32),
            n_groups=searcher.xp.empty(n_resamples, np.int64),
            starts=searcher.xp.zeros((n_resamples, self._n + 1), np.int32),
            sources=searcher.xp.empty((n_resamples, n_links), np.int32),
            flows=searcher.xp.empty((n_resamples, n_links), np.float32),
            totals=searcher.xp.empty((n_resamples, self._n * TOTALS_PER_ROW), np.int64),
        )
        scratch = tally_space(2 * self._n), members_space(self._n), Scratch(2 * self._n, np.int32)
        self._launch(contract_firm_nodes, n_resamples, arrivals, to_device(searcher, partitions), *scratch, found)
        most_links, most_nodes = int(found.starts.max()), int(found.n_groups.max())
        used = found._replace(
            sources=found.sources[:, :most_links],
            flows=found.flows[:, :most_links],
            totals=found.totals[:, Totals._fields.index("flow") : most_nodes * TOTALS_PER_ROW : TOTALS_PER_ROW],
        )
        return [_small_network(Contracted(*rows)) for rows in zip(*map(searcher.to_host, used), strict=True)]

    def _score_trial(self, partitions: np.ndarray) -> np.ndarray:
        batch, searcher = self.batch, self._searcher
        with_extra_node = to_device(self._device, np.pad(partitions, ((0, 0), (0, 1))))
        entering, scores = batch.zero_tiles(self._n), searcher.xp.empty(len(batch), np.float64)
        self._launch_on_tiles(sum_entering, self._sources, self._sources, batch.as_tiles(with_extra_node), entering)
        entering, table = self._to_searcher(batch.by_resample(entering)), Scratch(self._n * TOTALS_PER_ROW, np.int64)
        self._launch(score, len(batch), to_device(searcher, partitions), entering, table, scores)
        return searcher.to_host(scores)

    def _launch(self, kernel: Any, n_tasks: int, *arguments: Any) -> None:
        self._searcher.launch(kernel, n_tasks, self._networks, *arguments, team_size=self._shared.team_size)

    def _launch_on_tiles(self, kernel: Any, lists: Neighbours, links: Any, *arguments: Any) -> None:
        tiles = self.batch.tiles
        self._device.launch(kernel, len(tiles) * lists.chunks.n, links, tiles, self._flow.per_count, *arguments)

    def _new_rows(self, n_items: int) -> Any:
        return self._device.xp.empty((len(self.batch.tiles) * self._device.tile_width, n_items), np.float32)

    def _rows_to_searcher(self, rows: Any) -> Any:
        return self._to_searcher(rows[: len(self.batch)])

    def _to_searcher(self, array: Any) -> Any:
        return array if self._searcher is self._device else to_device(self._searcher, self._device.to_host(array))


def _small_network(found: Contracted) -> SmallNetwork:
    starts = found.starts[: found.n_groups + 1]
    targets = np.repeat(np.arange(found.n_groups), np.diff(starts))
    links = np.column_stack([found.sources[: starts[-1]], targets, found.flows[: starts[-1]] * np.float64(FLOW_UNIT)])
    return SmallNetwork(found.group_of, found.totals[: found.n_groups] * FLOW_UNIT, links)
