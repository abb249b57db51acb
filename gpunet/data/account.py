"""What became of the rows that were read."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

import pandas as pd

from gpunet.words import listed, share

_PLURAL = re.compile(r"(?<=[a-z]{3})(?<!ss)(?<!vertice)s\b")
_UNMATCHED_LISTED = 10
_NOTABLE_SHARE = 0.5


class Omission(NamedTuple):
    """Reads as a phrase after a number: 12 "references" "to sources that have no record here"."""

    what: str
    why: str = ""
    option: str = ""  # The keyword of `read` that would keep them, and any value, as in "max_items=50".

    def phrase(self, count: int) -> str:
        return f"{_counted(count, self.what)} {self.why}".strip()


@dataclass
class Account:
    """How much was read, what was left out and why, and how much was kept."""

    files: list[str] = field(default_factory=list)
    # The absolute paths of these, and of the files that options name. A run never replaces one.
    paths: list[str] = field(default_factory=list, kw_only=True)
    read: Counter[str] = field(default_factory=Counter)  # By a plural noun, such as "records".
    left_out: Counter[Omission] = field(default_factory=Counter)
    kept: Counter[str] = field(default_factory=Counter)
    excluded: list[str] = field(default_factory=list)  # The nodes that the user asked to leave out.
    unmatched: Counter[str] = field(default_factory=Counter)  # The most cited sources that have no record.
    notes: list[str] = field(default_factory=list)
    seconds: float = 0.0
    refusal: str = ""  # Why the data should not be analysed, if there is a reason.
    list_sources: Callable[[], pd.DataFrame] | None = field(default=None, compare=False, repr=False)

    @property
    def sources(self) -> pd.DataFrame | None:
        """For exports that name what they cite: every cited source, and the journal that it was matched to."""
        return self.list_sources() if self.list_sources else None

    def leave_out(self, count: int | Any, what: str, why: str = "", option: str = "") -> None:
        self.left_out[Omission(what, why, option)] += int(count)

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def add(self, other: "Account") -> None:
        for part in fields(self):
            if part.name not in ("refusal", "list_sources"):
                setattr(self, part.name, getattr(self, part.name) + getattr(other, part.name))
        self.notes = list(dict.fromkeys(self.notes))

    def copy(self) -> "Account":
        return replace(self, left_out=self.left_out.copy(), kept=self.kept.copy(), notes=self.notes.copy())

    def omissions(self) -> list[dict[str, Any]]:
        """What was left out, as plain values for the record of a run."""
        return [
            {"count": count, **omission._asdict(), "phrase": omission.phrase(count)}
            for omission, count in self.left_out.items()
            if count
        ]

    def lines(self) -> list[str]:
        lines = []
        if self.read:
            files = f" from {len(self.files):,} files" if len(self.files) > 1 else ""
            lines.append(f"Read {_listed(self.read)}{files}.")
        for omission, count in (+self.left_out).items():
            remedy = f" (--{omission.option.replace('_', '-').replace('=', ' ')} keeps them)" if omission.option else ""
            part = count / self.read[omission.what] if self.read[omission.what] else 0
            of_all = f" That is {share(part)} of them all." if _NOTABLE_SHARE <= part <= 1 else ""
            lines.append(f"Left out {omission.phrase(count)}{remedy}.{of_all}")
        if self.kept:
            lines.append(f"Kept {_listed(self.kept)}.")
        if most_cited := (+self.unmatched).most_common(_UNMATCHED_LISTED):
            sources = "; ".join(f"{name} ({count:,})" for name, count in most_cited)
            lines.append(f"The most cited unmatched sources: {sources}.")
        return lines + self.notes + [f"Left out the node {name!r}." for name in self.excluded]

    def __str__(self) -> str:
        return "\n".join(self.lines())


def _counted(count: int, things: str) -> str:
    if count == 1:
        things = _PLURAL.sub("", things.replace("countries", "country"), count=1)
    return f"{count:,} {things}"


def _listed(counts: Counter[str]) -> str:
    return listed([_counted(count, what) for what, count in counts.items()])
