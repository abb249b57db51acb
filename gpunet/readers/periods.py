"""Input for a timeline: dated data, or a file for each period."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from gpunet.data.account import Account
from gpunet.data.network import Network
from gpunet.errors import InputError
from gpunet.readers.archive import files_in
from gpunet.readers.names import spelled_alike
from gpunet.readers.options import ReadOptions
from gpunet.readers.read import read

_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")


def read_periods(inputs: Sequence[Any], **options: Any) -> Network | dict[str, Network]:
    """Files with years are pooled. Without, each is a period, named after its file."""
    paths, reading = [Path(given).expanduser() for given in inputs], ReadOptions(**options)
    files = [file for path in paths for file in (files_in(path, reading, Account()) if path.is_dir() else [path])]
    if len(files) == 1 or (first := _read_if_undated(files[0], options)) is None:
        return read(*inputs, **options)
    labels = [Path(file.name.removesuffix(".gz")).stem for file in files]
    if len(set(labels)) < len(labels):
        labels = [str(number) for number in range(1, len(files) + 1)]
    periods = dict(zip(labels, [first, *(read(file, **options) for file in files[1:])], strict=True))
    if (order := in_time_order(labels)) != labels:
        periods = {label: periods[label] for label in order}
        periods[order[0]].account.note(f"By the numbers in their names, the periods run {', '.join(order)}.")
    if options.get("exact_names"):
        return periods
    names = spelled_alike([network.names for network in periods.values()])
    return {label: _respelled(network, its) for (label, network), its in zip(periods.items(), names, strict=True)}


def _respelled(network: Network, names: list[str]) -> Network:
    spelling = dict(zip(network.names, names, strict=True))

    def by_new_name(by_name: Mapping[str, Any]) -> dict[str, Any]:
        return {spelling.get(name, name): value for name, value in by_name.items()}

    counts, abbreviations = by_new_name(network.article_counts), by_new_name(network.abbreviations)
    return replace(network, names=names, article_counts=counts, abbreviations=abbreviations)


def in_time_order(labels: list[str]) -> list[str]:
    """The order that was given, unless the years in the labels, or a shell's sorting of numbers, say otherwise."""
    differ_only_in_numbers = len({re.sub(r"\d+", "0", label) for label in labels}) == 1
    # A shell puts p10 before p9 and, in some locales, before p1.
    is_alphabetical = labels in (sorted(labels), sorted(labels, key=lambda label: label + "~"))
    if differ_only_in_numbers and is_alphabetical:
        labels = sorted(labels, key=lambda label: [*map(int, re.findall(r"\d+", label))])
    years = {label: _YEAR.findall(label) for label in labels}
    return sorted(labels, key=years.__getitem__) if all(years.values()) else labels


def _read_if_undated(file: Path, options: dict[str, Any]) -> Network | None:
    """None if the file has years or, like a table of works, cannot be read alone."""
    try:
        network = read(file, **options)
    except InputError:
        return None
    return None if network.years else network
