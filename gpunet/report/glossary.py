"""What each column of each table means. The report shows this beside its tables."""

import re
from dataclasses import asdict

from gpunet.data.nouns import PLAIN, Nouns
from gpunet.resampling.schemes import SCHEMES

# A key is a column, or "table.column" where it means something else in that table. Braces take the data's nouns.
# Columns that end in _low, _high or _sd, or that begin with a scheme's name, need no entry of their own.
MEANINGS = {
    "scheme": "The way of resampling.",
    "period": "The period of time.",
    "name": "The {node}'s name.",
    "pagerank": "The share of its time that a random walk along the links spends here.",
    "rank": "The place in the ranking, where 1 is the top.",
    "module": "The module in the observed network. Modules are numbered by falling PageRank.",
    # Nodes
    "core": "Whether it is in its module's core: the part that stays together in nearly all resamples.",
    "significant": "Whether it is in the core of a significant cluster.",
    "support": "The share of resamples in which it is with its module's core.",
    "other_module": "The other module that it goes to most often in the resamples.",
    "other_share": "The share of resamples in which it goes to that other module.",
    "module_name": "Its own module, by its leading {nodes}.",
    "other_module_name": "That other module, by its leading {nodes}.",
    "secondary_core": "1 in its module's heaviest further group that stays together, 2 in the next; else 0.",
    "rank_best": "Its best rank in any resample.",
    "rank_worst": "Its worst rank in any resample.",
    "top_k_probability": "The share of resamples in which it is in the top 10, or the top that --top-k sets.",
    "citing_events": "The number of {events} that link to it or, in a table of links, the weight that it receives.",
    "thinly_cited": "Whether very little links to it, so that its rank rests on little evidence.",
    "isolated": "Whether it has no links but to itself.",
    "x": "Its place on the map, from left to right.",
    "y": "Its place on the map, from bottom to top.",
    # Modules
    "modules.name": "The module's leading {nodes}.",
    "modules.pagerank": "The PageRank of all its {nodes}.",
    "label": "The module's label: your own, or else its leading {nodes}.",
    "size": "The number of {nodes}.",
    "modules.significant": "Whether it is a significant cluster: a core of several {nodes} that keeps apart.",
    "core_size": "The number of {nodes} in the core.",
    "core_pagerank": "The PageRank of the {nodes} in the core or, for a whole network, in all cores.",
    "core_pagerank_low": "The least and the most that more resamples could make of the core's PageRank.",
    "core_whole": "The share of resamples that keep the whole core in one module.",
    "trivial": "Whether the core is a single {node}, which shows nothing.",
    "proven": "Whether it is certain that no heavier core exists.",
    "distinct": "Whether its core keeps apart from those of heavier modules in nearly all resamples.",
    "modules.partner": "If it is not distinct: the heavier module that it is joined with most often.",
    "joined": "The share of resamples that join it with the module that it is joined with most often.",
    "depth": "The level in the hierarchy, where the top modules have 1.",
    "parent": "The module of the depth above that it is part of.",
    "submodules.module": "Submodules are numbered by falling PageRank, from 1 at each depth.",
    # scales
    "resolution": "Higher resolutions give smaller modules.",
    "recommended": "Whether this resolution shows the most detail that holds in the resamples.",
    "largest_module": "The PageRank of the largest module.",
    "significant_nodes": "The number of {nodes} in the cores of the significant clusters.",
    "information": "The detail that holds in the resamples, in bits. Many small clusters with large cores give most.",
    "cluster": "A significant cluster keeps its number over the resolutions at which it lasts.",
    "resolutions": "The number of resolutions over which it lasts.",
    "lowest": "The lowest resolution at which it is significant.",
    "highest": "The highest resolution at which it is significant.",
    "clusters.name": "The cluster's leading {nodes}.",
    "clusters.size": "The number of {nodes} that are in its core at all those resolutions.",
    "clusters.pagerank": "The PageRank of those {nodes}.",
    # Rankings
    "measure": "What is ranked by.",
    "rankings.value": "The observed value of the measure.",
    "rankings.low": "The interval of the value.",
    "joint_rank_low": "For the top 100: a rank interval such that those of all of them hold at once.",
    "above.name": "The {node} that is observed to be higher.",
    "above.other": "The {node} that it is compared with.",
    "ratio": "The first one's observed value divided by the other's.",
    "above.low": "The interval of that ratio.",
    "probability": "The share of resamples in which the first is higher.",
    "above.significant": "Whether it is above the other, if this is the only pair that you ask about.",
    "jointly": "Whether it is above the other even allowing for all the pairs that are compared.",
    "module_ranks.value": "The observed value of the measure.",
    "module_ranks.rank": "The place among the {nodes} of its own module.",
    # compare
    "modules_in_resamples": "The mean number of modules in a resample.",
    "significant_clusters": "The number of significant clusters.",
    "significant_pagerank": "The PageRank in the cores of the significant clusters.",
    "core_gap": "The PageRank by which its cores differ from the first scheme's, beyond noise.",
    "interval_width": "The median width of the top 20 intervals, as a share of the PageRank.",
    "rank_range": "The mean number of ranks in the top 20 rank intervals.",
    "ranking_distance": "The distance between the rankings of two resamples, where 0 is none.",
    "discordant_pairs": "The share of pairs of {nodes} that two resamples rank in opposite order.",
    "links_surviving": "The share of the links that a resample has, on average.",
    "top_pagerank_change": "How much higher the top PageRanks are in the resamples than in the data.",
    "weight": "The observed weight of a link.",
    "resampled": "A weight that such a link can have in a resample.",
    "measured": "As measured on the resamples.",
    "theory": "As the scheme's theory gives it.",
    "links": "The number of links.",
    "correlation": "The mean correlation of two links from one source.",
    "link_correlation.low": "The range that holds the middle 90% of these correlations.",
    "pairs": "The number of pairs of links measured.",
    "articles_per_link.articles": "The mean number of {events} behind such a link.",
    **{f"share_citing_{k}": f"The share of those {{events}} that add {k} to its weight." for k in range(1, 5)},
    # timeline
    "event": "What happened.",
    "events.period": "The period that first shows it.",
    "group": "The group that it happened to, by its leading {nodes}.",
    "other_group": "The group that it split from or merged with.",
    "events.other_module": "The module of the other group.",
    "groups_of": "The period whose modules define the two groups.",
    "together_in": "The period in which the two were one module.",
    "coupling_before": "The share of the group's {links} that went to the other, in the earlier period.",
    "coupling_after": "The same share in the later period.",
    "p_value": "The chance of so clear a change by noise alone, corrected for all the tests of the series.",
    "events.label": "The group that it happened to, by its leading {nodes}.",
    "other_label": "The group that it split from or merged with.",
    "compared_with": "The earlier period.",
    "change": "Whether it rose or fell significantly.",
    "rank_before": "Its rank in the earlier period, among the {nodes} common to both.",
    "rank_after": "Its rank in the later period, among the {nodes} common to both.",
    "panel": "The number of {nodes} that have records in both periods, or are only linked to in both.",
    "rank_changes.ratio": "Its later value over its earlier one, as a multiple of the median top {node}'s ratio.",
    "nodes_with_records": "The number of {nodes} that have {events} or links of their own in the period.",
    "has_records": "Whether it has {events} or links of its own in the period, and is not only linked to.",
    "thin": "Whether the period has too little data to be compared with others.",
    "field": "The number that its module keeps through time, as in the diagram. It is 0 for a small module.",
    "nodes": "The number of {nodes}.",
    "periods.weight": "The total weight of the links.",
    "articles": "The number of {events}.",
    "modules": "The number of modules.",
    # pairs
    "core_community": "The group that grew from one most similar pair. They are numbered from the largest.",
    "real_community": "The core communities that pairs connect, taken together. They are numbered from the largest.",
    "communities.name": "The community's most cited {nodes}.",
    "core_communities": "The number of core communities: groups that each grew from one most similar pair.",
    "real_communities": "The number of real communities: sets of core communities that pairs connect.",
    "partner": "The {node} that it picked.",
    "similarity": "The cosine of their outgoing links: 1 if they link alike, 0 if they share no target.",
    "tide": "Whether the pair connects two core communities.",
    "tides": "The number of pairs that connect two core communities.",
    "share": "The share of resamples that choose this pair.",
    "place": "1 for the most similar {node}, 2 for the next.",
    "neighbour": "A similar {node}.",
    "varied": "The option that is varied.",
    "strategy": "How each {node} picks its partner.",
    "sweep.value": "The value of the option.",
    "core_nmi": "The agreement of the core communities with those of max, from 0 to 1.",
    "real_nmi": "The agreement of the real communities with those of max, from 0 to 1.",
}

