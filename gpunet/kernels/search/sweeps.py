"""Visiting the nodes in random order, each to make its best move, until little more is gained."""

from gpunet.kernels.random import Key, random_bits
from gpunet.kernels.search.labels import fill
from gpunet.kernels.search.map_equation import read_totals
from gpunet.kernels.search.moves import Board, best_move, make_move, price_modules, tally_modules
from gpunet.kernels.search.tally import NOBODY, clear
from gpunet.kernels.team import Array, i64, is_leader, kernel, shared_range, u64

MOST_SWEEPS = 10
LEAST_SWEEP_GAIN = 1e-4  # nats
# A node is visited again once neighbours with this fraction of its link flow have moved.
UNREST_FRACTION = 64
UNVISITED = 1 << 61


@kernel
def shuffled(position: int, bits: int, key: Key) -> int:
    """A random permutation of the numbers below 2**bits, as each step is one."""
    mask = (u64(1) << u64(bits)) - u64(1)
    half = u64(bits // 2 + 1)
    x = (u64(position) * (key | u64(1)) + (key >> u64(32))) & mask
    x = ((x ^ (x >> half)) * ((key >> u64(16)) | u64(1))) & mask
    return i64(x ^ (x >> half))


@kernel
def is_due(board: Board, node: int, unrest: Array, loners_only: bool) -> bool:
    if node >= board.graph.n_nodes:
        return False
    totals = read_totals(board.graph.totals, node)
    if totals.boundary == 0 or unrest[node] <= totals.boundary // UNREST_FRACTION:
        return False
    if loners_only:
        return read_totals(board.modules.totals, board.modules.of_node[node]).size == totals.size
    return True


@kernel
def unsettle_neighbours(board: Board, node: int, module: int, unrest: Array) -> None:
    graph = board.graph
    for link in shared_range(graph.starts[node], graph.starts[node + 1]):
        neighbour = graph.neighbours[link]
        unrest[neighbour] += i64(graph.flows[link]) * i64(board.modules.of_node[neighbour] != module)


@kernel
def move_nodes(board: Board, all_alone: bool, unrest: Array, key: Key) -> None:
    """Improve the board's partition. Confined moves get one sweep, which is enough to form small groups."""
    entering = price_modules(board, all_alone)
    fill(unrest, board.graph.n_nodes, UNVISITED)
    bits = 0
    while (1 << bits) < board.graph.n_nodes:
        bits += 1
    for sweep in range(MOST_SWEEPS):
        order = random_bits(key, sweep)
        gain = 0.0
        for position in range(1 << bits):
            node = shuffled(position, bits, order)
            # At first, a node that others have joined stays, so that hubs do not drag modules together.
            if not is_due(board, node, unrest, all_alone and sweep == 0):
                continue
            n_linked = tally_modules(board, node)
            move = best_move(board, node, n_linked, entering, order)
            if move.module != NOBODY:
                entering += make_move(board, node, move.module)
                gain += move.gain
                if not board.confined:
                    unsettle_neighbours(board, node, move.module, unrest)
            if is_leader():
                unrest[node] = 0
            clear(board.tally, n_linked)
        if board.confined or gain < LEAST_SWEEP_GAIN:
            break
