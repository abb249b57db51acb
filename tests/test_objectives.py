"""Modularity, and the resolution of both objectives."""

import networkx as nx
import numpy as np
import pytest

import gpunet
from benchmarks.oracle import infomap_score
from tests.helpers import matrices, random_network, sets_of
from tests.test_clustering import all_partitions, cliques, each_engine, observe


def networkx_modularity(matrix, labels, directed=True, resolution=1):
    graph = nx.from_scipy_sparse_array(matrix, create_using=nx.DiGraph if directed else nx.Graph)
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    return nx.community.modularity(graph, sets_of(labels), resolution=resolution)


@pytest.mark.parametrize("undirected", [False, True])
@pytest.mark.parametrize("resolution", [0.5, 1, 3])
def test_each_modularity_is_networkxs_score_of_that_partition(undirected, resolution):
    data = random_network(45, 0.08, undirected=undirected)
    result = gpunet.analyze(data, objective="modularity", resolution=resolution, n_resamples=10, rng=1)
    expected = [
        networkx_modularity(matrix, labels, not undirected, resolution)
        for matrix, labels in zip(matrices(data, "auto", 10), result.partitions, strict=True)
    ]
    assert np.allclose(result.modularities, expected, atol=1e-12) and result.codelengths is None
    observed = networkx_modularity(data.to_scipy(), result.nodes["module"], not undirected, resolution)
    assert result.run["summary"]["modularity"] == pytest.approx(observed, abs=1e-12)
    assert f"modularity at resolution {resolution}" in result.methods() and "Infomap" not in result.methods()


@pytest.mark.parametrize("seed", range(4))
def test_the_search_finds_the_highest_modularity_of_small_networks(seed):
    random = np.random.default_rng(seed)
    data = gpunet.read(random.geometric(0.1, (6, 6)) * (random.random((6, 6)) < 0.3) + np.roll(np.eye(6), 1, axis=1))
    best = max(networkx_modularity(data.to_scipy(), labels) for labels in all_partitions(6))
    assert observe(data, objective="modularity").run["summary"]["modularity"] == pytest.approx(best, abs=1e-12)


@each_engine
@pytest.mark.parametrize(
    ("undirected", "teleportation"), [(False, "unrecorded"), (False, "recorded"), (True, "unrecorded")]
)
@pytest.mark.parametrize("markov_time", [0.6, 2])
def test_a_resolution_is_one_over_infomaps_markov_time(engine, undirected, teleportation, markov_time):
    data = random_network(45, 0.08, undirected=undirected)
    result = gpunet.analyze(
        data, resolution=1 / markov_time, teleportation=teleportation, n_resamples=10, rng=1, **engine
    )
    expected = [
        infomap_score(matrix, labels, teleportation, directed=not undirected, markov_time=markov_time)
        for matrix, labels in zip(matrices(data, "auto", 10), result.partitions, strict=True)
    ]
    assert np.allclose(result.codelengths, expected, atol=1e-5)


@pytest.mark.parametrize(
    "options", [{"objective": "modularity"}, {"engine": "batched"}, {}, {"start": "singletons"}], ids=str
)
def test_a_higher_resolution_gives_smaller_modules(options):
    weights = cliques(*[(5, 10)] * 8).toarray() + cliques(*[(10, 1)] * 4).toarray() + 0.01
    coarse, fine = (observe(gpunet.read(weights), resolution=r, **options).nodes["module"] for r in (0.2, 2))
    assert sets_of(coarse) == sets_of(np.arange(40) // 10) and sets_of(fine) == sets_of(np.arange(40) // 5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"objective": "cpm"}, "map, modularity"),
        ({"resolution": 0}, "positive"),
        ({"resolution": 1000}, "from 0.01 to 100"),
        ({"objective": "modularity", "teleportation": "recorded"}, "belongs to the map equation"),
        ({"objective": "modularity", "start": "singletons"}, "only the map equation"),
        ({"resolution": 2, "infomap_options": {"markov_time": 2}}, "only one of the two"),
    ],
)
def test_options_that_do_not_fit_are_refused(options, message):
    with pytest.raises(gpunet.InputError, match=message):
        gpunet.analyze(random_network(), **options)


def test_an_engine_without_a_resolution_refuses_one():
    with pytest.raises(gpunet.InputError, match="have no resolution"):
        gpunet.analyze(random_network(), engine="pairs", resolution=2)
