"""Which clusters and ranks of a network are real, and which are sampling noise?"""

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Each name is imported on first use, so that `gpunet --help` and pool workers start at once.
_HOMES = {
    "Analysis": "gpunet.analyses.analysis",
    "BackendError": "gpunet.errors",
    "Corpus": "gpunet.network",
    "GpunetError": "gpunet.errors",
    "InputError": "gpunet.errors",
    "Network": "gpunet.network",
    "NetworkBatch": "gpunet.resampling.batch",
    "analyze": "gpunet.analyses.analyze",
    "generate_corpus": "gpunet.synthetic",
    "load": "gpunet.analyses.load",
    "read": "gpunet.readers.read",
    "resample": "gpunet.analyses.resample",
    "significant_cores": "gpunet.stats.significance",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from gpunet.analyses.analysis import Analysis as Analysis
    from gpunet.analyses.analyze import analyze as analyze
    from gpunet.analyses.load import load as load
    from gpunet.analyses.resample import resample as resample
    from gpunet.errors import BackendError as BackendError
    from gpunet.errors import GpunetError as GpunetError
    from gpunet.errors import InputError as InputError
    from gpunet.network import Corpus as Corpus
    from gpunet.network import Network as Network
    from gpunet.readers.read import read as read
    from gpunet.resampling.batch import NetworkBatch as NetworkBatch
    from gpunet.stats.significance import significant_cores as significant_cores
    from gpunet.synthetic import generate_corpus as generate_corpus


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'gpunet' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
