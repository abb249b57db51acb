"""The one entry point for input."""

import os
import time
from pathlib import Path
from typing import Any

from gpunet.account import Account
from gpunet.errors import InputError
from gpunet.network import Network
from gpunet.readers.assemble import assemble
from gpunet.readers.delimited import read_delimited
from gpunet.readers.files import format_of
from gpunet.readers.objects import read_object
from gpunet.readers.options import ReadOptions
from gpunet.readers.pajek import read_pajek
from gpunet.readers.parquet import read_parquet
from gpunet.readers.table import Table

_READERS = {".net": read_pajek, ".paj": read_pajek, ".parquet": read_parquet, ".pq": read_parquet}


def read(
    *inputs: Any,
    source: str | None = None,
    target: str | None = None,
    weight: str | None = None,
    article: str | None = None,
    year: str | None = None,
    undirected: bool = False,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Network:
    """Read a `Network`, or a `Corpus` if the input lists articles.

    Args:
        inputs: Paths, a DataFrame, a SciPy matrix whose rows cite its columns, or a NetworkX graph.
            Several inputs, or a list of them, are pooled.
        source, target, weight, article, year: Names of columns, where they are not the usual ones.
            "" says that there is no such column.
        undirected: Treat each link as an edge without direction.
        encoding: The text encoding, if it is not UTF-8, UTF-16 or Windows-1252.
        decimal: The decimal mark, "." or ",", where the weights leave it open.
    """
    options = ReadOptions(**{name: value for name, value in locals().items() if name != "inputs"})
    items = [item for given in inputs for item in (given if isinstance(given, list | tuple) else [given])]
    if not items:
        raise InputError("There is nothing to read. Give at least one path or table.")
    account, start = Account(), time.perf_counter()
    data = assemble([_read_one(item, options, account) for item in items], undirected, account)
    account.seconds = time.perf_counter() - start
    return data


def as_data(data: Any) -> Network:
    """Lets every analysis take whatever `read` takes."""
    return data if isinstance(data, Network) else read(data)


def _read_one(item: Any, options: ReadOptions, account: Account) -> Table:
    if not isinstance(item, str | os.PathLike):
        return read_object(item, options, account)
    path = Path(item).expanduser()
    if not path.is_file():
        raise InputError(f"{path}: there is no such file.")
    account.files.append(str(path))
    return _READERS.get(format_of(path), read_delimited)(path, options, account)
