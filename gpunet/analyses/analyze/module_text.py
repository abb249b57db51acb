"""The findings on the observed partition."""

from collections.abc import Iterator

import pandas as pd

from gpunet.analyses.analyze.summary import AnalysisRecord
from gpunet.clustering.engines import engine_of
from gpunet.report.wording import paragraph
from gpunet.stats.significance import GIANT
from gpunet.words import counted, share

_MOST_OF_THE_NETWORK = 0.5  # Of the PageRank.


def on_partition(record: AnalysisRecord, modules: pd.DataFrame) -> str:
    summary, nouns, largest = record.summary, record.input.nouns, modules["pagerank"].max()
    assert summary.modules is not None
    alone = len(modules) - summary.modules
    besides = f", besides {counted(alone, nouns.node, nouns.nodes)} without links" if alone else ""
    is_giant = largest > _MOST_OF_THE_NETWORK and len(modules) > 1
    too_much = ", too much to count as a cluster" if largest > GIANT else ""
    return paragraph(
        f"Before any resampling, the network falls into {counted(summary.modules, 'module')}{besides}.",
        f"The largest holds {share(largest, 1)} of the PageRank{too_much}." if is_giant else "",
        _on_saving(record),
    )


def _on_saving(record: AnalysisRecord) -> str:
    """What the partition gains over one module."""
    summary = record.summary
    if summary.modules == 1:
        return ""
    if summary.codelength is not None and summary.one_module_codelength:
        saving = 1 - summary.codelength / summary.one_module_codelength
        return (
            f"Against one module, this partition saves {saving:z.1%} of the codelength, the bits that it takes to "
            "describe a walk along the links."
        )
    if summary.modularity is None:
        return ""
    of_one_module = 1 - record.settings.resolution if record.settings.objective == "modularity" else 0
    where = " at this resolution" if of_one_module else ""
    return f"Its modularity is {summary.modularity:z.3f}. A single module would score {of_one_module:z.3g}{where}."


def on_hierarchy(record: AnalysisRecord, submodules: pd.DataFrame) -> Iterator[str]:
    if submodules.empty:
        yield "The hierarchy is flat: no module has submodules."
    for depth, level in submodules.groupby("depth"):
        clusters = level[level["significant"]]
        sentence = f"At depth {depth} there are {counted(len(level), 'submodule')}, and "
        if clusters.empty:
            yield sentence + "none is significant."
        else:
            yield sentence + (
                f"{counted(len(clusters), 'is', 'are')} significant. The significant cores there hold "
                f"{clusters['core_pagerank'].sum():.1%} of the PageRank."
            )


def pointer_to_scales(record: AnalysisRecord, modules: pd.DataFrame) -> str:
    if "resolution" not in engine_of(record.settings).options:
        return ""
    if modules["pagerank"].max() > _MOST_OF_THE_NETWORK:
        return "One module holds most of the network. To look for smaller clusters within it, run “gpunet scales”."
    return "" if modules["significant"].any() else "To look for clusters at other resolutions, run “gpunet scales”."
