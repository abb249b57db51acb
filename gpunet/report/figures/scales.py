"""The significant cores at each resolution."""

from typing import Any

import pandas as pd
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from gpunet.report.figures.style import prepared
from gpunet.report.names import shortened

_OTHER_CLUSTERS = "#b8bfc7"
_THINNEST_BLOCK = 0.004  # Of the highest bar. Lighter cores are drawn as one block, as their edges would hide them.


def plot_scales(
    ax: Any, scales: pd.DataFrame, modules: pd.DataFrame, clusters: pd.DataFrame, colours: dict[int, str]
) -> Any:
    """`colours` is by cluster."""
    ax = prepared(ax, "Resolution", "PageRank in significant cores")
    cores, highest = modules[modules["significant"]], scales["significant_pagerank"].max() or 1
    for place, scale in enumerate(scales.itertuples()):
        heights = cores[cores["resolution"] == scale.resolution].set_index("cluster")["core_pagerank"]
        own = [cluster for cluster in colours if cluster in heights.index]
        others = heights.drop(own).sort_values(ascending=False)
        is_thin = others < _THINNEST_BLOCK * highest
        blocks = pd.Series([*heights[own], *others[~is_thin], others[is_thin].sum()])
        fills = [colours[cluster] for cluster in own] + [_OTHER_CLUSTERS] * (len(blocks) - len(own))
        ax.bar(place, blocks, 0.7, blocks.cumsum() - blocks, color=fills, edgecolor="white", linewidth=0.4)
        label = f"{scale.significant_clusters:,}"
        if scale.recommended:
            label = f"recommended\n{label}"
        weight = "bold" if scale.recommended else "normal"
        ax.text(place, blocks.sum() + 0.01 * highest, label, ha="center", va="bottom", fontsize=8, fontweight=weight)
    ax.set_xticks(range(len(scales)), [f"{resolution:g}" for resolution in scales["resolution"]])
    ax.set(xlim=(-0.6, len(scales) - 0.4), ylim=(0, 1.12 * highest))
    ax.locator_params(axis="y", nbins=5, steps=[1, 2, 5, 10])
    ax.set_yticks([tick for tick in ax.get_yticks() if tick <= min(1, 1.12 * highest)])
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    if colours:
        names = clusters.set_index("cluster")["name"]
        key = [Patch(color=colour, label=shortened(names[cluster], 56)) for cluster, colour in colours.items()]
        key.append(Patch(color=_OTHER_CLUSTERS, label="Other clusters"))
        legend = ax.legend(
            handles=key, frameon=False, fontsize=8, ncols=2, loc="upper center", bbox_to_anchor=(0.5, -0.14)
        )
        for text in legend.get_texts():
            text.set_parse_math(False)
    return ax
