"""The result of `analyze`."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import scipy.sparse as sp

from gpunet.analyses.analyze import labels, placing, text
from gpunet.analyses.analyze.modules import significant_modules
from gpunet.analyses.analyze.rankings import pagerank_rows
from gpunet.analyses.analyze.summary import AnalysisRecord, AnalysisSummary
from gpunet.analyses.analyze.versus import Versus, ranking_in, versus
from gpunet.analyses.result import Result
from gpunet.errors import InputError
from gpunet.options import Settings
from gpunet.ranking.rankings import rankings_of
from gpunet.report.exports import write_graphml, write_stree
from gpunet.report.images import Figure
from gpunet.report.maps.colours import PALETTE
from gpunet.report.maps.scene import MAP_SIZE, Scene
from gpunet.report.names import in_sentences, short_names
from gpunet.report.vosviewer import write_vosviewer
from gpunet.store.archive import ARCHIVE, read_table
from gpunet.store.folder import Folder


class Analysis(Result):
    """Significant clusters and rank intervals. Rows and columns by node are in the order of `data.names`."""

    TITLES: ClassVar[dict[str, str]] = {
        "modules": "Modules",
        "submodules": "Submodules",
        "borderline": "Borderline nodes",
        "nodes": "Nodes",
        "rankings": "Rankings",
        "above": "Who is above whom",
        "module_ranks": "Ranks within modules",
        "pairs": "Pairs",
    }
    SETTINGS, SUMMARY = Settings, AnalysisSummary
    record: AnalysisRecord
    _drawn: tuple[pd.DataFrame, Scene] | None = None

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        if "rankings" not in self.tables:  # gpunet 0.1.0 stored none.
            self.tables["rankings"] = pagerank_rows(self.nodes)

    @property
    def nodes(self) -> pd.DataFrame:
        return self.tables["nodes"]

    @property
    def modules(self) -> pd.DataFrame:
        """A row for each module. Empty under the engine "none"."""
        return self.tables["modules"]

    @property
    def submodules(self) -> pd.DataFrame:
        """A row for each module below the top of the hierarchy."""
        return self._optional("submodules", "multilevel=True")

    @property
    def borderline(self) -> pd.DataFrame:
        """The heaviest nodes that the resamples often put in another module."""
        return self._optional("borderline", "an engine that clusters, and gpunet 0.2.0 or later")

    @property
    def rankings(self) -> pd.DataFrame:
        """A row for each node under PageRank, and under each measure in `rank_by`."""
        return self.tables["rankings"]

    @property
    def above(self) -> pd.DataFrame:
        """For each measure and each pair of its top 20 nodes: whether the first is significantly above the other."""
        return self._optional("above", "enough resamples for intervals, and gpunet 0.2.0 or later")

    @property
    def module_ranks(self) -> pd.DataFrame:
        """Each node's rank among those of its own module, under each measure."""
        return self._optional("module_ranks", "an engine that clusters, and gpunet 0.2.0 or later")

    @property
    def pairs(self) -> pd.DataFrame:
        """The observed pairs, each with the share of resamples that choose it."""
        return self._optional("pairs", 'engine="pairs"')

    @property
    def pageranks(self) -> np.ndarray:
        """Resamples × nodes."""
        return self._resampled("pageranks")

    @property
    def partitions(self) -> np.ndarray:
        """Resamples × nodes module labels, from 0 in each resample. None under the engine "none"."""
        return self._resampled("partitions")

    @property
    def codelengths(self) -> np.ndarray:
        """In bits, one for each resample. None without a map-equation engine."""
        return self._resampled("codelengths")

    @property
    def modularities(self) -> np.ndarray:
        """One for each resample. None unless the objective is modularity."""
        return self._resampled("modularities")

    @cached_property
    def short_names(self) -> list[str]:
        """Each node's name as figures show it."""
        abbreviations = self.tables.get("abbreviations", pd.DataFrame())
        return short_names(self.nodes["name"].tolist(), dict(abbreviations.itertuples(index=False)))

    @property
    def module_labels(self) -> dict[int, str]:
        """By module: your own label, or else its leading nodes."""
        return labels.module_labels(self.nodes, self.modules, self.short_names)

    def label_modules(self, names: Mapping[int | str, str]) -> None:
        """Give modules your own labels, for the findings, figures and files.

        A key is a module's number, or the name of any node in it. An empty label takes one back.
        """
        self._require_modules()
        self.tables["modules"] = labels.with_labels(self.modules, labels.by_module(names, self.nodes, self.short_names))

    def add_links(self, links: pd.DataFrame) -> None:
        """Keep the network, and give a clustered one its map."""
        self.tables["links"] = links
        if not self.modules.empty:
            self.tables["nodes"] = self._placed_nodes

    def publish(self, folder: Folder | None, formats: Sequence[str] = ()) -> None:
        if folder and not self.modules.empty and "label" not in self.modules:
            folder.begin()  # What is left after this is the same run, whose labels still hold.
            if kept := labels.own_labels(read_table(folder.data / ARCHIVE, "modules")):
                self.tables["modules"] = labels.with_labels(self.modules, kept)
        super().publish(folder, formats)

    def versus(self, one: str, other: str, measure: str = "pagerank") -> Versus:
        """Is one node really above the other? A name may be in any case, abbreviated, or a part that only it has."""
        assert self._measured
        return versus(self.record, self.tables, self._measured, (one, other), measure)

    def findings(self) -> list[str]:
        return [finding for findings in self._findings_by_topic().values() for finding in findings]

    def diagnostics(self) -> list[str]:
        return text.diagnostics(self.record, self._labelled_modules())

    def methods(self) -> str:
        return text.methods(self.record, compares="above" in self.tables)

    def plot_map(self, ax: Any = None, labels: int = 50, links: bool = True) -> Any:
        """The map of the nodes, with at most this many labels, and with the strongest links. Returns the axes."""
        from gpunet.report.figures.maps import plot_map

        return plot_map(ax, self._scene(), labels, links)

    def plot_module_map(self, ax: Any = None) -> Any:
        """The same map, with a disc for each of the largest modules. Returns the axes."""
        from gpunet.report.figures.maps import plot_module_map

        self._require_modules()
        return plot_module_map(ax, self._scene())

    def plot_ranks(self, ax: Any = None, top: int = 20, measure: str = "pagerank") -> Any:
        """The intervals of the top nodes' values and ranks. Returns the axes."""
        from gpunet.report.figures.ranks import plot_intervals

        settings, rows = self.record.settings, self._ranked_by(measure)
        ranking = ranking_in(settings, measure)
        if ranking.is_per_article:  # A journal of two articles can rank high, and a reader should see that it has two.
            articles = dict(zip(self.short_names, self.nodes["articles"].fillna(0), strict=True))
            rows = rows.assign(name=[f"{name} ({articles[name]:,.0f})" for name in rows["name"]])
        return plot_intervals(ax, {settings.scheme: rows}, ranking.title, top, settings.level)

    def plot_above(self, ax: Any = None, measure: str = "pagerank") -> Any:
        """Which of the top nodes are significantly above which. Returns the axes."""
        from gpunet.report.figures.ranks import plot_above

        ranking = ranking_in(self.record.settings, measure)
        if "above" not in self.tables or not (is_wanted := self.above["measure"] == ranking.name).any():
            raise InputError("This result compares no nodes. That needs enough resamples, and gpunet 0.2.0 or later.")
        pairs, short = self.above[is_wanted], dict(zip(self.nodes["name"], self.short_names, strict=True))
        pairs = pairs.assign(name=pairs["name"].map(short), other=pairs["other"].map(short))
        return plot_above(ax, pairs, ranking.title)

    def plot_modules(self, ax: Any = None, top: int = 20) -> Any:
        """The PageRank of the largest modules, in and outside their cores. Returns the axes."""
        from gpunet.report.figures.modules import plot_modules

        self._require_modules()
        colours = self._scene().colours if self._has_map() else [PALETTE[0]] * len(self.modules)
        return plot_modules(ax, self._labelled_modules(), colours, top)

    def _ranked_by(self, measure: str) -> pd.DataFrame:
        """One measure's rows of the rankings, with the names that figures show."""
        rows = self.rankings[self.rankings["measure"] == ranking_in(self.record.settings, measure).name]
        return rows.assign(name=self.short_names).dropna(subset="value")

    def _require_modules(self) -> None:
        if self.modules.empty:
            raise InputError("This result has no modules, as its engine was none.")

    def _has_map(self) -> bool:
        return "links" in self.tables and not self.modules.empty

    @cached_property
    def _links(self) -> sp.csr_array:
        if "links" not in self.tables:
            raise InputError("This analysis is part of a larger result and keeps no links. For a map, use analyze.")
        return placing.links_both_ways(self.tables["links"], len(self.nodes))

    @cached_property
    def _placed_nodes(self) -> pd.DataFrame:
        return self.nodes if "x" in self.nodes else placing.placed(self.nodes, self._links)

    def _labelled_modules(self) -> pd.DataFrame:
        if self.modules.empty:
            return self.modules
        return self.modules.assign(
            label=list(self.module_labels.values()), significant=significant_modules(self.modules)
        )

    def _scene(self) -> Scene:
        if self._drawn is None or self._drawn[0] is not self.modules:  # New labels make a new table.
            self._drawn = self.modules, self._new_scene()
        return self._drawn[1]

    def _new_scene(self) -> Scene:
        return Scene(
            nodes=self._placed_nodes.assign(short_name=self.short_names),
            modules=self._labelled_modules(),
            links=self._links,
            nouns=self.record.input.nouns,
            level=self.record.settings.level,
            named_modules=[module - 1 for module in labels.own_labels(self.modules)],
            destinations=self.tables.get("destinations"),
        )

    def _findings_by_topic(self) -> dict[str, list[str]]:
        nodes = self.nodes.assign(name=in_sentences(self.nodes["name"].tolist(), self.short_names))
        return text.findings(self.record, self.tables | {"nodes": nodes, "modules": self._labelled_modules()})

    def _scene_in_report(self) -> Scene | None:
        return self._scene() if self._has_map() else None

    def _table_in_report(self, name: str) -> pd.DataFrame:
        table = self.tables[name]
        if name == "borderline":
            labelled = {
                f"{column}_name": table[column].map(self.module_labels) for column in ("module", "other_module")
            }
            return table.assign(**labelled)
        return self._labelled_modules() if name == "modules" else table

    def _resampled(self, name: str) -> Any:
        assert self._measured
        return self._measured.resampled.get(name)

    def _title(self) -> str:
        return "Rank intervals" if self.modules.empty else "Significant clusters and ranks"

    def _figures(self) -> list[Figure]:
        figures = []
        if self._has_map():
            figures.append(Figure("map", self._scene().caption, self.plot_map, MAP_SIZE))
            if self._scene().suits_a_map_of_modules:
                caption = (
                    "The map of the largest modules. A disc's area is the module's PageRank, and the inner disc is "
                    "its core. Lines are the strongest links between modules."
                )
                figures.append(Figure("module_map", caption, self.plot_module_map, MAP_SIZE))
        if not self.modules.empty:
            caption = (
                "The largest modules. The solid part of a bar is the core of a significant cluster, and an outline "
                "is a core that holds together but is not significant. The pale rest is doubtful."
            )
            figures.append(Figure("modules", caption, self.plot_modules, (7.5, 1 + 0.2 * min(len(self.modules), 20))))
        return [*figures, *self._rank_figures()]

    def _rank_figures(self) -> Iterator[Figure]:
        nodes, compared = self.record.input.nouns.nodes, set(self.tables.get("above", {}).get("measure", ()))
        for number, ranking in enumerate(rankings_of(self.record.settings)):
            suffix = f"_{ranking.name}" if number else ""
            caption = (
                f"The top {nodes} by {ranking.title}. A dot is the observed value, a line its interval, and the "
                "numbers the rank interval."
            )
            if ranking.is_per_article:
                caption += " In brackets is the number of articles in the data."
            yield Figure(f"ranks{suffix}", caption, partial(self.plot_ranks, measure=ranking.name))
            if ranking.name in compared:
                caption = (
                    f"Which of the top {nodes} are significantly above which, by {ranking.title}. The dark squares "
                    "all hold at once. A pale one holds if that pair is the only one that you ask about."
                )
                yield Figure(f"above{suffix}", caption, partial(self.plot_above, measure=ranking.name), (7.5, 5.2))

    def _export_more(self, folder: Path) -> None:
        directed = self.record.input.directed
        if "links" in self.tables:
            nodes = self._placed_nodes if self._has_map() else self.nodes
            write_graphml(nodes, self.tables["links"], directed, folder / "network.graphml")
        if self._has_map():
            write_vosviewer(self._scene(), self.tables["links"], directed, folder)
        if not self.modules.empty:
            write_stree(self.nodes, folder / "partition.stree")
