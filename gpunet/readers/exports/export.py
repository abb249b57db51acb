"""Turns a database's sheet into records, and checks them against what the sheet itself says."""

import functools
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gpunet.errors import InputError
from gpunet.readers.cells import BLANK, NOT_AVAILABLE, Coded, coded
from gpunet.readers.columns import position_of
from gpunet.readers.exports.ids import ids_in, issns_in, plain_ids
from gpunet.readers.exports.records import Items, Journal, Records, References, Work, blanks
from gpunet.readers.lists import is_list, joined, split_lists, whole_numbers
from gpunet.readers.sheet import Sheet

_OF_A_JOURNAL = ("journal", "series", "abbreviation", "iso_abbreviation", "issn", "eissn", "journal_id", "kind")
_OF_A_WORK = ("id", "doi", "year", "early_year", "volume", "page", *_OF_A_JOURNAL)
_MISSING, _LONGEST_MISSING = pa.array(NOT_AVAILABLE, pa.large_string()), max(map(len, NOT_AVAILABLE))
# A file of this many records and no reference was exported without them, whatever its columns are.
_FEWEST_TO_JUDGE = 10


@dataclass(frozen=True, kw_only=True)
class Database:
    """How to read the exports of one database, in one format.

    `columns` gives the names that each field may have, best first, with spaces between them. The fields are:
    - of a work: id, doi, year, early_year, volume, page;
    - of its journal: journal, series, abbreviation, iso_abbreviation, issn, eissn, journal_id, kind (S: a series);
    - references, and n_references if their number is stated;
    - lists of items: author_keywords, index_keywords, authors, institutions, countries and addresses. The ids of
      a list's items, in the same order, are in a field such as authors_ids.
    """

    name: str
    columns: Mapping[str, str]
    advice: str  # What to export, to get references that can be used.
    parse_references: Callable[[pa.Array], References] | None = None
    recognises: Callable[[set[str]], bool] = lambda names: False  # By the folded names of a table's columns.
    separator: str = ";"  # Between the items in a cell.
    # For the lists that take more than splitting their own column. None says that the export has no such items.
    parse_items: Mapping[str, Callable[["Export"], Items | None]] = field(default_factory=dict)


