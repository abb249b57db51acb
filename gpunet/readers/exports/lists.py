"""Columns of text, and cells that hold lists of references."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from gpunet.readers.cells import BLANK, coded
from gpunet.readers.columns import position_of
from gpunet.readers.sheet import Sheet


def split_lists(cells: Any, separator: str) -> tuple[np.ndarray, pa.Array]:
    return items_of(pc.split_pattern(cells.cast(pa.large_string()), separator))


def items_of(lists: Any) -> tuple[np.ndarray, pa.Array]:
    """Each item's row, and the items without the spaces around them. Blank ones are left out."""
    items = pc.utf8_trim_whitespace(pc.list_flatten(lists))
    rows, is_item = pc.list_parent_indices(lists).to_numpy(), pc.binary_length(items).to_numpy() > 0
    return (rows, items) if is_item.all() else (rows[is_item], items.filter(is_item))


def extract(texts: Any, pattern: str) -> list[Any]:
    """For each named group, its text in each of `texts`; null where the pattern does not match."""
    return pc.extract_regex(texts, pattern).flatten()


def text_columns(sheet: Sheet, usual_names: Sequence[str]) -> list[pa.Array]:
    """For each entry, the first column that has one of its names, as text; blanks if there is none."""
    positions = [position_of(sheet.header, names) for names in usual_names]
    present = sorted({position for position in positions if position is not None})
    cells = dict(zip(present, map(coded, sheet.read(present).columns), strict=True))
    filled = np.logical_or.reduce([column.codes != BLANK for column in cells.values()])
    texts = {position: column.take(filled).texts() for position, column in cells.items()}
    return [pa.repeat("", int(filled.sum())) if position is None else texts[position] for position in positions]
