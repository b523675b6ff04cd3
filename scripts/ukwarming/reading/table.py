"""Split a sheet's lines into columns.

pandas splits the rows, a block at a time. A block with uneven lines is first evened out with the
csv module, so that every line of the file gives one row and a message can name its line.
"""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ukwarming.errors import InputError
from ukwarming.reading import limits, units
from ukwarming.reading.text import Sheet
from ukwarming.reading.units import Unit
from ukwarming.variables import TEMPERATURES

SPACES = " "
"""The separator of a table whose columns are parted by any run of spaces."""
EVEN, TOO_MANY_CELLS, TOO_FEW_CELLS = 0, 1, 2

_DELIMITERS = "\t;,|"
_CELLS_AT_ONCE, _BYTES_AT_ONCE = 2**20, 2**23
_LONGEST_QUOTATION = 100
"""Lines over which one quoted cell may run."""
SAMPLE_ROWS = 200
"""Rows that are enough to show what a column is like."""
_PROVISIONAL = "rovisional"
"""The word that may follow a Met Office row, with or without its capital."""


class Column(NamedTuple):
    """A column that is to be read."""

    position: int
    quantity: str = ""
    """What its numbers measure, from `units.QUANTITIES`. It is empty for a column of text."""
    unit: Unit | None = None


@dataclass(frozen=True)
class TextColumn:
    """A column of text. Dates and names repeat, so each different text is interpreted once."""

    codes: np.ndarray
    """For each row, the position of its text in `texts`."""
    texts: np.ndarray

    def __getitem__(self, rows: Any) -> "TextColumn":
        return TextColumn(self.codes[rows], self.texts)

    def map(self, function: Callable[[str], Any], dtype: Any = None) -> np.ndarray:
        """A function's value for each row."""
        return np.array([function(text.strip()) for text in self.texts], dtype)[self.codes]

    def different(self) -> list[str]:
        """The different texts that these rows have."""
        return list(dict.fromkeys(text.strip() for text in self.texts[pd.unique(self.codes)]))

    def numbers(self, quantity: str = "number", unit: Unit | None = None) -> np.ndarray:
        """Each row's number in our unit. A unit in the cell overrules the column's."""
        values = pd.to_numeric(self.texts, errors="coerce").astype(float)
        in_other_units: dict[Unit, list[int]] = {}
        for at in np.flatnonzero(np.isnan(values)):
            values[at], cell_unit = units.parse_cell(self.texts[at], quantity)
            if cell_unit:
                in_other_units.setdefault(cell_unit, []).append(int(at))
        converted = units.convert(values, quantity, unit)
        for cell_unit, cells in in_other_units.items():
            converted[cells] = units.convert(values[cells], quantity, cell_unit)
        return converted[self.codes]


def split(line: str, separator: str) -> list[str]:
    """One line's cells."""
    if separator == SPACES:
        line = line.rstrip(",;")
        # Quotation marks around a whole line are a spreadsheet's, and do not make it one cell.
        if '"' not in line or re.fullmatch(r'\s*"[^"]*"\s*', line) or line.count('"') % 2:
            return line.replace('"', " ").split()[: limits.MAX_COLUMNS]
        line = " ".join(line.split())
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells[: limits.MAX_COLUMNS]]


def separator_of(line: str, headings: str | None = None) -> str:
    """The first delimiter that splits a line, and stands in its headings too, or else SPACES."""
    for delimiter in _DELIMITERS:
        is_present = delimiter in line and (headings is None or delimiter in headings)
        if is_present and sum(map(bool, split(line, delimiter))) > 1:
            return delimiter
    return SPACES


