"""Web of Science, as tagged text or tab-delimited."""

import functools
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gpunet.errors import InputError
from gpunet.readers.exports.cited_references import parse_references
from gpunet.readers.exports.lists import items_of, split_lists, text_columns
from gpunet.readers.exports.records import Export, Journal, Record, ids_of, issns_in
from gpunet.readers.files import read_lines
from gpunet.readers.sheet import Sheet

_RECORD_TAGS = ("UT", "DI", "PY", "EA", "SO", "SE", "J9", "JI", "SN", "EI")
_TAGS = (*_RECORD_TAGS, "CR")
_ADVICE = 'Export "Full Record and Cited References" for every article of the journals that you study.'


class _Works(NamedTuple):
    fields: Sequence[pa.Array]  # A column for each of _RECORD_TAGS.
    citing: np.ndarray
    references: pa.Array


def is_web_of_science(start: str) -> bool:
    return bool(re.match(r"\s*(FN |PT [A-Z]\s*\n)", start)) or {"SO", "UT"} <= set(start.partition("\n")[0].split("\t"))


def read_web_of_science(path: Path, encoding: str) -> Export:
    lines = read_lines(path, encoding)
    read = _tabbed if lines[0].as_py().count("\t") > 1 else _tagged
    return _export(str(path), read(path, lines))


def read_web_of_science_sheet(sheet: Sheet) -> Export:
    """The tab-delimited form, after a spreadsheet has saved it in another."""
    return _export(sheet.origin, _from_columns(text_columns(sheet, _TAGS)))


def _export(origin: str, works: _Works) -> Export:
    cited = parse_references(works.references)
    own_ids, dois, years, early_years, *of_journal = (column.to_pylist() for column in works.fields)
    years = [year or early for year, early in zip(years, early_years, strict=True)]
    return Export(
        origin=origin,
        records=list(map(Record, map(ids_of, own_ids, dois), map(_journal, *of_journal), years)),
        citing=works.citing,
        cited_ids=cited.dois,
        cited_sources=cited.sources,
        cited_years=cited.years,
        advice=_ADVICE,
    )


@functools.lru_cache(2**16)
def _journal(*fields: str) -> Journal:
    title, series, short, iso, issn, eissn = (" ".join(field.split()) for field in fields)
    # A volume of a series is cited by the name of the series.
    return Journal(series or title, tuple(filter(None, (short, iso))), issns_in(f"{issn} {eissn}"))


def _from_columns(columns: Sequence[pa.Array]) -> _Works:
    return _Works(columns[:-1], *split_lists(columns[-1], "; "))


def _tabbed(path: Path, lines: pa.Array) -> _Works:
    """Quotes mean nothing here, and rows may end in more or fewer tabs than the header, so this is no CSV."""
    tags = lines[0].as_py().rstrip().split("\t")
    trimmed = pc.ascii_rtrim_whitespace(lines)
    is_header = pc.ends_with(trimmed, trimmed[0].as_py())  # Where files were joined, after a byte-order mark.
    is_record = pc.and_not(pc.not_equal(trimmed, ""), is_header).to_numpy(zero_copy_only=False)
    cells = pc.split_pattern(lines, "\t")
    starts, n_cells = cells.offsets.to_numpy()[:-1], pc.list_value_length(cells).to_numpy()
    n_filled = n_cells - pc.subtract(pc.binary_length(lines), pc.binary_length(trimmed)).to_numpy()
    is_damaged = is_record & (
        (n_cells <= max(tags.index(tag) for tag in _TAGS if tag in tags)) | (n_filled > len(tags))
    )
    if is_damaged.any():
        line = int(is_damaged.argmax())
        raise InputError(
            f"{path}, line {line + 1:,}: it has {n_cells[line]} fields and the header {len(tags)}. "
            "Export the file again."
        )
    blanks = pa.repeat("", int(is_record.sum()))
    return _from_columns([cells.values.take(starts[is_record] + tags.index(t)) if t in tags else blanks for t in _TAGS])


def _tagged(path: Path, lines: pa.Array) -> _Works:
    """A field starts with its tag, and goes on in indented lines. ER ends a record."""
    known = pa.array([*_TAGS, "ER", "  "], pa.large_binary())
    references, end, indented = range(len(_RECORD_TAGS), len(known))
    tags = pc.index_in(pc.binary_slice(lines.view(pa.large_binary()), 0, 2), known).fill_null(-1).to_numpy()
    field_starts = np.flatnonzero(tags != indented)
    field_tags, field_lengths = tags[field_starts], np.diff(field_starts, append=len(lines))
    record_of_field, n_records = np.cumsum(field_tags == end), int((field_tags == end).sum())

    def fields_with(tag: int) -> tuple[np.ndarray, pa.Array]:
        fields = np.flatnonzero(field_tags == tag)
        records, lengths = record_of_field[fields], field_lengths[fields]
        if not np.diff(records, append=n_records).all():
            raise InputError(
                f"{path}: a record does not end with ER, so the file is cut short or damaged. Export it again."
            )
        offsets = np.append(0, np.cumsum(lengths))
        rows = np.repeat(field_starts[fields] - offsets[:-1], lengths) + np.arange(offsets[-1])
        texts = pc.binary_replace_slice(lines.take(rows), 0, 2, "")
        return records, pa.LargeListArray.from_arrays(offsets, texts)

    def column(tag: int) -> pa.Array:
        records, texts = fields_with(tag)
        place = np.full(n_records, -1)
        place[records] = np.arange(len(records))
        joined = pc.ascii_trim_whitespace(pc.binary_join(texts, pa.scalar(" ", pa.large_string())))
        return joined.take(pa.array(place, mask=place < 0)).fill_null("")

    records, lists = fields_with(references)
    rows, items = items_of(lists)
    return _Works([column(tag) for tag in range(len(_RECORD_TAGS))], records[rows], items)
