"""What every engine's partitions go through: the rules for nodes without flow, and the codelength."""

from gpunet.kernels.arithmetic import LN_2
from gpunet.kernels.search.labels import fill, renumber
from gpunet.kernels.search.map_equation import (
    COST_UNIT,
    TOTALS_PER_ROW,
    add_crossing,
    add_totals,
    partition_cost,
    x_log_x,
)
from gpunet.kernels.search.resample import Flow, Links, link_flow, node_totals, one_resample, teleportation_of
from gpunet.kernels.search.tally import NOBODY, Tally, clear, count_in, team_least
from gpunet.kernels.team import (
    Array,
    close_list,
    f64,
    i64,
    is_leader,
    kernel,
    row,
    shared_range,
    team_max,
    team_sum,
)

# Counts are tallied as integers, in parts of an event so that fractions of one count too.
PARTS_PER_COUNT = 1024.0


@kernel
def most_cited_module(links: Links, flow: Flow, node: int, partition: Array, tally: Tally) -> int:
    """Among equals, the module of the first node cited. NOBODY if the node cites nothing that has flow."""
    n_modules = 0
    for link in shared_range(links.out_starts[node], links.out_starts[node + 1]):
        if flow.node[links.targets[link]] > 0.0:
            parts = i64(f64(flow.counts[link]) * PARTS_PER_COUNT)
            n_modules = count_in(tally, n_modules, partition[links.targets[link]], parts)
    n_modules = close_list(n_modules)
    most = 0
    for entry in shared_range(0, n_modules):
        most = max(most, tally.amounts[tally.labels[entry]])
    most = team_max(most)
    first_cited = NOBODY
    for link in shared_range(links.out_starts[node], links.out_starts[node + 1]):
        target = i64(links.targets[link])
        if flow.counts[link] > 0 and flow.node[target] > 0.0:
            if tally.amounts[partition[target]] == most:
                first_cited = min(first_cited, target)
    first_cited = team_least(first_cited)
    clear(tally, n_modules)
    if first_cited == NOBODY:
        return NOBODY
    return i64(partition[first_cited])


@kernel
def has_neighbours(links: Links, flow: Flow, node: int) -> bool:
    for link in range(links.out_starts[node], links.out_starts[node + 1]):
        if flow.counts[link] > 0 and links.targets[link] != node:
            return True
    for entry in range(links.in_starts[node], links.in_starts[node + 1]):
        if flow.counts[links.in_links[entry]] > 0 and links.in_sources[entry] != node:
            return True
    return False


@kernel
def complete(
    task: int, links: Links, batch: Flow, tally: Tally, numbers: Array, partitions: Array, n_modules: Array
) -> None:
    """A node without neighbours is a module of its own; one of zero flow joins the module it cites most."""
    flow = one_resample(batch, task)
    partition = row(partitions, task)
    n_isolated = 0
    for node in shared_range(0, links.n_nodes):
        if not has_neighbours(links, flow, node):
            partition[node] = links.n_nodes + node
            n_isolated += 1
    n_isolated = team_sum(n_isolated)
    fill(tally.amounts, 2 * links.n_nodes, 0)
    for node in range(links.n_nodes):
        if flow.node[node] == 0.0:
            module = most_cited_module(links, flow, node, partition, tally)
            if is_leader() and module != NOBODY:
                partition[node] = module
    n_labels = renumber(partition, links.n_nodes, 2 * links.n_nodes, numbers)
    if is_leader():
        n_modules[task] = n_labels - n_isolated


@kernel
def score(task: int, links: Links, batch: Flow, partitions: Array, table: Array, codelengths: Array) -> None:
    """The codelength of a partition in bits, from the links' flows before any rounding to float32."""
    flow = one_resample(batch, task)
    partition = row(partitions, task)
    fill(table, links.n_nodes * TOTALS_PER_ROW, 0)
    entropy = 0
    for node in shared_range(0, links.n_nodes):
        add_totals(table, partition[node], node_totals(flow, node, 0, 0))
        entropy -= i64(x_log_x(flow.node[node]) * (1.0 / COST_UNIT))
    for node in range(links.n_nodes):
        leaving = 0
        for link in shared_range(links.out_starts[node], links.out_starts[node + 1]):
            module = partition[links.targets[link]]
            crossing = link_flow(flow, link, node, links.targets[link]) * i64(module != partition[node])
            add_crossing(table, module, crossing, -crossing)
            leaving += crossing
        add_crossing(table, partition[node], leaving, leaving)
    of_nodes = f64(team_sum(entropy)) * COST_UNIT
    nats = of_nodes + partition_cost(table, links.n_nodes, teleportation_of(flow, links.n_nodes))
    if is_leader():
        codelengths[task] = max(nats, 0.0) / LN_2
