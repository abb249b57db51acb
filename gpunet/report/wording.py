"""Sentences that several reports share."""

from collections.abc import Sequence
from typing import Any

from gpunet.clustering.engines import engine_of
from gpunet.data.nouns import PLAIN
from gpunet.options import Settings
from gpunet.ranking.rankings import rankings_of
from gpunet.references import REFERENCES, cite
from gpunet.resampling.schemes import SCHEMES
from gpunet.resampling.schemes.of_links import Imputed
from gpunet.stats.ranks import widening
from gpunet.stats.significance import GIANT, articles_needed
from gpunet.store.record import Input, Record
from gpunet.words import counted, listed, percent

_INTERVALS = {
    "percentile": "percentiles of the resamples",
    "reflected": "percentiles of the resamples, reflected on the log scale around the observed value",
    "envelope": (
        "the span of the resamples' percentiles and their reflection on the log scale around the observed value"
    ),
    "widened": (
        "the span of the resamples' percentiles and their reflection on the log scale around the observed value, "
        "widened for links that the data may have missed: downwards by what {:.1f} average articles add to a node's "
        "value, and upwards by what {:.1f} add"
    ),
}

_ON_THRESHOLDS = (
    "If rare nodes were left out by a threshold, the values' upper ends were also raised by the share that the nodes "
    "at the threshold hold, up to 10%, as those lower every other node's share."
)
_ON_HIERARCHY = (
    "Cores were found from the top of the hierarchy down: each lies inside its parent's core, and in one module of "
    "the same depth, or the deepest there is, in that share of the resamples. A submodule is judged among those of "
    "its own parent."
)


def paragraph(*sentences: str) -> str:
    """Empty sentences are passed over."""
    return " ".join(filter(None, sentences))


def some_names(names: Sequence[str], most: int) -> str:
    """The first of them, and how many more there are. It is for the end of a sentence."""
    named = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most + 1 else list(names)
    needs_semicolons = any("," in name or " and " in name for name in named)
    return ("; ".join(named) if needs_semicolons else listed(named)).removesuffix(".")


def data_sentence(data: Input) -> str:
    """For one network, and not for the periods of a timeline."""
    assert data.links is not None
    nouns, links = data.nouns, counted(data.links, "link" if data.directed else "undirected link")
    sentence = f"The network has {counted(data.nodes, nouns.node, nouns.nodes)} and {links}"
    if nouns.links != PLAIN.links and data.weight is not None and data.weight % 1 == 0:
        sentence += f", which carry {counted(data.weight, nouns.link, nouns.links)}"
    else:
        sentence += f" of total weight {data.weight:,.10g}"
    if data.articles:
        sentence += f", from {counted(data.articles, nouns.event, nouns.events)}"
    if data.years and data.years[0] < data.years[1]:
        sentence += ", with the years {}–{} pooled".format(*data.years)
    return sentence + "."


def selection_methods(data: Input) -> str:
    """How the network was made, and what was left out of it."""
    left_out = [omission["phrase"] for omission in data.omissions] + [f"the node {name!r}" for name in data.excluded]
    return paragraph(data.construction, f"We left out {listed(left_out)}." if left_out else "")


def scheme_phrase(scheme: str, settings: Settings) -> str:
    phrase = SCHEMES[scheme].phrase(settings)
    if settings.weight_unit:
        phrase += f", with one event weighing {settings.weight_unit:g}"
    source = f"; {REFERENCES[key].citation}" if (key := SCHEMES[scheme].reference) else ""
    return f"{phrase} (the {scheme} scheme{source})"


def scheme_methods(record: Record[Any, Any]) -> str:
    """What the schemes' phrases leave to be said."""
    settings, data = record.settings, record.input
    details = [SCHEMES[name].details(settings, data.directed, data.has_article_counts) for name in settings.schemes]
    if data.nouns.event != "article" and any("article" in SCHEMES[name].phrase(settings) for name in settings.schemes):
        details.append("Here an article is any one event that adds to the links, and a citation is one unit of weight.")
    return paragraph(*details)


