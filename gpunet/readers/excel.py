"""Excel workbooks."""

import warnings
import zipfile
from pathlib import Path
from typing import Any

import pandas as pd

from gpunet.errors import InputError
from gpunet.readers.files import check_expansion
from gpunet.readers.kinds import find_header, kind_of
from gpunet.readers.options import ReadOptions
from gpunet.readers.sheet import LINES_SEARCHED, Sheet, frame_sheet


def open_workbook(path: Path, options: ReadOptions) -> Sheet:
    """The sheet that is named, or else the only one that holds a table that gpunet knows."""
    grids = _read_grids(path, options.sheet)
    sheets = {
        name: sheet for name, grid in grids.items() if (sheet := _as_sheet(f"{path}, sheet {name!r}", grid, options))
    }
    known = {name: sheet for name, sheet in sheets.items() if kind_of(sheet.header, sheet.sample, options)} or sheets
    if len(known) != 1:
        listed = ", ".join(map(repr, known or grids))
        raise InputError(
            f"{path}: {'several' if known else 'none'} of its sheets ({listed}) hold a table. "
            "Name one with the sheet option (--sheet NAME)."
        )
    return next(iter(known.values()))


def _read_grids(path: Path, wanted: str | None) -> dict[str, dict[int, list[Any]]]:
    """For each sheet, its rows that are not blank, by number."""
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            check_expansion(path, sum(part.file_size for part in archive.infolist()), path.stat().st_size)
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About styles.
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            if wanted is not None and wanted not in book.sheetnames:
                raise InputError(
                    f"{path}: there is no sheet {wanted!r}. It has {', '.join(map(repr, book.sheetnames))}."
                )
            return {sheet.title: _grid(sheet) for sheet in book.worksheets if wanted in (None, sheet.title)}
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
        raise InputError(
            f"{path}: it cannot be read as an Excel workbook ({error}). Save it as .xlsx or CSV."
        ) from error


def _grid(sheet: Any) -> dict[int, list[Any]]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    rows = enumerate(sheet.iter_rows(values_only=True), 1)
    filled = {number: list(row) for number, row in rows if any(cell is not None for cell in row)}
    width = max(map(len, filled.values()), default=0)
    return {number: row + [None] * (width - len(row)) for number, row in filled.items()}


def _as_sheet(origin: str, grid: dict[int, list[Any]], options: ReadOptions) -> Sheet | None:
    frame = pd.DataFrame(list(grid.values()), index=list(grid), dtype=object).dropna(axis=1, how="all")
    first = frame.head(LINES_SEARCHED).map(lambda cell: "" if pd.isna(cell) else cell).to_numpy().tolist()
    found = find_header([(row, first[place + 1 :]) for place, row in enumerate(first)], options)
    if found is None:
        return None
    place, has_header = found
    return frame_sheet(origin, first[place] if has_header else [], frame.iloc[place + has_header :])
