"""`gpunet doctor`."""

import importlib.util
import platform
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import gpunet
from gpunet.cli.gpu_checks import gpu_checks, sample_corpus
from gpunet.cli.terminal import say
from gpunet.data.network import Network
from gpunet.errors import BackendError
from gpunet.machine import usable_cores, usable_memory
from gpunet.options import PAGERANKS
from gpunet.run.devices import find_gpu, open_gpu
from gpunet.run.gpu_trust import keep_verdict
from gpunet.run.versions import versions


def run_doctor() -> bool:
    """Whether every check passed. Having no GPU is no fault."""
    say(", ".join(f"{name} {version}" for name, version in versions().items()))
    say(f"CPU: {usable_cores()} cores and {usable_memory() / 2**30:.1f} GB to use, on {platform.platform()}")
    corpus = sample_corpus()
    cpu_works = _passes("CPU: PageRank solves its equation, and Infomap's workers run", partial(_runs, corpus))
    try:
        (setup, _), gpu = find_gpu(), open_gpu()
    except BackendError as error:
        say(f"GPU: none to use, so auto takes the cpu backend. {error}")
        return cpu_works
    say(f"GPU: {gpu.hardware}, {gpu.free_memory() / 2**30:.1f} GB free")
    outcomes = [_passes(*check) for check in gpu_checks(corpus, gpu)]
    keep_verdict(setup, all(outcomes))
    say("From now on, auto uses this GPU." if all(outcomes) else "auto will not use this GPU until it passes.")
    if importlib.util.find_spec("pylibcugraph"):
        outcomes.append(
            _passes("GPU: cuGraph's PageRank equals the builtin one", partial(_cugraph_agrees, corpus, gpu))
        )
    return cpu_works and all(outcomes)


def _cugraph_agrees(data: Network, gpu: Any) -> bool:
    ours, theirs = (
        gpunet.analyze(data, n_resamples=8, engine="none", pagerank=solver, rng=1, backend=gpu).pageranks
        for solver in PAGERANKS
    )
    return bool(np.abs(ours - theirs).sum(axis=1).max() < 2e-6)


def _passes(title: str, check: Callable[[], bool]) -> bool:
    try:
        passed = check()
    except Exception as error:  # A doctor reports whatever breaks, and goes on.
        passed, title = False, f"{title}: {type(error).__name__}: {error}"
    say(f"{'ok    ' if passed else 'FAILED'} {title}", style="green" if passed else "red")
    return passed


def _runs(data: Network) -> bool:
    result = gpunet.analyze(data, n_resamples=10, rng=1, backend="cpu", workers=2, self_links=True)
    pagerank, out = result.nodes["pagerank"].to_numpy(), data.matrix.sum(axis=1)
    walked = 0.85 * (data.matrix.T @ (pagerank / np.maximum(out, 1)))
    return bool(np.abs(walked + (1 - walked.sum()) / data.n_nodes - pagerank).sum() < 1e-11)
