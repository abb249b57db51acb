"""Real processes are killed here, and each final result must equal the undisturbed one."""

import contextlib
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

import gpunet
from cpu_fallback import CpuBackend
from gpunet.clustering.infomap.engine import InfomapEngine
from gpunet.machine import usable_cores
from gpunet.options import Recipe
from gpunet.report.cleaned import cleaned_table
from gpunet.resampling.resampler import Resampler
from gpunet.run.loop import Loop, _pool_size
from gpunet.run.pool import Pool
from gpunet.store.checkpoint import Checkpoint
from tests.helpers import assert_same_result

OPTIONS = {"n_resamples": 320, "rng": 1, "batch_size": 16}


@pytest.fixture(scope="module")
def data():
    return gpunet.generate_corpus()


@pytest.fixture(scope="module")
def undisturbed(data):
    return gpunet.analyze(data, **OPTIONS)


@pytest.fixture
def after_batches(monkeypatch):
    """Calls an action after each of these numbers of batches is stored."""

    def arrange(counts, action):
        stored, save = [], Checkpoint.save_part

        def save_and_act(*arguments):
            stored.append(save(*arguments))
            if len(stored) in counts:
                action()

        monkeypatch.setattr(Checkpoint, "save_part", save_and_act)

    return arrange


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def has_ended(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.skipif(os.name != "posix", reason="It sends POSIX signals.")
def test_a_stopped_run_goes_on_and_leaves_nothing_behind(data, undisturbed, tmp_path):
    cleaned_table(data).to_csv(tmp_path / "in.csv", index=False)
    (scratch := tmp_path / "scratch").mkdir()
    command = [sys.executable, *"-m gpunet analyze in.csv -o out -n 320 --seed 1 --batch-size 16 --workers 2".split()]
    options = {"cwd": tmp_path, "env": os.environ | {"TMPDIR": str(scratch)}, "stdout": subprocess.DEVNULL}

    def stored():
        return {path: path.stat().st_mtime_ns for path in tmp_path.glob("out/*/*/resamples-*.npz")}

    for stop, n_batches in ((signal.SIGKILL, 1), (signal.SIGINT, 4), (signal.SIGKILL, 9)):
        run = psutil.Popen(
            command, stderr=subprocess.PIPE, start_new_session=True, preexec_fn=listen_for_ctrl_c, **options
        )
        wait_until(lambda: len(stored()) >= n_batches)  # noqa: B023
        workers = run.children(recursive=True)
        (os.killpg if stop == signal.SIGINT else os.kill)(run.pid, stop)  # A terminal signals the whole group.
        errors = run.communicate()[1].decode()
        assert run.returncode != 0 and len(workers) >= 2 and "Traceback" not in errors
        wait_until(lambda: all(map(has_ended, workers)) and not list(scratch.glob("gpunet-*")))  # noqa: B023
    before = stored()
    subprocess.run(command, check=True, **options)
    assert before.items() < stored().items()
    assert_same_result(gpunet.load(tmp_path / "out"), undisturbed)


def listen_for_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # A test run in the background inherits that it is ignored.


def test_a_killed_worker_is_replaced(data, undisturbed, after_batches):
    killed = []

    def kill_a_worker():
        living = (child for child in psutil.Process().children() if not has_ended(child))
        killed.append(next(child for child in living if "LokyProcess" in " ".join(child.cmdline())))
        killed[-1].kill()

    after_batches({1, 7, 17}, kill_a_worker)
    assert_same_result(gpunet.analyze(data, workers=2, **OPTIONS), undisturbed)
    assert len(set(killed)) == 3


def test_the_analyses_of_one_job_share_their_workers_and_leave_none(data, after_batches):
    def workers():
        living = (child for child in psutil.Process().children() if not has_ended(child))
        return {child.pid for child in living if "LokyProcess" in " ".join(child.cmdline())}

    seen = []
    after_batches({1, 2}, lambda: seen.append(workers()))
    gpunet.compare(data, scheme=["poisson", "minimal"], n_resamples=16, batch_size=16, workers=2)
    assert seen[0] == seen[1] and len(seen[0]) == 2 and not workers()


def test_workers_that_keep_dying_end_the_run():
    with contextlib.closing(Pool(2)) as pool, pytest.raises(gpunet.BackendError, match="keep dying"):
        pool.start(lambda tasks: os._exit(1), [1])()


def test_out_of_memory_the_batch_shrinks(data, undisturbed, monkeypatch):
    draw, largest = Resampler.draw, 40

    def draw_if_it_fits(self, resamples):
        if len(resamples) > largest and resamples.start > 0:
            raise MemoryError
        return draw(self, resamples)

    monkeypatch.setattr(Resampler, "draw", draw_if_it_fits)
    assert_same_result(gpunet.analyze(data, **OPTIONS | {"batch_size": 128}), undisturbed)
    largest = 0
    with pytest.raises(gpunet.BackendError, match="too little memory"):
        gpunet.analyze(data, **OPTIONS)


def test_batches_and_workers_fit_the_memory(data, monkeypatch):
    sizes, batch_size = [], Loop.batch_size
    monkeypatch.setattr(Loop, "batch_size", lambda self: sizes.append(batch_size(self)) or sizes[-1])
    for memory in (2**34, 2**23):
        monkeypatch.setattr(CpuBackend, "free_memory", lambda _, memory=memory: memory)
        gpunet.analyze(data, engine="none", n_resamples=2, backend="cpu")
    assert sizes[0] > 500 and 16 <= sizes[1] <= 2**23 / (4 * data.n_links)
    monkeypatch.setattr("gpunet.run.loop.usable_cores", lambda: 64)
    monkeypatch.setattr("gpunet.run.loop.usable_memory", lambda: 8 * 2**30)
    large, small = (InfomapEngine.cost(1000, n_links, Recipe(seed=1)) for n_links in (2_500_000, 50_000))
    assert 2 <= _pool_size(large, 1000, None) <= 8 < _pool_size(small, 1000, None)
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "1")
    assert usable_cores() == 1


