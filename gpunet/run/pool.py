"""Worker processes, and the temporary folder through which they share arrays."""

import os
import shutil
import signal
import socket
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import loky
import numpy as np
import psutil
from filelock import FileLock
from loky.backend import resource_tracker

from gpunet.errors import BackendError

_WORKER_ENVIRONMENT = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# Else glibc hands Infomap's memory back after every task, and faults it in again for the next.
_WORKER_ENVIRONMENT |= dict.fromkeys(("MALLOC_TRIM_THRESHOLD_", "MALLOC_MMAP_THRESHOLD_"), str(2**30))
_PIECES_PER_WORKER = 8
_MOST_RESTARTS = 3  # In a row, without finishing a batch.
# This file marks a temporary folder whose lock has been taken. Another machine may not see that lock.
_LOCKED_HERE = f"locked-on-{socket.gethostname()}"


@dataclass(eq=False)
class _Call:
    function: Callable[[Any], Any]
    tasks: Sequence[Any]
    future: Any = None


class Processes:
    """Worker processes, started when they are first needed. The analyses of one job use the same ones in turn."""

    def __init__(self) -> None:
        self._executor: Any = None
        self._size = 0

    def executor(self, size: int) -> Any:
        if size != self._size:
            self.stop()
            self._size = size
            self._executor = loky.ProcessPoolExecutor(
                size, initializer=_follow_parent, initargs=(os.getpid(),), env=_WORKER_ENVIRONMENT
            )
        return self._executor

    def stop(self) -> None:
        if self._size:
            self._executor.shutdown(kill_workers=True)
            self._size = 0


class Pool:
    """With one worker, tasks run in this process. If a worker dies, its work is done again.

    Whoever lends it `processes` has to stop them.
    """

    def __init__(self, workers: int, processes: Processes | None = None) -> None:
        self.workers = workers
        self._processes = processes or Processes()
        self._owns_processes = processes is None
        self._unfinished: list[_Call] = []
        self._folder: str | None = None
        self._lock: Any = None
        _remove_abandoned_folders()

    def share(self, **arrays: Any) -> Path:
        """A new folder with a .npy file for each array."""
        try:
            if self._folder is None:
                # Files, not /dev/shm, which containers keep small. The tracker removes them if this process is killed.
                self._folder = tempfile.mkdtemp(prefix="gpunet-")
                resource_tracker.register(self._folder, "folder")
                self._lock = FileLock(Path(self._folder, "lock"), thread_local=False)
                self._lock.acquire()
                Path(self._folder, _LOCKED_HERE).touch()
            folder = Path(tempfile.mkdtemp(dir=self._folder))
            for name, array in arrays.items():
                np.save(folder / name, array)
        except OSError as error:
            raise BackendError(
                f"Cannot write the workers' arrays to {self._folder or 'a temporary folder'} ({error}). Free some "
                "space, or set TMPDIR to another folder."
            ) from error
        return folder

    def start(self, function: Callable[[Any], list[Any]], tasks: Sequence[Any]) -> Callable[[], list[Any]]:
        """Start `function` on pieces of the list of tasks, and return a function that waits for all results."""
        if self.workers == 1:
            return lambda: function(tasks)
        size = max(1, len(tasks) // (_PIECES_PER_WORKER * self.workers))
        calls = [_Call(function, tasks[first : first + size]) for first in range(0, len(tasks), size)]
        self._unfinished += calls
        self._submit(calls)
        return lambda: self._results(calls)

    def close(self) -> None:
        if self._owns_processes or self._unfinished:
            self._processes.stop()
        if self._lock:
            self._lock.release()
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
            resource_tracker.unregister(self._folder, "folder")

    def _submit(self, calls: list[_Call]) -> None:
        for call in calls:
            try:
                call.future = self._processes.executor(self.workers).submit(call.function, call.tasks)
            except loky.BrokenProcessPool as error:
                call.future = Future()
                call.future.set_exception(error)

    def _results(self, calls: list[_Call]) -> list[Any]:
        for _ in range(_MOST_RESTARTS + 1):
            try:
                results = [result for call in calls for result in call.future.result()]
            except loky.BrokenProcessPool:
                self._processes.stop()
                self._submit([call for call in self._unfinished if not _succeeded(call.future)])
            else:
                finished = set(calls)
                self._unfinished = [call for call in self._unfinished if call not in finished]
                return results
        raise BackendError("Worker processes keep dying, most likely for lack of memory. Try fewer workers.")


def _remove_abandoned_folders() -> None:
    """A run that is killed together with its tracker, as batch systems do, leaves its folder but not its lock."""
    with suppress(OSError):
        for folder in list(Path(tempfile.gettempdir()).glob("gpunet-*")):
            with suppress(OSError):  # Such as the Timeout of a lock that is held.
                if (folder / _LOCKED_HERE).exists():
                    with FileLock(folder / "lock", blocking=False):
                        pass
                    shutil.rmtree(folder)


def _succeeded(future: Future[Any]) -> bool:
    return future.done() and not future.cancelled() and future.exception() is None


def _follow_parent(parent_id: int) -> None:
    """End this worker when the run ends, however it does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
    parent = psutil.Process(parent_id)

    def watch() -> None:
        try:
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        finally:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
