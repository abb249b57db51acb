"""What every export is read into, before its references are matched to journals."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gpunet.readers.cells import Coded

_ID_PREFIX = re.compile(r"^(https?://(dx\.)?doi\.org/|https?://openalex\.org/|doi:|openalex:)")


class Journal(NamedTuple):
    title: str
    abbreviations: tuple[str, ...] = ()
    issns: tuple[str, ...] = ()
    database_id: str = ""  # Two journals that differ in this are never one.


class Record(NamedTuple):
    ids: tuple[str, ...]  # Its own in the database first. A record that shares any with another is a duplicate.
    journal: Journal
    year: str


@dataclass(frozen=True, kw_only=True)
class Export:
    """The arrays have an entry for each reference. It is known by a work's id, by a source's name, or both."""

    origin: str
    records: Sequence[Record]
    citing: np.ndarray
    cited_ids: Coded | None = None
    cited_sources: Coded | None = None
    cited_years: np.ndarray | None = None
    # Whether a source's name is only the end of its text, after some comma.
    sources_follow_titles: np.ndarray | None = None
    advice: str  # What to export instead, if almost nothing resolves.


def plain_id(text: str) -> str:
    """The same for a DOI or an OpenAlex id however it is written."""
    return _ID_PREFIX.sub("", text.strip().encode().lower().decode())  # As in DOIs, only ASCII has case.


def ids_of(*texts: str) -> tuple[str, ...]:
    return tuple(filter(None, map(plain_id, texts)))


def issns_in(text: str) -> tuple[str, ...]:
    return tuple(first + last for first, last in re.findall(r"\b(\d{4})-?(\d{3}[\dX])\b", text.upper()))


def spellings_of(cell: str) -> tuple[str, ...]:
    """The ids of one work. OpenCitations lists several, as in "omid:br/1 doi:10.1/a"."""
    return ids_of(*cell.split()) if " " in cell and cell.count(":") > 1 else ids_of(cell)


def works_with(ids: Coded, work_of_id: Mapping[str, int]) -> np.ndarray:
    """For each row, the work that has its id, or -1."""
    cells = pc.ascii_lower(ids.values)
    if pc.any(pc.invert(pc.starts_with(cells, "10."))).as_py():  # Bare DOIs have no prefix to remove.
        cells = pc.replace_substring_regex(cells, _ID_PREFIX.pattern, "")
    places = pc.index_in(cells, pa.array(work_of_id.keys(), cells.type)).fill_null(-1).to_numpy()
    works = np.array([*work_of_id.values(), -1])[np.append(places, -1)]
    for code in pc.indices_nonzero(pc.match_substring(cells, " ")).to_pylist():
        works[code] = next((work_of_id[i] for i in spellings_of(ids.values[code].as_py()) if i in work_of_id), -1)
    return works[ids.codes]
