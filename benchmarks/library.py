"""Every option and public function from Python, on a small and a large corpus that nothing was tuned to.

The yardstick is `analyze` with its defaults on the same corpus, which is timed beside the script.
"""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

import gpunet
from benchmarks import script
from benchmarks.measure import announce, command_line, print_row, seconds
from gpunet.data.network import Corpus
from gpunet.ranking.rankings import RANKINGS

# Journals, articles and fields.
_SIZES = {"small": (70, 2500, 4), "large": (5000, 250_000, 35)}
_OPTIONS: list[dict[str, Any]] = [
    {"engine": "none"},
    {"engine": "batched"},
    {"engine": "pairs"},
    {"engine": lambda matrix, seed: connected_components(matrix)[1]},
    {"scheme": "multinomial"},
    {"scheme": "imputed"},
    {"stratify": True},
    {"objective": "modularity"},
    {"resolution": 2},
    {"multilevel": True},
    {"teleportation": "recorded"},
    {"trials": 5},
    {"rank_by": list(RANKINGS)},
    {"years": (2002, 2003), "citation_window": 2},
]
Calls = dict[str, Callable[[], Any]]


def _references(size: str) -> pd.DataFrame:
    """A row for each, from four years."""
    corpus = gpunet.generate_corpus(*_SIZES[size], references=14, rng=7)
    cited = corpus.citations().tocoo()
    articles, targets = (np.repeat(ends, cited.data.astype(int)) for ends in (cited.row, cited.col))
    names, years = pd.CategoricalIndex(corpus.names), 2000 + articles % 4
    columns = {"article": articles, "journal": names[corpus.memberships.indices[articles]], "year": years}
    return pd.DataFrame(columns | {"cited_journal": names[targets], "cited_year": years - np.arange(len(years)) % 4})


def _analyses(table: pd.DataFrame, data: Corpus, options: dict[str, Any]) -> Calls:
    analyze: Any = partial(gpunet.analyze, **options)
    items = table[["article", "cited_journal"]]
    calls: Calls = {
        ", ".join(f"{name}={'a function' if callable(value) else value}" for name, value in more.items()): partial(
            analyze, data, **more
        )
        for more in _OPTIONS
    }
    return calls | {
        "undirected links": partial(analyze, gpunet.read(data.to_scipy(), undirected=True)),
        "items": lambda: analyze(gpunet.read(items, items="cited_journal")),
        "items, fractional": lambda: analyze(gpunet.read(items, items="cited_journal", counting="fractional")),
        "compare": partial(gpunet.compare, data, **options),
        "scales": partial(gpunet.scales, data, **options),
        "timeline, 4 periods": partial(gpunet.timeline, data, **options),
        "timeline, all rankings": partial(gpunet.timeline, data, rank_by=list(RANKINGS), **options),
    }


def _functions(table: pd.DataFrame, data: Corpus, result: gpunet.Analysis, folder: Path, backend: str) -> Calls:
    nodes, batches = result.nodes, partial(gpunet.resample, data, n_resamples=len(result.pageranks), backend=backend)
    cores = partial(gpunet.significant_cores, nodes["module"], result.partitions, weights=nodes["pagerank"])
    return {
        "read": partial(gpunet.read, table),
        "resample": lambda: [len(batch.counts) for batch in batches()],
        "pairs": partial(gpunet.pairs, data, backend=backend),
        "pairs, sweep": partial(gpunet.pairs, data, sweep=True, backend=backend),
        "most_similar": partial(gpunet.most_similar, data, backend=backend),
        "versus": partial(result.versus, *nodes["name"][:2]),
        "plot_map": result.plot_map,
        "findings": result.findings,
        "significant_cores": cores,
        "partition_distance": partial(gpunet.partition_distance, *result.partitions[:2]),
        "ranking_distance": partial(gpunet.ranking_distance, *result.pageranks[:2]),
        "fit_exponent": partial(gpunet.fit_exponent, data),
        "save": partial(result.save, folder, overwrite=True),
        "load": partial(gpunet.load, folder),
    }


def main() -> None:
    parser = command_line(__doc__, list(_SIZES))
    parser.add_argument("-n", type=int, default=96)
    arguments = parser.parse_args()
    announce(arguments.backend, "corpus", "call", "seconds", "times analyze's")
    options = {"n_resamples": arguments.n, "backend": arguments.backend, "rng": 1}
    for number, size in enumerate(arguments.workloads):
        table = _references(size)
        data = gpunet.read(table)
        assert isinstance(data, Corpus)
        result = gpunet.analyze(data, **options)
        plain = seconds(gpunet.analyze, data, **options)
        print_row(size, f"analyze, {data.n_links:,} links", plain, 1)
        by_script = arguments.n * script.seconds_per_resample(data.to_scipy(), arguments.n, cluster=True)
        print_row(size, "the script", by_script, by_script / plain)
        with tempfile.TemporaryDirectory() as folder:
            calls = _analyses(table, data, options) | _functions(table, data, result, Path(folder), arguments.backend)
            for title, call in calls.items():
                if not number:
                    call()  # So that it is compiled.
                time = seconds(call)
                print_row(size, title, time, time / plain)


if __name__ == "__main__":
    main()
