"""OpenAlex works, as JSON, JSON Lines or the web site's CSV."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from gpunet.errors import InputError
from gpunet.readers.cells import coded
from gpunet.readers.exports.lists import split_lists, text_columns
from gpunet.readers.exports.records import Export, Journal, Record, ids_of, issns_in, plain_id
from gpunet.readers.files import open_text
from gpunet.readers.sheet import Sheet

_SOURCE = "primary_location.source"
_COLUMNS = (
    "id",
    f"{_SOURCE}.display_name",
    f"{_SOURCE}.id",
    f"{_SOURCE}.issn",
    "publication_year",
    "referenced_works",
)
_SPACE = re.compile(r"\s*")
_ADVICE = (
    "OpenAlex gives a reference only as the id of a work, so the cited works must be in the export too. Export all "
    "works of a set of journals over many years (filter by source), with referenced_works, and not a search's results."
)


def read_openalex_csv(sheet: Sheet) -> Export:
    *about, reference_lists = text_columns(sheet, _COLUMNS)
    return _export(sheet.origin, list(zip(*(column.to_pylist() for column in about), strict=True)), reference_lists)


def read_openalex_json(path: Path, encoding: str) -> Export:
    with open_text(path, encoding, by_line=False) as text:
        content = text.read()
    about, reference_lists = [], []
    try:
        for work in _works_in(content):
            source = (work.get("primary_location") or {}).get("source") or work.get("host_venue") or {}
            described = (
                source.get("display_name"),
                source.get("id"),
                source.get("issn"),
                work.get("publication_year"),
            )
            about.append((work["id"].strip(), *(str(value or "") for value in described)))
            reference_lists.append("|".join(work.get("referenced_works") or ()))
        return _export(str(path), about, pa.array(reference_lists, pa.large_string()))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: it cannot be read as JSON ({error}). Is it cut short?") from error
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError(
            f"{path}: item {len(reference_lists) + 1:,} is no OpenAlex work, and gpunet reads no other JSON."
        ) from error


def _works_in(content: str) -> Iterator[Any]:
    """One JSON value after another: each a work, a list of works, or a page of the API's results."""
    decoder, place = json.JSONDecoder(), 0
    while (place := _SPACE.match(content, place).end()) < len(content):  # type: ignore[union-attr]
        value, place = decoder.raw_decode(content, place)
        for item in value if isinstance(value, list) else [value]:
            yield from item.get("results", [item])


def _export(origin: str, about: list[tuple[str, ...]], reference_lists: pa.Array) -> Export:
    records = [
        Record(ids_of(own_id), Journal(title.strip(), (), issns_in(issns), plain_id(source_id)), year)
        for own_id, title, source_id, issns, year in about
    ]
    citing, references = split_lists(reference_lists, "|")
    return Export(origin=origin, records=records, citing=citing, cited_ids=coded(references), advice=_ADVICE)
