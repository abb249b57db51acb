"""The sizes of modules and their cores."""

from typing import Any

import pandas as pd

from gpunet.report.figures.style import BLUE, PALE_BLUE, name_rows, prepared


def plot_modules(ax: Any, modules: pd.DataFrame, top: int) -> Any:
    ax = prepared(ax, "PageRank")
    rows = modules.head(top)
    ax.barh(range(len(rows)), rows["pagerank"], color=PALE_BLUE, label="Outside the core")
    ax.barh(range(len(rows)), rows["core_pagerank"], color=BLUE, label="Significant core")
    for height, row in enumerate(rows.itertuples()):
        if not row.distinct:
            note = f"  not distinct from {row.partner}"
            ax.text(row.pagerank, height, note, va="center_baseline", fontsize=7, in_layout=False)
    name_rows(ax, (f"{row.module}. {row.name}" for row in rows.itertuples()))
    ax.set_xlim(0, 1.3 * rows["pagerank"].max())
    ax.legend(frameon=False, loc="upper center", bbox_to_anchor=(0.5, 1.07), ncols=2, reverse=True)
    return ax
