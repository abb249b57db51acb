"""Timing and reporting."""

import argparse
import contextlib
import gc
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import psutil

from gpunet.backend import Backend
from gpunet.data.network import Network
from gpunet.options import Recipe, Resources
from gpunet.run.devices import Device
from gpunet.run.loop import Loop, Stopwatch


def command_line(description: str | None, workloads: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("workloads", nargs="*", default=list(workloads), help=f"default: {' '.join(workloads)}")
    parser.add_argument("--backend", default="auto")
    return parser


def announce(backend_name: str, *columns: str) -> Backend:
    backend = Device(backend_name).backend
    print(f"\n{backend.name} backend: {backend.hardware}; {psutil.cpu_count()} cores\n")
    print_header(*columns)
    return backend


def print_header(*columns: str) -> None:
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_row(*cells: Any) -> None:
    print(
        "|",
        " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells),
        "|",
        flush=True,
    )


def against(value: float, target: float | None, at_most: bool = False) -> str:
    """A target, and whether the value meets it."""
    if target is None:
        return ""
    met = value <= target if at_most else value >= target
    return f"{'≤' if at_most else '≥'} {target:g}{'' if met else ' MISSED'}"


def seconds(action: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    gc.collect()  # So that a short action does not pay for earlier garbage.
    start = time.perf_counter()
    action(*arguments, **options)
    return time.perf_counter() - start


def seconds_per_resample(data: Network, backend: Backend, n_resamples: int, **recipe: Any) -> float:
    """From the draw to the partition, with the data loaded, the kernels compiled and the workers started.

    Each resample gets one search, as in the script.
    """
    with Loop(data, replace(Recipe(seed=1, **recipe), trials=1), backend, Resources(), 1000, Stopwatch()) as loop:
        # On a GPU, the number of resamples sets the width of a team, and each width is compiled by itself.
        list(loop.run([range(n_resamples, n_resamples + (n_resamples if backend.name == "cuda" else 4))], {}))
        return seconds(lambda: list(loop.run([range(n_resamples)], {}))) / n_resamples


def whole_process(*arguments: Any, environment: dict[str, str] | None = None) -> tuple[float, float]:
    """The seconds that `python ARGUMENTS` takes, and the peak GB of it and its workers together."""
    start, peak, ended = time.perf_counter(), 0, threading.Event()
    command = [sys.executable, *map(str, arguments)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, env=os.environ | (environment or {}))

    def watch() -> None:
        nonlocal peak
        while not ended.wait(0.05):
            with contextlib.suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(recursive=True)]))

    threading.Thread(target=watch).start()
    status = process.wait()
    ended.set()
    if status:
        raise RuntimeError(f"{' '.join(command)} ended with status {status}.")
    return time.perf_counter() - start, peak / 1e9
