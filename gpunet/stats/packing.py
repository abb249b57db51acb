"""The heaviest set of items whose failures, taken together, fall in few enough resamples.

This is branch and bound. For the bound, each open item spreads its weight over the resamples that it fails in.
No choice of k resamples to give up can then gain more than the k largest loads, and the more even the
loads are, the closer that comes to the bound of the linear relaxation.
"""

from typing import NamedTuple

import numpy as np

from gpunet.inlining import for_callers

OPEN = 0
_FIRST_BALANCINGS = 30
_BALANCINGS = 3
_ROUNDING = 1e-12


class Problem(NamedTuple):
    weights: np.ndarray
    starts: np.ndarray  # Item i fails in resamples[starts[i] : starts[i + 1]].
    resamples: np.ndarray
    allowed: int


class State(NamedTuple):
    """Decisions carry the depth at which they were made, so that backtracking can undo them."""

    decided_at: np.ndarray
    taken: np.ndarray
    given_up_at: np.ndarray
    spread: np.ndarray  # The weight that an item puts on each of its resamples.
    load: np.ndarray


class Packing(NamedTuple):
    chosen: np.ndarray  # A mask, all false if no set was found that outweighs the floor.
    proven: bool
    work: int


@for_callers
def pack(fails: np.ndarray, weights: np.ndarray, allowed: int, floor: float, most_work: int) -> Packing:
    """fails[item, resample] says where each item fails. Work is counted in array entries read."""
    problem, n_resamples = _problem(fails, weights, allowed)
    n_items, chosen = len(weights), np.zeros(len(weights), np.bool_)
    state = State(
        np.zeros(n_items, np.int32),
        np.zeros(n_items, np.bool_),
        np.zeros(n_resamples, np.int32),
        np.ones(len(problem.resamples)),
        np.ones(n_resamples),
    )
    total, are_whole = 0.0, True
    for weight in weights:
        total, are_whole = total + weight, are_whole and weight % 1 == 0
    # With whole weights, a better set is better by a whole unit.
    least_gain = 1 - 1e-6 if are_whole else _ROUNDING * total
    proven, work = _branch_and_bound(problem, state, chosen, floor, least_gain, most_work)
    _fill_up(problem, state, chosen, floor)
    return Packing(chosen, proven, work + n_items * n_resamples)


@for_callers
def _problem(fails: np.ndarray, weights: np.ndarray, allowed: int) -> tuple[Problem, int]:
    """Only the resamples in which something fails are numbered. Also returns how many they are."""
    number_of, n_entries = np.zeros(fails.shape[1], np.int32), 0
    for item in range(len(fails)):
        for resample in range(len(number_of)):
            number_of[resample] |= fails[item, resample]
            n_entries += fails[item, resample]
    n_resamples = 0
    for resample in range(len(number_of)):
        number_of[resample], n_resamples = n_resamples, n_resamples + number_of[resample]
    starts, resamples, entry = np.zeros(len(fails) + 1, np.int64), np.empty(n_entries + 1, np.int32), 0
    for item in range(len(fails)):
        for resample in range(len(number_of)):
            resamples[entry] = number_of[resample]
            entry += fails[item, resample]
        starts[item + 1] = entry
    return Problem(weights, starts, resamples[:n_entries], allowed), n_resamples


@for_callers
def _fill_up(problem: Problem, state: State, chosen: np.ndarray, floor: float) -> None:
    """Add the items that cost nothing more, even those without weight. Empty a set that is not over the floor."""
    is_given_up, weight, any_chosen = np.zeros(len(state.load), np.bool_), 0.0, False
    for item in range(len(chosen)):
        if chosen[item]:
            weight, any_chosen = weight + problem.weights[item], True
            for entry in range(problem.starts[item], problem.starts[item + 1]):
                is_given_up[problem.resamples[entry]] = True
    for item in range(len(chosen)):
        chosen[item] = any_chosen and weight > floor
        for entry in range(problem.starts[item], problem.starts[item + 1]):
            chosen[item] &= is_given_up[problem.resamples[entry]]


@for_callers
def _branch_and_bound(
    problem: Problem, state: State, best: np.ndarray, best_weight: float, least_gain: float, most_work: int
) -> tuple[bool, int]:
    if len(state.load) <= problem.allowed:
        for item in range(len(best)):
            best[item] = True
        return True, 0
    branched_on = np.empty(len(best) + 2, np.int64)
    depth, work = 1, 0
    while True:
        slack, n_entries = _settle(problem, state, depth)
        is_dead_end = slack < 0
        if not is_dead_end:
            balancings = _BALANCINGS if work else _FIRST_BALANCINGS
            for _ in range(balancings):
                _balance(problem, state)
            work += (balancings + 2) * (2 * n_entries + len(best) + len(state.load))
            price, bound = _bound(problem, state, slack)
            best_weight = _round(problem, state, price, best, best_weight)
            margin = bound - best_weight - least_gain
            is_dead_end = margin <= 0 or n_entries == 0
            if not is_dead_end and not _decide_forced(problem, state, price, margin, depth):
                depth += 1
                branched_on[depth] = _most_promising(problem, state)
                _take(problem, state, branched_on[depth], depth)
        if is_dead_end:
            while depth > 1 and not state.taken[branched_on[depth]]:
                depth -= 1
            if depth == 1:
                return True, work
            if work > most_work:  # Only after a whole dive, which gives a good set.
                return False, work
            _undo(state, depth)
            state.decided_at[branched_on[depth]] = depth  # Now without it.


