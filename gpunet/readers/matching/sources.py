"""Matches each cited source to a journal, and keeps the evidence."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gpunet.readers.cells import BLANK, coded, encoded
from gpunet.readers.exports.records import References
from gpunet.readers.matching.journals import Journals
from gpunet.readers.matching.titles import Fit, Titles
from gpunet.readers.matching.volumes import Numbered, judge, numbered
from gpunet.readers.names import Aliases, name_keys

NONE, SEVERAL = -1, -2  # In place of a journal's number.
_LEAST_FOLLOWING = 0.8  # Of the references that either follow a journal's volumes or stray from them.
_FEWEST_VOLUMES = 3  # So many different volumes must follow, as one may by chance.
_FEWEST_RECORDS = 2
_FITS = {
    Fit.TITLE: "abbreviates the title",
    Fit.MAIN_TITLE: "fits the title without its subtitle or article",
    Fit.WHOLE_WORD: "is the title without its subtitle or article",
    Fit.PART: "is part of the title",
    Fit.ANY_WORD: "is a word of the title",
    Fit.INITIALS: "has the title's initials",
}


class Sources(NamedTuple):
    """The cited sources, with the spellings of one name as one."""

    of_reference: np.ndarray  # BLANK where a reference names none.
    names: list[str]
    journals: np.ndarray  # For each source, its journal's number, NONE or SEVERAL.
    evidence: dict[int, str]  # For those that were matched by more than an exact name, or were turned down.
    candidates: dict[int, list[int]]  # The journals that an unmatched source might be.


class _Tally(NamedTuple):
    """Of the references to one source that have a year and a volume, against one journal."""

    references: int
    following: int
    straying: int
    contradicting: int
    volumes_following: int
    records: int


def match_sources(references: References, journals: Journals, records: Numbered, aliases: Aliases) -> Sources:
    of_reference, names, keys = _distinct_sources(references, journals, aliases)
    sources = Sources(of_reference, names, np.full(len(names), NONE, np.int32), {}, {})
    titles, fits = Titles(journals.titles), {}
    for source, (name, key) in enumerate(zip(names, keys, strict=True)):
        if len(exact := journals.with_key(key)) == 1:
            [sources.journals[source]] = exact
        elif exact:
            sources.journals[source] = SEVERAL
            sources.evidence[source], sources.candidates[source] = "several journals have this name", sorted(exact)
        elif key not in aliases.unmatched and (fitting := titles.fitting(name)):
            fits[source] = fitting
    tallies = _tally(fits, references, sources, records) if fits else {}
    for source, fitting in fits.items():
        _decide(sources, source, fitting, {journal: tallies[source, journal] for journal in fitting})
    return sources


def _distinct_sources(
    references: References, journals: Journals, aliases: Aliases
) -> tuple[np.ndarray, list[str], list[str]]:
    """Each reference's source, and each source's commonest spelling and key."""
    cited = references.sources.through(coded(references.sources.values))
    if references.source_follows_title.any():
        follows_title = np.zeros(len(cited.values) + 1, bool)
        follows_title[cited.codes[references.source_follows_title]] = True
        texts = zip(cited.values.to_pylist(), follows_title.tolist(), strict=False)
        cited = cited.recoded(
            pa.array([journals.source_at_end(t) if at_end else t for t, at_end in texts], pa.string())
        )
    uses = np.bincount(cited.codes + 1, minlength=len(cited.values) + 1)[1:]
    in_order = pc.sort_indices(cited.values).to_numpy()
    commonest_first = in_order[np.argsort(-uses[in_order], kind="stable")][: np.count_nonzero(uses)]
    spellings = cited.values.take(commonest_first)
    by_key = encoded(name_keys(spellings))
    source_of_spelling = np.full(len(cited.values) + 1, BLANK, np.int32)
    source_of_spelling[commonest_first] = by_key.codes
    names = spellings.take(np.unique(by_key.codes, return_index=True)[1]).to_pylist()
    keys = list(map(journals.key, names)) if aliases else by_key.values.to_pylist()
    return source_of_spelling[cited.codes], names, keys


def _tally(
    fits: dict[int, dict[int, Fit]], references: References, sources: Sources, records: Numbered
) -> dict[tuple[int, int], _Tally]:
    """By source and journal."""
    pairs = [(source, journal) for source, fitting in fits.items() for journal in fitting]
    pair_sources, pair_journals = np.array(pairs).T
    named, _ = _cited_places(references, np.append(sources.journals, NONE)[sources.of_reference], pair_journals)
    known = Numbered(*map(np.append, records, named))

    # Each place that a source is cited for, once for every journal that the source might be.
    places, times_cited = _cited_places(references, sources.of_reference, pair_sources)
    firsts = np.searchsorted(places.owners, pair_sources)
    sizes = np.searchsorted(places.owners, pair_sources, "right") - firsts
    pair = np.repeat(np.arange(len(pairs)), sizes)
    rows = (firsts - np.cumsum(sizes) + sizes)[pair] + np.arange(len(pair))
    cited = places.take(rows)._replace(owners=pair_journals[pair])
    verdicts = judge(cited, records, known)

    counts = [np.bincount(pair, times_cited[rows] * chosen, len(pairs)) for chosen in (True, *verdicts[:3])]
    volumes_following = np.unique((pair << 32 | cited.volumes)[verdicts.follows]) >> 32
    counts += [np.bincount(chosen, minlength=len(pairs)) for chosen in (volumes_following, pair[verdicts.is_a_record])]
    return dict(zip(pairs, map(_Tally._make, np.transpose(counts).astype(int).tolist()), strict=True))


def _cited_places(references: References, owners: np.ndarray, wanted: np.ndarray) -> tuple[Numbered, np.ndarray]:
    """Each year, volume and page that the references to these journals or sources give, in order, and how often."""
    rows = np.flatnonzero(np.isin(owners, wanted, kind="table"))
    cited = numbered(owners[rows], references.years[rows], *references.take(rows).volumes_and_pages())
    return cited.distinct()


def _is_borne_out(fit: Fit, tally: _Tally) -> bool:
    if fit <= Fit.MAIN_TITLE:
        return tally.contradicting <= tally.references / 2
    if tally.records >= _FEWEST_RECORDS and tally.following > tally.straying:
        return True
    if fit == Fit.ANY_WORD:  # Many journals are called by one such word, and some have the same volumes by chance.
        return False
    enough = 1 if fit == Fit.WHOLE_WORD else _FEWEST_VOLUMES
    mostly_follow = tally.following >= max(_LEAST_FOLLOWING * (tally.following + tally.straying), tally.references / 2)
    return tally.volumes_following >= enough and mostly_follow


def _decide(sources: Sources, source: int, fitting: dict[int, Fit], tallies: dict[int, _Tally]) -> None:
    passing = [journal for journal, fit in fitting.items() if _is_borne_out(fit, tallies[journal])]
    # A journal whose whole title fits comes before its offshoots, which add a subtitle to it.
    passing = [journal for journal in passing if fitting[journal] == Fit.TITLE] or passing
    if len(passing) == 1:
        tally = tallies[passing[0]]
        sources.journals[source] = passing[0]
        sources.evidence[source] = _FITS[fitting[passing[0]]]
        if tally.following:
            sources.evidence[source] += f"; {tally.following:,} of {tally.references:,} volumes follow the journal's"
        if tally.records:
            sources.evidence[source] += f"; {tally.records:,} records have the cited year, volume and page"
    elif passing:
        sources.evidence[source], sources.candidates[source] = "several journals fit", sorted(passing)
    else:
        sources.evidence[source] = "years and volumes do not bear out the name"
        sources.candidates[source] = sorted(fitting, key=lambda j: (fitting[j], -tallies[j].following, j))
