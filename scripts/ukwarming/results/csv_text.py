"""Rows as CSV text or as a DataFrame, under headings that come from their class's fields."""

import csv
import io
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple, get_args

import numpy as np
import pandas as pd

from ukwarming.results import tables
from ukwarming.results.findings import SeriesInfo, rows_in
from ukwarming.results.tables import TABLES, Row
from ukwarming.results.whole_run import Results

ALWAYS_ESTIMATED = tables.Town, tables.MapCells, tables.Area, tables.Outlook
"""The kinds of row that never describe observations, whichever series they belong to."""
CACHED_WORDS = 1024
"""The same few ids, units and verdicts fill most of the cells that hold text."""


class CsvColumn(NamedTuple):
    heading: str
    field: str
    attribute: str | None
    """The part of the field that it holds, where the field fills several columns."""


def every_table(results: Results) -> Iterator[str]:
    """The CSV text of each published table, one at a time, in the order of TABLES."""
    by_table = defaultdict(list)
    for row in rows_in(results):
        by_table[row.table].append(row)
    focus = results.subject.info
    return (to_csv(kind, by_table[name], focus) for name, kind in TABLES.items())


def to_csv(kind: type[Row], rows: Sequence[Row], focus: SeriesInfo) -> str:
    """Rows of one kind as CSV. A last column, `data`, says observed, estimated or simulated."""
    columns = _columns(kind)
    lines = [",".join([*(column.heading for column in columns), "data"])]
    for row in rows:
        cells = [*map(_as_text, _cells(row, columns)), _origin(row, focus)]
        lines += map(",".join, _lines(cells))
    return "\n".join(lines) + "\n"


def to_frame(kind: type[Row], rows: Iterable[Row]) -> pd.DataFrame:
    """Rows of one kind as a DataFrame, with the columns of their CSV table except `data`."""
    columns = _columns(kind)
    lines: list[Iterable[Any]] = []
    for row in rows:
        cells = _cells(row, columns)
        lines += _lines([cell.tolist() if isinstance(cell, np.ndarray) else cell for cell in cells])
    return pd.DataFrame(lines, columns=[column.heading for column in columns])


def for_spreadsheets(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _as_text(cell: Any) -> Any:
    """A cell as a field of CSV, or an array as a list of fields. None and NaN become blanks.

    Only words go through the csv module, because its search for quotes is wasted on numbers.
    """
    if isinstance(cell, float):
        return "" if math.isnan(cell) else repr(float(cell))
    if isinstance(cell, str):
        return _quoted(cell) if cell else ""
    if isinstance(cell, np.ndarray):
        is_plain_numbers = cell.dtype.kind in "bif" and not np.isnan(cell).any()
        return list(map(repr if is_plain_numbers else _as_text, cell.tolist()))
    return "" if cell is None else str(cell)


@lru_cache(CACHED_WORDS)
def _quoted(text: str) -> str:
    line = io.StringIO()
    csv.writer(line).writerow([for_spreadsheets(text)])
    return line.getvalue().removesuffix("\r\n")


def _columns(kind: Any) -> list[CsvColumn]:
    """A column for each field, or several for a field annotated as `tables.WithBounds` is."""
    columns = []
    for field in fields(kind):
        # The annotation may be wrapped, as in `WithBounds | None`.
        annotated = [t for t in (field.type, *get_args(field.type)) if hasattr(t, "__metadata__")]
        if annotated:
            (headings_for,) = annotated[0].__metadata__
            for heading, attribute in headings_for(field.name).items():
                columns.append(CsvColumn(heading, field.name, attribute))
        else:
            columns.append(CsvColumn(field.name, field.name, None))
    return columns


def _cells(row: Row, columns: list[CsvColumn]) -> list[Any]:
    cells = []
    for column in columns:
        value = getattr(row, column.field)
        if column.attribute and value is not None:
            value = getattr(value, column.attribute)
        cells.append(value)
    return cells


def _lines(cells: list[Any]) -> Iterable[Iterable[Any]]:
    """A line for each element of the lists among the cells. The other cells are repeated."""
    if list not in map(type, cells):
        return [cells]
    return zip(*(cell if isinstance(cell, list) else repeat(cell) for cell in cells))


def _origin(row: Row, focus: SeriesInfo) -> str:
    if focus.simulated:
        return "simulated"
    of_a_place = focus.kind == "estimate" and getattr(row, "station", "") == focus.id
    of_an_area = (
        isinstance(row, tables.World | tables.WorldYears | tables.Late1800s)
        and row.series == "area"
    )
    is_estimate = of_a_place or of_an_area or isinstance(row, ALWAYS_ESTIMATED)
    return "estimated" if is_estimate else "observed"
