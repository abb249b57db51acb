"""The memory that one team searches in."""

from typing import NamedTuple

import numpy as np

from gpunet.kernels.binding import Scratch
from gpunet.kernels.search.graph import Graph, Members
from gpunet.kernels.search.map_equation import TOTALS_PER_ROW
from gpunet.kernels.search.moves import Modules
from gpunet.kernels.search.tally import Tally, tally_space
from gpunet.kernels.team import Array, kernel


class Nodes(NamedTuple):
    """The part of a graph that is by node."""

    starts: Array
    totals: Array


class Workspace(NamedTuple):
    # The links of all levels lie in one stack: first the leaves', then each coarser graph's.
    capacity: int
    neighbours: Array
    flows: Array
    leaves: Nodes
    odd_levels: Nodes
    even_levels: Nodes
    modules: Modules
    group_of: Array  # The node of the next level that each node of this one becomes part of.
    unrest: Array
    spare: Array
    tally: Tally
    members: Members


def workspace_for(n_nodes: int, n_link_ends: int) -> Workspace:
    capacity = 2 * n_link_ends  # No level has more links than the leaves.
    nodes = Nodes(starts=Scratch(n_nodes + 1, np.int64), totals=Scratch(n_nodes * TOTALS_PER_ROW, np.int64))
    labels = Scratch(n_nodes, np.int32)
    n_labels = 2 * n_nodes
    return Workspace(
        capacity=capacity,
        neighbours=Scratch(capacity, np.int32),
        flows=Scratch(capacity, np.float32),
        leaves=nodes,
        odd_levels=nodes,
        even_levels=nodes,
        modules=Modules(labels, Scratch(n_labels * TOTALS_PER_ROW, np.int64), Scratch(n_labels, np.float64)),
        group_of=labels,
        unrest=Scratch(n_nodes, np.int64),
        spare=Scratch(n_labels, np.int32),
        tally=tally_space(n_labels),
        members=Members(starts=Scratch(n_nodes + 1, np.int32), nodes=labels),
    )


@kernel
def graph_at(space: Workspace, level: int, n_nodes: int) -> Graph:
    nodes = space.leaves
    if level % 2 == 1:
        nodes = space.odd_levels
    elif level > 0:
        nodes = space.even_levels
    return Graph(n_nodes, nodes.starts, space.neighbours, space.flows, nodes.totals)