@for_callers
def _take(problem: Problem, state: State, item: int, depth: int) -> None:
    state.decided_at[item], state.taken[item] = depth, True
    for entry in range(problem.starts[item], problem.starts[item + 1]):
        if state.given_up_at[problem.resamples[entry]] == OPEN:
            state.given_up_at[problem.resamples[entry]] = depth


@for_callers
def _undo(state: State, depth: int) -> None:
    for item in range(len(state.taken)):
        if state.decided_at[item] >= depth:
            state.decided_at[item], state.taken[item] = OPEN, False
    for resample in range(len(state.load)):
        if state.given_up_at[resample] >= depth:
            state.given_up_at[resample] = OPEN


@for_callers
def _settle(problem: Problem, state: State, depth: int) -> tuple[int, int]:
    """Take what is free and drop what cannot fit. Returns the slack, and the failures of the open items."""
    slack, n_entries = problem.allowed, 0
    for given_up_at in state.given_up_at:
        slack -= given_up_at != OPEN
    for item in range(len(state.taken)):
        if state.decided_at[item] == OPEN:
            further = 0
            for entry in range(problem.starts[item], problem.starts[item + 1]):
                further += state.given_up_at[problem.resamples[entry]] == OPEN
            if further == 0 or further > slack:
                state.decided_at[item], state.taken[item] = depth, further == 0
            else:
                n_entries += problem.starts[item + 1] - problem.starts[item]
    return slack, n_entries


@for_callers
def _balance(problem: Problem, state: State) -> None:
    """Each open item shifts its weight towards its less loaded resamples."""
    relief = np.empty(len(state.load))
    for resample in range(len(relief)):
        relief[resample] = (state.given_up_at[resample] == OPEN) / (state.load[resample] or 1.0)
        state.load[resample] = 0
    for item in range(len(state.taken)):
        if state.decided_at[item] == OPEN and problem.weights[item] > 0:
            entries = range(problem.starts[item], problem.starts[item + 1])
            least = 1e-3 * problem.weights[item] / len(entries)  # Lets weight return where it had left.
            total = 0.0
            for entry in entries:
                state.spread[entry] = max(state.spread[entry], least) * relief[problem.resamples[entry]]
                total += state.spread[entry]
            for entry in entries:
                state.spread[entry] *= problem.weights[item] / total
                state.load[problem.resamples[entry]] += state.spread[entry]


@for_callers
def _bound(problem: Problem, state: State, slack: int) -> tuple[float, float]:
    """The greatest load outside the `slack` largest, and the most that any set from here can weigh."""
    price = _largest_after(state.load.copy(), slack)
    bound = price * slack
    for load in state.load:
        bound += max(load - price, 0.0)
    for item in range(len(state.taken)):
        bound += problem.weights[item] * state.taken[item]
    return price, bound


@for_callers
def _largest_after(values: np.ndarray, n_larger: int) -> float:
    """Quickselect; Numba's np.partition takes seconds to compile."""
    size = len(values)
    while True:
        pivot, above, equal = values[size // 2], 0, 0
        for index in range(size):
            above += values[index] > pivot
            equal += values[index] == pivot
        if above <= n_larger < above + equal:
            return pivot
        keep_above, kept = n_larger < above, 0
        for index in range(size):
            values[kept] = values[index]
            kept += values[index] > pivot if keep_above else values[index] < pivot
        size, n_larger = kept, n_larger if keep_above else n_larger - above - equal


@for_callers
def _round(problem: Problem, state: State, price: float, best: np.ndarray, best_weight: float) -> float:
    """Try giving up the resamples whose load is over the price, and keep the set if it is the best yet."""
    kept = state.taken.copy()
    weight = 0.0
    for item in range(len(kept)):
        if state.decided_at[item] == OPEN:
            kept[item] = True
            for entry in range(problem.starts[item], problem.starts[item + 1]):
                resample = problem.resamples[entry]
                if state.given_up_at[resample] == OPEN and state.load[resample] <= price:
                    kept[item] = False
                    break
        weight += problem.weights[item] * kept[item]
    if weight <= best_weight:
        return best_weight
    for item in range(len(kept)):
        best[item] = kept[item]
    return weight


@for_callers
def _decide_forced(problem: Problem, state: State, price: float, margin: float, depth: int) -> bool:
    """Decide each item for which the other choice would lower the bound by the margin. Says if any was."""
    given_up_at = state.given_up_at.copy()  # As the bound saw it.
    any_decided = False
    for item in range(len(state.taken)):
        if state.decided_at[item] == OPEN and problem.weights[item] > 0:
            loss_if_taken, loss_if_dropped = 0.0, 0.0
            for entry in range(problem.starts[item], problem.starts[item + 1]):
                if given_up_at[problem.resamples[entry]] == OPEN:
                    excess = state.load[problem.resamples[entry]] - price
                    loss_if_taken += max(-excess, 0.0)
                    loss_if_dropped += min(max(excess, 0.0), state.spread[entry])
            if loss_if_taken >= margin:
                state.decided_at[item], any_decided = depth, True
            elif loss_if_dropped >= margin:
                _take(problem, state, item, depth)
                any_decided = True
    return any_decided


@for_callers
def _most_promising(problem: Problem, state: State) -> int:
    """The open item with the most weight on well loaded resamples."""
    best, best_score = -1, -1.0
    for item in range(len(state.taken)):
        if state.decided_at[item] == OPEN:
            least_load = np.inf
            for entry in range(problem.starts[item], problem.starts[item + 1]):
                if state.given_up_at[problem.resamples[entry]] == OPEN:
                    least_load = min(least_load, state.load[problem.resamples[entry]])
            score = least_load * problem.weights[item]
            if score > best_score:
                best, best_score = item, score
    return best