# The report shows these as percentages.
SHARES = frozenset(
    {"support", "other_share", "top_k_probability", "core_whole", "joined", "share", "links_surviving", "core_gap"}
    | {"modules.pagerank", "events.pagerank", "core_pagerank", "core_pagerank_low", "interval_width"}
    | {"coupling_before", "coupling_after", "probability", "discordant_pairs", "top_pagerank_change"}
    | {"significant_pagerank", "largest_module", "clusters.pagerank"}
)

# The columns that come first in the report. The others follow in their own order, as far as they fit.
LEADING = {
    "nodes": "name rank rank_low module significant support pagerank pagerank_low other_module other_share",
    "modules": "module label significant core_size size core_pagerank pagerank core_whole partner joined",
    "submodules": "depth parent module name significant core_size size pagerank",
    "borderline": "name module support other_module other_share module_name other_module_name",
    "rankings": "name measure rank rank_low joint_rank_low value low",
    "above": "name other measure significant jointly ratio low",
    "module_ranks": "name measure module rank rank_low value",
    "events": "period event label other_label coupling_before coupling_after size p_value",
    "rank_changes": "name change compared_with period rank_before rank_after measure",
    "periods": "nodes_with_records nodes articles significant_clusters thin",
}


def meaning(table: str, column: str, nouns: Nouns = PLAIN) -> str | None:
    if text := MEANINGS.get(f"{table}.{column}", MEANINGS.get(column)):
        return text.format_map(asdict(nouns))
    if table == "core_distances" and column in SCHEMES:
        return f"The distance to the cores under {column}: 0 if they are the same, and at most 1."
    scheme, _, rest = column.partition("_")
    if scheme in SCHEMES and (text := meaning(table, rest, nouns)):
        return f"Under {scheme}: {text[0].lower()}{text[1:]}"
    if column.endswith("high"):
        return meaning(table, column.removesuffix("high") + "low", nouns)
    stem, _, suffix = column.rpartition("_")
    if not stem or not (text := meaning(table, stem, nouns)):
        return None
    if suffix.isdigit():
        return f"At level {suffix}: {text[0].lower()}{text[1:]}"
    return {
        "low": f"The interval of the {heading(stem)}: where it could well lie in another sample of the data.",
        "sd": f"The standard deviation of the {heading(stem)}.",
    }.get(suffix)


def is_share(table: str, column: str) -> bool:
    column = re.sub(r"_\d+$", "", column)  # At a further level.
    scheme, _, rest = column.partition("_")
    return column in SHARES or f"{table}.{column}" in SHARES or (scheme in SCHEMES and rest in SHARES)


def heading(column: str) -> str:
    return re.sub(r"\bnmi\b", "NMI", column.replace("_", " ").replace("pagerank", "PageRank"))
