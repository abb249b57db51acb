"""What the user may say about the input."""

from dataclasses import dataclass

from gpunet.settings import require_choice


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    source: str | None = None
    target: str | None = None
    weight: str | None = None
    article: str | None = None
    year: str | None = None
    undirected: bool = False
    encoding: str | None = None
    decimal: str | None = None

    def __post_init__(self) -> None:
        if self.decimal is not None:
            require_choice("decimal", self.decimal, (".", ","))
