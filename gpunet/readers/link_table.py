"""A sheet with a row for each link or reference."""

import numpy as np

from gpunet.account import Account
from gpunet.errors import InputError
from gpunet.readers.cells import looks_numeric
from gpunet.readers.columns import USUAL_NAMES, find_columns, refuse_unnamed_weights
from gpunet.readers.options import ReadOptions
from gpunet.readers.sheet import Sheet
from gpunet.readers.table import Table, table_from_columns


def read_links(sheet: Sheet, options: ReadOptions, account: Account) -> Table:
    if sheet.header:
        positions = find_columns(sheet.header, options, sheet.origin)
        refuse_unnamed_weights(sheet.header, sheet.sample, positions, options, sheet.origin)
        header = {role: sheet.header[positions[role]].strip() for role in USUAL_NAMES if role in positions}
        used = f"Columns used: {', '.join(f'{name!r} as {role}' for role, name in header.items())}."
        if len(header) < sum(map(bool, sheet.header)) and used not in account.notes:
            account.notes.append(used)
    else:
        if options.matrix and len(sheet.sample) == len(sheet.sample[0]):
            raise InputError(f"{sheet.origin}: a matrix needs labels on its rows and columns.")
        header = {}
        n_columns = min(len(sheet.sample[0]), 2 if options.weight == "" else 3)
        positions = dict(zip(("source", "target", "weight"), range(n_columns), strict=False))
    columns, locate = sheet.read(list(positions.values()))
    by_role = dict(zip(positions, columns, strict=True))
    table = table_from_columns(by_role, header, sheet.origin, locate, options.decimal or sheet.decimal, account)
    if not sheet.header and not options.no_header:
        _require_first_row_is_a_link(table)
    return table


def _require_first_row_is_a_link(table: Table) -> None:
    """It is no header if its cells are numbers, or nodes that other rows have too."""
    first = table.source.text(0), table.target.text(0)
    others = {
        name
        for column in (table.source, table.target)
        for name in column.values.take(np.unique(column.codes[1:])).to_pylist()
    }
    if not (all(map(looks_numeric, first)) or others.intersection(first)):
        raise InputError(
            f"{table.origin}: the source and target columns are missing; the first row has {first[0]!r} and "
            f"{first[1]!r}. If it is a header, name the columns (--source COLUMN --target COLUMN). If it is a "
            "link, say so with the no_header option (--no-header)."
        )
