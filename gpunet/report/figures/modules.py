"""The sizes of modules and their cores."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from gpunet.report.figures.style import GREY, name_rows, prepared
from gpunet.report.maps.colours import pale


def plot_modules(ax: Any, modules: pd.DataFrame, colours: Sequence[str], top: int) -> Any:
    """The modules need the columns label and significant."""
    ax = prepared(ax, "Share of the PageRank")
    rows, colours = modules.head(top), colours[:top]
    heights, pales = np.arange(len(rows)), [pale(colour) for colour in colours]
    ax.barh(heights, rows["pagerank"], 0.72, color=pales)
    fills = np.where(rows["significant"], colours, "none")
    cores = rows["core_pagerank"].mask(rows["trivial"])
    ax.barh(heights, cores, 0.72, color=fills.tolist(), edgecolor=colours, linewidth=0.8)
    for height, row in enumerate(rows.itertuples()):
        if not row.significant:
            note = f"\N{NO-BREAK SPACE}{_why_not_significant(row)}"
            ax.text(row.pagerank, height, note, va="center_baseline", fontsize=7.5, color=GREY, in_layout=False)
    name_rows(ax, (f"{row.module}. {row.label}" for row in rows.itertuples()))
    ax.set_xlim(0, 1.25 * rows["pagerank"].max())
    ax.set_xticks([tick for tick in ax.get_xticks() if tick <= min(1, ax.get_xlim()[1])])
    ax.xaxis.set_major_formatter(lambda share, _: f"{100 * share:.4g}%")
    return ax


def _why_not_significant(module: Any) -> str:
    if module.trivial:
        return "no core" if module.size > 1 else "alone"
    return "not significant" if module.distinct else f"not distinct from {module.partner}"


def plot_core_distances(ax: Any, distances: pd.DataFrame) -> Any:
    ax = prepared(ax)
    values, darkest = distances.to_numpy(), max(distances.to_numpy().max(), 1e-3)
    ax.pcolormesh(range(len(values)), range(len(values)), values, cmap="Blues", vmin=0, vmax=darkest, edgecolor="white")
    for (row, column), value in np.ndenumerate(values):
        ax.text(
            column,
            row,
            f"{value:.3f}",
            ha="center",
            va="center",
            color="white" if value > 0.6 * darkest else "black",
        )
    name_rows(ax, distances.index)
    ax.set_xticks(range(len(values)), distances.columns, fontsize=8)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax
