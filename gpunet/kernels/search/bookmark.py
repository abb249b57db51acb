"""Where a search stands between two of its steps."""

from typing import NamedTuple

from gpunet.kernels.team import Array, barrier, i64, is_leader, kernel

BEGIN, BEGIN_FROM_GROUPS, MOVE, CLIMB, END_ROUND, DONE = range(6)


class Bookmark(NamedTuple):
    """All zeros is the beginning."""

    stage: int
    rounds_done: int
    level: int
    n_nodes: int  # At this level.
    sweeps_done: int  # At this level.


@kernel
def read_bookmark(saved: Array) -> Bookmark:
    at = Bookmark(i64(saved[0]), i64(saved[1]), i64(saved[2]), i64(saved[3]), i64(saved[4]))
    barrier()  # All threads read it before the leader writes the next.
    return at


@kernel
def write_bookmark(saved: Array, at: Bookmark) -> None:
    if is_leader():
        saved[0] = at.stage
        saved[1] = at.rounds_done
        saved[2] = at.level
        saved[3] = at.n_nodes
        saved[4] = at.sweeps_done
