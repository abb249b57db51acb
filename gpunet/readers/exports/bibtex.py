"""BibTeX files from Web of Science and Scopus."""

import itertools
import logging
import re
from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gpunet.errors import InputError
from gpunet.readers.exports.export import Export
from gpunet.readers.exports.records import References
from gpunet.readers.exports.scopus import SCOPUS
from gpunet.readers.exports.web_of_science import WEB_OF_SCIENCE
from gpunet.readers.exports.wos_references import parse_wos_references
from gpunet.readers.files import File, open_text
from gpunet.readers.lists import split_lists
from gpunet.readers.sheet import frame_sheet

ENTRY = re.compile(r"^[ \t\ufeff]*@(?!comment|string|preamble)(\w+) ?\{(?:[^=\n]*,(?=\s*$)|[^=,\n]*,)", re.I | re.M)
_MARKUP = re.compile(r"\\([&%$#_])|\{([][])\}|\\text(?:less|greater)|[{}]")
# A long run of text that has none of BibTeX's signs, and does not lead up to a field's name.
_PROSE = re.compile(r'([{}"=\\])([^{}"=\\@]{100,}+)(?!=)')
_SET_ASIDE = re.compile("\0(\\d+)\0")
_IN_AN_INSTITUTION = re.compile(r"\b(Univ|Inst|Dept|Coll|Ctr|Lab|Acad|Museum|Hosp|Sch|Fac|Natl)\b|\d", re.IGNORECASE)
_COMMON = {"doi": "doi", "year": "year", "volume": "volume", "page": "pages", "issn": "issn", "authors": "author"}

# It logs each entry that it cannot parse, and gpunet raises an error for the first.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())


def _parse_wos_references(cells: pa.Array) -> References:
    """Each is on a line of its own, and ends with a full stop."""
    works, texts = split_lists(cells, "\n")
    return parse_wos_references(works, pc.replace_substring_regex(texts, r"\.$", ""))


_WEB_OF_SCIENCE = replace(
    WEB_OF_SCIENCE,
    columns=_COMMON
    | {
        "id": "unique-id",
        "early_year": "earlyaccessdate",
        "journal": "journal",
        "series": "series",
        "iso_abbreviation": "journal-iso",
        "eissn": "eissn",
        "references": "cited-references",
        "n_references": "number-of-cited-references",
        "author_keywords": "keywords",
        "index_keywords": "keywords-plus",
        "addresses": "affiliation",
        "institutions": "affiliations",
    },
    parse_references=_parse_wos_references,
)
_SCOPUS = replace(
    SCOPUS,
    columns=_COMMON
    | {
        "id": "eid",
        "journal": "journal",
        "iso_abbreviation": "abbrev_source_title",
        "references": "references",
        "author_keywords": "author_keywords",
        "index_keywords": "keywords",
        "addresses": "affiliations affiliation",
    },
)
_OTHER = replace(
    _SCOPUS,
    name="BibTeX",
    columns={**_SCOPUS.columns, "author_keywords": "author_keywords keywords", "index_keywords": ""},
    advice="Export the records from Web of Science or Scopus, with their cited references.",
)


class _WithoutProse:
    """Text with a number in place of each long passage, as bibtexparser would stop at every comma of a reference."""

    def __init__(self, text: str) -> None:
        self._passages: list[str] = []
        self.text = _PROSE.sub(self._set_aside, text.replace("\0", ""))

    def restored(self, part: str) -> str:
        return _SET_ASIDE.sub(lambda found: self._passages[int(found[1])], part) if "\0" in part else part

    def line_in_file(self, line: int) -> int:
        return self.restored("\n".join([*self.text.split("\n")[:line], ""])).count("\n") + 1

    def _set_aside(self, found: re.Match[str]) -> str:
        self._passages.append(found[2])
        return f"{found[1]}\0{len(self._passages) - 1}\0"


def open_bibtex(path: File, encoding: str) -> Export:
    import bibtexparser

    with open_text(path, encoding) as text:
        content = text.read().replace("\xa0", " ")
    # Scopus makes keys from authors' names, so they repeat and may hold commas. Numbers take their place.
    numbers = itertools.count()
    short = _WithoutProse(ENTRY.sub(lambda entry: f"@{entry[1]}{{{next(numbers)},", content))
    library = bibtexparser.parse_string(short.text)
    entries: list[Any] = list(library.entries)
    for block in library.failed_blocks:
        if block.ignore_error_block is None:
            raise InputError(
                f"{path}, line {short.line_in_file(block.start_line or 0):,}: this entry cannot be read as BibTeX. "
                "Is it cut short, or is a brace not closed?"
            )
        entries.append(block.ignore_error_block)  # It only gives a field twice.
    table = pd.DataFrame([_fields_of(entry, short) for entry in entries if hasattr(entry, "fields")])
    database = _OTHER
    if "unique-id" in table or "cited-references" in table:
        database = _WEB_OF_SCIENCE
    elif "scopus" in content[:10_000].lower():
        database = _SCOPUS
    return Export(frame_sheet(str(path), table.columns, table), database)


def _fields_of(entry: Any, short: _WithoutProse) -> dict[str, Any]:
    fields: dict[str, Any] = {field.key.lower(): _plain(short.restored(str(field.value))) for field in entry.fields}
    for name in fields.keys() - {"cited-references"}:
        if name == "affiliation" and "unique-id" in fields:
            fields[name] = "; ".join(map(_without_authors, re.split(r"\.\n\s*", fields[name])))
        fields[name] = " ".join(fields[name].split())
    fields["author"] = fields.get("author", "").replace(" and ", "; ")
    fields.setdefault("journal", fields.get("booktitle"))
    if eid := re.search(r"2-s2\.0-\d+", fields.get("url", "")):
        fields["eid"] = eid[0]
    return fields


def _without_authors(address: str) -> str:
    """Web of Science puts them first, with no brackets: "Doe, Jo; Roe, Al B., Univ Amber, Town, Chile"."""
    parts = " ".join(address.split()).rpartition("; ")[2].split(", ")
    # Older records name no authors.
    has_authors = "; " in address or (len(parts) > 3 and not _IN_AN_INSTITUTION.search(", ".join(parts[:2])))
    return ", ".join(parts[2:] if has_authors else parts)


def _plain(text: str) -> str:
    """Without the braces and backslashes that protect signs from LaTeX."""
    if not any(sign in text for sign in "\\{}"):
        return text
    signs = {"\\textless": "<", "\\textgreater": ">"}
    return _MARKUP.sub(lambda found: found[1] or found[2] or signs.get(found[0], ""), text)
