"""The tables of every node's value and rank, with their intervals, under each ranking."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gpunet.analyses.analyze.summary import AnalysisSummary
from gpunet.analyses.analyze.versus import compared, why_untested
from gpunet.data.network import Corpus, Network
from gpunet.measures import Measured
from gpunet.options import Settings
from gpunet.ranking.base import Ranking, n_citing
from gpunet.ranking.citable import own_articles
from gpunet.ranking.pagerank import PageRank
from gpunet.ranking.rankings import rankings_of
from gpunet.resampling.schemes import SCHEMES
from gpunet.stats.comparisons import JointOrder, Values, joint_order
from gpunet.stats.groups import groups_of
from gpunet.stats.precision import interval_end_margin
from gpunet.stats.ranks import (
    rank_interval,
    ranks,
    ranks_within,
    share_kept_by_luck,
    stretched,
    value_interval,
    widened_ranks,
)

# With fewer citing events than this, a node is flagged as thinly cited.
FEW_EVENTS = 100
TOP_NODES = 20
JOINTLY_RANKED = 100
# The columns of the table of nodes, and their names here.
_PAGERANK_COLUMNS = {"pagerank": "value", "pagerank_low": "low", "pagerank_high": "high"}
_RANK_COLUMNS = ["rank", "rank_low", "rank_high"]
_JOINT_COLUMNS = ["joint_rank_low", "joint_rank_high"]


class Ranked(NamedTuple):
    """What one ranking shows. Tables are indexed by the positions of their nodes."""

    nodes: pd.DataFrame  # Blank for a node that has no value.
    pairs: pd.DataFrame | None  # Of the top nodes, if they can be tested.
    ranks_for_intervals: np.ndarray  # Resamples × the nodes that have a value.


def rank_nodes(data: Network, measured: Measured, settings: Settings) -> dict[str, Ranked]:
    """By the name of each ranking."""
    return {ranking.name: _ranked(ranking, data, measured, settings) for ranking in rankings_of(settings)}


def rank_columns(data: Network, ranked: dict[str, Ranked], settings: Settings) -> tuple[dict[str, Any], dict[str, Any]]:
    """The columns of the table of nodes that come before those on modules, and those that come after."""
    table = ranked[PageRank.name].nodes
    leading = {there: table[here] for there, here in _PAGERANK_COLUMNS.items()} | dict(table[_RANK_COLUMNS].items())
    events = citing_events(data, settings.self_links, settings.weight_unit)
    return leading, dict(table[["rank_best", "rank_worst", "top_k_probability"]].items()) | {
        "citing_events": events,
        "thinly_cited": events < FEW_EVENTS,
        "isolated": _isolated(data),
    }


def article_column(data: Network) -> Any:
    articles = own_articles(data)
    return pd.array(articles, "Int64") if not (articles % 1 > 0).any() and not (articles > 1e18).any() else articles


def ranking_tables(data: Network, ranked: dict[str, Ranked]) -> dict[str, pd.DataFrame]:
    """The rows of each ranking are in the order of the nodes."""
    columns = [*_PAGERANK_COLUMNS.values(), *_RANK_COLUMNS, *_JOINT_COLUMNS]
    tables = {
        "rankings": _stacked(data, {measure: each.nodes[columns] for measure, each in ranked.items()}),
        "worth": pd.DataFrame({measure: each.nodes["worth"] for measure, each in ranked.items()}),
    }
    if pairs := {measure: each.pairs for measure, each in ranked.items() if each.pairs is not None}:
        tables["above"] = _stacked(data, pairs).assign(other=lambda table: pd.Index(data.names)[table["other"]])
    return tables


def module_rank_table(
    data: Network, ranked: dict[str, Ranked], module_of: np.ndarray, settings: Settings
) -> pd.DataFrame:
    """Each node's rank among those of its observed module, by measure, module and rank."""
    return _stacked(data, {measure: _in_modules(each, module_of, settings) for measure, each in ranked.items()})


def pagerank_rows(nodes: pd.DataFrame) -> pd.DataFrame:
    """The table of rankings of a result that stored none."""
    rows = nodes[["name", *_PAGERANK_COLUMNS, *_RANK_COLUMNS]].rename(columns=_PAGERANK_COLUMNS)
    rows.insert(1, "measure", PageRank.name)
    return rows.assign(**dict.fromkeys(_JOINT_COLUMNS, _blank_ranks(len(rows))))


def _ranked(ranking: type[Ranking], data: Network, measured: Measured, settings: Settings) -> Ranked:
    observed, resampled = (each[ranking.array] for each in measured)
    worth = np.broadcast_to(ranking.worth(data, observed, settings), observed.shape)
    valued, values = np.flatnonzero(~np.isnan(observed)), Values(observed, resampled, worth)
    if len(valued) < len(observed):
        values = values.of(valued)
    for_intervals = resampled_ranks = ranks(values.resampled)
    if settings.interval == "widened" and (caution := SCHEMES[settings.scheme].rank_caution) != 1:
        for_intervals = ranks(stretched(values.observed, values.resampled, caution))
    table = _node_table(ranking, values, resampled_ranks, for_intervals, settings)
    if not data.directed and settings.interval == "widened":
        luck = share_kept_by_luck(values.observed, n_citing(data, settings)[valued])
        table["high"] = (table["high"] * (1 + luck)).clip(*ranking.bounds)
    pairs = None
    if not why_untested(settings):
        top = np.argsort(-values.observed, kind="stable")[:JOINTLY_RANKED]
        order = joint_order(values, top, settings.level, SCHEMES[settings.scheme].caution)
        low, high = order.rank_interval()
        # What holds for all at once is never narrower than what holds for one.
        table.loc[top, "joint_rank_low"] = np.minimum(low, table["rank_low"].to_numpy()[top])
        table.loc[top, "joint_rank_high"] = np.maximum(high, table["rank_high"].to_numpy()[top])
        pairs = _top_pairs(values, top[:TOP_NODES], order, valued, settings)
    if len(valued) < len(observed):
        table = table.astype(dict.fromkeys(_RANK_COLUMNS, "Int32")).set_axis(valued).reindex(range(len(observed)))
    return Ranked(table, pairs, for_intervals.astype(np.min_scalar_type(len(valued))))


