"""What commands print."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rich.console import Console

# The summary suggests the batched engine where the pool took longer than this, and most of the run.
_LONG_POOL_SECONDS = 30


def say(*lines: str, style: str | None = None, stderr: bool = False) -> None:
    """Names are text: neither Rich's markup nor a terminal's escape codes in them have any effect."""
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=stderr)
    for line in lines:
        plain = "".join(sign if sign.isprintable() else " " for sign in line)
        console.print(plain.encode(console.encoding, "replace").decode(console.encoding), style=style)


def say_each(lines: Iterable[str]) -> None:
    say(*(f"- {line}" for line in lines))


def summarise(result: Any, output: Path) -> None:
    run = json.loads((output / "run.json").read_text("utf-8"))  # This has the report's time too.
    say_each(result.findings())
    backend = run["backend"]
    resumed = f", going on from {run['resumed']:,} stored resamples" if run["resumed"] else ""
    say(
        f"Took {sum(run['seconds'].values()):,.1f} s on the {backend['name']} backend ({backend['hardware']}), with "
        f"seed {run['seed']}{resumed}.",
        *filter(None, [backend["note"], advice_on_engine(run)]),
        style="dim",
    )
    say(f"Report: {output / 'report.html'}", style="bold")


def advice_on_engine(run: dict[str, Any]) -> str:
    seconds, settings = run["seconds"], run["settings"]
    pool, total = seconds.get("pool", 0), sum(seconds.values())
    if pool < max(_LONG_POOL_SECONDS, total / 2) or settings.get("infomap_options"):
        return ""
    return (
        f"The run waited {pool:,.0f} s of {total:,.0f} s for Infomap; --engine batched would skip that and find "
        "partitions of about the same codelength."
    )
