"""Every command as a whole process, beside a peer or a floor, with where the time goes."""

import json
import tempfile
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import gpunet
from benchmarks import script, workloads
from benchmarks.measure import against, announce, command_line, print_row, whole_process
from gpunet.machine import usable_cores
from gpunet.report.cleaned import save_cleaned
from gpunet.resampling.schemes import allowed_schemes

_IMPORTS = "import numba, pandas, scipy.sparse, matplotlib.figure, matplotlib.backends.backend_svg"
_READ_CSV = "import pandas, sys; pandas.read_csv(sys.argv[1])"
_WOSFILE = """
import gzip, pathlib, sys, wosfile
pathlib.Path(sys.argv[2]).write_bytes(gzip.open(sys.argv[1]).read())
list(wosfile.records_from(sys.argv[2]))
"""
_WRITE_A_RUN = ("analyze", "compare", "scales", "timeline", "pairs", "demo")
_LINKS_PER_CORE = 10**7  # What the script is timed on.
# The resamples for each workload, so that a run takes seconds on a laptop.
_RESAMPLES = {"50-nodes": 100, "very-sparse": 16, "one-giant-module": 40, "tiny-modules": 200, "large": 48}
_ON_THE_EXPORT = (
    "analyze --rank-by eigenfactor,article_influence,citations,citations_per_article --citation-window 5",
    "analyze --objective modularity",
    "analyze --resolution 1.5",
    "analyze --multilevel",
    "analyze --network keywords",
    "analyze --network keywords --counting fractional",
    "analyze --network authors",
    "analyze --network institutions",
    "analyze --network countries",
    "analyze --network cited-sources",
    "analyze --network cited-works",
    "scales",
    "compare",
    "timeline --window 3",
    "timeline --window 10",
)


class _Yardstick(NamedTuple):
    """A peer's time for the same job, or a floor: the time of a part that no program could skip."""

    name: str
    seconds: float


def _run(
    title: str,
    beside: _Yardstick,
    *arguments: Any,
    target: float | None = None,
    environment: dict[str, str] | None = None,
) -> float:
    with tempfile.TemporaryDirectory() as folder:
        output = ["-o", folder] if arguments[0] in _WRITE_A_RUN and "-o" not in arguments else []
        # The seed can tip how many searches a resample gets, and so the time.
        seed = ["--seed", 1] if arguments[0] in _WRITE_A_RUN else []
        time, peak = whole_process("-m", "gpunet", *arguments, *seed, *output, environment=environment)
        stages = json.loads(Path(folder, "run.json").read_text())["seconds"] if output else {}
    longest = sorted(stages.items(), key=lambda item: -item[1])
    by_stage = ", ".join(f"{stage} {taken:.1f}" for stage, taken in longest if taken >= 0.02 * time)
    print_row(title, time, peak, against(time, target, at_most=True), *beside, by_stage)
    return time


def _importing() -> _Yardstick:
    return _Yardstick("importing the libraries", whole_process("-c", _IMPORTS)[0])


def _start_up(folder: Path, backend: list[str]) -> None:
    small, floor = folder / "small.csv", _importing()
    save_cleaned(workloads.load("50-nodes"), small, overwrite=True)
    _run("--help", _Yardstick("importing typer", whole_process("-c", "import typer")[0]), "--help")
    caches = {"NUMBA_CACHE_DIR": str(folder / "numba"), "CUPY_CACHE_DIR": str(folder / "cupy")}
    run = partial(_run, environment=caches)
    run("analyze 50 nodes -n 100, first ever", floor, "analyze", small, "-n", 100, *backend)
    run("analyze 50 nodes -n 100, again", floor, "analyze", small, "-n", 100, *backend, target=3)
    run("analyze 50 nodes -n 10000", floor, "analyze", small, "-n", 10_000, *backend)
    run("demo", floor, "demo", *backend)
    run("doctor", floor, "doctor")


def _commands(name: str, folder: Path, backend: list[str], full: bool) -> None:
    """The script's time is that of a few resamples, scaled up. It has one search each, and no cores or report."""
    data, file, n = workloads.load(name), folder / f"{name}.csv", 1000 if full else _RESAMPLES.get(name, 1000)
    if name == "large":
        workloads.write_references(workloads.large(), file)
    else:
        save_cleaned(data, file, overwrite=True)
    reading = _Yardstick("pandas.read_csv", whole_process("-c", _READ_CSV, file)[0])
    few = min(n, usable_cores() * max(2, _LINKS_PER_CORE // (data.matrix.nnz + 30 * data.n_nodes)))
    one_analysis = n * script.seconds_per_resample(data.to_scipy(), few, cluster=True)

    def by_script(n_analyses: int) -> _Yardstick:
        return _Yardstick("the script", reading.seconds + n_analyses * one_analysis)

    _run(f"inspect {name}", reading, "inspect", file)
    analysed = _run(f"analyze {name} -n {n}", by_script(1), "analyze", file, "-n", n, *backend)
    _run(f"compare {name} -n {n}", by_script(len(allowed_schemes([data]))), "compare", file, "-n", n, *backend)
    if name in ("large", "references", "enron"):
        _run(f"timeline {name} -n {n}", _Yardstick("analyze", analysed), "timeline", file, "-n", n, *backend)
    _run(f"pairs {name}", reading, "pairs", file, *backend)


def _options(folder: Path, backend: list[str]) -> None:
    """Each further command and option, on one real export."""
    export, stored, floor = workloads.DATA / "exports/wos_archaeology.txt.gz", folder / "stored", _importing()
    by_wosfile = _Yardstick("wosfile, records only", whole_process("-c", _WOSFILE, export, folder / "plain.txt")[0])
    reading = _Yardstick("inspect", _run("archaeology: inspect", by_wosfile, "inspect", export))
    plain = _Yardstick("analyze", _run("archaeology: analyze", reading, "analyze", export, "-o", stored, *backend))
    _run("archaeology: versus", floor, "versus", stored, "ANTIQUITY", "AMERICAN ANTIQUITY")
    _run("archaeology: report --figures pdf", floor, "report", stored, "--figures", "pdf")
    for command in _ON_THE_EXPORT:
        _run(f"archaeology: {command}", plain, *command.split(), export, *backend)


def main() -> None:
    parser = command_line(__doc__, ["start-up", "options", *workloads.SHAPES, "socialscience", "references", "large"])
    parser.add_argument("--full", action="store_true", help="1000 resamples of every workload")
    arguments = parser.parse_args()
    announce(arguments.backend, "what", "seconds", "peak GB", "target", "beside", "its seconds", "stages, s")
    backend = ["--backend", arguments.backend]
    for engine in ("batched", "pairs"):  # So that only the rows on start-up include compiling.
        for name in ("50-nodes", "dense-heavy"):
            gpunet.analyze(workloads.load(name), n_resamples=10, engine=engine, backend=arguments.backend)
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.workloads:
            if name == "start-up":
                _start_up(Path(folder), backend)
            elif name == "options":
                _options(Path(folder), backend)
            else:
                _commands(name, Path(folder), backend, arguments.full)


if __name__ == "__main__":
    main()
