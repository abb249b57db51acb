"""The findings and methods of an analysis at several resolutions."""

from collections.abc import Mapping, Sequence

import pandas as pd

from gpunet.analyses.analyze.result import Analysis
from gpunet.analyses.analyze.text import on_data
from gpunet.analyses.scales.summary import ScalesRecord
from gpunet.report import wording
from gpunet.words import counted, listed, percent

_CLUSTERS_NAMED = 3


def findings(record: ScalesRecord, tables: Mapping[str, pd.DataFrame], analyses: Mapping[float, Analysis]) -> list[str]:
    scales, recommended = tables["scales"].set_index("resolution"), record.summary.recommended
    if recommended is None:
        return [
            on_data(record),
            f"There are no significant clusters at any resolution that was tried: {_each(list(scales.index))}.",
        ]
    found = [
        on_data(record),
        _on_recommended(record, analyses[recommended]),
        _on_others(scales.drop(recommended)),
        _on_lasting(tables),
        _on_the_rest(scales),
        f"For the full report at resolution {recommended:g}, run “gpunet analyze” on the same input, with a new output "
        f"folder and --resolution {recommended:g} --seed {record.seed}. Repeat any other options.",
    ]
    return list(filter(None, found))


def methods(record: ScalesRecord, analyses: Mapping[float, Analysis]) -> str:
    settings, recommended = record.settings, record.summary.recommended
    shown = analyses[recommended or settings.resolutions[0]]
    others = [each for each in settings.resolutions if each != shown.record.settings.resolution]
    return wording.paragraph(
        wording.data_sentence(record.input),
        wording.selection_methods(record.input),
        f"We made {counted(settings.n_resamples, 'bootstrap network')} by "
        f"{wording.scheme_phrase(settings.scheme, settings)}.",
        wording.clustering_methods(shown.record),
        f"The same networks were also partitioned at resolution {_each(others)}, with the number of searches "
        f"{'chosen anew for each' if settings.trials == 'auto' else 'unchanged'}."
        if others
        else "",
        "A resolution's information is the sum, over its significant clusters, of the core's PageRank times the "
        "negative binary logarithm of the module's. Of the resolutions within 5% of the most information, we chose "
        f"the one whose significant cores held most PageRank, which was {recommended:g}."
        if recommended and others
        else "",
        wording.software_sentence(record),
    )


def _on_recommended(record: ScalesRecord, analysis: Analysis) -> str:
    nouns, clusters = record.input.nouns, analysis.modules[analysis.modules["significant"]]
    labels = analysis.module_labels
    names = [f"“{labels[module]}”" for module in clusters.nlargest(_CLUSTERS_NAMED, "core_pagerank")["module"]]
    return (
        f"Resolution {record.summary.recommended:g} is recommended, as it shows the most detail that holds in the "
        f"resamples. It has {counted(len(clusters), 'significant cluster')} at {percent(record.settings.confidence)} "
        f"confidence. The cores hold {counted(clusters['core_size'].sum(), nouns.node, nouns.nodes)} and "
        f"{clusters['core_pagerank'].sum():.1%} of the PageRank. "
        f"The heaviest {'is' if len(names) == 1 else 'are'} {listed(names)}."
    )


def _on_the_rest(scales: pd.DataFrame) -> str:
    if (most := scales["significant_pagerank"].max()) >= 0.5:
        return ""
    return (
        "Most of the network is in no significant cluster at any of these resolutions: the cores never hold more "
        f"than {most:.1%} of the PageRank."
    )


def _on_others(scales: pd.DataFrame) -> str:
    counts = scales["significant_clusters"]
    if scales.empty:
        return ""
    if not counts.any():
        return (
            "No other resolution that was tried has a significant cluster, so this is weak evidence: one of several "
            "tries may pass by chance."
        )
    span = f"{counts.min():,} to {counts.max():,}" if counts.min() < counts.max() else f"{counts.max():,}"
    others = "The other resolution has" if len(scales) == 1 else f"The other {len(scales)} resolutions have"
    return f"{others} {span} significant {'cluster' if span == '1' else 'clusters'}."


def _on_lasting(tables: Mapping[str, pd.DataFrame]) -> str:
    lasting = tables["clusters"].query("resolutions > 1")
    if (tables["scales"]["significant_clusters"] > 0).sum() < 2:
        return ""
    if lasting.empty:
        return "No cluster lasts from one resolution to the next."
    each = [f"“{row.name}” from {row.lowest:g} to {row.highest:g}" for row in lasting[:_CLUSTERS_NAMED].itertuples()]
    return (
        f"{counted(len(lasting), 'cluster lasts', 'clusters last')} over several resolutions. "
        f"The longest lasting {'is' if len(each) == 1 else 'are'} {listed(each)}."
    )


def _each(resolutions: Sequence[float]) -> str:
    return listed([f"{resolution:g}" for resolution in resolutions])
