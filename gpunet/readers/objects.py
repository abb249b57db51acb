"""Data that is already in Python: a DataFrame, a matrix or a NetworkX graph."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import scipy.sparse as sp

from gpunet.account import Account
from gpunet.errors import InputError
from gpunet.readers.columns import find_columns, refuse_unnamed_weights
from gpunet.readers.options import ReadOptions
from gpunet.readers.table import Table, distinct_names, table_from_columns, table_from_links


def read_object(data: Any, options: ReadOptions, account: Account) -> Table:
    if isinstance(data, pd.DataFrame):
        return _read_frame(data, options, account)
    if sp.issparse(data) or isinstance(data, np.ndarray):
        return _read_matrix(data, options, account)
    if hasattr(data, "is_directed") and hasattr(data, "edges"):
        return _read_graph(data, options, account)
    raise InputError(
        f"Cannot read a {type(data).__name__}. Give paths, a DataFrame, a SciPy matrix or a NetworkX graph."
    )


def _read_frame(frame: pd.DataFrame, options: ReadOptions, account: Account) -> Table:
    origin, header = "the DataFrame", list(frame.columns)
    positions = find_columns(header, options, origin)
    refuse_unnamed_weights(header, frame.head(100).to_numpy().tolist(), positions, options, origin)
    columns = {role: _column(frame.iloc[:, position]) for role, position in positions.items()}
    return table_from_columns(
        columns, origin, lambda row: f"{origin}, row {frame.index[row]}", options.decimal, account
    )


def _column(cells: pd.Series) -> pa.Array:
    if cells.dtype == object:  # It may mix text and numbers, which Arrow refuses.
        cells = cells.infer_objects()
    return pa.array(cells.astype("string") if cells.dtype == object else cells, from_pandas=True)


def _read_matrix(matrix: Any, options: ReadOptions, account: Account) -> Table:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.dtype.kind not in "biuf":
        raise InputError(
            f"A matrix must be square and hold real numbers; this is {matrix.shape}, {matrix.dtype}."
        )
    entries = sp.coo_array(matrix, dtype=float)
    # A symmetric matrix lists each undirected edge twice.
    symmetric = options.undirected and not (entries.tocsr() != entries.T.tocsr()).nnz
    if symmetric:
        entries = sp.triu(entries, format="coo")
    account.read["links"] += entries.nnz
    names = [str(node) for node in range(matrix.shape[0])]
    return table_from_links("the matrix", names, entries.row, entries.col, entries.data, not symmetric)


def _read_graph(graph: Any, options: ReadOptions, account: Account) -> Table:
    attribute = "weight" if options.weight is None else options.weight
    position = {node: i for i, node in enumerate(graph)}
    edges = [
        (position[u], position[v], attributes.get(attribute)) for u, v, attributes in graph.edges(data=True)
    ]
    try:
        sources, targets, weights = np.array(edges, float).reshape(-1, 3).T
    except (TypeError, ValueError) as error:
        raise InputError(f"The graph has a {attribute!r} that is not a number ({error}).") from error
    if all(weight is None for _, _, weight in edges):
        if options.weight:
            raise InputError(f"The graph's edges have no attribute {attribute!r}.")
        weights = np.ones(len(edges))
    account.read["links"] += len(edges)
    names = distinct_names([str(node) for node in graph], account)
    return table_from_links(
        "the graph", names, sources.astype(int), targets.astype(int), weights, graph.is_directed()
    )
