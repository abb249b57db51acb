"""Scopus CSV files."""

import pyarrow.compute as pc

from gpunet.readers.cells import coded, years
from gpunet.readers.exports.lists import extract, split_lists, text_columns
from gpunet.readers.exports.records import Export, Journal, Record, ids_of, issns_in
from gpunet.readers.sheet import Sheet

_COLUMNS = ("EID", "DOI", "Source_title", "Abbreviated_Source_Title", "ISSN", "Year", "References")
# Author, A., Title (2015) Journal, 28 (4), pp. 1-9
_OLD_STYLE = (
    r"^.*?\((?P<year>[12]\d{3})\) (?P<source>[^,].*?)(?:\.?, (?:,|\(|\w{0,3}\.? ?\d|pp?\. |[IVXLC]+\b).*|\. ,.*)?$"
)
# Author A., Title, Journal, 28, 4, pp. 1-9, (2015). Where the title ends is settled by the journals that are known.
_NUMBERING = r"\w{0,3}\d[^,]{0,24}|pp?\. [^,]*|[IVXLC]+|(?i:suppl|part|spec)\b[^,]{0,16}"
_NEW_STYLE = r"^(?P<source>.+?)(?:, (?:" + _NUMBERING + r"))*, \((?P<year>[12]\d{3})\)$"
# Some exports put semicolons between a reference's authors too.
_ONLY_AN_AUTHOR = r"^[^,()\d]{1,40},? (?:\p{Lu}\. ?-?){1,4}$"
_ADVICE = 'Export with "Include references" ticked, for every article of the journals that you study.'


def read_scopus(sheet: Sheet) -> Export:
    *about, reference_lists = text_columns(sheet, _COLUMNS)
    records = [
        Record(ids_of(own_id, doi), Journal(title, (short,) if short else (), issns_in(issn)), year)
        for own_id, doi, title, short, issn, year in zip(*(column.to_pylist() for column in about), strict=True)
    ]
    citing, references = split_lists(reference_lists, "; ")
    is_reference = pc.invert(pc.match_substring_regex(references, _ONLY_AN_AUTHOR))
    citing, references = citing[is_reference.to_numpy(zero_copy_only=False)], references.filter(is_reference)
    source, year = extract(references, _NEW_STYLE)
    is_new_style = source.is_valid()
    old_year, old_source = extract(pc.if_else(is_new_style, None, references), _OLD_STYLE)
    return Export(
        origin=sheet.origin,
        records=records,
        citing=citing,
        cited_sources=coded(pc.coalesce(source, old_source)),
        cited_years=years(coded(pc.coalesce(year, old_year))),
        sources_follow_titles=is_new_style.to_numpy(zero_copy_only=False),
        advice=_ADVICE,
    )