def _node_table(
    ranking: type[Ranking], values: Values, resampled_ranks: np.ndarray, for_intervals: np.ndarray, settings: Settings
) -> pd.DataFrame:
    observed, n_nodes = values.observed, len(values.observed)
    low = high = np.full(n_nodes, np.nan)
    rank_low = rank_high = _blank_ranks(n_nodes)
    if settings.has_intervals:
        interval = value_interval(observed, values.resampled, settings.level, settings.interval, values.worth)
        low, high = interval.clip(*ranking.bounds)
        rank_low, rank_high = _widened(rank_interval(for_intervals, settings.level), observed, values.worth, settings)
    columns = {"value": observed, "low": low, "high": high}
    columns |= {"rank": ranks(observed), "rank_low": rank_low, "rank_high": rank_high}
    columns |= {name: _blank_ranks(n_nodes) for name in _JOINT_COLUMNS}
    columns |= {"rank_best": resampled_ranks.min(axis=0), "rank_worst": resampled_ranks.max(axis=0)}
    columns |= {"worth": values.worth, "top_k_probability": (resampled_ranks <= settings.top_k).mean(axis=0)}
    return pd.DataFrame(columns)


def _in_modules(ranked: Ranked, module_of: np.ndarray, settings: Settings) -> pd.DataFrame:
    valued = ranked.nodes.dropna(subset="value")
    module_of, observed, worth = module_of[valued.index], valued["value"].to_numpy(), valued["worth"].to_numpy()
    rank_low = rank_high = _blank_ranks(len(valued))
    if settings.has_intervals:
        ends = rank_interval(ranks_within(ranked.ranks_for_intervals.astype(np.int32), module_of), settings.level)
        for nodes in groups_of(module_of):
            if len(nodes) > 1:
                ends[:, nodes] = _widened(ends[:, nodes], observed[nodes], worth[nodes], settings)
        rank_low, rank_high = ends
    columns = {"module": module_of, "value": observed, "rank": ranks_within(ranks(observed[None]), module_of)[0]}
    table = pd.DataFrame(columns | {"rank_low": rank_low, "rank_high": rank_high}, valued.index)
    return table.sort_values(["module", "rank"], kind="stable")


def _stacked(data: Network, by_measure: dict[str, pd.DataFrame]) -> pd.DataFrame:
    table = pd.concat(by_measure, names=["measure", "node"]).reset_index(level="measure")
    table.insert(0, "name", pd.Index(data.names)[table.index])
    return table.reset_index(drop=True)


def _top_pairs(
    values: Values, top: np.ndarray, order: JointOrder, positions: np.ndarray, settings: Settings
) -> pd.DataFrame:
    """Each pair once, with the one that is observed to be higher first."""
    higher, lower = np.triu_indices(len(top), 1)
    table = compared(values.of(top[higher]), values.of(top[lower]), settings)
    table.insert(0, "other", positions[top[lower]])
    return table.assign(jointly=order.is_above[higher, top[lower]] & table["significant"]).set_axis(
        positions[top[higher]]
    )


def _widened(ends: np.ndarray, observed: np.ndarray, worth: np.ndarray, settings: Settings) -> np.ndarray:
    return widened_ranks(ends, observed, worth, settings.level) if settings.interval == "widened" else ends


def _blank_ranks(n_nodes: int) -> Any:
    return pd.array(np.full(n_nodes, np.nan), "Int32")


def rank_summary(measured: Measured, settings: Settings) -> AnalysisSummary:
    """The part of the summary that needs no modules."""
    observed, resampled = measured
    pagerank, pageranks = observed["pageranks"], resampled["pageranks"]
    top = np.argsort(-pagerank, kind="stable")[:TOP_NODES]
    return AnalysisSummary(
        links_surviving=float(resampled["n_links"].mean() / observed["n_links"]) if observed["n_links"] else 1.0,
        top_pagerank_change=float((pageranks[:, top].mean(axis=0) / pagerank[top]).mean() - 1),
        interval_end_margin=interval_end_margin(pageranks[:, top], settings.level),
    )


def citing_events(data: Network, self_links: bool, weight_unit: float | None) -> np.ndarray:
    """The articles that cite each node or, without articles, the citations."""
    if isinstance(data, Corpus) and (data.directed or data.article_sources is None):
        return data.citing_articles(self_links)
    weight = data.matrix.sum(axis=0)
    if not self_links:
        weight -= data.matrix.diagonal()
    return np.rint(np.minimum(weight / (weight_unit or 1), 1e18)).astype(np.int64)


def _isolated(data: Network) -> np.ndarray:
    """Whether each node has no link but to itself."""
    ends = np.diff(data.matrix.indptr) + np.bincount(data.matrix.indices, minlength=data.n_nodes)
    return ends == 2 * (data.matrix.diagonal() > 0)
