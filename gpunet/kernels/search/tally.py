"""Sums of amounts by label, for one node's links at a time."""

from typing import NamedTuple

import numpy as np

from gpunet.kernels.binding import Scratch
from gpunet.kernels.team import Array, add, append_if, barrier, kernel, shared_range, team_max

NOBODY = 1 << 40


class Tally(NamedTuple):
    amounts: Array  # By label; all zero between uses.
    labels: Array  # Those with an amount, in no fixed order.


def tally_space(n_labels: int) -> Tally:
    return Tally(amounts=Scratch(n_labels, np.int64), labels=Scratch(n_labels + 1, np.int32))


@kernel
def count_in(tally: Tally, n_labels: int, label: int, amount: int) -> int:
    """Add an amount >= 0. Returns the next `n_labels`, which `close_list` makes the team's total."""
    before = add(tally.amounts, label, amount)
    return append_if((before == 0) & (amount > 0), tally.labels, n_labels, label)


@kernel
def clear(tally: Tally, n_labels: int) -> None:
    for entry in shared_range(0, n_labels):
        tally.amounts[tally.labels[entry]] = 0
    barrier()


@kernel
def team_least(value: int) -> int:
    return -team_max(-value)
