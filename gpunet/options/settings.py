"""The options of the analyses that resample."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from fractions import Fraction
from functools import partial
from typing import Any, Self

from gpunet.options.checks import (
    as_written,
    check_resolution,
    require_choice,
    require_count,
    require_positive,
    require_share,
)
from gpunet.options.declare import Options, option
from gpunet.options.function import OwnFunction
from gpunet.options.typed import typed_infomap_options
from gpunet.options.years import YearOptions

# Raise this with any change that gives other resamples, PageRanks or partitions for the same recipe.
# A run never adds its resamples to those of another method. gpunet 0.1.0 had method 1.
METHOD = 3

INTERVALS = ("widened", "envelope", "reflected", "percentile")
PAGERANKS = ("builtin", "cugraph")


@dataclass(frozen=True, kw_only=True)
class Recipe(Options):
    """All that decides resample b and what is measured on it, besides the data and b.

    Schemes, engines and rankings are checked by name where each kind is listed.
    """

    seed: int
    method: int = field(default_factory=lambda: METHOD)

    scheme: str = option(
        "auto",
        "How to resample: article, multinomial, imputed, minimal, poisson or none. "
        "auto is article for data with articles, and imputed otherwise.",
        "Resampling",
        automatic=("auto",),
    )
    exponent: float | None = option(
        None,
        "A link of weight w comes from w^exponent articles: by default 0.8 under imputed, and 0.9 under minimal. "
        "fit takes it from the data's articles.",
        "Resampling",
        check=partial(require_share, one_allowed=True),
        automatic=("fit",),
        released=0.9,
    )
    references_per_article: float = option(
        25.0,
        "Under imputed, an article's usual number of references, where numbers of articles are not given.",
        "Resampling",
        check=require_positive,
    )
    stratify: bool = option(False, "Under article, keep each journal's number of articles.", "Resampling")
    weight_unit: float | None = option(
        None, "The weight of one event, where weights are not counts.", "Resampling", check=require_positive
    )
    self_links: bool = option(False, "Keep self-links in PageRank and clustering.", "Resampling")

    engine: str = option(
        "infomap",
        "How to cluster: infomap, batched for the batched search alone, pairs for communities of most similar "
        "pairs, or none for ranks only. In Python, also a function(matrix, seed) that returns a label for each node.",
        "Clustering",
    )
    objective: str = option(
        "auto",
        "What a partition should do best: map for the map equation, or modularity. auto is modularity for things "
        "that occur together, such as keywords, and map otherwise.",
        "Clustering",
        check=partial(require_choice, choices=("map", "modularity")),
        automatic=("auto",),
        released="map",
    )
    resolution: float = option(
        1.0,
        "Higher values give smaller modules. It is modularity's resolution, or 1 / Markov time in the map equation.",
        "Clustering",
        check=check_resolution,
    )
    multilevel: bool = option(False, "Take Infomap's hierarchy of modules, with cores at every depth.", "Clustering")
    start: str = option(
        "batched",
        "Where Infomap starts on each resample: the batched search's partition, or every node alone.",
        "Clustering",
        choices=("batched", "singletons"),
    )
    trials: int | str = option(
        "auto",
        "The number of searches on each resample. auto takes more where searches of the observed network disagree.",
        "Clustering",
        check=require_count,
        automatic=("auto",),
        released=1,
    )
    teleportation: str = option(
        "unrecorded",
        "The flow model: unrecorded is Infomap's default, and recorded that of the published journal maps.",
        "Clustering",
        choices=("unrecorded", "recorded"),
    )
    infomap_options: Mapping[str, Any] = option(
        {},
        "Further options of Infomap, such as markov_time=0.8: a dict in Python, or NAME=VALUE for each.",
        "Clustering",
        typed_as=list[str],
        parse=typed_infomap_options,
    )

    rank_by: tuple[str, ...] = option(
        (),
        "Besides pagerank, rank by these: eigenfactor, article_influence, citations or citations_per_article.",
        "Ranks",
        several=True,
    )
    pagerank: str = option("builtin", "Whose PageRank to use; cugraph needs a GPU.", "Running", choices=PAGERANKS)

    def __post_init__(self) -> None:
        if callable(self.engine):
            object.__setattr__(self, "engine", OwnFunction.of(self.engine))
        super().__post_init__()

    @property
    def has_current_method(self) -> bool:
        return self.method == METHOD

    @classmethod
    def released(cls) -> dict[str, Any]:
        return super().released() | {"method": 1}

    def identity(self) -> dict[str, Any]:
        values = asdict(self)
        return {each.name: values[each.name] for each in fields(Recipe)} | super().identity()


@dataclass(frozen=True, kw_only=True)
class Settings(YearOptions, Recipe):
    """A recipe, how many resamples to take, and what to conclude from them. These may change in a stored run."""

    n_resamples: int = option(
        1000, "The number of bootstrap networks.", "Resampling", check=require_count, flags=("--n-resamples", "-n")
    )
    confidence: float = option(
        0.9, "The share of resamples that must keep a core whole.", "Clustering", check=require_share
    )
    level: float = option(0.95, "The level of the intervals.", "Ranks", check=require_share)
    interval: str = option(
        "widened",
        "Intervals are the resamples' percentiles, their reflection, the envelope of both, or that envelope "
        "widened for the citations that the data may have missed.",
        "Ranks",
        choices=INTERVALS,
        released="envelope",
    )
    top_k: int = option(10, "Report each node's probability of ranking this high.", "Ranks", check=require_count)

    @property
    def resamples_for_intervals(self) -> int:
        """With fewer, not even one resample would lie beyond each end."""
        return math.ceil(2 / max(1 - as_written(self.level), Fraction(1, 10**9)))

    @property
    def has_intervals(self) -> bool:
        return self.n_resamples >= self.resamples_for_intervals

    @property
    def schemes(self) -> tuple[str, ...]:
        return (self.scheme,)

    @property
    def n_analyses(self) -> int:
        """Of each network."""
        return len(self.schemes)

    def with_schemes(self, names: Sequence[str]) -> Self:
        (name,) = names
        return replace(self, scheme=name)

    def of_one_analysis(self, **changes: Any) -> "Settings":
        """Without the fields that a larger command adds."""
        return Settings(**{each.name: getattr(self, each.name) for each in fields(Settings)} | changes)


@dataclass(frozen=True, kw_only=True)
class SeveralSchemes(Settings):
    """The settings of a command that runs an analysis for each of several schemes."""

    scheme: tuple[str, ...] = option(  # type: ignore[assignment]
        "auto",
        "How to resample, as in analyze. Several schemes each get their own analysis.",
        "Resampling",
        automatic=("auto",),
        several=True,
    )

    @property
    def schemes(self) -> tuple[str, ...]:
        return self.scheme

    def with_schemes(self, names: Sequence[str]) -> Self:
        return replace(self, scheme=tuple(names))
