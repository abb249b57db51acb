import infomap
import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp

import gpunet
from benchmarks.oracle import infomap_score
from gpunet.clustering.infomap import engine as infomap_engine
from gpunet.clustering.infomap.worker import run_infomap
from gpunet.clustering.search import BatchSearch
from gpunet.clustering.trials import agreed_groups, disagreement, trials_for
from tests.helpers import assert_same_result, links, matrices, random_network, sets_of

ENGINES = [{"engine": "batched"}, {"engine": "infomap"}, {"engine": "infomap", "start": "singletons"}]
each_engine = pytest.mark.parametrize("engine", ENGINES, ids=["batched", "infomap", "singletons"])


def observe(data, **options):
    return gpunet.analyze(data, scheme="none", n_resamples=10, rng=1, **options)


def cliques(*sizes_and_weights):
    return sp.block_diag([sp.coo_array(weight * (1 - np.eye(size))) for size, weight in sizes_and_weights]).tolil()


@each_engine
@pytest.mark.parametrize("teleportation", ["unrecorded", "recorded"])
@pytest.mark.parametrize("self_links", [False, True])
@pytest.mark.parametrize("undirected", [False, True])
def test_each_codelength_is_infomaps_score_of_that_partition(engine, teleportation, self_links, undirected):
    data = random_network(45, 0.08, undirected=undirected)
    model = {"teleportation": teleportation, "self_links": self_links}
    result = gpunet.analyze(data, n_resamples=10, rng=1, **model, **engine)
    directed = not undirected or teleportation == "recorded"
    for matrix, partition, codelength in zip(
        matrices(data, "auto", 10), result.partitions, result.codelengths, strict=True
    ):
        assert codelength == pytest.approx(infomap_score(matrix, partition, directed=directed, **model), abs=1e-5)
    observed = infomap_score(data.to_scipy(), result.nodes["module"], directed=directed, **model)
    assert result.run["summary"]["codelength"] == pytest.approx(observed, abs=1e-9)


def all_partitions(n):
    if n == 0:
        return [[]]
    return [[*labels, label] for labels in all_partitions(n - 1) for label in range(max(labels, default=-1) + 2)]


@pytest.mark.parametrize("seed", range(6))
def test_the_search_finds_the_optimum_of_small_networks(seed):
    random = np.random.default_rng(seed)
    weights = random.geometric(0.1, (6, 6)) ** 2 * (random.random((6, 6)) < 0.3) + np.roll(np.eye(6), 1, axis=1)
    data = gpunet.read(weights)
    best = min(infomap_score(data.to_scipy(), labels) for labels in all_partitions(6))
    assert observe(data, engine="batched").run["summary"]["codelength"] == pytest.approx(best, abs=1e-9)


def sparse_with_hubs():
    graph = nx.scale_free_graph(600, seed=1)
    return gpunet.read(nx.disjoint_union(graph, nx.scale_free_graph(100, seed=2)))


def without_structure():
    return gpunet.read(nx.gnp_random_graph(150, 0.06, seed=1, directed=True))


@pytest.mark.parametrize("teleportation", ["unrecorded", "recorded"])
@pytest.mark.parametrize("make", [sparse_with_hubs, without_structure, lambda: gpunet.generate_corpus(300, 1200)])
def test_the_search_is_as_good_as_plain_infomap(make, teleportation):
    batched, seeded, plain = (
        gpunet.analyze(make(), n_resamples=64, rng=1, trials=1, teleportation=teleportation, **engine).codelengths
        for engine in ENGINES
    )
    for excess in (batched / plain - 1, seeded / plain - 1):
        # Without structure, either search wins some resamples by 0.5%, so the mean has a sampling error.
        assert excess.mean() <= 0.0002 + 2 * excess.std() / np.sqrt(len(excess))


@each_engine
def test_flows_of_1e_12_come_out_right(engine):
    weights = cliques((5, 1), (5, 1), (4, 1e-11), (4, 1e-11), (1, 0))
    weights[0, 5] = weights[5, 0] = 0.1
    weights[10, 14] = weights[14, 10] = 1e-13
    weights[7, 18] = weights[18, 7] = 4e-11
    found = sets_of(observe(gpunet.read(weights), **engine).nodes["module"])
    if engine.get("start") != "singletons":  # Infomap alone does not move for gains this small.
        assert frozenset([5, 6, 7, 8, 9, 18]) in found
        assert all(len({node // 14 for node in module}) == 1 for module in found if module & set(range(10, 18)))
        assert {frozenset(range(10, 14)), frozenset(range(14, 18))} <= found
    assert frozenset(range(5)) in found


@each_engine
def test_parts_without_structure_are_a_module_each(engine):
    found = observe(gpunet.read(cliques((12, 1), (9, 3), (2, 1))), **engine)
    assert sets_of(found.nodes["module"]) == sets_of(np.repeat([0, 1, 2], [12, 9, 2]))


@each_engine
def test_a_node_that_nothing_cites_joins_the_module_it_cites_most(engine):
    weights = cliques((8, 50), (3, 2), (3, 0))
    weights[11, [0, 1, 8]] = 2, 2, 3  # The larger module, by 4 to 3.
    weights[12, [7, 8, 9]] = 2, 1, 1  # A tie, which goes to the first node cited.
    weights[13, [0, 9]] = 1, 2
    for partition in observe(gpunet.read(weights), **engine).partitions:
        assert sets_of(partition) == {frozenset([*range(8), 11, 12]), frozenset([8, 9, 10, 13])}


@each_engine
@pytest.mark.parametrize(
    "options", [{}, {"self_links": True}, {"self_links": True, "teleportation": "recorded"}], ids=str
)
def test_a_node_with_only_a_self_link_is_alone_and_flagged(engine, options):
    weights = cliques((6, 1), (3, 0))
    weights[6, 6] = weights[7, 7] = 1
    nodes = observe(gpunet.read(weights), **engine, **options).nodes
    assert sets_of(nodes["module"]) == sets_of([0] * 6 + [1, 2, 3])
    assert nodes["isolated"].tolist() == [False] * 6 + [True] * 3


@each_engine
def test_a_resample_without_links(engine):
    data = links(("a", "b", 1), ("c", "c", 5))
    result = gpunet.analyze(data, n_resamples=30, rng=1, **engine)
    empty = [i for i, matrix in enumerate(matrices(data, "auto", 30)) if matrix[0, 1] == 0]
    assert empty and (result.codelengths[empty] == 0).all()
    assert np.allclose(result.pageranks[empty], 1 / 3, atol=1e-6)
    assert all(len(set(partition)) == 3 for partition in result.partitions[empty])


@pytest.fixture
def infomap_tasks(monkeypatch):
    tasks, run = [], infomap_engine.run_infomap
    monkeypatch.setattr(infomap_engine, "run_infomap", lambda some: tasks.extend(some) or run(some))
    return tasks


@pytest.mark.parametrize("undirected", [False, True])
def test_infomap_gets_the_loose_nodes_and_the_rest_of_each_module(undirected, infomap_tasks):
    spread = np.random.default_rng(0).integers(5000, 10000, (120, 120))  # So that no node is on the very threshold.
    weights = gpunet.generate_corpus(120, 1500, 5).to_scipy() * spread
    data = gpunet.read(weights, undirected=undirected)
    options = {"scheme": "poisson", "n_resamples": 12, "rng": 1}
    gpunet.analyze(data, workers=1, **options)
    batched = gpunet.analyze(data, engine="batched", **options)
    for task, matrix, start in zip(infomap_tasks[1:], matrices(data, "poisson", 12), batched.partitions, strict=True):
        flows = link_flows(matrix, undirected)
        with_modules = (flows + flows.T) @ (start[:, None] == np.unique(start))
        with_own = with_modules[np.arange(len(start)), start]
        with_modules[np.arange(len(start)), start] = 0
        loose = with_modules.max(axis=1) > with_own / 2
        labels = np.where(loose, len(start) + np.arange(len(start)), start)
        groups = (labels[:, None] == np.unique(labels)).astype(float)
        expected = groups.T @ flows @ groups * (1 - np.eye(groups.shape[1]))
        sources, targets, given = task.network.links.T
        assert 0 < loose.sum() < len(loose) / 2 and len(given) == np.count_nonzero(expected)
        assert np.allclose(given, expected[sources.astype(int), targets.astype(int)], rtol=1e-4, atol=0)
        assert np.allclose(task.network.node_flows, flows.sum(axis=0) @ groups, atol=1e-6)
        assert np.array_equal(groups @ task.start, start)


def link_flows(matrix, undirected):
    weights = matrix.toarray() * (1 - np.eye(matrix.shape[0]))
    if not undirected:
        out = weights.sum(axis=1)
        graph, landing = nx.DiGraph(weights), dict(enumerate(out))
        rank = np.array(list(nx.pagerank(graph, personalization=landing, tol=1e-13, max_iter=1000).values()))
        weights *= (rank / np.maximum(out, 1))[:, None]
    return weights / weights.sum()


@pytest.mark.parametrize("undirected", [False, True])
@pytest.mark.parametrize("resolution", [1, 1.4])
def test_infomap_has_the_last_word(undirected, resolution, infomap_tasks, monkeypatch):
    """From a poor start, what it saves on the contracted network is what the whole one saves."""
    monkeypatch.setattr(
        BatchSearch, "search", lambda _, keys, groups=None: np.tile(np.arange(45, dtype=np.int32) % 9, (len(keys), 1))
    )
    data = gpunet.read(random_network(45).to_scipy() + np.roll(np.eye(45), 1, axis=1), undirected=undirected)
    options = {"scheme": "none", "n_resamples": 10, "rng": 1, "resolution": resolution}
    saved = gpunet.analyze(data, engine="batched", **options).codelengths - gpunet.analyze(data, **options).codelengths
    tasks = infomap_tasks[1:]
    before = run_infomap([task._replace(options=task.options | {"no_infomap": True}) for task in tasks])
    saved_there = [start.codelength - end.codelength for start, end in zip(before, run_infomap(tasks), strict=True)]
    assert saved.min() > 0.1 and np.allclose(saved, saved_there, atol=1e-6)


@pytest.mark.parametrize(
    "options",
    [
        {"markov_time": 0.6},
        {"teleportation_probability": 0.5},
        {"recorded_teleportation": True},
        {"regularized": True},
    ],
    ids=str,
)
def test_an_infomap_option_that_changes_the_objective_takes_effect(options, infomap_tasks):
    data = gpunet.generate_corpus(60, 700, 4)
    result = gpunet.analyze(data, n_resamples=10, rng=1, infomap_options=options, workers=1)
    assert result.run["settings"]["start"] == "singletons"
    assert all(task.start is None for task in infomap_tasks if not task.options.get("no_infomap"))
    changes = []
    for matrix, partition, codelength in zip(
        matrices(data, "auto", 10), result.partitions, result.codelengths, strict=True
    ):
        assert codelength == pytest.approx(infomap_score(matrix, partition, **options), abs=1e-9)
        changes.append(codelength - infomap_score(matrix, partition))
    assert np.abs(changes).max() > 1e-3


@pytest.mark.parametrize("options", [{"flow_model": "undirected"}, {"weight_threshold": 3}], ids=str)
def test_infomap_options_on_how_links_are_read_take_effect(options):
    data = links(*((i, (i + step) % 6, step) for i in range(6) for step in (1, 3)), (0, 2, 9))
    engine = infomap.Infomap(options=infomap.Options(two_level=True, **{"flow_model": "directed"} | options))
    entries = data.to_scipy().tocoo()
    engine.add_links(np.column_stack([entries.row, entries.col, entries.data]))
    expected = engine.run(num_trials=20).codelength
    assert observe(data, infomap_options=options).run["summary"]["codelength"] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"markov_tme": 2}, "markov_tme"),
        ({"seed": 1}, "use rng"),
        ({"two_level": False}, "use multilevel"),
        ({"markov_time": -1}, "markov"),
    ],
)
def test_bad_infomap_options_are_refused(options, message):
    with pytest.raises(gpunet.InputError, match=message):
        gpunet.analyze(random_network(), infomap_options=options)


