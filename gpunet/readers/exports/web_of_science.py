"""Web of Science, as tagged text or tab-delimited."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gpunet.errors import InputError
from gpunet.readers.cells import Coded, coded, years
from gpunet.readers.exports.lists import extract, split_lists, text_columns
from gpunet.readers.exports.records import Export, Journal, Record, ids_of, issns_in
from gpunet.readers.files import open_text
from gpunet.readers.sheet import Sheet

_TAGS = ("UT", "DI", "SO", "SE", "J9", "JI", "SN", "EI", "PY", "EA", "CR")
_FIELD = re.compile(rf"\n({'|'.join(_TAGS)}|ER)\b ?(.*(?:\n  .*)*)")
# Author, year, source, and then any of volume, page and DOI. The author or the year may be missing.
_NUMBERING = r"V\w*\d|V[IVXLC]+\b|P\w{0,3}\d|p\w*\d|p[IVXLCivxlc]+\b|DOI |ARTN |UNSP |PII |\[?arXiv"
_DATED = r"^(?:.*?, )??(?P<year>[12]\d{3}), (?P<source>.+?)(?:, (?:" + _NUMBERING + r").*)?$"
_UNDATED = r"^[^,]*, (?P<source>\D[^,]*)"
_ADVICE = 'Export "Full Record and Cited References" for every article of the journals that you study.'


def is_web_of_science(start: str) -> bool:
    return bool(re.match(r"\s*(FN |PT [A-Z]\s*\n)", start)) or {"SO", "UT"} <= set(start.partition("\n")[0].split("\t"))


def read_web_of_science(path: Path, encoding: str) -> Export:
    with open_text(path, encoding) as text:
        first = text.readline()
        is_tabbed = first.count("\t") > 1
        works = list(_tabbed(path, first, text) if is_tabbed else _tagged(path, text.read()))
    return _export(str(path), works, "; " if is_tabbed else "\n")


def read_web_of_science_sheet(sheet: Sheet) -> Export:
    """The tab-delimited form, after a spreadsheet has saved it in another."""
    rows = zip(*(column.to_pylist() for column in text_columns(sheet, _TAGS)), strict=True)
    return _export(sheet.origin, [dict(zip(_TAGS, row, strict=True)) for row in rows], "; ")


def _export(origin: str, works: list[dict[str, str]], separator: str) -> Export:
    citing, references = split_lists(pa.array([work.get("CR", "") for work in works], pa.large_string()), separator)
    year, source = _years_and_sources(references)
    after_doi = pc.split_pattern(references, "DOI ", max_splits=1, reverse=True)
    dois = pc.ascii_trim(_item(after_doi, 1), "[]")
    return Export(
        origin=origin,
        records=[_record(work) for work in works],
        citing=citing,
        cited_ids=Coded(np.arange(len(dois), dtype=np.int32), dois),
        cited_sources=coded(source),
        cited_years=years(coded(year)),
        advice=_ADVICE,
    )


def _years_and_sources(references: pa.Array) -> tuple[pa.Array, pa.Array]:
    """Splitting at commas is ten times as quick as a pattern, and does for nearly all references."""
    parts = pc.split_pattern(references, ", ", max_splits=3)
    year, source, rest = (_item(parts, place) for place in (1, 2, 3))
    has_year = pc.and_(pc.equal(pc.binary_length(year), 4), pc.and_(pc.ascii_is_decimal(year), source.is_valid()))
    is_usual = pc.and_(has_year, pc.match_substring_regex(rest, f"^(?:{_NUMBERING})").fill_null(True)).fill_null(False)
    is_odd = pc.invert(is_usual)
    odd = references.filter(is_odd)
    odd_year, odd_source = extract(odd, _DATED)
    odd_source = pc.coalesce(odd_source, extract(odd, _UNDATED)[0])
    return pc.replace_with_mask(year, is_odd, odd_year), pc.replace_with_mask(source, is_odd, odd_source)


def _item(lists: pa.Array, place: int) -> pa.Array:
    """Of each list; null where it is too short."""
    starts = lists.offsets.to_numpy()
    return lists.values.take(pa.array(starts[:-1] + place, mask=np.diff(starts) <= place))


def _record(work: dict[str, str]) -> Record:
    journal = _journal(*(work.get(tag, "") for tag in ("SO", "SE", "J9", "JI", "SN", "EI")))
    return Record(ids_of(work.get("UT", ""), work.get("DI", "")), journal, work.get("PY") or work.get("EA", ""))


@functools.lru_cache(2**16)
def _journal(*fields: str) -> Journal:
    title, series, short, iso, issn, eissn = (" ".join(field.split()) for field in fields)
    # A volume of a series is cited by the name of the series.
    return Journal(series or title, tuple(filter(None, (short, iso))), issns_in(f"{issn} {eissn}"))


def _tabbed(path: Path, header: str, lines: TextIO) -> Iterator[dict[str, str]]:
    """Quotes mean nothing here, so this is no CSV."""
    tags = header.rstrip().split("\t")
    wanted = [(tag, tags.index(tag)) for tag in _TAGS if tag in tags]
    for number, line in enumerate(lines, 2):
        if line.strip() and line != header:
            cells = line.rstrip("\n").split("\t")
            if len(cells) <= max(place for _, place in wanted) or any(map(str.strip, cells[len(tags) :])):
                raise InputError(
                    f"{path}, line {number:,}: it has {len(cells)} fields and the "
                    f"header {len(tags)}. Export the file again."
                )
            yield {tag: cells[place] for tag, place in wanted}


def _tagged(path: Path, text: str) -> Iterator[dict[str, str]]:
    work: dict[str, str] = {}
    for tag, value in _FIELD.findall(text):
        if tag == "ER":
            yield work
            work = {}
        elif tag in work:
            break
        else:
            work[tag] = value
    if work:
        raise InputError(
            f"{path}: a record does not end with ER, so the file is cut short or damaged. Export it again."
        )
