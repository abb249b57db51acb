"""What every analysis does around its statistics: hold the folder, run or resume the loop, keep the record."""

from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import Any, Generic, TypeVar

import numpy as np

from cpu_fallback.compiler import is_first_run
from gpunet.backend import Backend
from gpunet.clustering.engines import engine_of
from gpunet.data.network import Network
from gpunet.errors import InputError
from gpunet.machine import usable_cores
from gpunet.measures import Measured, Measures
from gpunet.options import Recipe, Resources, Settings
from gpunet.ranking.cugraph import import_cugraph
from gpunet.run.devices import Device
from gpunet.run.loop import Loop, Stopwatch
from gpunet.run.pool import Processes
from gpunet.run.progress import progress_bar
from gpunet.run.versions import together_with_installed, versions
from gpunet.run.warm_up import compile_statistics_meanwhile
from gpunet.seeds import resolve_seed
from gpunet.store.archive import ARCHIVE, resampling_versions
from gpunet.store.checkpoint import Checkpoint
from gpunet.store.folder import Folder, Needs, claim_folder
from gpunet.store.manifest import stored_identity
from gpunet.store.record import BackendUsed, Input, Record, SettingsType, Summary

AnySummary = TypeVar("AnySummary", bound=Summary)


class Job(Generic[SettingsType]):
    """One call of a command. `core_seconds` is roughly what one CPU core needs for the work that a GPU could do."""

    def __init__(
        self, settings: SettingsType, identity: dict[str, Any], resources: Resources, core_seconds: float, needs: Needs
    ) -> None:
        self.settings = settings
        self.identity = identity
        self.seed: int = identity["seed"]
        self.resources = resources
        self.threads = min(resources.workers or usable_cores(), usable_cores())  # For statistics.
        self.stopwatch = Stopwatch()
        self.folder: Folder | None = None
        self._needs = needs
        self._resumed = 0
        self._processes = Processes()
        self._n_resamples_run = 0  # Many small analyses are worth worker processes together.
        self._stored_versions: dict[str, str] = {}
        self._cluster_used = BackendUsed(name=resources.backend, hardware="a Dask cluster")
        if resources.client is None:
            uses_cugraph = identity.get("pagerank") == "cugraph"
            # The CPU has no cuGraph, so there is nothing for auto to choose or fall back to.
            choice = "cuda" if uses_cugraph and resources.backend == "auto" else resources.backend
            with self.stopwatch("prepare"):
                self.device = Device(choice, resources.workers, core_seconds)
            if uses_cugraph:
                import_cugraph(self.device.backend)

    @contextmanager
    def running(self, writes: Collection[str] = ()) -> Iterator[None]:
        """Hold the folder. A user's file with one of the names in `writes` stops the run before it begins."""
        with ExitStack() as stack:
            stack.callback(self._processes.stop)
            if self.resources.client is not None:
                from gpunet.run.dask_cluster import connected

                self.resources = replace(self.resources, client=stack.enter_context(connected(self.resources.client)))
            if (output := self.resources.output) is not None:
                needs = self._needs._replace(names=writes)
                claim = claim_folder(output, self.identity, self.resources.overwrite, self.settings.released(), needs)
                self.folder = stack.enter_context(claim)
                self._stored_versions = resampling_versions(self.folder.data / ARCHIVE)
            yield

    def measure(
        self,
        data: Network,
        settings: Settings,
        part: str = "",
        observed: Measures | None = None,
        watched_links: np.ndarray | None = None,
    ) -> Measured:
        """The observed network and its resamples: those that the folder holds, and the rest anew.

        `part` names one of several analyses in the job. It may be given the `observed` measures of an earlier one.
        """
        checkpoint = self.folder.checkpoint(part) if self.folder else Checkpoint(None)
        n_resamples = settings.n_resamples
        stored_observed, resampled = checkpoint.observed(), checkpoint.resamples(n_resamples)
        missing = resampled.missing()
        n_stored = n_resamples - sum(map(len, missing))
        self._resumed += n_stored
        if stored_observed and not missing:
            return Measured(stored_observed, resampled.measures)
        if not settings.has_current_method:
            raise self._other_method(n_stored if stored_observed else 0, n_resamples)
        observed = stored_observed or observed
        self._n_resamples_run += n_resamples - n_stored

        def finish(loop: Any) -> Measured:
            """Do what is still missing, which is less if a GPU has failed on the way."""
            nonlocal observed
            observed = observed or loop.observed()
            if not stored_observed:
                checkpoint.save_observed(observed)
            for resamples, measures in loop.run(resampled.missing(), observed):
                with self.stopwatch("store"):
                    checkpoint.save_part(resamples, measures)
                resampled.add(resamples, measures)
                advance(len(resamples))
            return Measured(observed, resampled.measures)

        with progress_bar(f"Resampling {part}".strip(), n_resamples, n_stored, self.resources.progress) as advance:
            return self._with_loop(finish, data, settings, watched_links)

    def observe(self, data: Network, recipe: Recipe) -> Measures:
        """The observed network alone. Nothing is stored."""
        return self._with_loop(lambda loop: Measured(loop.observed(), {}), data, recipe, None).observed

    def record(self, source: Input, summary: AnySummary, read_seconds: float) -> Record[SettingsType, AnySummary]:
        """The record of the run so far."""
        seconds = {"read": read_seconds} | self.stopwatch.seconds
        return Record(
            command=self.identity["command"],
            seed=self.seed,
            settings=self.settings,
            input=source,
            summary=summary,
            backend=self._backend_used(),
            resumed=self._resumed,
            seconds={stage: round(taken, 3) for stage, taken in seconds.items()},
            versions=versions(),
            identity=self.identity,
            resampled_with=self._resampled_with(),
        )

    def _with_loop(
        self,
        work: Callable[[Any], Measured],
        data: Network,
        recipe: Recipe,
        watched_links: np.ndarray | None,
    ) -> Measured:
        if self.resources.client is not None:
            from gpunet.run.dask_cluster import cluster_loop

            with cluster_loop(data, recipe, self.resources, self.stopwatch, watched_links) as remote:
                measured = work(remote)
                self._cluster_used = BackendUsed(name=remote.backend_name, hardware=remote.hardware, note=remote.note)
                return measured

        def work_here(backend: Backend) -> Measured:
            of_job = self.resources, self._n_resamples_run, self.stopwatch
            with Loop(data, recipe, backend, *of_job, watched_links, self._processes) as loop:
                if is_first_run() and self.threads > 1 and engine_of(recipe).finds_modules:
                    compile_statistics_meanwhile()
                return work(loop)

        return self.device.attempt(work_here)

    def _resampled_with(self) -> dict[str, str] | None:
        """The versions that made the resamples, unless those are just the ones that are installed."""
        stored = self._stored_versions
        if isinstance(self.settings, Recipe) and not self.settings.has_current_method:
            return stored
        if not self._resumed or stored in ({}, versions()):
            return None
        return together_with_installed(stored) if self._n_resamples_run else stored

    def _backend_used(self) -> BackendUsed:
        if self.resources.client is not None:
            return self._cluster_used
        backend = self.device.backend
        return BackendUsed(name=backend.name, hardware=backend.hardware, note=self.device.note)

    def _other_method(self, n_stored: int, n_wanted: int) -> InputError:
        return InputError(
            f"{self.resources.output} holds {n_stored:,} of the {n_wanted:,} resamples that this run needs. Another "
            "version of gpunet made them by a different method, so this version cannot add to them. To start again, "
            "choose another output folder or use overwrite (--overwrite). To go on, use the version that began the run."
        )


def seed_for(resources: Resources) -> int:
    """With no seed given, a run that goes on keeps the one that it drew."""
    if resources.rng is None:
        return resolve_seed(stored_identity(resources.output, resources.overwrite).get("seed"))
    return resolve_seed(resources.rng)
