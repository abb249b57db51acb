"""Reading each format, beside a peer or the floor: the least that any reader of such a file must do."""

import json
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import bibtexparser
import networkx as nx
import numpy as np
import pandas as pd

import gpunet
from benchmarks.measure import print_header, print_row, seconds
from tests import writers

_N_RECORDS, _REFERENCES, _N_JOURNALS = 10_000, 30, 200
_EXPORTS = (
    *("wos_tagged", "wos_tabbed", "wos_bibtex", "scopus_old", "scopus_new", "scopus_bibtex", "scopus_ris"),
    *("openalex_json", "openalex_csv", "bibliometrix", "lens", "dimensions", "works_and_citations"),
)
Peer = tuple[str, Callable[[Path], Any]]


def main() -> None:
    print_header("format", "MB", "gpunet, s", "peer or floor", "its seconds")
    with tempfile.TemporaryDirectory() as name:
        for title, path, (peer, read) in (*_exports(Path(name)), *_networks(Path(name))):
            files = sorted(path.iterdir()) if path.is_dir() else [path]
            ours = min(seconds(gpunet.read, path) for _ in range(2))
            theirs = sum(seconds(read, file) for file in files)
            print_row(title, sum(file.stat().st_size for file in files) / 1e6, ours, peer, theirs)


def _exports(folder: Path) -> Iterator[tuple[str, Path, Peer]]:
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("abcdefghij"), 8)).title() for _ in range(_N_JOURNALS)]
    bare = [
        writers.Work(number, f"Journal {words[number % _N_JOURNALS]} Studies", 2000 + number % 20, ())
        for number in range(_N_RECORDS)
    ]
    cited = random.integers(_N_RECORDS, size=(_N_RECORDS, _REFERENCES)).tolist()
    works = [work._replace(cited=tuple(bare[other] for other in row)) for work, row in zip(bare, cited, strict=True)]
    for name in _EXPORTS:
        (folder / name).mkdir()
        getattr(writers, name)(works, folder / name)
        yield f"{name}, {_N_RECORDS:,} records", folder / name, _floor_for(next((folder / name).iterdir()))


def _floor_for(file: Path) -> Peer:
    if file.suffix == ".csv":
        return "pandas.read_csv", pd.read_csv
    if file.suffix == ".bib":
        return "bibtexparser", lambda path: bibtexparser.parse_file(str(path))
    if file.suffix == ".json":
        return "json.loads", lambda path: json.loads(path.read_bytes())
    return "splitting the bytes into words", lambda path: path.read_bytes().split()


def _networks(folder: Path) -> Iterator[tuple[str, Path, Peer]]:
    data = gpunet.generate_corpus(2000, 20_000, 20)
    graph = nx.from_scipy_sparse_array(data.to_scipy(), create_using=nx.DiGraph)
    for name, suffix in (("graphml", "graphml"), ("gexf", "gexf"), ("gml", "gml"), ("pajek", "net")):
        getattr(nx, f"write_{name}")(graph, folder / f"network.{suffix}")
        yield f"{name}, {data.n_links:,} links", folder / f"network.{suffix}", ("NetworkX", getattr(nx, f"read_{name}"))
    gpunet.analyze(data, n_resamples=10, engine="batched", trials=1, output=folder / "result")
    yield f"VOSviewer's JSON, {data.n_links:,} links", folder / "result/vosviewer.json", _floor_for(Path("any.json"))


if __name__ == "__main__":
    main()
