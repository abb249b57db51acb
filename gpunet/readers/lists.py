"""Cells that hold lists, such as an article's references or keywords."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gpunet.machine import usable_cores

_TEXTS_PER_THREAD = 10_000  # Patterns with groups take microseconds for each text.


def split_lists(cells: pa.Array, separator: str) -> tuple[np.ndarray, pa.Array]:
    """Each item's row, and the items without the spaces around them. Blank ones are left out.

    The cells are text, or lists already.
    """
    lists = cells if is_list(cells) else pc.split_pattern(cells.cast(pa.large_string()), separator)
    items = pc.utf8_trim_whitespace(pc.list_flatten(lists).cast(pa.large_string()))
    rows, is_item = pc.list_parent_indices(lists).to_numpy(), pc.binary_length(items).fill_null(0).to_numpy() > 0
    return (rows, items) if is_item.all() else (rows[is_item], items.filter(is_item))


def is_list(cells: Any) -> bool:
    return pa.types.is_list(cells.type) or pa.types.is_large_list(cells.type)


def joined(cells: pa.Array, separator: str) -> pa.Array:
    """Lists as text. Text stays as it is."""
    if not is_list(cells):
        return cells
    return pc.binary_join(cells.cast(pa.large_list(pa.large_string())), pa.scalar(separator, pa.large_string()))


def extract(texts: Any, pattern: str) -> list[Any]:
    """For each named group, its text in each of `texts`; null where the pattern does not match."""
    if len(texts) <= _TEXTS_PER_THREAD or isinstance(texts, pa.ChunkedArray):
        return pc.extract_regex(texts, pattern).flatten()
    parts = [texts[first : first + _TEXTS_PER_THREAD] for first in range(0, len(texts), _TEXTS_PER_THREAD)]
    with ThreadPoolExecutor(usable_cores()) as threads:
        return pa.concat_arrays(list(threads.map(partial(pc.extract_regex, pattern=pattern), parts))).flatten()


def matches(texts: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(texts, pattern).fill_null(False).to_numpy(zero_copy_only=False)


def whole_numbers(texts: pa.Array) -> np.ndarray:
    """The number in texts such as 12, 12.0, S12 or 12-19. NaN where there is none."""
    distinct = pc.dictionary_encode(texts)
    digits = extract(distinct.dictionary, r"^\D{0,3}(?P<number>\d{1,7})(?:\D|$)")[0]
    return digits.cast(pa.float32()).take(distinct.indices).to_numpy(zero_copy_only=False)


def as_bytes(texts: pa.LargeStringArray) -> tuple[np.ndarray, np.ndarray]:
    """The texts' UTF-8 bytes, without a copy, and their bounds: text i runs from bounds[i] to bounds[i + 1]."""
    _, offsets, characters = texts.buffers()
    bounds = np.frombuffer(offsets, np.int64)[texts.offset :][: len(texts) + 1]
    return np.frombuffer(characters, np.uint8, bounds[-1]), bounds
