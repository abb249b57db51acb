"""Analyses of things that occur together."""

import itertools
import re

import numpy as np
import pandas as pd
import pytest

import gpunet
from tests.helpers import assert_no_missing_numbers, assert_same_result, draws, real_file


def network_of(lists, name="keywords", **options):
    table = pd.DataFrame({"paper": range(len(lists)), "year": np.arange(len(lists)) % 2 + 2001, name: lists})
    return gpunet.read(table, items=name, **options)


def three_topics(n_articles=360, **options):
    """Each article takes most of its keywords from one topic."""
    random, lists = np.random.default_rng(0), []
    for topic in random.integers(3, size=n_articles):
        topics = np.where(random.random(random.integers(2, 6)) < 0.9, topic, random.integers(3))
        lists.append([f"{'abc'[its]}{random.integers(8)}" for its in topics])
    return network_of(lists, **options)


def test_the_keyword_figures_of_the_archaeology_export():
    path = real_file("exports/wos_archaeology.txt.gz")
    data = gpunet.read(path, network="keywords", min_occurrences=5, exact_names=True)
    assert (data.n_articles, data.n_nodes, data.n_links, data.total_weight) == (8432, 1462, 20_973, 26_281)
    result = gpunet.analyze(data, n_resamples=30, trials=1, rng=1, workers=1)
    nodes = result.nodes.set_index(result.nodes["name"].str.lower())
    assert 0.28 < result.run["summary"]["modularity"] < 0.34
    for cluster in (["diet", "stable isotopes"], ["gis", "remote sensing"]):
        assert nodes["module"][cluster].nunique() == 1
    assert nodes["core"]["diet"] and 0 < nodes["pagerank"][nodes["significant"]].sum() < 0.35


def test_a_fractional_resample_is_the_sum_of_the_articles_that_it_draws():
    # Each article has a link of its own, which under full counting says how often it was drawn.
    lists = [[f"own {n}", f"own {n} too", *"abcde"[: n % 6]] for n in range(12)]
    full, fractional = network_of(lists), network_of(lists, counting="fractional")
    position = {link: i for i, link in enumerate(zip(full.link_sources(), full.matrix.indices, strict=True))}
    node = full.names.index
    times_drawn = draws(full, "article", 50)[:, [position[node(its[0]), node(its[1])] for its in lists]]
    assert (times_drawn.sum(axis=1) == 12).all() and times_drawn.max() > 2
    expected = np.zeros((50, full.matrix.nnz))
    for article, items in enumerate(lists):
        for one, other in itertools.permutations(items, 2):
            expected[:, position[node(one), node(other)]] += times_drawn[:, article] / (len(items) - 1)
    assert np.allclose(draws(fractional, "article", 50), expected, rtol=1e-14, atol=0)


def test_cuda_gives_the_same_analysis_of_fractional_counts(cuda):
    def analyze(backend):
        return gpunet.analyze(three_topics(60, counting="fractional"), n_resamples=10, rng=3, backend=backend)

    assert_same_result(analyze(cuda), analyze("cpu"))


@pytest.mark.parametrize("counting", ["full", "fractional"])
def test_every_analysis_finds_the_topics_and_speaks_of_keywords(counting, tmp_path):
    data, options = three_topics(counting=counting), {"n_resamples": 40, "rng": 1, "workers": 1}
    analysis = gpunet.analyze(data, **options)
    clusters = analysis.nodes[analysis.nodes["significant"]].groupby("module")["name"]
    assert sorted("".join({name[0] for name in names}) for _, names in clusters) == ["a", "b", "c"]
    assert analysis.run["settings"]["objective"] == "modularity"
    comparison, timeline = gpunet.compare(data, **options), gpunet.timeline(data, **options)
    assert timeline.events.empty
    for result in (analysis, comparison, timeline, gpunet.pairs(data)):
        text = " ".join([*result.findings(), *result.diagnostics(), result.methods()])
        assert_no_missing_numbers(text)
        assert "keywords" in text and f"{counting} counting" in text
        # The schemes that do not suit keywords are described as they were made, for citations.
        assert result is comparison or not re.search("journal|cite|citing|citation", text)
    schemes = comparison.schemes["scheme"].tolist()
    if counting == "fractional":
        assert schemes == ["article", "none"]
    else:
        assert "poisson" in schemes and any("Only the article scheme" in text for text in comparison.findings())


def test_schemes_that_draw_links_apart_are_refused_or_flagged():
    with pytest.raises(gpunet.InputError, match="poisson scheme needs whole counts"):
        gpunet.analyze(three_topics(counting="fractional"), scheme="poisson")
    result = gpunet.analyze(three_topics(), scheme="poisson", n_resamples=10, rng=1, workers=1)
    assert any("Only the article scheme" in text for text in result.findings())


@pytest.mark.parametrize(
    "options", [{"n_resamples": 10}, {"confidence": 0.5}, {"scheme": "poisson"}, {"objective": "map"}], ids=str
)
def test_authors_with_one_paper_together_are_never_a_cluster(options):
    def team(name):
        return [f"{name} {number}" for number in range(5)]

    lists = [team(f"once {n}") for n in range(60)] + [team(f"lasting {n}") for n in range(2)] * 12
    lists += [[author] for author in team("once 0")] * 5  # What they publish alone links nothing.
    data = network_of(lists, "authors", min_occurrences=1)
    nodes = gpunet.analyze(data, **{"n_resamples": 20, "rng": 1, "workers": 1, "engine": "batched"} | options).nodes
    assert {name[:-2] for name in nodes["name"][nodes["significant"]]} == {"lasting 0", "lasting 1"}


def test_shuffled_keywords_have_no_significant_clusters():
    articles, items = three_topics().memberships.nonzero()
    n_false = 0
    for seed in range(10):
        table = pd.DataFrame({"article": articles, "item": np.random.default_rng(seed).permutation(items)})
        result = gpunet.analyze(gpunet.read(table, items="item"), n_resamples=50, trials=1, rng=seed, workers=1)
        n_false += result.modules["significant"].any()
    assert n_false == 0