def test_a_full_temporary_folder_is_named(data, monkeypatch):
    def no_space(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr("numpy.save", no_space)
    with pytest.raises(gpunet.BackendError, match="TMPDIR"):
        gpunet.analyze(data, start="singletons", **OPTIONS)


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    cluster = distributed.LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, distributed.Client(cluster, set_as_default=False) as client:
        yield client


def test_a_cluster_gives_the_same_result_though_its_workers_die(data, undisturbed, client, after_batches):
    killed = []

    def kill_a_worker():
        client.wait_for_workers(2)
        killed.append(min(client.run(os.getpid).values()))
        psutil.Process(killed[-1]).kill()

    after_batches({1, 9}, kill_a_worker)
    result = gpunet.analyze(data, client=client, **OPTIONS)
    assert_same_result(result, undisturbed)
    assert len(set(killed)) == 2 and "Dask" in result.run["backend"]["hardware"]
    assert not any(name.startswith("gpunet") for name in client.cluster.scheduler.worker_plugins)


def test_the_command_line_takes_a_schedulers_address(corpus, client, run_cli, tmp_path):
    cleaned_table(corpus).to_csv("in.csv", index=False)
    status, _ = run_cli(
        "compare", "in.csv", "-n", 40, "--seed", 1, "-o", "out", "--scheduler", client.scheduler.address
    )
    assert status == 0
    assert_same_result(gpunet.load(tmp_path / "out"), gpunet.compare(corpus, n_resamples=40, rng=1))


def test_the_api_runs_from_an_unguarded_script(tmp_path):
    script = "import gpunet\nprint(len(gpunet.analyze(gpunet.generate_corpus(), n_resamples=10, workers=2).partitions))"
    (tmp_path / "script.py").write_text(script)
    assert subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True).split() == ["10"]
