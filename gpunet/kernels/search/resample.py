"""One resample's links and flow, as the search and the scoring read them."""

from typing import NamedTuple

from gpunet.kernels.search.map_equation import FLOW_UNIT, Teleportation, Totals, in_units
from gpunet.kernels.team import Array, f64, i64, kernel, row, shared_range, team_sum


class Links(NamedTuple):
    """The pattern that all resamples share, by source and by target."""

    n_nodes: int
    out_starts: Array
    targets: Array
    in_starts: Array
    in_sources: Array
    in_links: Array


class Flow(NamedTuple):
    """A link's flow is its count times its source's `per_count`. For a batch, each array has a row a resample."""

    n_resamples: int
    counts: Array  # By link; the others by node.
    node: Array
    per_count: Array
    teleported: Array  # The recorded flow that leaves a node by teleportation.


@kernel
def one_resample(batch: Flow, task: int) -> Flow:
    """Tasks go round the batch, once for each trial."""
    resample = task % batch.n_resamples
    return Flow(
        1,
        row(batch.counts, resample),
        row(batch.node, resample),
        row(batch.per_count, resample),
        row(batch.teleported, resample),
    )


@kernel
def link_flow(flow: Flow, link: int, source: int, target: int) -> int:
    """In flow units, and zero for a self-link, which crosses no boundary."""
    return in_units(f64(flow.counts[link]) * flow.per_count[source]) * i64(source != target)


@kernel
def node_totals(flow: Flow, node: int, boundary: int, imbalance: int) -> Totals:
    has_links = flow.node[node] + flow.per_count[node] > 0.0
    return Totals(in_units(flow.node[node]), boundary, imbalance, in_units(flow.teleported[node]), i64(has_links))


@kernel
def teleportation_of(flow: Flow, n_nodes: int) -> Teleportation:
    teleported = 0
    size = 0
    for node in shared_range(0, n_nodes):
        totals = node_totals(flow, node, 0, 0)
        teleported += totals.teleported
        size += totals.size
    teleported = team_sum(teleported)
    size = team_sum(size)
    return Teleportation(f64(teleported) * FLOW_UNIT, 1.0 / f64(max(size, 1)))
