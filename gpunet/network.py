"""A network of counts, and the corpus of articles behind one."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import scipy.sparse as sp


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Network:
    """Weighted links between named nodes, in a canonical order. Make one with `gpunet.read`."""

    names: Sequence[str]  # Sorted.
    # Rows cite columns. Sorted, with no duplicates or zeros; symmetric where the network is undirected.
    matrix: sp.csr_array
    directed: bool = True
    files: tuple[str, ...] = ()

    @property
    def n_nodes(self) -> int:
        return len(self.names)

    @property
    def n_links(self) -> int:
        """An undirected edge counts once."""
        return self.matrix.nnz if self.directed else sp.triu(self.matrix).nnz

    @property
    def total_weight(self) -> float:
        return float((self.matrix if self.directed else sp.triu(self.matrix)).sum())

    def to_scipy(self) -> sp.csr_array:
        """A copy of the observed weights, rows citing columns."""
        return self.matrix.copy()

    def in_units_of(self, weight_unit: float) -> Self:
        """The same data with weights counted in events of this weight."""
        return replace(self, matrix=_divided(self.matrix, weight_unit))

    @cached_property
    def fingerprint(self) -> str:
        """A SHA-256 of the content, which neither the file format nor the order of rows changes."""
        digest = hashlib.sha256(repr((list(self.names), self.directed)).encode())
        for array in self._content():
            digest.update(np.ascontiguousarray(array, "<f8" if array.dtype.kind == "f" else "<i4").data)
        return digest.hexdigest()

    def _content(self) -> list[np.ndarray]:
        return [self.matrix.indptr, self.matrix.indices, self.matrix.data]

    def __repr__(self) -> str:
        return f"<Network: {self.n_nodes:,} nodes, {self.n_links:,} links>"


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Corpus(Network):
    """A network that also knows the articles behind its counts, ordered by journal and then by name."""

    article_journals: np.ndarray
    citations: sp.csc_array  # Articles × cited journals.
    article_years: np.ndarray | None = field(default=None)  # NaN where unknown.

    @property
    def n_articles(self) -> int:
        return len(self.article_journals)

    def in_units_of(self, weight_unit: float) -> Self:
        citations = _divided(self.citations, weight_unit)
        matrix = sum_citations(self.article_journals, citations, self.directed)
        return replace(self, matrix=matrix, citations=citations)

    def _content(self) -> list[np.ndarray]:
        return [self.article_journals, self.citations.indptr, self.citations.indices, self.citations.data]

    def __repr__(self) -> str:
        return f"<Corpus: {self.n_articles:,} articles, {self.n_nodes:,} journals, {self.n_links:,} links>"


def sum_citations(article_journals: np.ndarray, citations: sp.csc_array, directed: bool) -> sp.csr_array:
    """The network of a corpus."""
    n = citations.shape[1]
    by_journal = sp.csc_array((citations.data, article_journals[citations.indices], citations.indptr), (n, n))
    matrix = by_journal.tocsr()
    matrix.sum_duplicates()
    return matrix if directed else both_ways(matrix)


def both_ways(matrix: sp.csr_array) -> sp.csr_array:
    """Each link as an undirected edge: two arcs, or one for a self-link."""
    off_diagonal = sp.triu(matrix, 1) + sp.tril(matrix, -1)
    symmetric = sp.csr_array(matrix + off_diagonal.T)
    symmetric.sum_duplicates()
    return symmetric


def _divided(matrix: sp.sparray, unit: float) -> sp.sparray:
    events = matrix.copy()
    events.data = events.data / unit
    # 0.3 / 0.1 is meant to be 3.
    whole = np.rint(events.data)
    events.data = np.where(np.isclose(events.data, whole, rtol=1e-12, atol=0), whole, events.data)
    return events
