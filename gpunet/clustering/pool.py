"""Worker processes, and the temporary folder through which they share arrays."""

import os
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import loky
import numpy as np
import psutil
from loky.backend import resource_tracker

from gpunet.errors import BackendError

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Pool:
    """With one worker, tasks run in this process."""

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._executor: Any = None
        # Files, not /dev/shm, which containers keep small. The tracker removes them if this process is killed.
        self._folder = tempfile.mkdtemp(prefix="gpunet-")
        if workers > 1:
            resource_tracker.register(self._folder, "folder")
            self._executor = loky.ProcessPoolExecutor(
                workers, initializer=_follow_parent, initargs=(os.getpid(),), env=_ONE_THREAD
            )

    def share(self, **arrays: Any) -> Path:
        """A new folder with a .npy file for each array."""
        try:
            folder = Path(tempfile.mkdtemp(dir=self._folder))
            for name, array in arrays.items():
                np.save(folder / name, array)
        except OSError as error:
            raise BackendError(
                f"Cannot write the workers' arrays to {self._folder} ({error}). Free some space, or set "
                "TMPDIR to another folder."
            ) from error
        return folder

    def start(self, function: Callable[[Any], Any], tasks: Sequence[Any]) -> Callable[[], list[Any]]:
        """Start the tasks, and return a function that waits for their results."""
        if self._executor is None:
            return lambda: [function(task) for task in tasks]
        futures = [self._executor.submit(function, task) for task in tasks]

        def results() -> list[Any]:
            try:
                return [future.result() for future in futures]
            except loky.BrokenProcessPool as error:
                raise BackendError(
                    "A worker process died, most likely for lack of memory. Try fewer workers."
                ) from error

        return results

    def close(self) -> None:
        if self._executor is not None:
            self._executor.shutdown(kill_workers=True)
            resource_tracker.unregister(self._folder, "folder")
        shutil.rmtree(self._folder, ignore_errors=True)


def _follow_parent(parent_id: int) -> None:
    """End this worker when the run ends, however it does."""
    parent = psutil.Process(parent_id)

    def watch() -> None:
        try:
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        finally:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
