"""Which clusters and ranks of a network are real, and which are sampling noise?"""

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Each name is imported on first use, so that `gpunet --help` and pool workers start at once.
_HOMES = {
    "Analysis": "gpunet.analyses.analysis",
    "BackendError": "gpunet.errors",
    "Comparison": "gpunet.analyses.comparison",
    "Corpus": "gpunet.network",
    "GpunetError": "gpunet.errors",
    "InputError": "gpunet.errors",
    "Network": "gpunet.network",
    "NetworkBatch": "gpunet.resampling.batch",
    "PairCommunities": "gpunet.analyses.pair_communities",
    "Timeline": "gpunet.analyses.history",
    "analyze": "gpunet.analyses.analyze",
    "compare": "gpunet.analyses.compare",
    "fit_exponent": "gpunet.resampling.theory",
    "generate_corpus": "gpunet.synthetic",
    "generate_history": "gpunet.synthetic",
    "load": "gpunet.analyses.load",
    "most_similar": "gpunet.analyses.pairs",
    "pairs": "gpunet.analyses.pairs",
    "partition_distance": "gpunet.stats.distances",
    "ranking_distance": "gpunet.stats.distances",
    "read": "gpunet.readers.read",
    "resample": "gpunet.analyses.resample",
    "significant_cores": "gpunet.stats.significance",
    "timeline": "gpunet.analyses.timeline",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from gpunet.analyses.analysis import Analysis as Analysis
    from gpunet.analyses.analyze import analyze as analyze
    from gpunet.analyses.compare import compare as compare
    from gpunet.analyses.comparison import Comparison as Comparison
    from gpunet.analyses.history import Timeline as Timeline
    from gpunet.analyses.load import load as load
    from gpunet.analyses.pair_communities import PairCommunities as PairCommunities
    from gpunet.analyses.pairs import most_similar as most_similar
    from gpunet.analyses.pairs import pairs as pairs
    from gpunet.analyses.resample import resample as resample
    from gpunet.analyses.timeline import timeline as timeline
    from gpunet.errors import BackendError as BackendError
    from gpunet.errors import GpunetError as GpunetError
    from gpunet.errors import InputError as InputError
    from gpunet.network import Corpus as Corpus
    from gpunet.network import Network as Network
    from gpunet.readers.read import read as read
    from gpunet.resampling.batch import NetworkBatch as NetworkBatch
    from gpunet.resampling.theory import fit_exponent as fit_exponent
    from gpunet.stats.distances import partition_distance as partition_distance
    from gpunet.stats.distances import ranking_distance as ranking_distance
    from gpunet.stats.significance import significant_cores as significant_cores
    from gpunet.synthetic import generate_corpus as generate_corpus
    from gpunet.synthetic import generate_history as generate_history


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gpunet' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
