"""Web of Science, as tagged text, tab-delimited text or a spreadsheet."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gpunet.errors import InputError
from gpunet.readers.exports.addresses import WEB_OF_SCIENCE_ADDRESSES
from gpunet.readers.exports.export import Database, Export
from gpunet.readers.exports.wos_references import parse_wos_references
from gpunet.readers.files import File, read_lines
from gpunet.readers.lists import as_bytes, split_lists
from gpunet.readers.sheet import Cells, Sheet

WEB_OF_SCIENCE = Database(
    name="Web of Science",
    # Each field by its tag, and by its name in the export for Excel.
    columns={
        "id": "UT UT_Unique_WOS_ID UT_Unique_ID",
        "doi": "DI DOI",
        "year": "PY Publication_Year",
        "early_year": "EA Early_Access_Date",
        "volume": "VL Volume",
        "page": "BP Start_Page Beginning_Page",
        "journal": "SO Source_Title",
        "series": "SE Book_Series_Title",
        "kind": "PT Publication_Type",
        "abbreviation": "J9 Journal_Abbreviation",
        "iso_abbreviation": "JI Journal_ISO_Abbreviation",
        "issn": "SN ISSN",
        "eissn": "EI eISSN",
        "references": "CR Cited_References",
        "n_references": "NR Cited_Reference_Count",
        "author_keywords": "DE Author_Keywords",
        "index_keywords": "ID Keywords_Plus",
        "authors": "AU Authors",
        "addresses": "C1 Addresses",
        "institutions": "C3 Affiliations",
    },
    parse_references=lambda cells: parse_wos_references(*split_lists(cells, "; ")),
    parse_items=WEB_OF_SCIENCE_ADDRESSES,
    advice=(
        'Export "Full Record and Cited References" as plain text or tab-delimited, for every article of the journals '
        "that you study."
    ),
)
WEB_OF_SCIENCE_EXCEL = replace(
    WEB_OF_SCIENCE,
    recognises=lambda names: "sourcetitle" in names and bool(names & {"utuniquewosid", "utuniqueid", "articletitle"}),
)
# In tagged text these have a line for each item. In other fields, lines only wrap.
_ONE_A_LINE = ("CR", "AU", "AF", "C1")
_SPACES = [ord(" "), ord("\t")]


def is_web_of_science(start: str) -> bool:
    first_line = start.partition("\n")[0]
    tags = set(first_line.split("\t"))
    is_tabbed = {"SO", "UT"} <= tags and not tags & {"DB", "SR"}  # bibliometrix adds those.
    return is_tabbed or bool(re.search(r"\A\s*FN\s|^PT\s[A-Z]\s*\n[A-Z][A-Z0-9]\s", start, re.MULTILINE))


def open_web_of_science(path: File, encoding: str) -> Export:
    lines = read_lines(path, encoding)
    open_lines = _tabbed if lines[0].as_py().count("\t") > 1 else _tagged
    return Export(open_lines(str(path), lines), WEB_OF_SCIENCE)


def _tabbed(origin: str, lines: pa.Array) -> Sheet:
    """Quotes mean nothing here, and rows may end in more or fewer tabs than the header, so this is no CSV."""
    header = lines[0].as_py().rstrip()
    tags = header.split("\t")
    cells = pc.split_pattern(lines, "\t")
    starts, n_cells = cells.offsets.to_numpy()[:-1], pc.list_value_length(cells).to_numpy()
    filled_before = np.append(0, np.cumsum(pc.binary_length(cells.values).to_numpy() > 0))
    stops = starts + n_cells
    # A row with only its first cell filled is blank, or a remark. Where files were joined, the header comes again.
    is_record = filled_before[stops] > filled_before[starts + 1]
    is_record[0] = False
    has_extra_cells = filled_before[stops] > filled_before[np.minimum(starts + len(tags), stops)]
    is_damaged = is_record & ((n_cells <= tags.index("UT")) | has_extra_cells)
    if is_damaged.any():
        line = int(is_damaged.argmax())
        raise InputError(
            f"{origin}, line {line + 1:,}: it has {n_cells[line]} fields and the header {len(tags)}. "
            "Export the file again."
        )
    starts, n_cells = starts[is_record], n_cells[is_record]

    def read(positions: list[int]) -> Cells:
        columns = [cells.values.take(pa.array(starts + place, mask=place >= n_cells)) for place in positions]
        return Cells([_unquoted(column) for column in columns], lambda row: f"{origin}, record {row + 1:,}")

    return Sheet(origin, tags, [], read)


def _unquoted(cells: pa.Array) -> pa.Array:
    """A spreadsheet that saves the file again puts quotes around the cells that have commas."""
    is_quoted = pc.and_(pc.starts_with(cells, '"'), pc.ends_with(cells, '"'))
    if not pc.any(is_quoted).as_py():
        return cells
    return pc.if_else(is_quoted, pc.replace_substring(pc.utf8_slice_codeunits(cells, 1, -1), '""', '"'), cells)


def _tagged(origin: str, lines: pa.Array) -> Sheet:
    """A field starts with its tag, and goes on in indented lines. ER ends a record."""
    text, bounds = as_bytes(lines)
    first_bytes = text.take(bounds[:-1], mode="clip")
    is_indented = np.isin(first_bytes, _SPACES) | (np.diff(bounds) == 0)
    field_starts = np.flatnonzero(~is_indented)
    field_lengths = np.diff(field_starts, append=len(lines))
    # Each tag as one number, from its two bytes.
    field_tags = first_bytes[field_starts].astype(np.uint16) << 8 | text.take(bounds[field_starts] + 1, mode="clip")
    numbers = np.flatnonzero(np.bincount(field_tags)).tolist()
    tags = [number.to_bytes(2).decode("latin-1") for number in numbers]
    is_end = field_tags == int.from_bytes(b"ER")
    record_of_field, n_records = np.cumsum(is_end), int(is_end.sum())

    def column(position: int) -> pa.Array:
        fields = np.flatnonzero(field_tags == numbers[position])
        records, lengths = record_of_field[fields], field_lengths[fields]
        if not np.diff(records, append=n_records).all():
            raise InputError(
                f"{origin}: a record does not end with ER, so the file is cut short or damaged. Export it again."
            )
        firsts = np.cumsum(lengths) - lengths
        rows = np.repeat(field_starts[fields] - firsts, lengths) + np.arange(lengths.sum())
        # Each line without its tag, as every second piece of the text.
        cuts = np.append(np.column_stack([bounds[rows], bounds[rows + 1]]), len(text))
        cuts[2 * firsts] += 2
        pieces = pa.LargeStringArray.from_buffers(len(cuts) - 1, pa.py_buffer(cuts), pa.py_buffer(text))
        n_lines = np.zeros(n_records + 1, np.int64)
        n_lines[records + 1] = lengths
        lists = pa.LargeListArray.from_arrays(np.cumsum(n_lines), pieces.take(np.arange(0, len(pieces), 2)))
        if tags[position] in _ONE_A_LINE:
            return lists
        trimmed = pa.LargeListArray.from_arrays(lists.offsets, pc.ascii_trim_whitespace(lists.values))
        return pc.binary_join(trimmed, pa.scalar(" ", pa.large_string()))

    def read(positions: list[int]) -> Cells:
        return Cells([column(position) for position in positions], lambda row: f"{origin}, record {row + 1:,}")

    # A tag is two capitals or digits. Other lines keep their place, under no name.
    return Sheet(origin, [tag if re.fullmatch("[A-Z][A-Z0-9]", tag) else "" for tag in tags], [], read)