@dataclass(frozen=True)
class Table:
    """The lines of a sheet from some line to the end, under their headings."""

    sheet: Sheet
    start: int
    """How many lines stand above the first row."""
    separator: str
    headings: list[str]

    @classmethod
    def under(cls, sheet: Sheet, pattern: str) -> "Table":
        """The table under the first line whose words match a pattern."""
        for at, words in enumerate(sheet.words.split("\n")):
            if re.match(pattern, words):
                separator = separator_of(sheet.top[at])
                return cls(sheet, at + 1, separator, split(sheet.top[at], separator))
        raise InputError("its line of column headings is missing")

    @property
    def stop(self) -> int:
        return self.sheet.line_count

    @cached_property
    def preamble(self) -> list[str]:
        """The lines above the headings that are not blank."""
        rows = (split(line, self.separator) for line in self.sheet.top[: self.start - 1])
        return [" ".join(filter(None, row)) for row in rows if any(row)]

    @cached_property
    def first_row(self) -> list[str]:
        return self.cells(self.start) if self.start < self.stop else []

    def cells(self, at: int) -> list[str]:
        """The cells of one of the sheet's lines."""
        return split(self.sheet.lines(at, at + 1).decode().rstrip("\n"), self.separator)

    def sample(self, position: int) -> list[str]:
        """A column's cells in the first rows, without the empty ones."""
        rows = map(self.cells, range(self.start, min(self.stop, self.start + SAMPLE_ROWS)))
        return [row[position] for row in rows if position < len(row) and row[position]]

    def optional(self, unit: Unit | None = None, /, **headings: str) -> dict[str, Column]:
        """The columns that have these headings, in any case. Each keyword is a column's role."""
        present = [heading.lower() for heading in self.headings]
        columns = {}
        for role, heading in headings.items():
            if heading.lower() in present:
                quantity = role if role in units.QUANTITIES else ""
                columns[role] = Column(present.index(heading.lower()), quantity, unit)
        return columns

    def required(self, unit: Unit | None = None, /, **headings: str) -> dict[str, Column]:
        """Like `optional`, for columns that a publisher's table must have."""
        columns = self.optional(unit, **headings)
        for role, heading in headings.items():
            if role not in columns:
                raise InputError(f"it lacks the column {heading}. Use the file as published")
        return columns

    def read(self, columns: dict[str, Column]) -> dict[str, Any]:
        """An array of numbers or a TextColumn for each role, with a row for every line.

        Two more arrays describe the rows. "shape" is EVEN, TOO_MANY_CELLS or TOO_FEW_CELLS, and
        "starred" says whether a temperature has a *, which marks an estimate.
        """
        limits.check_count(self.stop * len(self.headings), "cells", limits.MAX_CELLS)
        size = self.stop - self.start
        numbers = {role: np.empty(size) for role, column in columns.items() if column.quantity}
        codes = {role: np.empty(size, np.int32) for role in columns if role not in numbers}
        texts = {role: np.empty(0, object) for role in codes}
        shape, starred = np.zeros(size, np.int8), np.zeros(size, bool)
        for start, stop in self._blocks():
            block = self._read_block(start, stop, [columns[role].position for role in texts])
            rows = slice(start - self.start, stop - self.start)
            shape[rows] = block.get("shape", EVEN)
            for role, (position, quantity, unit) in columns.items():
                cells = block[position].to_numpy()
                if role in texts:
                    # The texts seen so far go first, so that they keep their codes.
                    all_codes, texts[role] = pd.factorize(np.concatenate([texts[role], cells]))
                    what = f"different {role}s"
                    limits.check_count(len(texts[role]), what, limits.MAX_DIFFERENT_TEXTS)
                    codes[role][rows] = all_codes[-len(cells) :]
                elif cells.dtype.kind in "fiu":
                    numbers[role][rows] = units.convert(cells, quantity, unit)
                else:
                    cell_codes, different = pd.factorize(cells, use_na_sentinel=False)
                    text = TextColumn(cell_codes, np.array(list(map(str, different)), object))
                    numbers[role][rows] = text.numbers(quantity, unit)
                    if quantity in TEMPERATURES:
                        starred[rows] |= text.map(lambda cell: "*" in cell)
        text_columns = {role: TextColumn(codes[role], texts[role]) for role in texts}
        return {"shape": shape, "starred": starred, **numbers, **text_columns}

    def _blocks(self) -> Iterator[tuple[int, int]]:
        """Runs of lines that are few enough to split at once, and end outside quotation marks."""
        sheet, start = self.sheet, self.start
        has_quotes = b'"' in sheet.text

        def is_unbalanced(first: int, last: int) -> bool:
            return sheet.lines(first, last).count(b'"') % 2 == 1

        while start < self.stop:
            by_bytes = np.searchsorted(sheet.line_starts, sheet.line_starts[start] + _BYTES_AT_ONCE)
            stop = min(start + _CELLS_AT_ONCE // len(self.headings), int(by_bytes), self.stop)
            if has_quotes and is_unbalanced(start, stop):
                later = range(stop, min(stop + _LONGEST_QUOTATION, self.stop))
                stop = next((at + 1 for at in later if is_unbalanced(at, at + 1)), stop)
            yield start, stop
            start = stop

    def _read_block(self, start: int, stop: int, text_positions: list[int]) -> pd.DataFrame:
        block, width = self.sheet.lines(start, stop), len(self.headings)
        with suppress(pd.errors.ParserError):
            first = self.cells(start)
            has_trailing_separator = len(first) > width and not first[width]
            columns = width + 1 if has_trailing_separator else width
            frame = _read_csv(block, self.separator, columns, text_positions)
            if len(frame) == stop - start and self._is_even(frame, block):
                return frame
        frame = _read_csv(self._evened(block, start), ",", width + 1, text_positions)
        return frame.rename(columns={width: "shape"})

    def _is_even(self, frame: pd.DataFrame, block: bytes) -> bool:
        last = frame.iloc[:, -1]
        if self.separator != SPACES:
            return frame.shape[1] == len(self.headings) or last.isna().all()
        # Between spaces an empty cell cannot be seen, and "Provisional" may have taken its place.
        is_short = last.isna().any() or last.eq("").any() or _PROVISIONAL.encode() in block
        has_spreadsheet_marks = any(mark in block for mark in (b'"', b",\n", b";\n"))
        return not (is_short or has_spreadsheet_marks)

    def _evened(self, block: bytes, start: int) -> bytes:
        """The block as CSV, with a cell for each heading and then the shape of the line."""
        lines, width = block.decode().removesuffix("\n").split("\n"), len(self.headings)
        if self.separator == SPACES:
            headings = list(re.finditer(r"\S+", self.sheet.top[self.start - 1].rstrip(",;")))
            unheaded = width - len(headings)
            ends = {heading.end(): at for at, heading in enumerate(headings, unheaded)}
            rows: Iterator[list[str]] = (_aligned_cells(line, ends, width) for line in lines)
        else:
            rows = _delimited_rows(lines, self.separator, self.sheet.first_line + start)
        even = io.StringIO()
        writer = csv.writer(even, lineterminator="\n", quoting=csv.QUOTE_ALL)
        for cells in rows:
            shape = EVEN
            if width < min(len(cells), limits.MAX_COLUMNS):
                # A spare word is a note, but a spare number means that values have shifted.
                shape = TOO_MANY_CELLS if re.match(r"\s*(-|\.?\d)", cells[width]) else EVEN
            elif self.separator == SPACES and len(cells) < width:
                shape = TOO_FEW_CELLS
            writer.writerow([*cells[:width], *[""] * (width - len(cells)), shape])
        return even.getvalue().encode()


def _delimited_rows(lines: list[str], separator: str, first_line: int) -> Iterator[list[str]]:
    """A row for each line. One quoted over several lines is followed by empty rows for the rest."""
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
    # A line with a year and a cell that is a number is a row of data, and not part of a quotation.
    row_of_data = re.compile(rf"\n(?=[^\n]*\d{{4}})[^\n]*{re.escape(separator)} ?-?\d")
    done = 0
    with suppress(csv.Error):  # It raises this for a cell that is too long.
        for cells in reader:
            if reader.line_num > done + 1 and any(map(row_of_data.search, cells)):
                break
            yield cells
            yield from [[]] * (reader.line_num - done - 1)
            done = reader.line_num
    if done < len(lines):
        line = first_line + done
        raise InputError(f"line {line} opens a quotation mark that runs on over later rows")


def _aligned_cells(line: str, heading_ends: dict[int, int], width: int) -> list[str]:
    """A spaced line's cells. If some are blank, the rest must end where their headings end."""
    cells = split(line, SPACES)
    filled = len(cells) - 1 if _PROVISIONAL in line else len(cells)
    if filled >= width:
        return cells
    # The empty group marks the end of a number, before any flag.
    values = re.finditer(r"(?<!\S)\S*[\d-]()\S*", line)
    placed = {heading_ends.get(value.end(1)): value[0] for value in values}
    if None in placed or len(placed) < filled:
        return cells
    return [placed.get(at, "") for at in range(width)]


def _read_csv(block: bytes, separator: str, width: int, text_positions: list[int]) -> pd.DataFrame:
    # Given two full lines first, pandas refuses a long row and never takes a column as its index.
    full_line = (separator.join(map(str, range(width))) + "\n").encode()
    has_decimal_commas = separator == ";" and re.search(rb"\d,\d", block[:2000])
    frame = pd.read_csv(
        io.BytesIO(2 * full_line + block),
        sep=r"\s+" if separator == SPACES else separator,
        decimal="," if has_decimal_commas else ".",
        dtype=dict.fromkeys(map(str, text_positions), object),
        na_values={str(at): ["", "NA", "NaN"] for at in range(width) if at not in text_positions},
        keep_default_na=False,
        skipinitialspace=True,
        skip_blank_lines=False,
        low_memory=False,
    )
    frame.columns = pd.RangeIndex(width)
    return frame.iloc[1:]
