"""The result of `timeline`."""

import re
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from gpunet.analyses.analyze.result import Analysis
from gpunet.analyses.result import Result
from gpunet.analyses.stacking import stacked
from gpunet.analyses.timeline import fields, text
from gpunet.analyses.timeline.methods import methods
from gpunet.analyses.timeline.options import TimelineSettings
from gpunet.analyses.timeline.summary import TimelineRecord, TimelineSummary
from gpunet.errors import InputError
from gpunet.options import require_choice, require_count
from gpunet.ranking.rankings import RANKINGS
from gpunet.report.exports import write_graphml, write_stree
from gpunet.report.images import Figure
from gpunet.report.names import group_label
from gpunet.report.story import Story

_NODES_FOLLOWED = 12


class Timeline(Result):
    """Change over time. Its tables begin with the columns scheme and period."""

    TITLES: ClassVar[dict[str, str]] = {
        "events": "Events",
        "rank_changes": "Rises and falls",
        "periods": "Periods",
        "modules": "Modules",
        "rankings": "Ranks by period",
        "nodes": "Nodes",
    }
    SETTINGS, SUMMARY = TimelineSettings, TimelineSummary
    record: TimelineRecord

    def __init__(self, *arguments: Any, **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        if "rankings" not in self.tables:  # gpunet 0.1.0 stored none.
            parts = {
                (name, label): each.rankings for name in self._schemes for label, each in self.analyses(name).items()
            }
            self.tables["rankings"] = stacked(parts, "scheme", "period")

    @property
    def events(self) -> pd.DataFrame:
        return self.tables["events"]

    @property
    def periods(self) -> pd.DataFrame:
        return self.tables["periods"]

    @property
    def modules(self) -> pd.DataFrame:
        return self.tables["modules"]

    @property
    def nodes(self) -> pd.DataFrame:
        return self.tables["nodes"]

    @property
    def rankings(self) -> pd.DataFrame:
        """Each node's value and rank, with their intervals, in each period and by each measure."""
        return self.tables["rankings"]

    @property
    def rank_changes(self) -> pd.DataFrame:
        """The top nodes' ranks in pairs of periods, on what the two have in common. Significant changes come first."""
        return self._optional("rank_changes", "resamples that gpunet 0.2.0 or later made")

    def analyses(self, scheme: str | None = None) -> dict[str, Analysis]:
        """Each period's own analysis, by label. By default, under the first scheme."""
        scheme = scheme or self._schemes[0]
        require_choice("scheme", scheme, self._schemes)
        return {label: self._parts[f"{scheme}-{number}"] for number, label in enumerate(self.record.summary.periods, 1)}

    def findings(self) -> list[str]:
        return [sentence for topic in self._findings_by_topic().values() for sentence in topic]

    def diagnostics(self) -> list[str]:
        return text.diagnostics(self.record, self.periods)

    def methods(self) -> str:
        return methods(self.record, "articles" in self.periods, len(self._changes(self._schemes[0])) > 0)

    def plot_alluvial(self, ax: Any = None, scheme: str | None = None) -> Any:
        """The alluvial diagram of one scheme or, by default, a row for each. Returns the axes."""
        from gpunet.report.figures.alluvial import plot_alluvial

        return plot_alluvial(ax, self._stories([scheme] if scheme else self._schemes))

    def plot_ranks(
        self,
        ax: Any = None,
        top: int = _NODES_FOLLOWED,
        *,
        names: Sequence[str] = (),
        measure: str = "pagerank",
        scheme: str | None = None,
    ) -> Any:
        """Ranks by period, of these nodes or else of the top ones and those that rose or fell. Returns the axes."""
        from gpunet.report.figures.rank_history import plot_rank_history

        scheme = scheme or self._schemes[0]
        require_choice("scheme", scheme, self._schemes)
        require_choice("measure", measure, self.rankings["measure"].unique().tolist())
        require_count("top", top)
        rows, changes = _of(self.rankings, scheme=scheme, measure=measure), _of(self._changes(scheme), measure=measure)
        names = [names] if isinstance(names, str) else list(names) or _worth_following(rows, changes, top)
        if unknown := set(names) - self._short_names.keys():
            raise InputError(f"There is no {self.record.input.nouns.node} {min(unknown)!r}.")
        titles = {name: self._short_names[name] for name in names}
        return plot_rank_history(ax, rows, changes, list(self.record.summary.periods), titles)

    @property
    def _schemes(self) -> tuple[str, ...]:
        return self.record.settings.schemes

    @cached_property
    def _short_names(self) -> dict[str, str]:
        return fields.short_names_of(list(self.analyses().values()))

    def _changes(self, scheme: str) -> pd.DataFrame:
        if "rank_changes" not in self.tables:
            return pd.DataFrame(columns=["name", "measure", "change"])
        return _of(self.rank_changes, scheme=scheme)

    def _stories(self, schemes: Sequence[str]) -> dict[str, Story]:
        stories = {}
        for scheme in schemes:
            nodes = fields.followed(self.analyses(scheme))
            periods, events = _of(self.periods, scheme=scheme), _of(self.events, scheme=scheme)
            labels = fields.field_labels(nodes, self._short_names)
            stories[scheme] = Story(nodes, periods, events, labels, self.record.input.nouns)
        return stories

    def _table_in_report(self, name: str) -> pd.DataFrame:
        table = self.tables[name]
        if name == "rankings":  # Each node's periods together.
            places = _standing(table).index.get_indexer(table["name"])
            return table.take(np.lexsort((places, pd.factorize(table["measure"])[0], pd.factorize(table["scheme"])[0])))
        if name == "modules":
            names, weights = self.nodes["name"].map(self._short_names).tolist(), self.nodes["pagerank"].to_numpy()
            members = self.nodes.groupby(["scheme", "period", "module"]).indices
            keys = zip(table["scheme"], table["period"], table["module"], strict=True)
            return table.assign(label=[group_label(names, members[key], weights) for key in keys])
        if name == "nodes":
            return table.take(np.lexsort((table["rank"], table.groupby(["scheme", "period"], sort=False).ngroup())))
        return table

    def _title(self) -> str:
        return "Change over time"

    def _findings_by_topic(self) -> dict[str, list[str]]:
        first, events = self._schemes[0], self.events
        (story,) = self._stories([first]).values()
        if "label" not in events:  # gpunet 0.1.0 stored none.
            events = events.assign(label=events["group"], other_label=events["other_group"])
        topics = {
            "The data": text.on_coverage(self.record, story.periods, _of(events, scheme=first)),
            "Clusters": text.on_fields(story.nodes, story.labels),
            "What changed": text.on_events(self.record, story.periods, events),
            "Who rose and fell": text.on_ranks(self.record, self._changes(first), self._short_names),
        }
        return {topic: sentences for topic, sentences in topics.items() if sentences}

    def _figures(self) -> list[Figure]:
        from gpunet.report.figures import alluvial, rank_history

        nodes = self.record.input.nouns.nodes
        verdict = "Only the marked events are significant: any other change could be noise."
        if self.events.empty:
            verdict = "No event is significant, so any change that you see could be noise."
        caption = (
            "Each block is a module, as high as its PageRank. It keeps its colour and number through time, and "
            f"streams follow its {nodes}. {verdict}"
        )
        figures = [
            Figure("alluvial", caption, self.plot_alluvial, alluvial.size_for([*self._stories(self._schemes).values()]))
        ]
        for measure in self.rankings["measure"].unique():
            caption = (
                f"Ranks by {RANKINGS[measure].title} among all the {nodes} of each period. They also move "
                "when others enter the data. An arrow spans two periods between which a rise or fall is "
                f"significant on the {nodes} common to both."
            )
            name, size = f"ranks_by_{measure}", rank_history.size_for(min(_NODES_FOLLOWED, self.record.input.nodes))
            figures.append(Figure(name, caption, partial(self.plot_ranks, measure=measure), size))
        return figures

    def _export_more(self, folder: Path) -> None:
        (folder / "periods").mkdir()
        node_ids = {name: number for number, name in enumerate(self.nodes["name"].unique(), 1)}
        for scheme in self._schemes:
            for number, (label, analysis) in enumerate(self.analyses(scheme).items(), 1):
                stem = f"{number:02}-" + re.sub(r"\W+", "-", label)[:60]
                if len(self._schemes) > 1:
                    stem = f"{scheme}-{stem}"
                write_stree(analysis.nodes, folder / "periods" / f"{stem}.stree", node_ids)
                if "links" in analysis.tables:
                    nodes = _of(self.nodes, scheme=scheme, period=label).drop(columns=["scheme", "period"])
                    file = folder / "periods" / f"{stem}.graphml"
                    write_graphml(nodes, analysis.tables["links"], analysis.record.input.directed, file)


def _of(table: pd.DataFrame, **values: str) -> pd.DataFrame:
    """The rows that have these values."""
    for column, value in values.items():
        table = table[table[column] == value]
    return table


def _worth_following(rankings: pd.DataFrame, changes: pd.DataFrame, top: int) -> list[str]:
    """Up to half are those that most clearly rose or fell. The rest rank highest over all periods."""
    standing = _standing(rankings)
    movers = changes["name"][changes["change"] != ""].unique()[: top // 2]
    chosen = list(dict.fromkeys([*movers, *standing.index]))[:top]
    return standing.index[standing.index.isin(chosen)].tolist()


def _standing(rankings: pd.DataFrame) -> pd.Series:
    """By name, the highest first: the sum of 1 / rank over the periods."""
    sums = (1 / rankings["rank"].astype(float)).groupby(rankings["name"]).sum()
    return sums.sort_values(ascending=False, kind="stable")
