"""The alluvial diagram. This is the only use of the alluvial package."""

import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import alluvial
import pandas as pd
from matplotlib.patches import Patch

from gpunet.report.exports import printable, write_stree
from gpunet.report.figures.style import BLUE, GREEN, ORANGE, PINK, RED, prepared

_PALETTE = [
    BLUE,
    ORANGE,
    GREEN,
    PINK,
    "#332288",
    RED,
    "#999933",
]  # With Tol's indigo and olive. None is a pale form of another.


def plot_alluvial(ax: Any, by_scheme: Mapping[str, Mapping[str, pd.DataFrame]]) -> Any:
    """Each scheme has a table of nodes for each period."""
    ax = prepared(ax)
    ax.set_axis_off()
    n_rows = len(by_scheme)
    for place, (scheme, periods) in enumerate(by_scheme.items(), 1):
        row = ax if n_rows == 1 else ax.inset_axes((0, 1 - place / n_rows, 1, 0.9 / n_rows))
        _draw(row, periods)
        if n_rows > 1:
            row.set_title(scheme, loc="left", fontsize=10)
    key = [
        Patch(color="0.4", label="Significant core (dark)"),
        Patch(color="0.8", label="Outside the core (light)"),
    ]
    ax.legend(handles=key, frameon=False, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, fontsize=9)
    return ax


def _draw(ax: Any, periods: Mapping[str, pd.DataFrame]) -> None:
    # Modules are stacked by their nodes' mean id. Numbering the nodes by module, in the period with the fewest
    # modules first, keeps the parts of a module next to each other and spares crossings.
    modules = pd.DataFrame({label: nodes.set_index("name")["module"] for label, nodes in periods.items()})
    order = modules.sort_values(list(modules.nunique().sort_values(kind="stable").index)).index
    node_ids = {name: number for number, name in enumerate(order[::-1], 1)}
    # The package takes cores only from .stree files.
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*palette")  # There are more modules than safe colours.
        files = [Path(folder, f"{number}.stree") for number in range(len(periods))]
        for nodes, file in zip(periods.values(), files, strict=True):
            write_stree(nodes, file, node_ids)
        alluvial.plot(
            files,
            ax,
            names=[printable(label) for label in periods],
            colors="similarity",
            scheme=_PALETTE,
            sort_modules_by="node_id",
            flow_threshold=0.03,
            gradient=False,
            max_label_lines=3,
            network_fontsize=9,
            text_kw={"parse_math": False},
        )
