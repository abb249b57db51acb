"""Each node's most similar nodes, for all resamples of a tile at once.

A link's *ceiling* is its largest value in any resample's unit row. One sparse product of ceilings bounds a
node's similarities in the whole tile, and only nodes whose bound reaches a known similarity are multiplied out.
"""

from typing import NamedTuple

from numpy import sqrt

from gpunet.kernels.draws import Chunks
from gpunet.kernels.search.labels import fill
from gpunet.kernels.team import (
    Array,
    add,
    append_if,
    barrier,
    close_list,
    i64,
    is_leader,
    kernel,
    row,
    shared_range,
    team_max,
    team_sum,
    u64,
)
from gpunet.kernels.tiles import (
    Lanes,
    everywhere,
    greatest_of,
    if_positive,
    load,
    own_tile,
    positive_mask,
    store,
    tile_width,
)

# Ceilings are whole multiples of 1 / this, so that sums of their products are exact and fit 32 bits.
CEILING_SCALE = 4096.0
# Squared cosines this close may be equal, or in the wrong order.
NEAR_TIE = 1e-13
# Merging two rows costs about this many times as much for each link as the scan of a column.
MERGE_COST = 8
NO_GUESS = -1


class Citations(NamedTuple):
    """The pattern by source and by target. Tiles are in the order by target."""

    n_nodes: int
    out_starts: Array
    targets: Array
    tile_order: Array
    in_starts: Array
    in_sources: Array


class Tile(NamedTuple):
    """For a batch, each array has a row for each tile."""

    counts: Array
    squared_norms: Array
    ceilings: Array
    best: Array  # Written: each node's greatest squared cosine.
    doubtful: Array  # Written: whether a node's shortlist may hold more than exact ties.


class Space(NamedTuple):
    bounds: Array  # By node; zero between uses.
    nearby: Array
    candidates: Array
    place_of: Array  # By node, its place among the candidates; -1 between uses.
    matches: Array
    dots: Array  # A tile, by candidate.
    first_tie: Array  # A tile of two items: the dot product and squared norm that others must equal.


class Shortlists(NamedTuple):
    """For each task, pairs of a node and a partner, with a bit for each resample in which it is the best."""

    capacity: int
    next_node: Array  # A task stops when it may run out of room, and goes on from here when launched again.
    lengths: Array
    nodes: Array
    partners: Array
    masks: Array


@kernel
def measure_rows(task: int, chunks: Chunks, links: Citations, tiles: Array, norms: Array, ceilings: Array) -> None:
    """Squared norms and ceilings."""
    counts = own_tile(tiles, task, chunks.n)
    chunk = task % chunks.n
    for node in range(chunks.starts[chunk], chunks.starts[chunk + 1]):
        squared_norm = everywhere(0.0)
        for link in range(links.out_starts[node], links.out_starts[node + 1]):
            count = load(counts, links.tile_order[link])
            squared_norm = squared_norm + count * count
        store(own_tile(norms, task, chunks.n), node, squared_norm)
        inverse = if_positive(squared_norm, everywhere(1.0) / squared_norm, everywhere(0.0))
        for link in range(links.out_starts[node], links.out_starts[node + 1]):
            count = load(counts, links.tile_order[link])
            largest = sqrt(greatest_of(count * count * inverse))
            if is_leader():
                own_tile(ceilings, task, chunks.n)[links.tile_order[link]] = i64(largest * CEILING_SCALE) + 1


@kernel
def bound_similarities(links: Citations, tile: Tile, node: int, is_dense: bool, space: Space) -> int:
    """Fill `bounds`, and list in `nearby` the nodes that have one. Returns their number."""
    n_nearby = 0
    for link in range(links.out_starts[node], links.out_starts[node + 1]):
        ceiling = i64(tile.ceilings[links.tile_order[link]])
        cited = links.targets[link]
        if is_dense:  # Listing the nodes afterwards is then quicker.
            for entry in shared_range(links.in_starts[cited], links.in_starts[cited + 1]):
                add(space.bounds, links.in_sources[entry], ceiling * tile.ceilings[entry])
        else:
            for entry in shared_range(links.in_starts[cited], links.in_starts[cited + 1]):
                before = add(space.bounds, links.in_sources[entry], ceiling * tile.ceilings[entry])
                n_nearby = append_if(before == 0, space.nearby, n_nearby, links.in_sources[entry])
    barrier()
    if is_dense:
        for other in shared_range(0, links.n_nodes):
            n_nearby = append_if(space.bounds[other] > 0, space.nearby, n_nearby, other)
    return close_list(n_nearby)