def unsuitable_schemes(record: Record[Any, Any]) -> str:
    """A caution, if things that occur together were resampled by anything but their articles."""
    unsuitable = [name for name in record.settings.schemes if not SCHEMES[name].keeps_cliques]
    if not (record.input.is_cooccurrence and unsuitable):
        return ""
    return (
        f"Only the article scheme suits {record.input.nouns.nodes} that occur together, as an article's links come and "
        f"go at once. Do not rely on the clusters or intervals under {listed(unsuitable)}."
    )


def imputed_articles(record: Record[Any, Any]) -> str:
    """What is assumed of a table of links, and what to do where that is wrong."""
    if Imputed.name not in record.settings.schemes or record.input.articles:
        return ""
    return (
        "The data has only links, so we assumed that they come in groups, as an article's do. Where each event is one "
        "link, such as a trip, --scheme poisson is right, and gives narrower intervals."
    )


def ranking_methods(record: Record[Settings, Any]) -> str:
    settings = record.settings
    measures = [ranking.methods(settings) for ranking in rankings_of(settings)]
    return paragraph(*measures, _interval_methods(settings, record.input.directed))


def _interval_methods(settings: Settings, directed: bool) -> str:
    is_widened = settings.interval == "widened"
    if is_widened and not settings.has_intervals:
        return f"The resamples were too few for {percent(settings.level)} intervals."
    intervals = "intervals of these measures" if settings.rank_by else "PageRank intervals"
    definition = _INTERVALS[settings.interval].format(*widening(1, settings.level))
    sentence = f"The {percent(settings.level)} {intervals} are {definition}"
    if is_widened:
        return paragraph(
            f"{sentence}. Rank intervals are order statistics of the resampled ranks, widened by as much.",
            *(
                f"Under {name}, they take errors to be {SCHEMES[name].rank_caution:g} times the resamples'."
                for name in settings.schemes
                if SCHEMES[name].rank_caution != 1
            ),
            "" if directed else _ON_THRESHOLDS,
        )
    return f"{sentence}, and rank intervals are order statistics of the resampled ranks."


def too_few_resamples(record: Record[Settings, Any]) -> str:
    """gpunet 0.1.0 gave intervals all the same."""
    settings = record.settings
    fate = "too narrow" if record.versions["gpunet"] == "0.1.0" and settings.interval != "widened" else "left blank"
    return (
        f"The intervals are {fate}: those of {percent(settings.level)} need at least "
        f"{settings.resamples_for_intervals:,} resamples, and this run has {settings.n_resamples:,}."
    )


def clustering_methods(record: Record[Settings, Any]) -> str:
    settings, engine = record.settings, engine_of(record.settings)
    if not engine.finds_modules:
        return ""
    others = "each other core" if record.versions["gpunet"] == "0.1.0" else "that of each heavier module"
    return paragraph(
        engine.methods(settings, record.input.directed, record.resampling_versions),
        "A module's core is its subset of greatest PageRank that lies in one module in at least "
        f"{percent(settings.confidence)} of the resamples {cite('rosvall2010')}. A module is distinct if its core is "
        f"apart from {others} at least as often. Distinct modules whose cores have several {record.input.nouns.nodes} "
        "count as "
        f"significant clusters if there are at least two, except one that holds over {percent(GIANT)} of the PageRank.",
        _on_attested_nodes(record) if record.input.is_cooccurrence else "",
        _ON_HIERARCHY if settings.multilevel else "",
    )


def _on_attested_nodes(record: Record[Settings, Any]) -> str:
    nouns, least = record.input.nouns, articles_needed(record.settings.confidence)
    return (
        f"A significant core also needs two {nouns.nodes} that each share at least {least} {nouns.events} with others."
    )


def software_sentence(record: Record[Any, Any]) -> str:
    sentence = f"The analysis used gpunet {record.versions['gpunet']} with seed {record.seed}"
    if record.resampled_with is not None and record.resampled_with.get("gpunet") != record.versions["gpunet"]:
        version = record.resampled_with.get("gpunet")
        sentence += f", on resamples that {f'gpunet {version}' if version else 'another version'} had stored"
    return sentence + "."
