"""The inputs that benchmarks run on."""

import os
from pathlib import Path
from typing import Any

import gpunet
from gpunet.network import Network
from gpunet.synthetic import generate_corpus

DATA = Path(os.environ.get("GPUNET_DATA") or Path(__file__).resolve().parents[2] / "shared" / "data")
REAL: dict[str, tuple[str, dict[str, Any]]] = {
    "socialscience": ("networks/socialscience2004.net", {}),
    "references": ("articles/social_networks_references.csv.gz", {}),
    "sna": ("networks/sna_journals.net.gz", {}),
    "enron": ("articles/enron_messages.csv.gz", {}),
    "dblp": ("networks/dblp_venues.graphml", {}),
    "statistics": ("networks/statistics_journals_matrix.csv", {"matrix": "columns-cite"}),
}


def large(scale: int = 1) -> Network:
    """11,000 journals in 60 overlapping fields, 900,000 articles, 21 million citations on 2.5 million links."""
    return generate_corpus(11_000 * scale, 900_000 * scale, 60 * scale, references=23.3)


def load(name: str) -> Network:
    if name == "large":
        return large()
    file, options = REAL[name]
    return gpunet.read(DATA / file, **options)