@pytest.mark.parametrize("engine", [ENGINES[0], ENGINES[2]], ids=["batched", "singletons"])
def test_more_trials_never_lengthen_the_code(engine):
    one, three = (
        gpunet.analyze(sparse_with_hubs(), n_resamples=16, rng=1, trials=t, **engine).codelengths for t in (1, 3)
    )
    assert (three <= one).all() and (three < one).any()


@each_engine
def test_neither_batches_nor_workers_change_a_result(corpus, engine):
    def analyze(**resources):
        return gpunet.analyze(corpus, n_resamples=40, rng=5, **engine, **resources)

    assert_same_result(analyze(batch_size=7, workers=2), analyze(workers=1))


def test_auto_takes_one_search_where_searches_agree_and_more_where_they_do_not():
    options = {"scheme": "poisson", "n_resamples": 10, "rng": 1}
    clear = gpunet.analyze(gpunet.read(cliques((8, 5), (6, 5)).toarray() + 1), **options)
    assert clear.run["settings"]["trials"] == 1 and "of 1 for each resample" in clear.methods()
    unclear = gpunet.analyze(without_structure(), objective="modularity", **options)
    trials = unclear.run["settings"]["trials"]
    assert trials >= 4 and f"of {trials} for each resample" in unclear.methods()
    assert_same_result(unclear, gpunet.analyze(without_structure(), objective="modularity", trials=trials, **options))


