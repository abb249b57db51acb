"""From validated tables to a network or a corpus in canonical order."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gpunet.account import Account
from gpunet.errors import InputError
from gpunet.network import Network, Rows, from_rows
from gpunet.readers.cells import BLANK, Coded
from gpunet.readers.table import Table


def assemble(tables: Sequence[Table], undirected: bool, account: Account) -> Network:
    origin = ", ".join(table.origin for table in tables[:3]) + ", ..." * (len(tables) > 3)
    if len({table.article is None for table in tables}) > 1:
        raise InputError(f"{origin}: some of these list articles and some do not. Read them separately.")
    if not undirected and len({table.directed for table in tables}) > 1:
        raise InputError(
            f"{origin}: some of these are undirected. Read them separately, or all as undirected."
        )
    names, codes = _in_canonical_order([*(t.source for t in tables), *(t.target for t in tables)])
    sources, targets = _joined(codes[: len(tables)]), _joined(codes[len(tables) :])
    sizes = [len(table.source.codes) for table in tables]
    rows = Rows(
        sources=sources,
        targets=targets,
        weights=_filled([table.weight for table in tables], sizes, 1.0),
        articles=_number_articles(tables, sources, names, origin),
        years=_filled([table.year for table in tables], sizes, np.nan),
        cited_years=_filled([table.cited_year for table in tables], sizes, np.nan),
    )
    data = from_rows(names.to_pylist(), rows, tables[0].directed and not undirected, account)
    if not data.matrix.nnz:
        raise InputError(
            f"{origin}: there are no links. At least one row needs a target and a positive weight."
        )
    return data


def _in_canonical_order(columns: Sequence[Coded]) -> tuple[pa.Array, list[np.ndarray]]:
    """The sorted names in these columns, and each column as positions among them."""
    names = pc.unique(pa.concat_arrays([column.values for column in columns]))
    # Where every name is a plain whole number, as in a matrix, 2 comes before 10.
    numbered = pc.all(pc.match_substring_regex(names, r"^(0|[1-9][0-9]{0,17})$")).as_py()
    names = names.take(pc.sort_indices(names.cast(pa.int64()) if numbered else names))
    positions = (
        np.append(pc.index_in(column.values, names).to_numpy(), np.int32(BLANK)) for column in columns
    )
    return names, [position[column.codes] for position, column in zip(positions, columns, strict=True)]


def _number_articles(
    tables: Sequence[Table], sources: np.ndarray, journals: pa.Array, origin: str
) -> np.ndarray | None:
    """Each row's article, numbered by journal and then by name."""
    columns = [table.article for table in tables if table.article is not None]
    if not columns:
        return None
    names, codes = _in_canonical_order(columns)
    articles = _joined(codes)
    journal_of = np.zeros(len(names), np.int32)
    journal_of[articles] = sources
    if (elsewhere := journal_of[articles] != sources).any():
        row = int(elsewhere.argmax())
        one, other = (journals[int(i)].as_py() for i in (sources[row], journal_of[articles[row]]))
        raise InputError(
            f"{origin}: the article {names[int(articles[row])].as_py()!r} is in two journals, {one!r} and "
            f"{other!r}. Give each article one journal, and an id that no other article has."
        )
    number = np.empty(len(names), np.int32)
    number[np.argsort(journal_of, kind="stable")] = np.arange(len(names))
    return number[articles]


def _joined(parts: Sequence[np.ndarray]) -> np.ndarray:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def _filled(parts: Sequence[np.ndarray | None], sizes: Sequence[int], default: float) -> np.ndarray | None:
    if all(part is None for part in parts):
        return None
    return _joined(
        [np.full(size, default) if part is None else part for part, size in zip(parts, sizes, strict=True)]
    )
