"""The record of a run: what went in, how it was analysed, and the main figures that came out."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Generic, Self, TypeVar

from gpunet.data.account import Account
from gpunet.data.network import Corpus, Network
from gpunet.data.nouns import PLAIN, Nouns
from gpunet.options import Options


@dataclass(frozen=True, kw_only=True)
class RecordPart:
    """A part of the record. A field that is added later needs a default that is true of the runs stored before."""

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**{each.name: stored[each.name] for each in fields(cls) if each.name in stored})

    def to_stored(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, kw_only=True)
class Summary(RecordPart):
    """The main figures of a result. One whose default is None is stored only where the run has it."""

    def to_stored(self) -> dict[str, Any]:
        absent = [each.name for each in fields(self) if each.default is None and getattr(self, each.name) is None]
        return {name: value for name, value in asdict(self).items() if name not in absent}


@dataclass(frozen=True, kw_only=True)
class Input(RecordPart):
    """The data that was analysed. A timeline has its links, weight, articles and years by period, and not here."""

    files: Sequence[str]
    fingerprint: str
    nodes: int
    links: int | None = None
    weight: float | None = None
    articles: int | None = None
    directed: bool
    years: Sequence[int] | None = None  # The first and the last.
    account: Sequence[str]  # As the user is shown it.
    omissions: Sequence[Mapping[str, Any]]  # See `Account.omissions`. Those from gpunet 0.1.0 have only a phrase.
    excluded: Sequence[str] = ()
    nouns: Nouns = PLAIN
    projection: str | None = None
    is_cooccurrence: bool = False
    construction: str = ""
    has_article_counts: bool = False  # Whether the user gave numbers of articles.
    # Makes the table of cited sources, which is stored with the result's tables and not in the record.
    list_sources: Callable[[], Any] | None = field(default=None, compare=False, repr=False)

    def to_stored(self) -> dict[str, Any]:
        stored = asdict(replace(self, list_sources=None))
        del stored["list_sources"]
        return stored

    @classmethod
    def of(cls, data: Network) -> Self:
        return cls(
            fingerprint=data.fingerprint,
            nodes=data.n_nodes,
            links=data.n_links,
            weight=data.total_weight,
            articles=data.n_articles if isinstance(data, Corpus) else None,
            years=data.years,
            **_origin(data, data.account),
        )

    @classmethod
    def of_periods(cls, periods: Sequence[Network], account: Account) -> Self:
        n_nodes = len({name for period in periods for name in period.names})
        return cls(fingerprint=fingerprint_of(periods), nodes=n_nodes, **_origin(periods[0], account))

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> Self:
        if "omissions" not in stored:  # gpunet 0.1.0 kept only the account's sentences.
            matches = (re.fullmatch(r"Left out (.*)\.", line, re.DOTALL) for line in stored["account"])
            phrases = [re.sub(r" \(--.*\)", "", match[1]) for match in matches if match]
            stored = {**stored, "omissions": [{"phrase": phrase} for phrase in phrases]}
        return super().from_stored({**stored, "nouns": Nouns(**stored.get("nouns", {}))})


def fingerprint_of(networks: Sequence[Network]) -> str:
    if len(networks) == 1:
        return networks[0].fingerprint
    return hashlib.sha256("".join(network.fingerprint for network in networks).encode()).hexdigest()


def _origin(data: Network, account: Account) -> dict[str, Any]:
    """Where the data came from, and what kind it is."""
    return {
        "files": account.files,
        "account": account.lines(),
        "omissions": account.omissions(),
        "excluded": account.excluded,
        "directed": data.directed,
        "nouns": data.nouns,
        "projection": data.projection,
        "is_cooccurrence": data.is_cooccurrence,
        "construction": data.construction,
        "has_article_counts": bool(data.article_counts),
        "list_sources": account.list_sources,
    }


@dataclass(frozen=True, kw_only=True)
class BackendUsed(RecordPart):
    name: str
    hardware: str
    note: str = ""  # Why "auto" passed over a GPU, or left it.


SettingsType = TypeVar("SettingsType", bound=Options, covariant=True)
SummaryType = TypeVar("SummaryType", bound=Summary, covariant=True)


@dataclass(frozen=True, kw_only=True)
class Record(Generic[SettingsType, SummaryType]):
    command: str
    seed: int
    settings: SettingsType
    input: Input
    summary: SummaryType
    backend: BackendUsed
    resumed: int  # The number of resamples that were found stored.
    seconds: Mapping[str, float]  # By stage.
    versions: Mapping[str, str]
    identity: Mapping[str, Any]  # All that decides the stored resamples.
    parts: Sequence[str] = ()  # The names of the analyses that this result is made of.
    # The versions that made the resamples, where they are not those in `versions`. Empty if unknown.
    resampled_with: Mapping[str, str] | None = None

    @property
    def resampling_versions(self) -> Mapping[str, str]:
        return self.versions if self.resampled_with is None else self.resampled_with

    def to_stored(self) -> dict[str, Any]:
        """What run.json holds."""
        own_form: dict[str, Any] = {"input": self.input.to_stored(), "summary": self.summary.to_stored()}
        stored = asdict(replace(self, **own_form))
        if not self.parts:
            del stored["parts"]
        if self.resampled_with is None:
            del stored["resampled_with"]
        return json.loads(json.dumps(stored))

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any], settings: type[Options], summary: type[Summary]) -> Self:
        values = {each.name: stored[each.name] for each in fields(cls) if each.name in stored}
        kinds: dict[str, Any] = {"settings": settings, "input": Input, "summary": summary, "backend": BackendUsed}
        values |= {name: kind.from_stored(stored[name]) for name, kind in kinds.items()}
        # A field that the stored settings lack has been filled in, and the identity needs it too.
        filled = {
            name: value for name, value in values["settings"].identity().items() if name not in stored["settings"]
        }
        return cls(**values | {"identity": values["identity"] | filled})
