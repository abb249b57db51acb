"""The tables of `scales`, and the resolution that it recommends."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from gpunet.analyses.analyze.result import Analysis
from gpunet.analyses.stacking import stacked
from gpunet.report.names import group_label
from gpunet.stats.lasting import NO_CORE, lasting_cores

# Resolutions whose information comes this close to the highest are about as good.
_NEARLY = 0.95
_NODE_COLUMNS = ["name", "pagerank", "module", "core", "significant", "support", "other_module", "other_share"]


def tabulate(analyses: Mapping[float, Analysis]) -> dict[str, pd.DataFrame]:
    """`analyses` is in order of resolution."""
    scales = pd.DataFrame([{"resolution": resolution} | _scale_row(each) for resolution, each in analyses.items()])
    scales.insert(1, "recommended", scales.index == _recommended_row(scales))
    clusters, cluster_of = _lasting_clusters(analyses, scales["resolution"][scales["recommended"]].tolist())
    modules = stacked({resolution: each.modules for resolution, each in analyses.items()}, "resolution")
    modules["cluster"] = pd.array(
        [cluster_of.get(key) for key in zip(modules["resolution"], modules["module"], strict=True)], "Int64"
    )
    nodes = stacked({resolution: each.nodes[_NODE_COLUMNS] for resolution, each in analyses.items()}, "resolution")
    return {"scales": scales, "clusters": clusters, "modules": modules, "nodes": nodes}


def _scale_row(analysis: Analysis) -> dict[str, object]:
    modules, summary = analysis.modules, analysis.record.summary
    clusters = modules[modules["significant"]]
    return {
        "modules": summary.modules,
        "largest_module": modules["pagerank"].max(),
        "significant_clusters": len(clusters),
        "significant_nodes": clusters["core_size"].sum(),
        "significant_pagerank": summary.significant_pagerank,
        # To know a node's module is worth -log2 of the module's share, and only the cores' nodes are known for sure.
        "information": float((clusters["core_pagerank"] * np.log2(1 / clusters["pagerank"])).sum()),
    }


def _recommended_row(scales: pd.DataFrame) -> int | None:
    """Of those with about the most information, the one whose cores hold most; then the one nearest to 1."""
    information = scales["information"]
    good = scales[(information > 0) & (information >= _NEARLY * information.max())]
    order = np.lexsort((np.abs(np.log(good["resolution"])), -good["significant_pagerank"].round(9)))
    return int(good.index[order[0]]) if len(good) else None


def _lasting_clusters(
    analyses: Mapping[float, Analysis], mapped: list[float]
) -> tuple[pd.DataFrame, dict[tuple[float, int], int]]:
    """The longest lasting first. Also returns the cluster of each significant module, by resolution and number.

    A cluster that is there at the `mapped` resolution, if there is one, has its name on that map.
    """
    on_map = {(each, module): label for each in mapped for module, label in analyses[each].module_labels.items()}
    resolutions, first = list(analyses), next(iter(analyses.values()))
    names, pagerank = first.short_names, first.nodes["pagerank"].to_numpy()
    series = (np.where(each.nodes["significant"], each.nodes["module"], NO_CORE) for each in analyses.values())
    found = sorted(lasting_cores(series, pagerank), key=lambda each: (-len(each.labels), -pagerank[each.always].sum()))
    rows = []
    cluster_of: dict[tuple[float, int], int] = {}
    for number, each in enumerate(found, 1):
        own = resolutions[each.first : each.first + len(each.labels)]
        modules = list(zip(own, each.labels, strict=True))
        cluster_of |= dict.fromkeys(modules, number)
        name = next(filter(None, map(on_map.get, modules)), group_label(names, each.always, pagerank))
        rows.append((number, name, len(own), own[0], own[-1], len(each.always), pagerank[each.always].sum()))
    kinds = {"cluster": int, "name": str, "resolutions": int, "lowest": float, "highest": float}
    kinds |= {"size": int, "pagerank": float}
    return pd.DataFrame(rows, columns=list(kinds)).astype(kinds), cluster_of
