"""The one loop over resamples: it draws a batch, ranks and clusters it, and yields what was measured."""

import math
import multiprocessing
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from types import TracebackType
from typing import Self

import numpy as np

from gpunet.backend import Backend
from gpunet.clustering.base import Cost
from gpunet.clustering.engines import engine_of
from gpunet.data.network import Network
from gpunet.machine import usable_cores, usable_memory
from gpunet.measures import Measures
from gpunet.options import Recipe, Resources
from gpunet.ranking.rankings import rankings_of
from gpunet.ranking.walks import WalkedLinks, Walks
from gpunet.resampling.resampler import Resampler
from gpunet.run.pool import Pool, Processes
from gpunet.seeds import Stream, random_keys

# Work that takes less than this is done before worker processes would have started.
_SECONDS_WORTH_A_POOL = 0.75
_IDLE_WORKER_BYTES = 10**8


class Stopwatch:
    """Seconds by stage."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}

    @contextmanager
    def __call__(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[stage] = self.seconds.get(stage, 0.0) + time.perf_counter() - start


class Loop:
    """Measures the observed network and its resamples. Use it in a with statement, which ends its own workers.

    `n_resamples` sizes the pool. `watched_links` are the CSR positions of links whose weights are kept too.
    """

    def __init__(
        self,
        data: Network,
        recipe: Recipe,
        backend: Backend,
        resources: Resources,
        n_resamples: int,
        stopwatch: Stopwatch,
        watched_links: np.ndarray | None = None,
        processes: Processes | None = None,
    ) -> None:
        self._watched_links = watched_links
        self._stopwatch = stopwatch
        self._recipe = recipe
        self.backend = backend
        self._batch_size = resources.batch_size
        with self._stopwatch("prepare"):
            self._resampler = Resampler(data, recipe, backend)
            pattern = self._resampler.pattern
            self._links = WalkedLinks(pattern, recipe.self_links, recipe.pagerank)
            self._observed_walks = Walks(self._links, self._resampler.observed())
            self._rankings = [ranking(self._observed_walks.batch, recipe) for ranking in rankings_of(recipe)]
            engine = engine_of(recipe)
            cost = engine.cost(pattern.n_nodes, pattern.n_links, recipe)
            self._uses_pool, self._passes_files = cost.worker_seconds > 0, cost.passes_files
            self._pool = Pool(_pool_size(cost, n_resamples, resources.workers), processes)
            self._engine = engine(self._observed_walks.batch, recipe, self._pool)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._pool.close()
        self.backend.release_memory()

    def observed(self) -> Measures:
        """The measures of the observed network, without the axis of resamples."""
        with self._stopwatch("observed"):
            keys = random_keys(self._recipe.seed, Stream.OBSERVED_SEARCHES, range(1), self._engine.observed_trials)
            finish = self._start(self._observed_walks, keys, Stopwatch())
            return {name: rows[0] for name, rows in finish().items()}

    def run(self, wanted: Sequence[range], observed: Measures) -> Iterator[tuple[range, Measures]]:
        """Measure resamples batch by batch. The device begins a batch while the pool finishes the one before."""
        batch_size, trials = self.batch_size(), self._engine.trials(self._recipe, observed)
        waiting = deque(resamples for resamples in wanted if resamples)
        started: deque[tuple[range, Callable[[], Measures]]] = deque()
        most_started = 2 if self._uses_pool else 1
        while waiting or started:
            try:
                if waiting and len(started) < most_started:
                    resamples = waiting[0][:batch_size]
                    started.append((resamples, self._start_resamples(resamples, trials)))
                    if rest := waiting.popleft()[batch_size:]:
                        waiting.appendleft(rest)
                    continue
                measures = started[0][1]()
            except MemoryError:  # CuPy's OutOfMemoryError is one.
                if batch_size <= self.backend.tile_width:
                    raise
                batch_size //= 2
                while started:
                    waiting.appendleft(started.pop()[0])
            else:
                yield started.popleft()[0], measures

    def _start_resamples(self, resamples: range, trials: int) -> Callable[[], Measures]:
        with self._stopwatch("resample"):
            walks = Walks(self._links, self._resampler.draw(resamples), self._observed_walks)
            self.backend.wait()
        keys = random_keys(self._recipe.seed, Stream.SEARCHES, resamples, trials)
        return self._start(walks, keys, self._stopwatch)

    def _start(self, walks: Walks, keys: np.ndarray, stopwatch: Stopwatch) -> Callable[[], Measures]:
        measures = {"n_links": walks.n_links()}
        for ranking in self._rankings:
            with stopwatch(ranking.name):
                measures[ranking.array] = ranking.measure(walks)
        if self._watched_links is not None:
            measures["watched_links"] = walks.batch.counts_of(self._watched_links)
        if not self._engine.finds_modules:
            return lambda: measures
        with stopwatch("search"):
            wait = self._engine.start(walks, keys)

        def finish() -> Measures:
            with stopwatch("pool" if self._uses_pool else "search"):
                return measures | wait()

        return finish

    def batch_size(self) -> int:
        if self._batch_size:
            return self._batch_size
        pattern = self._resampler.pattern
        ideal = self.backend.ideal_batch_size(pattern.n_links)
        if self._passes_files:  # The pool sets the pace, so larger batches would only fill the disk.
            ideal = min(ideal, max(8 * self._pool.workers, 2**25 // pattern.n_links))
        return self._resampler.fit_batch(ideal, self._bytes_per_resample())

    def _bytes_per_resample(self) -> int:
        of_rankings = self._resampler.pattern.n_nodes * sum(ranking.bytes_per_node for ranking in self._rankings)
        return self._resampler.bytes_per_resample + self._engine.bytes_per_resample + of_rankings


def _pool_size(cost: Cost, n_resamples: int, workers: int | None) -> int:
    if multiprocessing.current_process().daemon:  # Such as a Dask worker, which may not start processes.
        return 1
    if workers is not None:
        return workers
    if cost.worker_seconds * n_resamples < _SECONDS_WORTH_A_POOL:
        return 1
    fitting = math.floor(0.6 * usable_memory() / (cost.worker_bytes + _IDLE_WORKER_BYTES))
    return max(1, min(usable_cores(), fitting))
