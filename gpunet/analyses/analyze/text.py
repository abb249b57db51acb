"""The findings and methods of one analysis."""

from typing import Any

import pandas as pd

from gpunet.analyses.analyze import cluster_text, module_text
from gpunet.analyses.analyze.rank_text import comparison_methods, on_precision, on_ranks
from gpunet.analyses.analyze.summary import AnalysisRecord
from gpunet.report import wording
from gpunet.store.record import Record
from gpunet.words import counted, share


def findings(record: AnalysisRecord, tables: dict[str, pd.DataFrame]) -> dict[str, list[str]]:
    """By topic. The table of modules needs the columns label and significant."""
    nodes, modules = tables["nodes"], tables["modules"]
    found = {"The data": [on_data(record), wording.unsuitable_schemes(record)]}
    found["The data"].append(wording.imputed_articles(record))
    if not modules.empty:
        hierarchy = module_text.on_hierarchy(record, tables["submodules"]) if "submodules" in tables else ()
        found["Significant clusters"] = [
            cluster_text.on_clusters(record, modules),
            *cluster_text.on_cores(nodes, modules),
            cluster_text.on_narrow_passes(record, nodes, modules),
            *hierarchy,
            module_text.pointer_to_scales(record, modules),
        ]
        found["All modules"] = [
            module_text.on_partition(record, modules),
            cluster_text.on_other_modules(record, modules),
        ]
        found["Borderline"] = cluster_text.on_borderline(record, nodes, modules)
    found["On top"] = on_ranks(record, tables)
    if not record.settings.has_intervals:
        found["On top"].append(wording.too_few_resamples(record))
    return {topic: list(filter(None, sentences)) for topic, sentences in found.items()}


def on_data(record: Record[Any, Any]) -> str:
    """A citation window explains why the network has fewer citations than were read."""
    window = record.settings.citation_window
    recent = "" if window is None else f"Only references at most {counted(window, 'year')} old count."
    return wording.paragraph(wording.data_sentence(record.input), recent)


def diagnostics(record: AnalysisRecord, modules: pd.DataFrame) -> list[str]:
    found = [
        _on_sparseness(record),
        on_precision(record) if record.settings.has_intervals else "",
        "" if modules.empty else cluster_text.on_unproven(modules),
    ]
    return list(filter(None, found))


def methods(record: AnalysisRecord, compares: bool) -> str:
    settings = record.settings
    return wording.paragraph(
        wording.data_sentence(record.input),
        wording.selection_methods(record.input),
        f"We made {counted(settings.n_resamples, 'bootstrap network')} by "
        f"{wording.scheme_phrase(settings.scheme, settings)}.",
        wording.scheme_methods(record),
        wording.ranking_methods(record),
        comparison_methods(record) if compares else "",
        wording.clustering_methods(record),
        wording.software_sentence(record),
    )


def _on_sparseness(record: AnalysisRecord) -> str:
    summary, change = record.summary, record.summary.top_pagerank_change
    size, modules = f"{abs(change):.1%}", ""
    differ = "the same as" if size == "0.0%" else f"{size} {'lower' if change < 0 else 'higher'} than"
    if summary.modules is not None:
        average = counted(round(summary.modules_in_resamples or 0), "module")
        modules = f"It has {average}, where the data has {summary.modules:,}."
    return wording.paragraph(
        f"Under the {record.settings.scheme} scheme, an average resample keeps "
        f"{share(summary.links_surviving)} of the links.",
        f"Its top PageRanks are {differ} the observed ones.",
        modules,
    )
