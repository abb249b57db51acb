"""The findings on ranks."""

from collections.abc import Mapping

import pandas as pd

from gpunet.analyses.analyze.rankings import JOINTLY_RANKED
from gpunet.analyses.analyze.summary import AnalysisRecord
from gpunet.ranking.base import Ranking
from gpunet.ranking.rankings import rankings_of
from gpunet.references import cite
from gpunet.report.wording import some_names
from gpunet.resampling.schemes import SCHEMES
from gpunet.words import counted, percent

_MOST_NAMED = 10


def on_ranks(record: AnalysisRecord, tables: Mapping[str, pd.DataFrame]) -> list[str]:
    """For each measure, who is first and who is surely in the top. The table of nodes has the names to show."""
    settings, nouns, nodes, rankings = record.settings, record.input.nouns, tables["nodes"], tables["rankings"]
    shown = nodes.filter(["articles"]).assign(shown=nodes["name"])
    found = []
    for ranking in rankings_of(settings):
        rows = rankings[rankings["measure"] == ranking.name].reset_index(drop=True).join(shown)
        rows = rows.dropna(subset="value").sort_values("rank", kind="stable")
        if rows["value"].any():
            found += [_on_first(record, ranking, rows, tables.get("above")), _on_top(record, ranking, rows)]
        else:
            why = "to another's articles in the data" if ranking.is_per_article else "to another"
            found.append(f"By {ranking.title} all {nouns.nodes} have 0, as none of them links {why}.")
    if settings.rank_by and record.input.is_cooccurrence:
        found.append(f"These measures take each {nouns.link} for a citation. None says how often articles were cited.")
    if settings.interval != "widened" and nodes["rank_high"].notna().all() and (n_thin := nodes["thinly_cited"].sum()):
        found.append(
            f"The {settings.interval} intervals are too narrow for the {counted(n_thin, nouns.node, nouns.nodes)} "
            "flagged as thinly cited."
        )
    return list(filter(None, found))


def _on_first(record: AnalysisRecord, ranking: type[Ranking], rows: pd.DataFrame, above: pd.DataFrame | None) -> str:
    """`rows` are in the order of their ranks."""
    level, first = percent(record.settings.level), rows.iloc[0]
    size = f" ({counted(first['articles'], 'article')})" if ranking.is_per_article and first["articles"] else ""
    opening = f"By {ranking.title}, {first['shown']}{size} ranks first"
    if n_tied := (rows["rank"] == 1).sum() - 1:
        opening += f", tied with {counted(n_tied, 'other')}"
    if not _shows_noise(record, rows):
        return f"{opening}."
    if first["rank_high"] > 1:
        return f"{opening}, but could be as low as rank {first['rank_high']} ({level} interval)."
    if n_tied:
        return f"{opening}."
    if above is not None and not above["significant"][above["measure"] == ranking.name].head(1).all():
        return f"{opening}, but is not significantly above the second, {rows['shown'].iloc[1]}."
    return f"{opening}, with {level} confidence."


def _on_top(record: AnalysisRecord, ranking: type[Ranking], rows: pd.DataFrame) -> str:
    top_k, nouns = record.settings.top_k, record.input.nouns
    top = rows[rows["rank"] <= top_k]
    if len(rows) <= top_k or not _shows_noise(record, rows):
        return ""
    if len(top) > top_k:
        n_last = (top["rank"] == top["rank"].max()).sum()
        return f"There is no clear top {top_k} by {ranking.title}, as {n_last:,} tie for rank {top['rank'].max()}."
    where = f"in the top {top_k} by {ranking.title} with {percent(record.settings.level)} confidence"
    secure = top["shown"][top["rank_high"] <= top_k].tolist()
    if not secure:
        return f"No {nouns.node} is {where}."
    subject = counted(len(secure), f"{nouns.node} is", f"{nouns.nodes} are each")
    return f"{subject} {where}: {some_names(secure, _MOST_NAMED)}."


def _shows_noise(record: AnalysisRecord, rows: pd.DataFrame) -> bool:
    """gpunet 0.1.0 gave intervals even from too few resamples, and those justify no claim of confidence."""
    settings = record.settings
    return settings.has_intervals and bool(rows["rank_high"].notna().all()) and SCHEMES[settings.scheme].changes_weights


def on_precision(record: AnalysisRecord) -> str:
    summary = record.summary
    sentence = (
        "More resamples could still move the ends of a top node's interval by about "
        f"{summary.interval_end_margin:.0%} of its width."
    )
    low, high = (f"{end:.1%}" for end in summary.significant_pagerank_range or (0, 0))
    if low == high:
        return sentence
    return (
        f"{sentence} If the same clusters stay significant, their cores could hold between {low} and {high} of the "
        "PageRank."
    )


def comparison_methods(record: AnalysisRecord) -> str:
    caution = SCHEMES[record.settings.scheme].caution
    return (
        f"Two {record.input.nouns.nodes} differ significantly if the interval of their ratio, from the same resamples, "
        f"leaves out 1. Joint rank intervals for the top {JOINTLY_RANKED} come from the largest studentised difference "
        f"over pairs, stepped down {cite('mogstad2024')}."
    ) + (f" Under this scheme, both take errors to be {caution:g} times the resamples'." if caution != 1 else "")
