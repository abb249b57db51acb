"""The findings on which clusters are significant, and on the nodes between them. Modules need the column label."""

import pandas as pd

from gpunet.analyses.analyze.summary import AnalysisRecord
from gpunet.options import as_written
from gpunet.report.wording import paragraph, some_names
from gpunet.stats.precision import could_be_joined
from gpunet.words import counted, listed, percent, share

_CLUSTERS_NAMED = 5
_MEMBERS_NAMED = 6
_BORDERLINE_NAMED = 3


def on_clusters(record: AnalysisRecord, modules: pd.DataFrame) -> str:
    clusters = modules[modules["significant"]]
    if clusters.empty:
        return _on_no_clusters(record, modules)
    nouns, confidence = record.input.nouns, percent(record.settings.confidence)
    held = (
        f"{counted(clusters['core_size'].sum(), nouns.node, nouns.nodes)} and "
        f"{share(clusters['core_pagerank'].sum(), 1)} of the PageRank"
    )
    if len(clusters) == 1:
        return (
            f"One cluster is significant. Its core, the part that stays together in at least {confidence} of the "
            f"resamples, holds {held}."
        )
    together = "Both cores" if len(clusters) == 2 else f"All {len(clusters):,} cores"
    return paragraph(
        f"{len(clusters):,} clusters are significant. Each has a core of {nouns.nodes} that stays together, and apart "
        f"from each other cluster's, in at least {confidence} of the resamples. {together} together hold {held}.",
        f"These are the {_CLUSTERS_NAMED} heaviest." if len(clusters) > _CLUSTERS_NAMED else "",
    )


def on_cores(nodes: pd.DataFrame, modules: pd.DataFrame) -> list[str]:
    """A sentence for each of the heaviest significant cores, with its heaviest members."""
    found = []
    for cluster in modules[modules["significant"]].nlargest(_CLUSTERS_NAMED, "core_pagerank").itertuples():
        core = nodes[nodes["core"] & (nodes["module"] == cluster.module)]
        members = core.sort_values("pagerank", ascending=False, kind="stable")["name"].tolist()
        found.append(
            f"The core of {_quoted(cluster.label)} has {share(cluster.core_pagerank, 1)} of the PageRank: "
            f"{some_names(members, _MEMBERS_NAMED)}."
        )
    return found


def on_narrow_passes(record: AnalysisRecord, nodes: pd.DataFrame, modules: pd.DataFrame) -> str:
    """The significant clusters that could, with more resamples, be joined too often or keep a core of only one node."""
    if "core_pagerank_low" not in modules:  # gpunet 0.1.0 did not record it.
        return ""
    settings, clusters = record.settings, modules[modules["significant"]]
    heaviest_node = clusters["module"].map(nodes.groupby("module")["pagerank"].max())
    could_dissolve = clusters["core_pagerank_low"] <= heaviest_node * (1 + 1e-9)
    could_join = could_be_joined(clusters["joined"].to_numpy(), settings.confidence, settings.n_resamples)
    labels = [_quoted(label) for label in clusters["label"][could_dissolve | could_join]]
    if len(labels) < 2:
        return f"{labels[0]} passes so narrowly that more resamples could overturn it." if labels else ""
    named = listed(labels) if len(labels) <= _BORDERLINE_NAMED else f"the heaviest is {labels[0]}"
    return f"{len(labels):,} of the clusters pass so narrowly that more resamples could overturn them: {named}."


def on_other_modules(record: AnalysisRecord, modules: pd.DataFrame) -> str:
    """Why the modules of several nodes that are not significant fall short."""
    several, nodes = modules[modules["size"] > 1], record.input.nouns.nodes
    joined, n_coreless = several[~several["trivial"] & ~several["distinct"]], several["trivial"].sum()
    sentences = []
    if len(lone := several[~several["trivial"] & several["distinct"]]) == 1 and len(several) > 1:
        sentences.append(
            f"Only {_quoted(lone['label'].iloc[0])} both holds together and is distinct, and significance needs two."
        )
    if len(joined):
        first = joined.iloc[0]
        partner = _quoted(modules["label"].iloc[first["partner"] - 1])
        example = f"{_quoted(first['label'])} with {partner} in {share(first['joined'])} of the resamples"
        sentences.append(
            f"One module holds together but is not distinct, as it is joined too often with another: {example}."
            if len(joined) == 1
            else f"{len(joined):,} modules hold together but are not distinct, as they are joined too often with "
            f"another. The heaviest case is {example}."
        )
    if n_coreless:
        sentences.append(f"In {counted(n_coreless, 'module')}, no core of several {nodes} was found.")
    return paragraph(*sentences)


def on_borderline(record: AnalysisRecord, nodes: pd.DataFrame, modules: pd.DataFrame) -> list[str]:
    """Only moves between significant clusters are worth a sentence."""
    clusters = modules[modules["significant"]].set_index("module")["label"]
    members, nouns = nodes[nodes["module"].isin(clusters.index)], record.input.nouns
    outside = members[~members["core"]]
    if outside.empty:
        return []
    found = [
        f"{counted(len(outside), nouns.node, nouns.nodes)}, with {share(outside['pagerank'].sum(), 1)} of the "
        f"PageRank, {'is' if len(outside) == 1 else 'are'} in the module of a significant cluster but not in its core."
    ]
    if "other_module" in outside:  # gpunet 0.1.0 did not record where nodes go.
        too_often = float(1 - as_written(record.settings.confidence))
        is_between = outside["other_module"].isin(clusters.index) & (outside["other_share"] > too_often)
        found += [
            f"{row.name} is with {_quoted(clusters[row.module])} in {share(row.support)} of the resamples, and "
            f"with {_quoted(clusters[row.other_module])} in {share(row.other_share)}."
            for row in outside[is_between].nlargest(_BORDERLINE_NAMED, "pagerank").itertuples()
        ]
    if len(found) > 1:
        found[0] += f" The heaviest that often {'goes' if len(found) == 2 else 'go'} to another cluster:"
    return found


def on_unproven(modules: pd.DataFrame) -> str:
    if n_unproven := (modules["significant"] & ~modules["proven"]).sum():
        return (
            f"In {counted(n_unproven, 'cluster')} the search for the core reached its limit of work: the core is "
            "significant, but a heavier one may exist."
        )
    return ""


def _on_no_clusters(record: AnalysisRecord, modules: pd.DataFrame) -> str:
    nodes = record.input.nouns.nodes
    if (modules["size"] > 1).sum() == 1:
        reason = f"only one module has several {nodes}"
    elif (~modules["trivial"] & modules["distinct"]).sum() > 1:
        reason = f"the groups of {nodes} that stay whole and apart rest on too few {record.input.nouns.events}"
    else:
        confidence = percent(record.settings.confidence)
        reason = f"no two groups of {nodes} stay whole, and apart from each other, in {confidence} of the resamples"
    return f"There are no significant clusters at this resolution: {reason}."


def _quoted(label: str) -> str:
    return f"“{label}”"
