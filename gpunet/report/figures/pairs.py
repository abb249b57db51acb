"""Communities of similar pairs, and the sweep."""

from typing import Any

import pandas as pd

from gpunet.report.figures.style import BLUE, GREEN, ORANGE, log_axis, name_rows, prepared

_AXES = {
    "mix": "Chance of picking at random",
    "top": "Most similar nodes to pick among",
    "drop": "Share of similarities hidden",
}
_COUNTS = {
    "core_communities": ("core communities", BLUE, "o"),
    "real_communities": ("real communities", ORANGE, "s"),
    "tides": ("tides", GREEN, "^"),
}
_AGREEMENT = {"core_nmi": ("core communities", BLUE, "o"), "real_nmi": ("real communities", ORANGE, "s")}


def plot_communities(ax: Any, communities: pd.DataFrame, top: int) -> Any:
    ax = prepared(ax, "Nodes")
    rows = communities.head(top)
    ax.barh(range(len(rows)), rows["size"], color=BLUE)
    ax.locator_params(axis="x", integer=True)
    name_rows(ax, (f"{row.real_community}. {row.name}" for row in rows.itertuples()))
    return ax


def plot_sweep(ax: Any, sweep: pd.DataFrame, figure: str) -> Any:
    varied = "mix" if figure == "counts" else figure
    ax = prepared(ax, _AXES[varied], "Number" if figure == "counts" else "NMI with the max communities")
    for strategy, rows in sweep[sweep["varied"] == varied].groupby("strategy"):
        for measure, (label, colour, marker) in (_COUNTS if figure == "counts" else _AGREEMENT).items():
            mean, spread = rows[measure], rows[f"{measure}_sd"]
            line = "--" if strategy == "random" else "-"
            ax.plot(
                rows["value"],
                mean,
                line,
                color=colour,
                marker=marker,
                markersize=4,
                label=f"{label}, {strategy}",
            )
            ax.fill_between(rows["value"], mean - spread, mean + spread, color=colour, alpha=0.2, linewidth=0)
    if varied == "top":
        log_axis(ax, "x")
    ax.set_ylim(bottom=0)
    ax.legend(frameon=False, fontsize=8)
    return ax
