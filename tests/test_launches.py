"""How work is laid over a GPU: waves, pauses, barriers, and which searches stay on the CPU."""

import contextlib

import numpy as np
import pytest
import scipy.sparse as sp

import benchmarks.gpu
import gpunet
from cpu_fallback import CpuBackend
from gpunet.backend import SearchLoad
from gpunet.clustering.search import BatchSearch
from gpunet.cuda.launch import shape_in_teams
from gpunet.cuda.routing import gpu_is_sooner
from gpunet.data.network import Network
from gpunet.kernels.binding import scratch_bytes
from gpunet.kernels.search.labels import fill, set_apart
from gpunet.kernels.search.moves import visit
from gpunet.kernels.search.networks import graph_of, objective_of
from gpunet.kernels.search.sweeps import prepare_sweeps
from gpunet.kernels.search.workspace import workspace_for
from gpunet.kernels.team import is_leader, u64
from gpunet.options import Recipe, Resources
from gpunet.run.loop import Loop, Stopwatch
from tests.helpers import assert_same_result, draws, random_network

H100_PROCESSORS, H100_FREE_BYTES = 132, 78 * 2**30
LARGE, VERY_SPARSE = (11_000, 4_000_000), (200_000, 800_000)  # Nodes and link ends.


def test_1000_large_searches_are_one_wave_on_an_h100():
    class WithItsMemory(CpuBackend):
        def free_memory(self):
            return H100_FREE_BYTES

        def ideal_batch_size(self, n_links):
            return 1024

    offsets = [*range(1, 47), *range(-46, 0), *range(100, 237)]
    matrix = sp.csr_array(sp.diags_array([1.0] * len(offsets), offsets=offsets, shape=(LARGE[0],) * 2))
    data, recipe = Network(names=[""] * LARGE[0], matrix=matrix), Recipe(seed=1, scheme="poisson")
    with Loop(data, recipe, WithItsMemory(), Resources(), 1000, Stopwatch()) as loop:
        shared = loop._engine._shared
        assert matrix.nnz > 2_490_000 and shared.n_ends > 3_970_000 and loop.batch_size() >= 1000
        free = H100_FREE_BYTES - 1024 * loop._bytes_per_resample()
    assert shape_in_teams(1000, shared.team_size, H100_PROCESSORS, free, shared.bytes_per_search).n_teams == 1000


@pytest.mark.parametrize(
    ("n_searches", "size", "processors", "free_bytes", "cores", "on_gpu"),
    [
        (1000, LARGE, H100_PROCESSORS, 45 * 2**30, 16, True),
        (20, LARGE, H100_PROCESSORS, 45 * 2**30, 16, False),
        (64, LARGE, 24, 2**29, 8, False),
        (1000, VERY_SPARSE, H100_PROCESSORS, 70 * 2**30, 1, False),
    ],
    ids=["a whole batch", "the observed network", "few teams fit", "one pass could outlast the watchdog"],
)
def test_where_searches_run(n_searches, size, processors, free_bytes, cores, on_gpu):
    load = SearchLoad(n_searches, *size, size[1] // size[0], scratch_bytes(workspace_for(*size)))
    shape = shape_in_teams(n_searches, load.team_size, processors, free_bytes, load.bytes_per_search)
    assert gpu_is_sooner(load, shape, cores) == on_gpu


def test_searches_pause_between_steps_and_go_on_in_the_next_launch(emulated, monkeypatch):
    launches, search = [], BatchSearch.search

    def counted_search(*arguments):
        before = len(emulated.barriers_by_launch)
        partitions = search(*arguments)
        launches.append(len(emulated.barriers_by_launch) - before)
        return partitions

    options = {"scheme": "poisson", "engine": "batched", "n_resamples": 10, "trials": 1, "rng": 1}
    on_cpu = gpunet.analyze(random_network(), backend="cpu", **options)
    monkeypatch.setattr(BatchSearch, "search", counted_search)
    for cycles in (10**9, 0):
        monkeypatch.setattr(emulated, "cycles_per_launch", cycles)
        assert_same_result(gpunet.analyze(random_network(), backend=emulated, **options), on_cpu)
    assert launches[:3] == [1, 1, 1] and min(launches[3:]) > 8


def test_many_tasks_on_tiles_take_several_launches(emulated, monkeypatch):
    monkeypatch.setattr("gpunet.cuda.launch._TILE_TASKS_PER_PROCESSOR", 4)
    data, before = random_network(), len(emulated.barriers_by_launch)
    assert np.array_equal(draws(data, "poisson", 300, backend=emulated), draws(data, "poisson", 300))
    assert len(emulated.barriers_by_launch) - before == 2 * 3  # Ten tiles, drawn and then copied to rows.


def visit_nodes(task, networks, space, n_visits, gains):
    graph = graph_of(networks, task)
    fill(space.tally.amounts, 2 * graph.n_nodes, 0)
    set_apart(space.modules.of_node, graph.n_nodes)
    prepare_sweeps(graph, space.modules, objective_of(networks, task))
    for number in range(n_visits):
        gain = visit(graph, space.modules, objective_of(networks, task), space.tally, number % graph.n_nodes, u64(1))
        if is_leader():
            gains[number] = gain


def test_a_visit_has_five_barriers_whether_or_not_the_node_moves(emulated):
    recipe = Recipe(seed=1, scheme="poisson", engine="batched")
    with Loop(random_network(), recipe, emulated, Resources(), 1, Stopwatch()) as loop:
        search, gains = loop._engine._prepare(loop._observed_walks, 1), emulated.xp.zeros(60)
        for n_visits in (0, 60):
            search._launch(visit_nodes, 1, loop._engine._shared.workspace, n_visits, gains)
    without, with_visits = emulated.barriers_by_launch[-2:]
    assert with_visits - without == 5 * 60 and 0 < np.count_nonzero(gains.get()) < 60


def test_the_gpu_benchmark_runs(cuda, capsys, monkeypatch):
    monkeypatch.setattr("benchmarks.gpu.gpu_checks", lambda *_: [])  # They have a test of their own.
    monkeypatch.setattr("benchmarks.gpu._LIMITS_IN_GB", [4])
    monkeypatch.setattr("benchmarks.script.seconds_per_resample", lambda *_: 1.0)
    monkeypatch.setattr("gpunet.run.loop._SECONDS_WORTH_A_POOL", 100)
    data = random_network(12, 0.3)
    assert benchmarks.gpu.measure(cuda, cuda, contextlib.nullcontext, data, data, 2)
    table = capsys.readouterr().out
    assert all(row in table for row in ("CPU's |  |  | yes", "| batched |", "alone: the search", "in 4 GB"))