class Export:
    """A sheet with a row for each work. Columns are read when they are first asked for."""

    def __init__(self, sheet: Sheet, database: Database) -> None:
        self.sheet, self.database, self.origin = sheet, database, sheet.origin
        self._columns: dict[str, pa.Array] = {}
        self._is_record: np.ndarray | None = None

    def records(self, needs: Collection[str]) -> Records:
        """`needs` names the lists to parse: "references", or fields of items."""
        self._read([*_OF_A_WORK, "n_references", *needs])
        if not (works := self._works()):
            raise InputError(f"{self.origin}: this {self.database.name} export has no records.")
        items = {name: found for name in needs if name != "references" and (found := self.items(name))}
        records = Records(origin=self.origin, advice=self.database.advice, works=works, items=items)
        if "references" not in needs:
            return records
        references, discrepancies = self._checked_references()
        return replace(records, references=references, discrepancies=discrepancies)

    def has(self, name: str) -> bool:
        return self._position(name) is not None

    def cells(self, name: str) -> pa.Array:
        """Each work's text or, where the format keeps items apart, its list. Blanks if there is no such column."""
        self._read([name])
        assert self._is_record is not None
        if name in self._columns:
            return self._columns[name]
        return pa.repeat(pa.scalar("", pa.large_string()), int(self._is_record.sum()))

    def text(self, name: str) -> pa.Array:
        return pc.utf8_trim_whitespace(joined(self.cells(name), " ")).fill_null("")

    def items(self, name: str) -> Items | None:
        """None if the export has no such field."""
        if name in self.database.parse_items:
            return self.database.parse_items[name](self)
        return self.split(name) if self.has(name) else None

    def split(self, name: str, cells: pa.Array | None = None) -> Items:
        """A column's items, or those of `cells` in its place. They get ids in works that list as many ids as names."""
        works, names = split_lists(self.cells(name) if cells is None else cells, self.database.separator)
        ids = blanks(len(works))
        if self.has(f"{name}_ids"):
            id_works, id_texts = split_lists(self.cells(f"{name}_ids"), self.database.separator)
            n_works = len(self.cells(name))
            is_paired = np.bincount(works, minlength=n_works) == np.bincount(id_works, minlength=n_works)
            paired = coded(id_texts.filter(is_paired[id_works]))
            ids = Coded(np.full(len(works), BLANK, np.int32), paired.values)
            ids.codes[is_paired[works]] = paired.codes
        return Items(works, coded(names), ids)

    def _position(self, name: str) -> int | None:
        return position_of(self.sheet.header, self.database.columns.get(name, ""))

    def _read(self, names: Sequence[str]) -> None:
        """In one pass over the file. The first call settles which rows are records, and which are blank."""
        places = {n: place for n in names if n not in self._columns and (place := self._position(n)) is not None}
        positions = sorted(set(places.values()))
        if not positions and self._is_record is None:
            raise InputError(f"{self.origin}: this {self.database.name} export has no records.")
        if not positions:
            return
        try:
            columns = dict(zip(positions, map(_as_text, self.sheet.read(positions).columns), strict=True))
        except (pa.ArrowNotImplementedError, pa.ArrowInvalid) as error:
            raise InputError(f"{self.origin}: a column holds something other than text or lists ({error}).") from error
        if self._is_record is None:
            self._is_record = _are_records(columns, self.sheet.header)
        for name, place in places.items():
            self._columns[name] = columns[place] if self._is_record.all() else columns[place].filter(self._is_record)

    def _works(self) -> list[Work]:
        dois = plain_ids(self.text("doi"))
        dois = pc.if_else(pc.starts_with(dois, "10."), dois, "")  # Works that share "none" are no duplicates.
        ids = [
            (*ids_in(own), doi) if doi else ids_in(own)
            for own, doi in zip(plain_ids(self.text("id")).to_pylist(), dois.to_pylist(), strict=True)
        ]
        about_journal = (self.text(name).to_pylist() for name in _OF_A_JOURNAL)
        journals = map(functools.partial(_journal, self.database.name), *about_journal)
        years = pc.if_else(pc.equal(self.text("year"), ""), self.text("early_year"), self.text("year"))
        rest = (column.to_pylist() for column in (years, self.text("volume"), self.text("page")))
        return list(map(Work, ids, journals, *rest))

    def _checked_references(self) -> tuple[References, Counter[str]]:
        parse, cells = self.database.parse_references, self.cells("references")
        references = parse(cells) if parse else None
        listed = np.bincount(references.works, minlength=len(cells)) if references else np.zeros(len(cells))
        stated = whole_numbers(self.text("n_references"))
        if references:  # bibliometrix counts the semicolons between authors in Scopus's newer style.
            stated = np.where(
                np.isin(np.arange(len(cells)), references.works[references.source_follows_title]), np.nan, stated
            )
        n_stated = int(np.nansum(stated, dtype=float))
        if np.isnan(stated).all():
            should_have_some = not self.has("references") or len(cells) >= _FEWEST_TO_JUDGE
        else:
            should_have_some = n_stated > 0
        if references is None or (should_have_some and not listed.any()):
            raise InputError(
                f"{self.origin}: the records of this {self.database.name} export have no references. "
                f"{self.database.advice} Networks of keywords or authors need none."
            )
        n_missing = int(np.nansum(np.maximum(stated - listed, 0)))
        if n_missing > n_stated / 2:
            raise InputError(
                f"{self.origin}: its records say that they have {n_stated:,} references, but only "
                f"{n_stated - n_missing:,} of them can be found. Was the file edited or cut? {self.database.advice}"
            )
        n_silent = 0 if np.isnan(stated).all() else int((np.isnan(stated) & (listed == 0)).sum())
        return references, Counter(
            {
                "References that are missing, going by the numbers that the records state": n_missing,
                "References beyond the numbers that the records state": int(np.nansum(np.maximum(listed - stated, 0))),
                "Records that seem to have been exported without their references": n_silent,
            }
        )


def _as_text(column: Any) -> pa.Array:
    column = column if is_list(column) else column.cast(pa.large_string())
    column = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
    if is_list(column):
        return column
    short = column.filter(pc.binary_length(column).fill_null(0).to_numpy() <= _LONGEST_MISSING)
    if short.null_count or pc.is_in(short, _MISSING).true_count:  # Else the column is not copied.
        return pc.if_else(pc.is_in(column, _MISSING), "", column).fill_null("")
    return column


def _are_records(columns: Mapping[int, pa.Array], header: Sequence[str]) -> np.ndarray:
    """Not the blank rows, nor the header again where files were joined."""
    texts = {place: column for place, column in columns.items() if not is_list(column)} or columns
    is_filled, header_cells = False, 0
    for place, column in texts.items():
        column = joined(column, "").fill_null("")
        is_filled = is_filled | (pc.binary_length(column).to_numpy() > 0)
        header_cells = header_cells + pc.equal(column, pa.scalar(header[place], column.type)).to_numpy(
            zero_copy_only=False
        )
    return np.asarray(is_filled & (header_cells < 2))


@functools.lru_cache(2**16)
def _journal(database: str, *fields: str) -> Journal:
    tidied = (unicodedata.normalize("NFC", " ".join(field.split())) for field in fields)
    title, series, short, iso, issn, eissn, own_id, kind = tidied
    # OpenCitations writes a journal as "Title [issn:1234-5678 omid:br/1]".
    if described := re.fullmatch(r"(.*?) ?\[(\w+:.*)\]", title):
        title, issn = described.groups()
    own_id = own_id.lower().rpartition("/")[2]
    # A volume of a series is cited by the name of the series, which some records give only in abbreviated form.
    if kind == "S":
        series = series or short or iso
    return Journal(
        series or title, tuple(filter(None, (short, iso))), issns_in(issn) + issns_in(eissn), own_id, database
    )
