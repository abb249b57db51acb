"""Parquet files."""

import itertools
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet

from gpunet.account import Account
from gpunet.errors import InputError
from gpunet.readers.columns import find_columns, refuse_unnamed_weights
from gpunet.readers.options import ReadOptions
from gpunet.readers.table import Table, table_from_columns


def read_parquet(path: Path, options: ReadOptions, account: Account) -> Table:
    try:
        header = pyarrow.parquet.read_schema(path).names
        positions = find_columns(header, options, str(path))
        file = pyarrow.parquet.ParquetFile(path, read_dictionary=[header[i] for i in positions.values()])
        sample = [
            list(row.values())
            for part in itertools.islice(file.iter_batches(100), 1)
            for row in part.to_pylist()
        ]
        rows = file.read([header[position] for position in positions.values()])
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path}: it cannot be read as Parquet ({error}).") from error
    refuse_unnamed_weights(header, sample, positions, options, str(path))
    columns = {role: rows[header[position]] for role, position in positions.items()}
    return table_from_columns(
        columns, str(path), lambda row: f"{path}, row {row + 1:,}", options.decimal, account
    )
