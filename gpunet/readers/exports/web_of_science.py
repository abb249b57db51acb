"""Web of Science, as tagged text or tab-delimited."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

import pyarrow as pa
import pyarrow.compute as pc

from gpunet.errors import InputError
from gpunet.readers.cells import coded, years
from gpunet.readers.exports.lists import extract, split_lists
from gpunet.readers.exports.records import Export, Journal, Record, ids_of, issns_in
from gpunet.readers.files import open_text

_TAGS = ("UT", "DI", "SO", "SE", "J9", "JI", "SN", "EI", "PY", "EA", "CR")
_FIELD = re.compile(rf"\n({'|'.join(_TAGS)}|ER)\b ?(.*(?:\n  .*)*)")
# Author, year, source, and then any of volume, page and DOI. The author or the year may be missing.
_AFTER_SOURCE = r"(?:, (?:V\w*\d|V[IVXLC]+\b|P\w{0,3}\d|p\w*\d|p[IVXLCivxlc]+\b|DOI |ARTN |UNSP |PII |\[?arXiv).*)?$"
_DATED = r"^(?:.*?, )??(?P<year>[12]\d{3}), (?P<source>.+?)" + _AFTER_SOURCE
_UNDATED = r"^[^,]*, (?P<source>\D[^,]*)"
_ADVICE = 'Export "Full Record and Cited References" for every article of the journals that you study.'


def is_web_of_science(start: str) -> bool:
    return bool(re.match(r"\s*(FN |PT [A-Z]\s*\n)", start)) or {"SO", "UT"} <= set(start.partition("\n")[0].split("\t"))


def read_web_of_science(path: Path, encoding: str) -> Export:
    with open_text(path, encoding) as text:
        first = text.readline()
        is_tabbed = first.count("\t") > 1
        works = list(_tabbed(path, first, text) if is_tabbed else _tagged(path, text.read()))
    citing, references = split_lists(
        pa.array([work.get("CR", "") for work in works], pa.large_string()), "; " if is_tabbed else "\n"
    )
    distinct = pc.dictionary_encode(references)
    texts, places = distinct.dictionary, distinct.indices.to_numpy()
    year, source = extract(texts, _DATED)
    source = pc.coalesce(source, extract(pc.if_else(source.is_null(), texts, None), _UNDATED)[0])
    (doi,) = extract(texts, r"DOI \[?(?:DOI )?(?P<doi>10\.[^ ,\]]+)")
    return Export(
        origin=str(path),
        records=[_record(work) for work in works],
        citing=citing,
        cited_ids=coded(doi).take(places),
        cited_sources=coded(source).take(places),
        cited_years=years(coded(year))[places],
        advice=_ADVICE,
    )


def _record(work: dict[str, str]) -> Record:
    own_id, doi, title, series, short, iso, issn, eissn, year, early = (
        " ".join(work.get(tag, "").split()) for tag in _TAGS[:-1]
    )
    # A volume of a series is cited by the name of the series.
    journal = Journal(series or title, tuple(filter(None, (short, iso))), issns_in(f"{issn} {eissn}"))
    return Record(ids_of(own_id, doi), journal, year or early)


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
