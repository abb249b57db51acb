"""Infomap as the judge of a partition."""

from typing import Any

import infomap
import numpy as np
import scipy.sparse as sp


def infomap_score(
    matrix: sp.csr_array,
    partition: Any,
    teleportation: str = "unrecorded",
    self_links: bool = False,
    directed: bool = True,
    **options: Any,
) -> float:
    """Infomap's own codelength for a partition, from the counts."""
    entries = (matrix if directed else sp.triu(matrix)).tocoo()
    rows = np.column_stack([entries.row, entries.col, entries.data]).astype(float)
    rows = rows if self_links else rows[entries.row != entries.col]
    if teleportation == "recorded":
        options |= {"recorded_teleportation": True, "to_nodes": True}
    start = {int(node): int(partition[int(node)]) for node in np.unique(rows[:, :2])}
    network = infomap.Network().add_links(rows)
    return network.run(
        two_level=True, directed=directed, no_infomap=True, initial_partition=start, **options
    ).codelength
