"""What became of the rows that were read."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Account:
    """Counts by plain description, such as read["rows"] or dropped["blank rows"]."""

    files: list[str] = field(default_factory=list)
    read: Counter[str] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    seconds: float = 0.0

    def add(self, other: "Account") -> None:
        self.files += other.files
        self.read += other.read
        self.dropped += other.dropped
        self.notes += other.notes
        self.seconds += other.seconds

    def lines(self) -> list[str]:
        return [
            *(f"Read {count:,} {what}." for what, count in self.read.items()),
            *(f"Left out {count:,} {what}." for what, count in self.dropped.items() if count),
            *self.notes,
        ]
