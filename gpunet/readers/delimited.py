"""CSV, TSV and the like."""

import csv
import itertools
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.csv

from gpunet.account import Account
from gpunet.errors import InputError
from gpunet.readers.columns import find_columns, is_header, refuse_unnamed_weights
from gpunet.readers.files import LONGEST_LINE, encoding_of, not_text, open_bytes, open_text
from gpunet.readers.options import ReadOptions
from gpunet.readers.table import Table, table_from_columns

_LINES_SEARCHED = 100
_TEXT = pa.dictionary(pa.int32(), pa.string())


class Layout(NamedTuple):
    separator: str
    lines_before_rows: int
    header: list[str]
    sample: list[list[str]]


def read_delimited(path: Path, options: ReadOptions, account: Account) -> Table:
    encoding = encoding_of(path, options.encoding)
    layout = _find_layout(path, encoding, options)
    positions = find_columns(layout.header, options, str(path))
    refuse_unnamed_weights(layout.header, layout.sample, positions, options, str(path))
    rows, skipped_lines = read_rows(path, encoding, layout, list(positions.values()))

    def locate(row: int) -> str:
        line = layout.lines_before_rows + row + 1
        for skipped in skipped_lines:
            line += skipped <= line
        return f"{path}, row {line:,}"

    # Where commas separate the cells, they are not the decimal mark.
    decimal = options.decimal or ("." if layout.separator == "," else None)
    return table_from_columns(
        dict(zip(positions, rows.columns, strict=True)), str(path), locate, decimal, account
    )


def _find_layout(path: Path, encoding: str, options: ReadOptions) -> Layout:
    """The header is the first line that names a source and a target; failing that, the widest."""
    with open_text(path, encoding) as text:
        lines = list(itertools.islice(text, _LINES_SEARCHED))
    widest = None
    for number, line in enumerate(lines):
        try:
            separator = csv.Sniffer().sniff(line[:10_000].strip(), ",;\t| ").delimiter
            header, *sample = csv.reader(
                lines[number:], delimiter=separator, skipinitialspace=separator != " "
            )
        except csv.Error:
            continue
        layout = Layout(separator, number + 1, header, sample)
        fits_rows = separator != " " or all(len(row) == len(header) for row in sample[:1])  # Not a sentence.
        if fits_rows and is_header(header, options):
            return layout
        if fits_rows and (widest is None or len(header) > len(widest.header)):
            widest = layout
    if widest is None:
        what = (
            "has no columns: a source and a target column are needed"
            if "".join(lines).strip()
            else "is empty"
        )
        raise InputError(f"{path}: the file {what}.")
    return widest


def read_rows(path: Path, encoding: str, layout: Layout, positions: list[int]) -> tuple[pa.Table, list[int]]:
    """The columns at these positions as text, and the numbers of the blank and comment lines passed over."""
    width = len(layout.header)
    first = next((row for row in layout.sample if len(row) > 1), [])
    if len(first) >= width and not any(cell.strip() for cell in first[width:]):
        width = len(first)  # The rows end in a separator that the header lacks.
    elif not any(layout.header[len(first) :]):
        width = max(len(first), max(positions) + 1)  # Or the reverse.
    skipped_lines, ragged = [], []

    def on_wrong_width(row: Any) -> str:
        if row.text.strip(f" \t{layout.separator}")[:1] in ("", "#"):
            skipped_lines.append(row.number)
            return "skip"
        ragged.append(row)
        return "error"

    wanted = [str(position) for position in positions]
    if not layout.sample:
        return pa.table({name: pa.array([], _TEXT) for name in wanted}), []
    try:
        with open_bytes(path) as stream:
            rows = pyarrow.csv.read_csv(
                stream,
                pyarrow.csv.ReadOptions(
                    use_threads=False,  # Else a bad row has no number.
                    block_size=LONGEST_LINE // 4,
                    skip_rows=layout.lines_before_rows,
                    column_names=[str(position) for position in range(width)],
                    encoding=encoding,
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=layout.separator,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                    invalid_row_handler=on_wrong_width,
                ),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(wanted, _TEXT), include_columns=wanted),
            )
    except UnicodeError as error:
        raise not_text(path, encoding) from error
    except pa.ArrowInvalid as error:
        if ragged:
            raise InputError(
                f"{path}, row {ragged[0].number:,}: it has {ragged[0].actual_columns} cells where {width} are "
                f"expected: {ragged[0].text[:100]!r}. Check its separators and quotes."
            ) from error
        if "UTF8" in str(error):
            raise not_text(path, encoding) from error
        raise InputError(
            f"{path}: it cannot be read as a table ({str(error)[:200]}). Check its quotes."
        ) from error
    return rows, skipped_lines
