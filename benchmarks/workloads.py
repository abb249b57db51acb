"""The inputs that benchmarks run on."""

import os
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
import scipy.sparse as sp

import gpunet
from gpunet.data.generated import generate_corpus
from gpunet.data.network import Corpus, Network

DATA = Path(os.environ.get("GPUNET_DATA") or Path(__file__).resolve().parents[2] / "shared" / "data")
REAL: dict[str, tuple[str, dict[str, Any]]] = {
    "socialscience": ("networks/socialscience2004.net", {}),
    "references": ("articles/social_networks_references.csv.gz", {}),
    "archaeology": ("exports/wos_archaeology.txt.gz", {}),
    "sna": ("networks/sna_journals.net.gz", {}),
    "enron": ("articles/enron_messages.csv.gz", {}),
    "dblp": ("networks/dblp_venues.graphml", {}),
    "statistics": ("networks/statistics_journals_matrix.csv", {"matrix": "columns-cite"}),
}


def large(scale: int = 1) -> Corpus:
    """11,000 journals in 60 overlapping fields, 900,000 articles, 21 million citations on 2.5 million links."""
    return generate_corpus(11_000 * scale, 900_000 * scale, 60 * scale, references=23.3)


def load(name: str) -> Network:
    if name == "large":
        return large()
    if name == "keywords":
        return gpunet.read(DATA / REAL["archaeology"][0], network=name)
    if name in SHAPES:
        return SHAPES[name]()
    file, options = REAL[name]
    return gpunet.read(DATA / file, **options)


def write_references(corpus: Corpus, path: Path) -> Path:
    """As a CSV file with a row for each reference, article by article."""
    cited = corpus.citations().tocsr().tocoo()
    articles, targets = (np.repeat(ends, cited.data.astype(int)) for ends in (cited.row, cited.col))
    names, ids = pa.array(corpus.names), pa.array([f"a{number}" for number in range(corpus.n_articles)])
    columns = {
        "article": ids.take(articles),
        "year": (2000 + articles % 3).astype(np.int16),
        "journal": names.take(corpus.memberships.indices[articles]),
        "cited_journal": names.take(targets),
    }
    pyarrow.csv.write_csv(pa.table(columns), path, pyarrow.csv.WriteOptions(quoting_style="none"))
    return path


def _planted(n_nodes: int, module_size: int, degree: int, inside: float, mean_weight: float) -> Network:
    random = np.random.default_rng(0)
    sources = np.repeat(np.arange(n_nodes), degree)
    nearby = sources // module_size * module_size + random.integers(module_size, size=len(sources))
    targets = np.where(random.random(len(sources)) < inside, nearby, random.integers(n_nodes, size=len(sources)))
    weights = random.geometric(1 / mean_weight, len(sources))
    return gpunet.read(sp.coo_array((weights, (sources, targets)), (n_nodes, n_nodes)))


# Shapes that nothing was tuned to.
SHAPES = {
    "50-nodes": partial(_planted, 50, 10, 8, 0.8, 4),
    "dense-heavy": partial(_planted, 300, 50, 1500, 0.7, 10**6),
    "very-sparse": partial(_planted, 200_000, 100, 2, 0.9, 3),
    "one-giant-module": partial(_planted, 5000, 5000, 40, 1, 3),
    "tiny-modules": partial(_planted, 20_000, 5, 6, 0.95, 5),
}
