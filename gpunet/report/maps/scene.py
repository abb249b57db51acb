"""What a map shows. The figure and the page's script both draw from this."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np
import pandas as pd
import scipy.sparse as sp

from gpunet.data.nouns import Nouns
from gpunet.report.maps.colours import NO_MODULE, PALETTE, module_colours
from gpunet.report.maps.layout import entry_rows, radii

MAP_SIZE = (9, 6.6)  # In inches.
MOST_ON_A_MAP_OF_MODULES = 80
_MOST_LINKS = 1500
_LENGTH_OF_ALL_LINKS = 160  # In the map's units. More would hide the nodes.
_MOST_COLOURED_WITH_CARE = 2000  # Further modules are specks, and take colours in turn.
_PARTNERS = 5
_BONUS_FOR_CORES = 4


class Standing(IntEnum):
    """How far the resamples bear out a node's place in its module."""

    DOUBTFUL = 0
    HOLDS_TOGETHER = 1  # In a core of several nodes, of a module that is no significant cluster.
    SIGNIFICANT = 2


@dataclass(frozen=True)
class Scene:
    nodes: pd.DataFrame  # The table of an analysis, with x, y and short_name.
    modules: pd.DataFrame  # Likewise, with label and significant. Empty where nothing was clustered.
    links: sp.csr_array  # Symmetric, without self-links.
    nouns: Nouns
    level: float
    named_modules: Sequence[int] = ()  # The rows of the modules that the user has labelled.
    destinations: pd.DataFrame | None = None  # node, module and share: where else nodes go in the resamples.

    @cached_property
    def points(self) -> np.ndarray:
        return self.nodes[["x", "y"]].to_numpy()

    @cached_property
    def weights(self) -> np.ndarray:
        return self.nodes["pagerank"].to_numpy()

    @cached_property
    def radii(self) -> np.ndarray:
        return radii(self.weights)

    @cached_property
    def module_of(self) -> np.ndarray:
        """Each node's row in `modules` and `colours`."""
        return np.zeros(len(self.nodes), int) if self.modules.empty else self.nodes["module"].to_numpy() - 1

    @cached_property
    def standing(self) -> np.ndarray:
        if self.modules.empty:
            return np.full(len(self.nodes), Standing.SIGNIFICANT)
        of_core = np.where(self.modules["trivial"], Standing.DOUBTFUL, Standing.HOLDS_TOGETHER)
        of_core[self.modules["significant"].to_numpy()] = Standing.SIGNIFICANT
        return np.where(self.nodes["core"], of_core[self.module_of], Standing.DOUBTFUL)

    @property
    def caption(self) -> str:
        return (
            f"The {self.nouns.nodes}, sized by PageRank and coloured by module, with the strongest links. Links and "
            "shared modules pull them together, but distances measure nothing."
        )

    @property
    def key(self) -> dict[Standing, str]:
        """What each look means, for those that occur."""
        meanings = {
            Standing.SIGNIFICANT: "Core of a significant cluster",
            Standing.HOLDS_TOGETHER: "Holds together, but is no significant cluster",
            Standing.DOUBTFUL: "Doubtful",
        }
        return {look: text for look, text in meanings.items() if look in self.standing and not self.modules.empty}

    @cached_property
    def centres(self) -> np.ndarray:
        """Of the modules."""
        sums = [np.bincount(self.module_of, self.weights * values) for values in self.points.T]
        return np.column_stack(sums) / np.bincount(self.module_of, self.weights)[:, None]

    @cached_property
    def colours(self) -> list[str]:
        """Of the modules. Those of a single node are grey."""
        colours = np.full(len(self.centres), NO_MODULE)
        if not self.modules.empty:
            # Significant clusters choose first, so that they differ in colour while there are enough colours.
            order = np.argsort(~self.modules["significant"].to_numpy(), kind="stable")
            coloured, specks = np.split(order[self.modules["size"].to_numpy()[order] > 1], [_MOST_COLOURED_WITH_CARE])
            colours[specks] = np.resize(PALETTE, len(specks))
            sizes = 0.7 * np.sqrt(self.modules["pagerank"].to_numpy())
            colours[coloured] = module_colours(self.centres[coloured], sizes[coloured])
        return colours.tolist()

    @cached_property
    def label_order(self) -> np.ndarray:
        """The nodes by their claim to a label: heavy ones first, with a bonus for cores and each module's leader."""
        cores_first = np.lexsort((-self.weights, self.standing == Standing.DOUBTFUL))
        leaders = cores_first[np.unique(self.module_of[cores_first], return_index=True)[1]]
        claims = self.weights * np.where(self.standing == Standing.DOUBTFUL, 1, _BONUS_FOR_CORES)
        claims[leaders] = np.bincount(self.module_of, claims)
        return np.argsort(-claims, kind="stable")

    @cached_property
    def partners(self) -> np.ndarray:
        """Nodes × 5: the other ends of each node's strongest links, or -1."""
        rows, remaining = entry_rows(self.links), self.links.data.copy()
        linked = np.flatnonzero(np.diff(self.links.indptr))
        partners = np.full((len(self.nodes), _PARTNERS), -1)
        strongest = np.zeros(len(self.nodes))
        for place in range(_PARTNERS if len(linked) else 0):
            strongest[linked] = np.maximum.reduceat(remaining, self.links.indptr[linked])
            entries = np.flatnonzero(remaining == np.where(strongest > 0, strongest, np.nan)[rows])
            entries = entries[np.unique(rows[entries], return_index=True)[1]]
            partners[rows[entries], place] = self.links.indices[entries]
            remaining[entries] = 0
        return partners

    @cached_property
    def strongest_links(self) -> pd.DataFrame:
        links = strongest_links(self.links, min(3 * len(self.nodes), _MOST_LINKS))
        lengths = np.hypot(*(self.points[links["source"]] - self.points[links["target"]]).T)
        return links[np.cumsum(lengths[::-1])[::-1] <= _LENGTH_OF_ALL_LINKS]

    @property
    def suits_a_map_of_modules(self) -> bool:
        """The network is large, and has many modules, of which those that such a map can show hold most of it."""
        largest = self.modules[:MOST_ON_A_MAP_OF_MODULES]
        return len(self.nodes) >= 500 and (largest["size"] > 1).sum() >= 8 and largest["pagerank"].sum() > 0.5

    def links_between_modules(self) -> sp.csr_array:
        members = sp.csr_array((np.ones(len(self.nodes)), (self.module_of, np.arange(len(self.nodes)))))
        return sp.csr_array(members @ self.links @ members.T)


def strongest_links(links: sp.csr_array, most: int) -> pd.DataFrame:
    """Each link once, the strongest last. Its `strength` is the root of its weight against the greatest."""
    rows = entry_rows(links)
    entries = np.flatnonzero(rows < links.indices)
    if len(entries) > most:
        entries = entries[np.argpartition(-links.data[entries], most)[:most]]
    entries = entries[np.argsort(links.data[entries], kind="stable")]
    strength = np.sqrt(links.data[entries] / links.data[entries].max(initial=0))
    return pd.DataFrame({"source": rows[entries], "target": links.indices[entries], "strength": strength})
