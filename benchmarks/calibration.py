"""How often do the 95% intervals hold the truth, and how often does versus tell equal nodes apart?

Corpora are drawn, article by article, from a population whose values are known. Each is analysed under default
settings, with its articles and from its links alone.
"""

import argparse
from typing import Any

import numpy as np
import pandas as pd

import gpunet
from benchmarks.measure import against, announce, command_line, print_row
from benchmarks.populations import NAMES, TWIN, Population, links_alone
from gpunet.data.network import Network
from gpunet.stats.ranks import ranks

TOP = 20
EVENT_CLASSES = [0, 1, 2, 5, 10, 20, 50, 100, 500, np.inf]
_FEWEST_IN_A_CLASS = 50
_TWINNED_RANKS = [1, 2, 3, 5, 8, 12, 20, 30, 50, 80]
_CITATION_CORPORA = ("dense", "sparse", "references", "archaeology")


def analyses(
    population: Population, sample: Any, seed: int, arguments: argparse.Namespace
) -> dict[str, gpunet.Analysis]:
    def analyze(data: Network, measures: list[str], scheme: str = "auto") -> gpunet.Analysis:
        options = {"n_resamples": arguments.resamples, "backend": arguments.backend, "workers": arguments.workers}
        return gpunet.analyze(data, scheme=scheme, engine="none", rank_by=measures, rng=seed, **options)

    without_articles = [measure for measure in population.measures if measure in ("pagerank", "citations")]
    return {
        "articles": analyze(sample, population.measures),
        "links": analyze(links_alone(sample), without_articles),
    } | {scheme: analyze(sample, [], scheme) for scheme in arguments.schemes}


def coverage(population: Population, arguments: argparse.Namespace) -> pd.DataFrame:
    """A row for each sample, analysis, measure and node. True ranks are among the nodes that the analysis has."""
    tables = []
    for seed in range(arguments.samples):
        sample = population.sample(seed)
        truth, citing = population.truth(sample), pd.Series(sample.citing_articles(False), sample.names)
        for given, result in analyses(population, sample, seed, arguments).items():
            for measure, rows in result.rankings.dropna(subset="value").set_index("name").groupby("measure"):
                true = truth.loc[rows.index, measure]
                true_rank = pd.Series(ranks(true.to_numpy()), rows.index)
                columns = {
                    "held": true.between(rows["low"], rows["high"]),
                    "rank_held": true_rank.between(rows["rank_low"], rows["rank_high"]),
                    "jointly_held": true_rank.between(rows["joint_rank_low"], rows["joint_rank_high"]),
                    "width": (rows["high"] - rows["low"]) / true,
                    "top": true_rank <= TOP,
                    "citing": citing[rows.index],
                }
                tables.append(pd.DataFrame(columns).assign(seed=seed, given=given, measure=measure))
    return pd.concat(tables, ignore_index=True)


def false_verdicts(population: Population, arguments: argparse.Namespace) -> pd.Series:
    """By analysis and measure: the share of truly equal pairs in which versus calls one higher."""
    leading = population.truth(population.sample(0))["pagerank"].sort_values(ascending=False).index
    twinned, verdicts = [leading[rank - 1] for rank in _TWINNED_RANKS if rank <= len(leading)], []
    for seed in range(arguments.samples // 2):
        for given, result in analyses(population, population.sample(seed, twinned), seed, arguments).items():
            for measure, rows in result.rankings.dropna(subset="value").groupby("measure"):
                pairs = [(name, name + TWIN) for name in twinned if rows["name"].isin([name, name + TWIN]).sum() == 2]
                verdicts += [(given, measure, result.versus(*pair, str(measure)).significant) for pair in pairs]
    return pd.DataFrame(verdicts, columns=["given", "measure", "wrong"]).groupby(["given", "measure"])["wrong"].mean()


def report(name: str, table: pd.DataFrame, wrong: pd.Series) -> None:
    widths = table[table["top"]].groupby(["given", "measure"])["width"].mean()
    for (given, measure), rows in table.groupby(["given", "measure"], sort=False):
        top, is_default = rows[rows["top"]], given in ("articles", "links")
        classes = rows.groupby(pd.cut(rows["citing"], EVENT_CLASSES, right=False), observed=True)["held"]
        by_class = classes.mean()[classes.size() >= _FEWEST_IN_A_CLASS]
        width = widths[given, measure] / widths["articles", measure]
        print_row(
            name,
            given,
            measure,
            _percent(top["held"].mean(), {"articles": 92, "links": 90}.get(str(given))),
            f"{width:.2f} {against(width, 1.3 if given == 'links' and name in _CITATION_CORPORA else None, True)}",
            _percent(by_class.min(), 88 if is_default and measure == "pagerank" else None) + f" {by_class.idxmin()}",
            _percent(top["rank_held"].mean()),
            _percent(rows["rank_held"].mean()),
            _percent(rows.groupby("seed")["jointly_held"].all().mean(), 92 if is_default else None),
            _percent(wrong[given, measure], 7 if is_default else None, at_most=True),
        )


def _percent(share: float, target: float | None = None, at_most: bool = False) -> str:
    return f"{100 * share:.1f} {against(round(100 * share, 9), target, at_most)}".strip()


def main() -> None:
    parser = command_line(__doc__, NAMES)
    parser.add_argument("--samples", type=int, default=100, help="Half as many again have twins.")
    parser.add_argument("--resamples", type=int, default=1000)
    parser.add_argument("--schemes", nargs="*", default=[], help="Further schemes, for PageRank.")
    parser.add_argument("--workers", type=int)
    arguments = parser.parse_args()
    columns = ("top 20 held", "width / articles'", "worst class of citing articles", "top ranks held", "all ranks held")
    announce(arguments.backend, "population", "from", "measure", *columns, "joint all held", "equals told apart")
    for name in arguments.workloads:
        population = Population(name)
        report(name, coverage(population, arguments), false_verdicts(population, arguments))


if __name__ == "__main__":
    main()