def test_a_run_with_automatic_trials_goes_on_with_the_same_number(tmp_path):
    options = {"scheme": "poisson", "objective": "modularity", "rng": 1}
    gpunet.analyze(without_structure(), n_resamples=10, output=tmp_path, **options)
    longer = gpunet.analyze(without_structure(), n_resamples=20, output=tmp_path, **options)
    assert longer.run["resumed"] == 10
    assert_same_result(longer, gpunet.analyze(without_structure(), n_resamples=20, **options))


def test_agreed_groups_are_the_nodes_that_no_search_parts():
    partitions = np.random.default_rng(0).integers(3, size=(4, 5, 200))
    for groups, of_network in zip(agreed_groups(partitions), partitions.transpose(1, 0, 2), strict=True):
        assert np.array_equal(groups[:, None] == groups, (of_network[:, :, None] == of_network[:, None]).all(axis=0))
        assert groups.max() == len(set(groups)) - 1


def test_the_search_from_agreed_groups_often_beats_those_that_it_came_from(monkeypatch):
    def modularities():
        options = {"scheme": "poisson", "objective": "modularity", "n_resamples": 32, "trials": 4, "rng": 1}
        return gpunet.analyze(without_structure(), **options).modularities

    combined = modularities()
    monkeypatch.setattr("gpunet.clustering.batched.agreed_groups", lambda found: np.zeros_like(found[0]))
    alone = modularities()
    assert (combined >= alone).all() and (combined > alone).mean() > 0.3


def test_neither_many_tiny_disagreements_nor_one_odd_search_call_for_further_searches():
    in_tens, flows = np.arange(20_000) // 10, np.full(20_000, 1 / 20_000)
    assert trials_for(disagreement(np.array([np.roll(in_tens, 3), in_tens]), flows)) == 1
    usual, odd = in_tens // 200, np.roll(in_tens // 200, 100)
    assert disagreement(np.array([usual, odd]), flows) == pytest.approx(0.05)
    assert trials_for(disagreement(np.array([usual] * 19 + [odd]), flows)) == 1
