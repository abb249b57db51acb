"""The best move for one node, and what making it changes."""

from typing import NamedTuple

from gpunet.kernels.random import Key, random_below, random_bits
from gpunet.kernels.search.graph import Graph, sum_totals
from gpunet.kernels.search.map_equation import (
    FLOW_UNIT,
    Teleportation,
    Totals,
    add_crossing,
    enter_flow,
    joined,
    module_cost,
    read_totals,
    total_enter_flow,
    without,
    write_totals,
    x_log_x,
)
from gpunet.kernels.search.tally import NOBODY, Tally, count_in, team_least
from gpunet.kernels.team import (
    Array,
    barrier,
    close_list,
    f64,
    i64,
    is_leader,
    kernel,
    shared_range,
    team_max,
)

# A move must gain more than rounding could, or nodes would move back and forth.
LEAST_GAIN = 1e-14
LEAST_GAIN_PER_FLOW = 1e-7
# Logarithms are most of a visit's cost, so modules that a node is barely linked to are not tried: those
# under this fraction of its flow to an average neighbouring module, or of its flow to its own.
FRACTION_OF_AVERAGE = 4
FRACTION_OF_OWN = 64
RANDOM_TRIES = 2


class Modules(NamedTuple):
    """A partition of a graph of n nodes. Labels are below 2n, so that node v can found module n + v."""

    of_node: Array
    totals: Array
    costs: Array


class Board(NamedTuple):
    """All that a move depends on."""

    graph: Graph
    modules: Modules
    teleportation: Teleportation
    tally: Tally
    confined: bool  # If so, a node may only join a module that was founded in its own `parent`.
    parent: Array


class Move(NamedTuple):
    gain: float
    module: int  # NOBODY if the node stays.


@kernel
def sum_modules(graph: Graph, module_of: Array, n_labels: int, table: Array) -> None:
    """The totals of each module of a partition."""
    sum_totals(graph, module_of, n_labels, table)
    for node in range(graph.n_nodes):
        own = module_of[node]
        inside = 0
        for link in shared_range(graph.starts[node], graph.starts[node + 1]):
            inside += i64(graph.flows[link]) * i64(module_of[graph.neighbours[link]] == own)
        if inside > 0:
            add_crossing(table, own, -inside, 0)
    barrier()


@kernel
def price_modules(board: Board, all_alone: bool) -> float:
    """Find the totals and cost of each module, and return the flow that enters any of them."""
    modules = board.modules
    n_labels = 2 * board.graph.n_nodes
    if all_alone:
        sum_totals(board.graph, modules.of_node, n_labels, modules.totals)
    else:
        sum_modules(board.graph, modules.of_node, n_labels, modules.totals)
    for module in shared_range(0, n_labels):
        modules.costs[module] = module_cost(read_totals(modules.totals, module), board.teleportation)
    return total_enter_flow(modules.totals, n_labels, board.teleportation)


@kernel
def tally_modules(board: Board, node: int) -> int:
    """Tally the flow between a node and each module, and return how many modules have any."""
    graph = board.graph
    n_linked = 0
    for link in shared_range(graph.starts[node], graph.starts[node + 1]):
        module = board.modules.of_node[graph.neighbours[link]]
        n_linked = count_in(board.tally, n_linked, module, i64(graph.flows[link]))
    return close_list(n_linked)


@kernel
def enter_change(board: Board, before: Totals, after: Totals) -> float:
    return enter_flow(after, board.teleportation) - enter_flow(before, board.teleportation)


@kernel
def is_within_reach(board: Board, node: int, module: int) -> bool:
    if board.confined:
        return board.parent[module] == board.parent[node]
    return True


@kernel
def unlinked_try(board: Board, node: int, attempt: int, key: Key) -> int:
    """First the vacant module, and then random nodes' modules. The node's own stands for none."""
    if attempt > 0:
        return i64(board.modules.of_node[random_below(board.graph.n_nodes, random_bits(key, node), attempt)])
    vacant = board.graph.n_nodes + node
    if board.confined or read_totals(board.modules.totals, vacant).size > 0:
        return i64(board.modules.of_node[node])
    return vacant


@kernel
def best_move(board: Board, node: int, n_linked: int, entering: float, key: Key) -> Move:
    """The move that shortens the codelength most; among equals, to the lowest module."""
    modules = board.modules
    own = i64(modules.of_node[node])
    moving = read_totals(board.graph.totals, node)
    with_own = board.tally.amounts[own]
    source = read_totals(modules.totals, own)
    left = without(source, moving, with_own)
    entering_once_left = entering + enter_change(board, source, left)
    least_flow = max(moving.boundary // (n_linked * FRACTION_OF_AVERAGE), with_own // FRACTION_OF_OWN)

    # Besides the modules that it has links with, a node tries a vacant one if its own holds it only loosely.
    # Recorded teleports tie it to all modules, so it then tries those of a few random nodes too.
    n_tries = n_linked + i64(2 * with_own < moving.boundary)
    if board.teleportation.flow > 0.0:
        n_tries = n_linked + 1 + RANDOM_TRIES

    best = NOBODY
    best_gain = LEAST_GAIN + LEAST_GAIN_PER_FLOW * FLOW_UNIT * f64(moving.boundary)
    leaving_is_priced = False
    on_leaving = 0.0
    for entry in shared_range(0, n_tries):
        module = (
            i64(board.tally.labels[entry]) if entry < n_linked else unlinked_try(board, node, entry - n_linked, key)
        )
        between = board.tally.amounts[module]
        if module == own or (entry < n_linked and between < least_flow):
            continue
        if not is_within_reach(board, node, module):
            continue
        if not leaving_is_priced:
            on_leaving = modules.costs[own] - module_cost(left, board.teleportation) + x_log_x(entering)
            leaving_is_priced = True
        target = read_totals(modules.totals, module)
        grown = joined(target, moving, between)
        on_joining = modules.costs[module] - module_cost(grown, board.teleportation)
        gain = on_leaving + on_joining - x_log_x(entering_once_left + enter_change(board, target, grown))
        if gain > best_gain or (gain == best_gain and module < best):
            best_gain = gain
            best = module
    top_gain = team_max(best_gain)
    return Move(top_gain, team_least(best if best_gain == top_gain else NOBODY))


@kernel
def make_move(board: Board, node: int, module: int) -> float:
    """Returns the change in the flow that enters modules."""
    modules = board.modules
    own = modules.of_node[node]
    moving = read_totals(board.graph.totals, node)
    source = read_totals(modules.totals, own)
    target = read_totals(modules.totals, module)
    left = without(source, moving, board.tally.amounts[own])
    grown = joined(target, moving, board.tally.amounts[module])
    barrier()
    if is_leader():
        modules.of_node[node] = module
        write_totals(modules.totals, own, left)
        write_totals(modules.totals, module, grown)
        modules.costs[own] = module_cost(left, board.teleportation)
        modules.costs[module] = module_cost(grown, board.teleportation)
    return enter_change(board, source, left) + enter_change(board, target, grown)
