"""The two-level map equation, in nats.

With f(x) = x log x, the codelength is f(total enter flow) - the sum of f(flow) over nodes
+ the sum over modules of f(exit + flow) - f(enter) - f(exit).
"""

from typing import NamedTuple

from gpunet.kernels.arithmetic import log
from gpunet.kernels.team import Array, add, f64, i64, kernel, shared_range, team_sum

# Flows are whole multiples of this, about 1e-18.
FLOW_UNIT = 2.0**-60
COST_UNIT = 2.0**-54
TOTALS_PER_ROW = 5


class Totals(NamedTuple):
    """What the map equation needs to know of a set of nodes."""

    flow: int
    boundary: int  # Link flow out of the set plus link flow into it.
    imbalance: int  # Link flow out less link flow in.
    teleported: int
    size: int  # The nodes that have links, which are where teleports land.


class Teleportation(NamedTuple):
    """Where it is unrecorded, the flow is zero."""

    flow: float
    share_per_node: float


@kernel
def in_units(flow: float) -> int:
    return i64(flow * (1.0 / FLOW_UNIT))


@kernel
def read_totals(table: Array, index: int) -> Totals:
    at = i64(index) * TOTALS_PER_ROW
    return Totals(table[at], table[at + 1], table[at + 2], table[at + 3], table[at + 4])


@kernel
def write_totals(table: Array, index: int, totals: Totals) -> None:
    at = i64(index) * TOTALS_PER_ROW
    table[at] = totals.flow
    table[at + 1] = totals.boundary
    table[at + 2] = totals.imbalance
    table[at + 3] = totals.teleported
    table[at + 4] = totals.size


@kernel
def add_totals(table: Array, index: int, totals: Totals) -> None:
    at = i64(index) * TOTALS_PER_ROW
    add(table, at, totals.flow)
    add(table, at + 1, totals.boundary)
    add(table, at + 2, totals.imbalance)
    add(table, at + 3, totals.teleported)
    add(table, at + 4, totals.size)


@kernel
def add_crossing(table: Array, index: int, boundary: int, imbalance: int) -> None:
    add(table, i64(index) * TOTALS_PER_ROW + 1, boundary)
    add(table, i64(index) * TOTALS_PER_ROW + 2, imbalance)


@kernel
def with_boundary(totals: Totals, boundary: int) -> Totals:
    return Totals(totals.flow, boundary, totals.imbalance, totals.teleported, totals.size)


@kernel
def joined(one: Totals, other: Totals, between: int) -> Totals:
    """The union of two sets that have this much link flow between them, counting both directions."""
    return Totals(
        one.flow + other.flow,
        one.boundary + other.boundary - 2 * between,
        one.imbalance + other.imbalance,
        one.teleported + other.teleported,
        one.size + other.size,
    )


@kernel
def without(whole: Totals, part: Totals, between: int) -> Totals:
    """The inverse of `joined`."""
    return Totals(
        whole.flow - part.flow,
        whole.boundary - part.boundary + 2 * between,
        whole.imbalance - part.imbalance,
        whole.teleported - part.teleported,
        whole.size - part.size,
    )


@kernel
def x_log_x(x: float) -> float:
    """Rounding can leave a flow that should be zero just below it."""
    return x * log(x) if x > 0.0 else 0.0


@kernel
def enter_flow(totals: Totals, teleportation: Teleportation) -> float:
    from_outside = teleportation.flow - f64(totals.teleported) * FLOW_UNIT
    along_links = f64(totals.boundary - totals.imbalance) * (FLOW_UNIT / 2)
    return along_links + from_outside * (f64(totals.size) * teleportation.share_per_node)


@kernel
def exit_flow(totals: Totals, teleportation: Teleportation) -> float:
    to_outside = 1.0 - f64(totals.size) * teleportation.share_per_node
    along_links = f64(totals.boundary + totals.imbalance) * (FLOW_UNIT / 2)
    return along_links + f64(totals.teleported) * FLOW_UNIT * to_outside


@kernel
def module_cost(totals: Totals, teleportation: Teleportation) -> float:
    leaving = exit_flow(totals, teleportation)
    entering = enter_flow(totals, teleportation)
    return x_log_x(leaving + f64(totals.flow) * FLOW_UNIT) - x_log_x(entering) - x_log_x(leaving)


@kernel
def total_enter_flow(table: Array, n_modules: int, teleportation: Teleportation) -> float:
    total = 0
    for module in shared_range(0, n_modules):
        total += in_units(enter_flow(read_totals(table, module), teleportation))
    return f64(team_sum(total)) * FLOW_UNIT


@kernel
def partition_cost(table: Array, n_modules: int, teleportation: Teleportation) -> float:
    """The codelength of modules with these totals, less the nodes' entropy, which no partition changes."""
    cost = 0
    for module in shared_range(0, n_modules):
        cost += i64(module_cost(read_totals(table, module), teleportation) * (1.0 / COST_UNIT))
    of_modules = f64(team_sum(cost)) * COST_UNIT
    return of_modules + x_log_x(total_enter_flow(table, n_modules, teleportation))