@kernel
def highest_bound(node: int, n_nearby: int, space: Space) -> int:
    """The nearby node that has it, or the node itself if there is no other."""
    top = node
    for entry in shared_range(0, n_nearby):
        other = i64(space.nearby[entry])
        top = max(top, (i64(space.bounds[other]) << 32) * i64(other != node) + other)
    return team_max(top) & 0xFFFFFFFF


@kernel
def merge_rows(links: Citations, counts: Array, node: int, other: int) -> Lanes:
    """The dot product of two rows."""
    dot = everywhere(0.0)
    mine = i64(links.out_starts[node])
    theirs = i64(links.out_starts[other])
    while mine < links.out_starts[node + 1] and theirs < links.out_starts[other + 1]:
        gap = links.targets[mine] - links.targets[theirs]
        if gap == 0:
            dot = dot + load(counts, links.tile_order[mine]) * load(counts, links.tile_order[theirs])
        mine += i64(gap <= 0)
        theirs += i64(gap >= 0)
    return dot


@kernel
def multiply_by_columns(links: Citations, counts: Array, node: int, n_candidates: int, space: Space) -> None:
    """The dot products with all candidates, by going through those who cite what the node cites."""
    for place in shared_range(0, n_candidates):
        space.place_of[space.candidates[place]] = place
    for place in range(n_candidates):
        store(space.dots, place, everywhere(0.0))
    barrier()
    for link in range(links.out_starts[node], links.out_starts[node + 1]):
        cited = links.targets[link]
        n_matches = 0
        for entry in shared_range(links.in_starts[cited], links.in_starts[cited + 1]):
            n_matches = append_if(space.place_of[links.in_sources[entry]] >= 0, space.matches, n_matches, entry)
        own = load(counts, links.tile_order[link])
        for match in range(close_list(n_matches)):
            place = i64(space.place_of[links.in_sources[space.matches[match]]])
            store(space.dots, place, load(space.dots, place) + own * load(counts, space.matches[match]))
        barrier()
    for place in shared_range(0, n_candidates):
        space.place_of[space.candidates[place]] = -1


@kernel
def squared_cosine(tile: Tile, node: int, other: int, dot: Lanes) -> Lanes:
    norms = load(tile.squared_norms, node) * load(tile.squared_norms, other)
    return if_positive(dot, dot * dot / norms, everywhere(0.0))


@kernel
def multiply_candidates(links: Citations, tile: Tile, node: int, guess: int, space: Space) -> int:
    """List the nodes that could be most similar in some resample, with their dot products."""
    column_work = 0
    for link in shared_range(links.out_starts[node], links.out_starts[node + 1]):
        column_work += links.in_starts[links.targets[link] + 1] - links.in_starts[links.targets[link]]
    column_work = team_sum(column_work)
    n_nearby = bound_similarities(links, tile, node, column_work > links.n_nodes, space)
    if guess == NO_GUESS:
        guess = highest_bound(node, n_nearby, space)
    known = squared_cosine(tile, node, guess, merge_rows(links, tile.counts, node, guess))
    least_known = -greatest_of(if_positive(load(tile.squared_norms, node), known, everywhere(1.0)) * -1.0)
    needed = i64(sqrt(max(least_known, 0.0)) * (CEILING_SCALE * CEILING_SCALE)) - 1

    n_candidates = 0
    for entry in shared_range(0, n_nearby):
        other = space.nearby[entry]
        n_candidates = append_if(
            (space.bounds[other] >= needed) & (other != node), space.candidates, n_candidates, other
        )
        space.bounds[other] = 0
    n_candidates = close_list(n_candidates)
    degree = i64(links.out_starts[node + 1] - links.out_starts[node])
    if n_candidates * 2 * degree * MERGE_COST < column_work:
        for place in range(n_candidates):
            store(space.dots, place, merge_rows(links, tile.counts, node, i64(space.candidates[place])))
    else:
        multiply_by_columns(links, tile.counts, node, n_candidates, space)
    return n_candidates


