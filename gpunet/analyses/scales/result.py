"""The result of `scales`."""

from typing import Any, ClassVar

import pandas as pd

from gpunet.analyses.analyze.result import Analysis
from gpunet.analyses.result import Result
from gpunet.analyses.scales import text
from gpunet.analyses.scales.options import ScalesSettings
from gpunet.analyses.scales.summary import ScalesRecord, ScalesSummary
from gpunet.report.images import Figure
from gpunet.report.maps.scene import MAP_SIZE, Scene

_MOST_COLOURED = 8


def part_name(resolution: float) -> str:
    return f"resolution-{resolution:.12g}"


class Scales(Result):
    """The significant clusters of one network at several resolutions."""

    TITLES: ClassVar[dict[str, str]] = {
        "scales": "Resolutions",
        "clusters": "Clusters across resolutions",
        "modules": "Modules",
        "nodes": "Nodes",
    }
    SETTINGS, SUMMARY = ScalesSettings, ScalesSummary
    record: ScalesRecord

    @property
    def scales(self) -> pd.DataFrame:
        """A row for each resolution."""
        return self.tables["scales"]

    @property
    def clusters(self) -> pd.DataFrame:
        """Each significant cluster once, with the resolutions over which it lasts."""
        return self.tables["clusters"]

    @property
    def modules(self) -> pd.DataFrame:
        return self.tables["modules"]

    @property
    def nodes(self) -> pd.DataFrame:
        return self.tables["nodes"]

    @property
    def analyses(self) -> dict[float, Analysis]:
        """Each resolution's own analysis."""
        return {resolution: self._parts[part_name(resolution)] for resolution in self.record.settings.resolutions}

    @property
    def recommended(self) -> float | None:
        """None if no resolution has significant clusters."""
        return self.record.summary.recommended

    def findings(self) -> list[str]:
        return text.findings(self.record, self.tables, self.analyses)

    def methods(self) -> str:
        return text.methods(self.record, self.analyses)

    def plot_scales(self, ax: Any = None) -> Any:
        """The significant cores at each resolution. Returns the axes."""
        from gpunet.report.figures.scales import plot_scales

        return plot_scales(ax, self.scales, self.modules, self.clusters, self._cluster_colours())

    def _title(self) -> str:
        return "Significant clusters at several resolutions"

    def _facts(self) -> list[str]:
        return super()._facts() + ([f"map at resolution {self.recommended:g}"] if self.recommended else [])

    def _scene_in_report(self) -> Scene | None:
        return self.analyses[self.recommended]._scene_in_report() if self.recommended else None

    def _figures(self) -> list[Figure]:
        caption = (
            "Each block is the core of a significant cluster, as high as its PageRank, and the number of clusters "
            "stands above. The map's heaviest clusters have its colours at each resolution over which they last."
        )
        figures = [Figure("scales", caption, self.plot_scales, (7.5, 5.5))]
        if self.recommended and (scene := self._scene_in_report()):
            figures.append(Figure("map", scene.caption, self.analyses[self.recommended].plot_map, MAP_SIZE))
        return figures

    def _cluster_colours(self) -> dict[int, str]:
        if not self.recommended:
            return {}
        colours = self.analyses[self.recommended]._scene().colours
        on_map = self.modules[(self.modules["resolution"] == self.recommended) & self.modules["significant"]]
        return {
            row.cluster: colours[row.module - 1]
            for row in on_map.nlargest(_MOST_COLOURED, "core_pagerank").itertuples()
        }
