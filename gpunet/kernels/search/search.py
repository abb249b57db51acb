"""The search: rounds of moving nodes, then groups of nodes, then groups of groups.

The first round is Louvain's method. Later rounds group only parts of each module, as the Leiden method
does, so that a part can still leave for another module.
"""

from gpunet.kernels.random import Key, random_bits
from gpunet.kernels.search.graph import Graph, build_leaves, contract, find_components
from gpunet.kernels.search.labels import copy, fill, relabel, renumber, set_apart
from gpunet.kernels.search.map_equation import Teleportation, partition_cost
from gpunet.kernels.search.moves import Board, Modules, sum_modules
from gpunet.kernels.search.resample import Flow, Links, one_resample, teleportation_of
from gpunet.kernels.search.sweeps import move_nodes
from gpunet.kernels.search.workspace import Workspace, graph_at
from gpunet.kernels.team import Array, barrier, kernel, row, shared_range

MOST_ROUNDS = 12
LEAST_ROUND_GAIN = 1e-3  # nats


@kernel
def search(task: int, links: Links, batch: Flow, keys: Array, space: Workspace, partitions: Array) -> None:
    """One search from singletons. No step lengthens the codelength, so the last round is the best."""
    flow = one_resample(batch, task)
    partition = row(partitions, task)
    teleportation = teleportation_of(flow, links.n_nodes)
    leaves = graph_at(space, 0, links.n_nodes)
    fill(space.tally.amounts, 2 * links.n_nodes, 0)
    build_leaves(links, flow, space.tally, leaves)
    set_apart(partition, links.n_nodes)
    top = leaves
    cost = 0.0
    for attempt in range(MOST_ROUNDS):
        before = cost
        top = climb(space, leaves, teleportation, partition, attempt == 0, random_bits(keys[task], attempt))
        cost = partition_cost(top.totals, top.n_nodes, teleportation)
        if attempt > 0 and cost > before - LEAST_ROUND_GAIN:
            break
    if merging_is_shorter(space, top, teleportation, cost):
        relabel(partition, links.n_nodes, space.group_of)


@kernel
def climb(
    space: Workspace, leaves: Graph, teleportation: Teleportation, partition: Array, is_first: bool, key: Key
) -> Graph:
    """One round: improve `partition` level by level. Returns the graph whose nodes are its modules."""
    module_of = space.modules.of_node
    copy(partition, module_of, leaves.n_nodes)
    set_apart(partition, leaves.n_nodes)  # From here on, the node of `graph` that each leaf is in.
    graph = leaves
    all_alone = is_first
    level = 0
    while True:
        board = Board(graph, space.modules, teleportation, space.tally, False, module_of)
        move_nodes(board, all_alone, space.unrest, random_bits(key, 2 * level))
        n_modules = renumber(module_of, graph.n_nodes, 2 * graph.n_nodes, space.spare)
        if n_modules == graph.n_nodes:
            return graph
        n_groups = n_modules
        if not is_first:
            n_groups = split_modules(space, graph, teleportation, random_bits(key, 2 * level + 1))
        all_alone = n_groups == n_modules or 10 * n_groups > 9 * graph.n_nodes  # Too little would shrink.
        if all_alone:
            n_groups = n_modules
            copy(module_of, space.group_of, graph.n_nodes)
        relabel(partition, leaves.n_nodes, space.group_of)
        hand_modules_to_groups(space, graph.n_nodes, n_groups)
        level += 1
        graph = coarsen(space, leaves, partition, graph, graph_at(space, level, n_groups))


@kernel
def split_modules(space: Workspace, graph: Graph, teleportation: Teleportation, key: Key) -> int:
    """Gather the nodes of each module into small groups, and return how many there are."""
    set_apart(space.group_of, graph.n_nodes)
    groups = Modules(space.group_of, space.modules.totals, space.modules.costs)
    move_nodes(Board(graph, groups, teleportation, space.tally, True, space.modules.of_node), True, space.unrest, key)
    return renumber(space.group_of, graph.n_nodes, graph.n_nodes, space.spare)


@kernel
def hand_modules_to_groups(space: Workspace, n_nodes: int, n_groups: int) -> None:
    for node in shared_range(0, n_nodes):
        space.spare[space.group_of[node]] = space.modules.of_node[node]
    barrier()
    copy(space.spare, space.modules.of_node, n_groups)


@kernel
def coarsen(space: Workspace, leaves: Graph, group_of_leaf: Array, graph: Graph, coarse: Graph) -> Graph:
    """Contract the groups of `graph` into `coarse`; from the leaves, if the stack of links might overflow."""
    fine = graph
    group_of = space.group_of
    end = graph.starts[graph.n_nodes]
    if end + min(end - graph.starts[0], coarse.n_nodes * coarse.n_nodes) > space.capacity:
        fine = leaves
        group_of = group_of_leaf
    contract(fine, group_of, coarse, fine.starts[fine.n_nodes], space.tally, space.members)
    return coarse


@kernel
def merging_is_shorter(space: Workspace, top: Graph, teleportation: Teleportation, cost: float) -> bool:
    """Whether no structure beats the modules found, though no single move leads there.

    If so, `group_of` holds the modules' connected components or, if that is shorter still, one group.
    """
    table = space.modules.totals
    fill(space.group_of, top.n_nodes, 0)
    sum_modules(top, space.group_of, 1, table)
    as_one = partition_cost(table, 1, teleportation)
    find_components(top, space.group_of, space.spare)
    sum_modules(top, space.group_of, top.n_nodes, table)
    as_components = partition_cost(table, top.n_nodes, teleportation)
    if teleportation.flow > 0.0 and as_one < as_components:  # Only teleports cross between components.
        fill(space.group_of, top.n_nodes, 0)
        return as_one < cost
    return as_components < cost
