"""Rows as lines of cells, under headings that come from their class's fields."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from itertools import repeat
from typing import Any, get_args

import numpy as np
import pandas as pd

from ukwarming.analysis.rows import About, Area, MapCells, Row, Town


def columns(kind: Any) -> dict[str, tuple[str, str]]:
    """Each heading's field, and the attribute of it if the field spreads over several."""
    found = {}
    for field in fields(kind):
        options = field.type, *get_args(field.type)
        spreads = [spread for option in options for spread in getattr(option, "__metadata__", ())]
        for column in spreads[0].split() if spreads else ["{}"]:
            heading, _, attribute = column.partition("=")
            found[heading.format(field.name)] = field.name, attribute
    return found


def to_csv(kind: type[Row], rows: Sequence[Row], focus: About) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*columns(kind), "data"])
    for row, cells in zip(rows, _cells(kind, rows)):
        writer.writerows(_lines([*map(_for_spreadsheets, cells), _nature(row, focus)]))
    return text.getvalue()


def to_one_csv(rows: Sequence[Row], focus: About) -> str:
    """Rows of several tables in one file, each table under its own headings."""
    kinds = dict.fromkeys(map(type, rows))
    return "\n".join(to_csv(k, [r for r in rows if type(r) is k], focus) for k in kinds)


def to_frame(kind: type[Row], rows: Iterable[Row]) -> pd.DataFrame:
    lines = [line for cells in _cells(kind, rows) for line in _lines(cells)]
    return pd.DataFrame(lines, columns=list(columns(kind)))


def _nature(row: Row, focus: About) -> str:
    if focus.simulated:
        return "simulated"
    of_a_place = focus.kind == "estimate" and getattr(row, "station", "") == focus.station
    return "estimated" if of_a_place or isinstance(row, Town | MapCells | Area) else "observed"


def _cells(kind: type[Row], rows: Iterable[Row]) -> Iterator[list[Any]]:
    places = columns(kind).values()
    for row in rows:
        values = ((getattr(row, name), part) for name, part in places)
        yield [getattr(value, part) if part and value else value for value, part in values]


def _lines(cells: list[Any]) -> Iterable[Iterable[Any]]:
    if not any(isinstance(cell, np.ndarray) for cell in cells):
        return [cells]
    return zip(*(c.tolist() if isinstance(c, np.ndarray) else repeat(c) for c in cells))


def _for_spreadsheets(value: Any) -> Any:
    """NaN is blank, and text that would run as a formula is quoted."""
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    if isinstance(value, np.ndarray):
        return np.where(value != value, None, value)  # type: ignore[call-overload]
    return None if value != value else value
