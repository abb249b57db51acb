"""The one entry point for input."""

import os
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from gpunet.account import Account
from gpunet.errors import InputError
from gpunet.network import Network
from gpunet.readers import names
from gpunet.readers.aliases import read_aliases
from gpunet.readers.assemble import assemble
from gpunet.readers.exports.openalex import read_openalex_csv
from gpunet.readers.exports.records import Export
from gpunet.readers.exports.resolve import resolve
from gpunet.readers.exports.scopus import read_scopus
from gpunet.readers.exports.works import read_works
from gpunet.readers.formats import files_in, read_file
from gpunet.readers.kinds import kind_of
from gpunet.readers.link_table import read_links
from gpunet.readers.matrix import read_matrix
from gpunet.readers.objects import read_object
from gpunet.readers.options import ReadOptions
from gpunet.readers.sheet import Sheet
from gpunet.readers.table import Table


def read(
    *inputs: Any,
    source: str | None = None,
    target: str | None = None,
    weight: str | None = None,
    article: str | None = None,
    year: str | None = None,
    cited_year: str | None = None,
    undirected: bool = False,
    matrix: str | None = None,
    no_header: bool = False,
    sheet: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    aliases: str | os.PathLike[str] | Mapping[str, str] | None = None,
    exclude: str | Sequence[str] | None = None,
    exact_names: bool = False,
    keep_cited: bool = False,
) -> Network:
    """Read a `Network`, or a `Corpus` if the input lists articles. Its `account` says what became of each row.

    Args:
        inputs: Files, folders, a DataFrame, a SciPy matrix whose rows cite its columns, or a NetworkX graph.
            Several inputs, or a list of them, are pooled.
        source, target, weight, article, year, cited_year: Names of columns, where they are not the usual ones.
            "" says that there is no such column.
        undirected: Treat each link as an edge without direction.
        matrix: The direction of a labelled matrix: "rows-cite" or "columns-cite".
        no_header: The first row is a link: source, target and perhaps weight.
        sheet: The sheet of a workbook.
        encoding: The text encoding, if it is not UTF-8, UTF-16 or Windows-1252.
        decimal: The decimal mark, "." or ",", where the weights leave it open.
        aliases: A table or dict of old and new names, to merge renamed journals.
        exclude: Names of nodes to leave out.
        exact_names: Keep names in a table apart even if they differ only in case, spaces or punctuation.
        keep_cited: In an export, also keep the cited sources that have no record of their own.
    """
    options = ReadOptions(**{name: value for name, value in locals().items() if name != "inputs"})
    account, start = Account(), time.perf_counter()
    renamed = read_aliases(aliases, encoding)
    parts = [_interpreted(part, options, account) for part in _parts(inputs, options, account)]
    if not parts:
        raise InputError("There is nothing to read. Give at least one path or table.")
    tables, works, exports = ([part for part in parts if isinstance(part, kind)] for kind in (Table, Sheet, Export))
    if works:
        tables, exports = [], [*exports, read_works(works, tables, account)]  # type: ignore[arg-type]
    if exports:
        tables.append(resolve(exports, renamed, keep_cited, account))  # type: ignore[arg-type]
    settled = names.settle_names(tables, renamed, exact_names, account)  # type: ignore[arg-type]
    if exclude:
        settled = names.exclude(settled, [exclude] if isinstance(exclude, str) else exclude, account)
    data = assemble(settled, undirected, account)
    account.seconds = time.perf_counter() - start
    return data


def as_data(data: Any) -> Network:
    """Lets every analysis take whatever `read` takes, but not the remains of an export that barely resolves."""
    data = data if isinstance(data, Network) else read(data)
    if data.account.refusal:
        raise InputError(data.account.refusal)
    return data


def _parts(inputs: Sequence[Any], options: ReadOptions, account: Account) -> Iterator[Table | Sheet | Export]:
    seen = set()
    for item in (item for given in inputs for item in (given if isinstance(given, list | tuple) else [given])):
        if not isinstance(item, str | os.PathLike):
            yield read_object(item, options, account)
            continue
        given = Path(item).expanduser()
        if not (given.is_file() or given.is_dir()):
            raise InputError(f"{given}: there is no such file or folder.")
        for path in files_in(given, account) if given.is_dir() else [given]:
            if path.resolve() in seen:
                account.notes.append(f"{path} is given twice, and read once.")
            else:
                seen.add(path.resolve())
                account.files.append(str(path))
                yield read_file(path, options, account)


def _interpreted(part: Table | Sheet | Export, options: ReadOptions, account: Account) -> Table | Sheet | Export:
    """Only a table of works stays a sheet, as it waits for its citations."""
    if not isinstance(part, Sheet):
        return part
    match kind_of(part.header, part.sample, options):
        case "scopus":
            return read_scopus(part)
        case "openalex":
            return read_openalex_csv(part)
        case "matrix":
            return read_matrix(part, options, account)
        case "works":
            return part
    return read_links(part, options, account)
