"""Small steps on arrays of labels. Each ends with a barrier."""

from gpunet.kernels.team import Array, barrier, is_leader, kernel, shared_range, team_sum


@kernel
def fill(array: Array, size: int, value: int) -> None:
    for index in shared_range(0, size):
        array[index] = value
    barrier()


@kernel
def copy(source: Array, target: Array, size: int) -> None:
    for index in shared_range(0, size):
        target[index] = source[index]
    barrier()


@kernel
def set_apart(labels: Array, n_nodes: int) -> None:
    for node in shared_range(0, n_nodes):
        labels[node] = node
    barrier()


@kernel
def relabel(labels: Array, n_nodes: int, new_label: Array) -> None:
    for node in shared_range(0, n_nodes):
        labels[node] = new_label[labels[node]]
    barrier()


@kernel
def renumber(labels: Array, n_nodes: int, n_labels: int, numbers: Array) -> int:
    """Number the labels in use from 0 up, keeping their order, and return how many there are."""
    fill(numbers, n_labels, 0)
    for node in shared_range(0, n_nodes):
        numbers[labels[node]] = 1
    barrier()
    n_used = 0
    if is_leader():
        for label in range(n_labels):
            in_use = numbers[label]
            numbers[label] = n_used
            n_used += in_use
    n_used = team_sum(n_used)
    relabel(labels, n_nodes, numbers)
    return n_used