@kernel
def may_differ(dot: float, norm: float, first_dot: float, first_norm: float) -> bool:
    """Whether a near tie of counts could be no exact one: dot² / norm must be equal.

    The two cross products are close, so unless they are huge their lowest 64 bits tell.
    """
    if max(max(dot, norm), max(first_dot, first_norm)) >= 2.0**53:
        return True
    if dot == first_dot and norm == first_norm:
        return False
    if dot * dot * first_norm * NEAR_TIE >= 2.0**61:
        return True
    return u64(dot) * u64(dot) * u64(first_norm) != u64(first_dot) * u64(first_dot) * u64(norm)


@kernel
def count_doubts(tile: Tile, other: int, place: int, mask: int, space: Space) -> int:
    """Compare a shortlisted partner with the first one, in this thread's resamples."""
    doubts = 0
    for slot in shared_range(0, tile_width()):
        if (mask >> slot) & 1 == 1:
            dot = space.dots[place * tile_width() + slot]
            norm = tile.squared_norms[other * tile_width() + slot]
            if space.first_tie[slot] == 0.0:
                space.first_tie[slot] = dot
                space.first_tie[tile_width() + slot] = norm
            else:
                doubts += i64(may_differ(dot, norm, space.first_tie[slot], space.first_tie[tile_width() + slot]))
    return doubts


@kernel
def shortlist(task: int, tile: Tile, node: int, n_candidates: int, space: Space, found: Shortlists, length: int) -> int:
    """Add the candidates that are the best, or all but, to the task's list. Returns its new length."""
    best = everywhere(0.0)
    for place in range(n_candidates):
        similarity = squared_cosine(tile, node, i64(space.candidates[place]), load(space.dots, place))
        best = if_positive(similarity - best, similarity, best)
    store(tile.best, node, best)
    store(space.first_tie, 0, everywhere(0.0))
    least = load(tile.squared_norms, node) * best * (1.0 - NEAR_TIE)
    doubts = 0
    for place in range(n_candidates):
        other = i64(space.candidates[place])
        dot = load(space.dots, place)
        mask = positive_mask(dot * dot - least * load(tile.squared_norms, other))
        if mask != 0:
            doubts += count_doubts(tile, other, place, mask, space)
            if is_leader():
                row(found.nodes, task)[length] = node
                row(found.partners, task)[length] = other
                row(found.masks, task)[length] = mask
            length += 1
    doubts = team_sum(doubts)
    if is_leader():
        tile.doubtful[node] = doubts
    return length


@kernel
def find_partners(
    task: int, n_chunks: int, links: Citations, batch: Tile, guesses: Array, space: Space, found: Shortlists
) -> None:
    """A task has every `n_chunks`-th node of one tile. A good guess only makes it quicker."""
    tile = Tile(
        own_tile(batch.counts, task, n_chunks),
        own_tile(batch.squared_norms, task, n_chunks),
        own_tile(batch.ceilings, task, n_chunks),
        own_tile(batch.best, task, n_chunks),
        own_tile(batch.doubtful, task, n_chunks),
    )
    node = i64(found.next_node[task])
    length = 0
    fill(space.bounds, links.n_nodes, 0)
    fill(space.place_of, links.n_nodes, -1)
    while node < links.n_nodes and length + links.n_nodes <= found.capacity:
        n_candidates = multiply_candidates(links, tile, node, i64(guesses[node]), space)
        length = shortlist(task, tile, node, n_candidates, space, found, length)
        node += n_chunks
    if is_leader():
        found.next_node[task] = node
        found.lengths[task] = length
