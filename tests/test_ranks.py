import networkx as nx
import numpy as np
import pytest
from scipy import stats

import gpunet
from gpunet.errors import ConvergenceError
from gpunet.stats.ranks import rank_interval, ranks, share_kept_by_luck, value_interval
from tests.helpers import links, matrices, random_network


def networkx_pagerank(matrix, self_links):
    graph = nx.from_scipy_sparse_array(matrix, create_using=nx.DiGraph)
    if not self_links:
        graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    return np.array(list(nx.pagerank(graph, tol=1e-15, max_iter=1000).values()))


@pytest.mark.parametrize("self_links", [False, True])
@pytest.mark.parametrize("undirected", [False, True])
def test_pagerank_is_networkxs(self_links, undirected):
    data = random_network(undirected=undirected)
    result = gpunet.analyze(data, engine="none", n_resamples=20, self_links=self_links, rng=1)
    assert np.abs(result.nodes["pagerank"] - networkx_pagerank(data.to_scipy(), self_links)).sum() < 1e-11
    for pagerank, matrix in zip(result.pageranks, matrices(data, "auto", 20), strict=True):
        assert np.abs(pagerank - networkx_pagerank(matrix, self_links)).sum() < 1e-6


def test_not_converging_is_an_error(monkeypatch):
    monkeypatch.setattr("gpunet.ranking.stationary.MOST_STEPS", 5)
    with pytest.raises(ConvergenceError, match="did not converge"):
        gpunet.analyze(random_network(), engine="none", n_resamples=2)


def test_rank_is_one_more_than_the_nodes_above():
    values = np.random.default_rng(0).integers(1, 8, (20, 30)) / 100
    assert np.array_equal(ranks(values), stats.rankdata(-values, "min", axis=1))


def test_nodes_in_like_places_tie():
    ring = links(*((i, (i + step) % 40, weight) for i in range(40) for step, weight in ((1, 3), (7, 11), (12, 1))))
    assert (gpunet.analyze(ring, engine="none", n_resamples=2).nodes["rank"] == 1).all()


def test_rank_intervals_are_order_statistics():
    shuffled = np.random.default_rng(0).permutation(np.arange(1, 1002))[:, None]
    assert rank_interval(shuffled, 0.95).ravel().tolist() == [26, 976]


def test_the_table_follows_from_the_resamples(corpus):
    options = {"engine": "none", "n_resamples": 201, "rng": 1, "level": 0.9, "top_k": 5}
    result = gpunet.analyze(corpus, interval="reflected", **options)
    nodes, resampled_ranks = result.nodes, stats.rankdata(-result.pageranks, "min", axis=1)
    low, high = np.sort(result.pageranks, axis=0)[[10, 190]]
    assert np.allclose([nodes["pagerank_low"], nodes["pagerank_high"]], nodes["pagerank"].to_numpy() ** 2 / [high, low])
    by_percentile = gpunet.analyze(corpus, interval="percentile", **options).nodes
    assert np.allclose([by_percentile["pagerank_low"], by_percentile["pagerank_high"]], [low, high])
    default = gpunet.analyze(corpus, interval="envelope", **options).nodes
    assert np.allclose(default["pagerank_low"], np.minimum(nodes["pagerank_low"], low))
    assert np.allclose(default["pagerank_high"], np.maximum(nodes["pagerank_high"], high))
    expected = np.sort(resampled_ranks, axis=0)[[0, 10, 190, 200]].T
    assert np.array_equal(nodes[["rank_best", "rank_low", "rank_high", "rank_worst"]], expected)
    assert np.array_equal(nodes["top_k_probability"], (resampled_ranks <= 5).mean(axis=0))
    assert result.partitions is None and result.modules.empty and "module" not in nodes


def test_citing_events_are_articles_of_other_journals(corpus):
    cites = corpus.citations().toarray() > 0
    cites[np.arange(corpus.n_articles), corpus.article_sources] = False
    nodes = gpunet.analyze(corpus, engine="none", n_resamples=2).nodes
    assert np.array_equal(nodes["citing_events"], cites.sum(axis=0))
    assert nodes["citing_events"][nodes["thinly_cited"]].max() < nodes["citing_events"][~nodes["thinly_cited"]].min()


def test_intervals_of_rare_counts_hold():
    """No resample of a count of 0 is anything else."""
    random = np.random.default_rng(0)
    for mean in (0.3, 1, 2, 3, 5, 10):
        observed = random.poisson(mean, 1000).astype(float)
        low, high = value_interval(observed, random.poisson(observed, (200, 1000)), 0.95, "widened", worth=1.0)
        assert ((low <= mean) & (mean <= high)).mean() > 0.95


def test_an_uncited_node_could_be_worth_a_few_citations():
    data = links(("uncited", "hub", 50), ("hub", "once", 1), ("hub", "often", 200), ("often", "hub", 200))
    options = {"engine": "none", "n_resamples": 100, "scheme": "poisson", "rng": 1}
    widened, envelope = (
        gpunet.analyze(data, interval=kind, **options).nodes.set_index("name") for kind in ("widened", "envelope")
    )
    assert envelope.loc["uncited", "pagerank_high"] < envelope.loc["once", "pagerank"]
    assert widened.loc["uncited", "pagerank_high"] > widened.loc["once", "pagerank"]
    assert widened.loc["hub", "pagerank_high"] < 1.03 * envelope.loc["hub", "pagerank_high"]
    assert widened.loc[["uncited", "once"], ["rank_low", "rank_high"]].to_numpy().tolist() == [[3, 4], [3, 4]]


@pytest.mark.parametrize(("level", "needed"), [(0.95, 40), (0.8, 10)])
def test_intervals_are_blank_where_the_resamples_are_too_few(level, needed):
    columns, options = ["pagerank_low", "pagerank_high", "rank_low", "rank_high"], {"engine": "none", "level": level}
    few, enough = (gpunet.analyze(random_network(), n_resamples=n, **options) for n in (needed - 1, needed))
    assert few.nodes[columns].isna().all(axis=None) and enough.nodes[columns].notna().all(axis=None)
    reason = f"left blank: those of {level:.0%} need at least {needed} resamples"
    assert reason in " ".join(few.findings()) and "blank" not in " ".join(enough.findings())
    assert "too few" in few.plot_ranks().get_xlabel() and "too few" in few.methods()


def test_the_share_kept_by_luck_is_what_a_threshold_adds():
    random = np.random.default_rng(0)
    means = 0.3 * random.pareto(1.2, 200_000).clip(max=1000)
    counts = random.poisson(means)
    kept = counts >= 5
    too_much = 1 - means[kept].sum() / counts[kept].sum()
    assert share_kept_by_luck(counts[kept], counts[kept]) == pytest.approx(too_much, rel=0.15) and too_much > 0.04
    assert share_kept_by_luck(counts[counts > 0], counts[counts > 0]) == 0
