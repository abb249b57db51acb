"""The search: rounds of moving nodes, then groups of nodes, then groups of groups.

The first round is Louvain's method. Later rounds group only parts of each module, as the Leiden method
does, so that a part can still leave for another module.

A search goes in steps of one or two passes over a graph, so that a GPU can pause between them.
"""

from gpunet.kernels.random import Key, random_bits
from gpunet.kernels.search.bookmark import (
    BEGIN,
    BEGIN_FROM_GROUPS,
    CLIMB,
    DONE,
    END_ROUND,
    MOVE,
    Bookmark,
    read_bookmark,
    write_bookmark,
)
from gpunet.kernels.search.graph import Graph, contract, find_components, sum_modules
from gpunet.kernels.search.grouping import group_nodes
from gpunet.kernels.search.labels import copy, fill, relabel, renumber, set_apart
from gpunet.kernels.search.networks import Networks, graph_of, objective_of
from gpunet.kernels.search.objectives import Objective, partition_cost
from gpunet.kernels.search.sweeps import prepare_sweeps, sweep
from gpunet.kernels.search.workspace import Workspace, graph_at
from gpunet.kernels.team import Array, barrier, f64, i64, is_leader, kernel, row, shared_range

MOST_ROUNDS = 12
MOST_SWEEPS = 10
# In nats, or in modularity.
LEAST_ROUND_GAIN = 5e-4
LEAST_SWEEP_GAIN = 3e-4


@kernel
def search(task: int, networks: Networks, keys: Array, space: Workspace, bookmarks: Array, partitions: Array) -> bool:
    """One step of one search. Returns whether more are needed.

    Within a round, `partition` holds the node of the present level that each node of the resample is part of.
    """
    at = read_bookmark(row(bookmarks, task))
    leaves = graph_of(networks, task)
    graph = graph_at(space, leaves, at.level, at.n_nodes)
    partition = row(partitions, task)
    key = random_bits(random_bits(keys[task], at.rounds_done), at.level)
    key = random_bits(random_bits(key, at.stage), at.sweeps_done)
    following = at
    if at.stage == BEGIN:
        following = begin(space, leaves, partition, key)
    elif at.stage == BEGIN_FROM_GROUPS:
        following = begin_from_groups(space, leaves, partition)
    elif at.stage == MOVE:
        following = move(at, space, graph, objective_of(networks, task), key)
    elif at.stage == CLIMB:
        following = climb(at, space, leaves, graph, partition, key)
    else:
        following = end_round(at, space, graph, objective_of(networks, task), partition, networks.n_nodes)
    write_bookmark(row(bookmarks, task), following)
    return following.stage != DONE


@kernel
def begin(space: Workspace, leaves: Graph, partition: Array, key: Key) -> Bookmark:
    """The first modules are small groups, which spares the costly sweep in which every neighbour is a module."""
    fill(space.tally.amounts, 2 * leaves.n_nodes, 0)
    fill(partition, leaves.n_nodes, 0)
    group_nodes(leaves, partition, space.partners, space.modules.of_node, key)
    set_apart(partition, leaves.n_nodes)
    return Bookmark(MOVE, 0, 0, leaves.n_nodes, 0)


@kernel
def begin_from_groups(space: Workspace, leaves: Graph, partition: Array) -> Bookmark:
    """The groups that `partition` holds become the nodes of the next level, each alone in a module."""
    fill(space.tally.amounts, 2 * leaves.n_nodes, 0)
    copy(partition, space.modules.of_node, leaves.n_nodes)
    set_apart(partition, leaves.n_nodes)
    return Bookmark(CLIMB, 0, 0, leaves.n_nodes, 0)


@kernel
def move(at: Bookmark, space: Workspace, graph: Graph, objective: Objective, key: Key) -> Bookmark:
    if at.sweeps_done == 0:
        prepare_sweeps(graph, space.modules, objective)
    gain = sweep(graph, space.modules, objective, space.tally, key)
    stage = MOVE
    if gain < LEAST_SWEEP_GAIN or at.sweeps_done + 1 == MOST_SWEEPS:
        stage = CLIMB
    return Bookmark(stage, at.rounds_done, at.level, at.n_nodes, at.sweeps_done + 1)


