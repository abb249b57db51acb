"""Cuts dated data by years."""

from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np

from gpunet.data.account import Account
from gpunet.data.build import from_rows
from gpunet.data.network import Corpus, Network, Rows
from gpunet.errors import InputError
from gpunet.words import counted


def cut_into_periods(
    data: Network, window: int, citation_window: int | None, years: tuple[int, int] | None = None
) -> tuple[dict[str, Network], Account]:
    """The networks by label, each with only the nodes that it has, and what was left out on the way."""
    if data.years is None:
        raise InputError(
            "A timeline needs years, and this data has none. Name a column of years or dates with the year "
            "option (--year COLUMN), or give one file for each period."
        )
    account = data.account.copy()
    cutter = _Cutter(data, years, citation_window, account)
    periods = {}
    for start in range(cutter.first, cutter.last + 1, window):
        end = min(start + window - 1, cutter.last)
        label = f"{start}-{end}" if end > start else f"{start}"
        network = cutter.between(start, end, Account(data.account.files, paths=data.account.paths))
        if network is not None and network.matrix.nnz:
            periods[label] = network
        elif network is not None:
            account.note(f"The period {label} has no links, and is left out.")
    if data.article_counts:
        account.note("The given numbers of articles are for all years together, so the periods do not use them.")
    if years is not None or citation_window is not None:
        account.kept = Counter()  # It would count what has been left out since.
    return periods, account


def within_years(data: Network, years: tuple[int, int] | None = None, citation_window: int | None = None) -> Network:
    """Only what was published in these years, both included, and only references at most this many years old."""
    if data.years is None:
        raise InputError(
            "This data has no years. Name a column of years or dates with the year option (--year COLUMN)."
        )
    account = data.account.copy()
    cutter = _Cutter(data, years, citation_window, account)
    network = cutter.between(cutter.first, cutter.last, account)
    if network is None or not network.matrix.nnz:
        within = "" if citation_window is None else " within the citation window"
        raise InputError(f"No links are left from the years {cutter.first} to {cutter.last}{within}.")
    account.kept = Counter(network.sizes())
    return replace(network, article_counts=data.article_counts)


class _Cutter:
    """Cuts the rows that were summed if the data kept them, as only they have cited years. Else it cuts articles."""

    def __init__(
        self, data: Network, years: tuple[int, int] | None, citation_window: int | None, account: Account
    ) -> None:
        assert data.years is not None
        first, last = years or data.years
        self.first, self.last = max(first, data.years[0]), min(last, data.years[1])
        if self.first > self.last:
            raise InputError(
                "The data is from {} to {}, so nothing is left from {} to {}.".format(*data.years, first, last)
            )
        self._data, self._rows, self._citation_window = data, data.dated_rows, citation_window
        self._years = _years_to_cut_by(data)
        self._published = data.citable_articles() if isinstance(data, Corpus) else None
        self._sentences = [data.construction]
        account.leave_out(
            np.isnan(self._years).sum(), data.nouns.events if self._rows is None else "rows", "without a year"
        )
        if years is not None:
            dated, what = (data.article_years, data.nouns.events) if isinstance(data, Corpus) else (self._years, "rows")
            assert dated is not None
            account.leave_out(((dated < first) | (dated > last)).sum(), what, "from other years")
            span = f"years {self.first} to {self.last} were" if self.last > self.first else f"year {self.first} was"
            self._sentences.append(f"Only the {span} used.")
        if citation_window is not None:
            self._keep_recent_references(citation_window, account)

    def between(self, first: int, last: int, account: Account) -> Network | None:
        data, rows = self._data, self._rows
        chosen = (self._years >= first) & (self._years <= last)
        if rows is not None and rows.articles is None:
            chosen &= rows.targets >= 0
        if not chosen.any():
            return None
        if rows is None:
            assert isinstance(data, Corpus)
            network: Network = _of_articles(data, np.flatnonzero(chosen), account)
        else:
            network = _of_rows(data, rows.take(chosen), account)
        fields: dict[str, Any] = {"construction": " ".join(filter(None, self._sentences))}
        fields["article_counts"] = {}  # Those of all the years are wrong for one period.
        if self._published is not None:
            earliest = None if self._citation_window is None else first - self._citation_window
            fields["published"] = self._published.loc[:, slice(earliest, last)]
        return replace(network, **fields)

    def _keep_recent_references(self, citation_window: int, account: Account) -> None:
        rows = self._rows
        if self._data.is_cooccurrence:
            raise InputError(
                f"A citation window is for networks of citations, not of {self._data.nouns.nodes} that occur together. "
                "To choose articles by their years, use the years option (--years 2015-2024)."
            )
        if rows is None or rows.cited_years is None:
            raise InputError("A citation window needs the years that are cited, in a column called cited_year.")
        ages = self._years - rows.cited_years
        is_wanted = (rows.targets >= 0) & (self._years >= self.first) & (self._years <= self.last)
        outside = is_wanted & ~((ages >= 0) & (ages <= citation_window))
        account.leave_out(outside.sum(), "references", "outside the citation window, or without a cited year")
        self._rows = rows._replace(targets=np.where(outside, np.int32(-1), rows.targets))
        self._sentences.append(f"Only references at most {counted(citation_window, 'year')} old were kept.")


def _years_to_cut_by(data: Network) -> np.ndarray:
    """Of each dated row or, without those, of each article. An article's rows all get its year."""
    rows = data.dated_rows
    if isinstance(data, Corpus):
        assert data.article_years is not None
        return data.article_years if rows is None else data.article_years[rows.articles]
    assert rows is not None and rows.years is not None
    return rows.years


def _of_rows(data: Network, rows: Rows, account: Account) -> Network:
    is_present = np.zeros(data.n_nodes + 1, bool)
    is_present[rows.sources] = True
    is_present[rows.targets if rows.weights is None else rows.targets[rows.weights > 0]] = True
    is_present[-1] = False  # The place of "no target".
    node_of = np.where(is_present, np.cumsum(is_present, dtype=np.int32) - 1, np.int32(-1))
    rows = rows._replace(sources=node_of[rows.sources], targets=node_of[rows.targets])
    fields = data.description()
    if isinstance(data, Corpus) and rows.articles is not None:
        has_rows = np.bincount(rows.articles) > 0
        rows = rows._replace(articles=(np.cumsum(has_rows, dtype=np.int32) - 1)[rows.articles])
        fields |= data.by_article(np.flatnonzero(has_rows))
    names = [data.names[node] for node in np.flatnonzero(is_present).tolist()]
    return from_rows(names, rows, data.directed, account, **fields)


def _of_articles(corpus: Corpus, articles: np.ndarray, account: Account) -> Corpus:
    cut = corpus.of_articles(articles)
    nodes = np.union1d(cut.memberships.indices, cut.matrix.indices)
    names, matrix = [cut.names[node] for node in nodes.tolist()], cut.matrix[nodes][:, nodes]
    return replace(cut, names=names, matrix=matrix, memberships=cut.memberships[:, nodes], account=account)
