"""The versions of the software, for the record of a run."""

import platform
from collections.abc import Mapping
from functools import cache
from importlib import metadata

import gpunet

_LIBRARIES = ("numpy", "scipy", "numba", "infomap", "pandas", "pyarrow")
_installed_version = cache(metadata.version)


def versions() -> dict[str, str]:
    own = {"gpunet": gpunet.__version__, "python": platform.python_version()}
    return own | {name: _installed_version(name) for name in _LIBRARIES}


def together_with_installed(earlier: Mapping[str, str]) -> dict[str, str]:
    """For a run that went on after an upgrade, as in "2.16 and 2.17"."""
    return {
        name: " and ".join(dict.fromkeys([*earlier.get(name, version).split(" and "), version]))
        for name, version in versions().items()
    }