@kernel
def climb(at: Bookmark, space: Workspace, leaves: Graph, graph: Graph, partition: Array, key: Key) -> Bookmark:
    """Make the graph of the next level, whose nodes are groups within this level's modules, or whole modules."""
    module_of = space.modules.of_node
    n_modules = renumber(module_of, graph.n_nodes, 2 * graph.n_nodes, space.spare)
    if n_modules == graph.n_nodes:
        return Bookmark(END_ROUND, at.rounds_done, at.level, at.n_nodes, 0)
    n_groups = graph.n_nodes
    if at.rounds_done > 0:
        group_nodes(graph, module_of, space.partners, space.group_of, key)
        n_groups = renumber(space.group_of, graph.n_nodes, graph.n_nodes, space.spare)
    if 10 * n_groups > 9 * graph.n_nodes:  # Groups would shrink the graph too little.
        n_groups = n_modules
        copy(module_of, space.group_of, graph.n_nodes)
    relabel(partition, leaves.n_nodes, space.group_of)
    hand_modules_to_groups(space, graph.n_nodes, n_groups)
    coarsen(space, leaves, partition, graph, at.level, graph_at(space, leaves, at.level + 1, n_groups))
    return Bookmark(MOVE, at.rounds_done, at.level + 1, n_groups, 0)


@kernel
def end_round(
    at: Bookmark, space: Workspace, top: Graph, objective: Objective, partition: Array, n_leaves: int
) -> Bookmark:
    """Begin another round from the modules found, unless this one gained little. No round raises the cost."""
    cost = partition_cost(top.totals, top.n_nodes, objective)
    gain = space.last_cost[0] - cost
    barrier()
    if is_leader():
        space.last_cost[0] = cost
    rounds_left = MOST_ROUNDS - at.rounds_done - 1
    if at.rounds_done > 0:
        if gain < LEAST_ROUND_GAIN:
            rounds_left = 0
        # In a network without structure, more rounds like this one would not catch up with merging everything.
        if merging_is_better(space, top, objective, cost - gain * f64(rounds_left)):
            relabel(partition, n_leaves, space.group_of)
            rounds_left = 0
    if rounds_left == 0:
        return Bookmark(DONE, at.rounds_done + 1, 0, n_leaves, 0)
    copy(partition, space.modules.of_node, n_leaves)
    set_apart(partition, n_leaves)
    return Bookmark(MOVE, at.rounds_done + 1, 0, n_leaves, 0)


@kernel
def hand_modules_to_groups(space: Workspace, n_nodes: int, n_groups: int) -> None:
    for node in shared_range(0, n_nodes):
        space.spare[space.group_of[node]] = space.modules.of_node[node]
    barrier()
    copy(space.spare, space.modules.of_node, n_groups)


@kernel
def coarsen(space: Workspace, leaves: Graph, group_of_leaf: Array, graph: Graph, level: int, coarse: Graph) -> None:
    """Contract the groups of `graph` into `coarse`; from the leaves, if the stack of links might overflow."""
    fine = graph
    group_of = space.group_of
    first = i64(graph.starts[graph.n_nodes])
    if level == 0 or first + min(first - graph.starts[0], coarse.n_nodes * coarse.n_nodes) > space.capacity:
        fine = leaves
        group_of = group_of_leaf
        first = 0
    contract(fine, group_of, coarse, first, space.tally, space.members)


@kernel
def merging_is_better(space: Workspace, top: Graph, objective: Objective, cost: float) -> bool:
    """Whether merging all connected modules costs less, which no single move may lead to.

    If so, `group_of` holds the modules' connected components or, if that costs less still, one group.
    """
    table = space.modules.totals
    fill(space.group_of, top.n_nodes, 0)
    sum_modules(top, space.group_of, 1, table, space.modules.patience)
    as_one = partition_cost(table, 1, objective)
    find_components(top, space.group_of, space.spare)
    sum_modules(top, space.group_of, top.n_nodes, table, space.modules.patience)
    as_components = partition_cost(table, top.n_nodes, objective)
    if objective.teleported > 0.0 and as_one < as_components:  # Only teleports cross between components.
        fill(space.group_of, top.n_nodes, 0)
        return as_one < cost
    return as_components < cost
