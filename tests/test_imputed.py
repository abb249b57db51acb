"""The articles that are made up for a table of links, and the user's own numbers of them."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp

import gpunet
from gpunet.data.network import Network
from gpunet.options import Recipe
from gpunet.resampling import imputed
from gpunet.resampling.imputed import impute
from gpunet.resampling.schemes import SCHEMES
from gpunet.resampling.theory import LinkTheory
from tests.helpers import draws, links, random_network

QUICKLY = {"engine": "none", "n_resamples": 40, "rng": 1, "workers": 1}
TRIANGLE = [("Alpha Review", "Beta", 100), ("Beta", "Gamma", 10), ("Gamma", "Alpha Review", 300)]


def test_auto_imputes_for_links_and_says_when_poisson_is_right():
    result = gpunet.analyze(random_network(), **QUICKLY)
    assert (result.run["settings"]["scheme"], result.run["settings"]["exponent"]) == ("imputed", 0.8)
    assert "each event is one link" in " ".join(result.findings()) and "w^0.8 equal parts" in result.methods()
    assert gpunet.analyze(random_network(), scheme="minimal", **QUICKLY).run["settings"]["exponent"] == 0.9


def test_in_a_comparison_each_scheme_keeps_its_own_exponent():
    comparison = gpunet.compare(random_network(), scheme="imputed,minimal", **QUICKLY)
    for scheme, analysis in comparison.analyses.items():
        assert np.array_equal(analysis.pageranks, gpunet.analyze(random_network(), scheme=scheme, **QUICKLY).pageranks)


def test_a_link_is_cut_into_equal_clumps_among_its_sources_articles():
    data = links(
        *((f"s{source:03}", target, weight) for source in range(400) for target, weight in (("a", 10), ("b", 90)))
    )
    clumps = impute(data, 25, 0.8, seed=1).contributions
    assert clumps.shape[1] == 400 * 4 and np.array_equal(clumps.tocoo().row // 2, clumps.indices // 4)
    sizes = np.split(clumps.data, clumps.indptr[1:-1])
    assert [each.sum() for each in sizes] == [10, 90] * 400 and max(map(np.ptp, sizes)) == 1
    assert set(map(len, sizes[::2])) == {6, 7} and np.mean([*map(len, sizes[::2])]) == pytest.approx(10**0.8, abs=0.08)


@pytest.mark.parametrize("undirected", [False, True])
def test_the_articles_depend_on_the_data_and_the_seed_alone(undirected):
    first, again, other = (impute(random_network(undirected=undirected), 25, 0.8, seed) for seed in (1, 1, 2))
    assert np.array_equal(first.contributions.indices, again.contributions.indices)
    assert not np.array_equal(first.contributions.indices, other.contributions.indices)
    assert np.array_equal(first.contributions.sum(axis=1), random_network(undirected=undirected).matrix.data)


@pytest.mark.parametrize("undirected", [False, True])
@pytest.mark.parametrize(("most_clumps", "weight_unit"), [(2**23, None), (0, None), (2**23, 0.7)])
def test_draws_follow_the_theory(undirected, most_clumps, weight_unit, monkeypatch):
    monkeypatch.setattr(imputed, "MOST_CLUMPS", most_clumps)
    data = gpunet.read(sp.csr_array(np.random.default_rng(0).geometric(0.02, (12, 12))), undirected=undirected)
    sample = draws(data, "imputed", 4000, weight_unit=weight_unit)
    theory, recipe, every = LinkTheory(data.in_units_of(weight_unit or 1)), Recipe(seed=1), np.arange(data.matrix.nnz)
    variance = SCHEMES["imputed"].law(theory, recipe, every).variance()
    assert np.abs((sample.mean(axis=0) - theory.weights) / np.sqrt(variance / 4000)).max() < 4.5
    assert sample.var(axis=0) == pytest.approx(variance, rel=0.15)
    factors = (theory.sources == 0) - theory.weights[theory.sources == 0].sum() / theory.weights.sum()
    expected = SCHEMES["imputed"].variance_of_sum(theory, recipe, every, factors)
    assert (sample @ factors).var() == pytest.approx(expected, rel=0.1)


@pytest.mark.parametrize("undirected", [False, True])
def test_the_heaviest_links_take_bounded_memory(undirected, monkeypatch):
    monkeypatch.setattr(imputed, "MOST_CLUMPS", 10**4)
    data = links(*((one, other, 10**9) for one, other in combinations(range(20), 2)), undirected=undirected)
    articles = impute(data, 25, 0.8, seed=1).contributions
    assert max(articles.nnz, articles.shape[1]) < 1.1 * 10**4
    assert draws(data, "imputed", 200).std(axis=0).mean() == pytest.approx(10 ** (9 * 0.6), rel=0.05)


def test_the_papers_behind_a_network_of_authors_are_found_again():
    papers = [{0, 1, 2, 3}, {3, 4, 5}, {5, 6}, {7, 8, 9, 10, 11}, {7, 8, 9, 10, 11}]
    data = links(*((*pair, 1) for paper in papers for pair in combinations(paper, 2)), undirected=True)
    by_clique = impute(data, 25, 0.8, seed=1).contributions.T.toarray() > 0
    found = [sorted(set(data.matrix.indices[has_link].tolist())) for has_link in by_clique]
    assert sorted(found) == sorted(map(sorted, papers))


def test_a_dense_network_is_not_taken_for_copies_of_one_article():
    data = links(*((*pair, 200) for pair in combinations(range(8), 2)), undirected=True)
    sample = draws(data, "imputed", 500)
    assert (sample[:, 0] - sample[:, -1]).var() > 200


def test_intervals_from_links_are_as_wide_as_those_from_articles():
    corpus = gpunet.generate_corpus(100, 1000, references=20)

    def width(data, scheme):
        top = gpunet.analyze(data, scheme=scheme, **QUICKLY | {"n_resamples": 200}).nodes.nsmallest(20, "rank")
        return (top["pagerank_high"] - top["pagerank_low"]).sum()

    table = Network(names=corpus.names, matrix=corpus.matrix)
    assert width(table, "minimal") < 0.9 * width(corpus, "auto") < width(table, "auto") < 1.3 * width(corpus, "auto")


def test_given_numbers_of_articles_replace_the_guess():
    guessed, given = links(*TRIANGLE), links(*TRIANGLE, articles={"alpha review": 7, "Gamma": 2, "Delta": 1})
    assert [impute(data, 25, 0.8, 1).contributions.shape[1] for data in (guessed, given)] == [4 + 1 + 12, 7 + 1 + 2]
    assert guessed.fingerprint != given.fingerprint
    assert "'Delta'" in str(given.account) and "no number of articles for 1 node, such as 'Beta'" in str(given.account)
    assert gpunet.analyze(given, **QUICKLY).nodes["articles"].tolist() == [7, pd.NA, 2]


@pytest.mark.parametrize(
    "content",
    [
        "Alpha Review,1200\nBeta,3\nGamma,NA\n",
        '\ufeffJournal,Papers published\r\nALPHA REVIEW,"1,200.0"\r\n\r\nBeta,3\r\nGamma,\r\n',
        "ISSN;Citable items;Journal\n1;1000;Alpha Review\n2;200;Old Alpha\n3;3;Beta\n",
    ],
)
def test_a_file_of_articles(content, tmp_path):
    (tmp_path / "sizes.csv").write_bytes(content.encode())
    data = links(*TRIANGLE, articles=tmp_path / "sizes.csv", aliases={"Old Alpha": "Alpha Review"})
    assert data.article_counts == {"Alpha Review": 1200, "Beta": 3}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Beta,3\nGamma,many\n", "row 2: the number of articles 'many'"),
        ("name,n\nBeta,-3\n", "row 2: 'Beta' cannot have -3"),
        ("Beta,3\nBeta,4\n", "second number"),
        ("Omega,3\n", "None of the names"),
        ("name,year,size\nBeta,2020,3\n", "two columns"),
    ],
)
def test_a_bad_file_of_articles_is_refused(content, message, tmp_path):
    (tmp_path / "sizes.csv").write_text(content)
    with pytest.raises(gpunet.InputError, match=message):
        links(*TRIANGLE, articles=tmp_path / "sizes.csv")


def test_rank_intervals_allow_for_larger_errors_than_made_up_articles_show(monkeypatch):
    def ends():
        result = gpunet.analyze(random_network(), engine="none", n_resamples=200, rng=1)
        assert ("errors to be 1.25 times" in result.methods()) == (SCHEMES["imputed"].rank_caution == 1.25)
        return result.nodes[["rank_low", "rank_high"]].to_numpy(int)

    cautious = ends()
    monkeypatch.setattr(type(SCHEMES["imputed"]), "rank_caution", 1)
    assert 1.05 < np.diff(cautious).sum() / np.diff(ends()).sum() < 1.3


def test_counts_in_millions_do_not_make_millions_of_articles():
    data = links(*((one, other, 10**7) for one, other in combinations(range(20), 2)))
    assert 10**5 < impute(data, 25, 0.8, seed=1).contributions.shape[1] <= 2**20
