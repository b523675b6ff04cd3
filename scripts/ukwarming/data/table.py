"""Split a sheet's lines into columns. pandas does it, once any uneven lines are evened out."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ukwarming.data import limits, units
from ukwarming.data.columns import Column
from ukwarming.data.sheets import Sheet
from ukwarming.errors import InputError
from ukwarming.variables import TEMPERATURES

SPACES = " "
SEPARATORS = "\t;,|" + SPACES
TOO_MANY, TOO_FEW = 1, 2
_CELLS_AT_ONCE = 2**21
_ODD = b'"', b"rovisional", b",\n", b";\n"


@dataclass(frozen=True)
class Labels:
    """A column of text, with each different cell held once."""

    codes: np.ndarray
    cells: np.ndarray

    def __getitem__(self, rows: Any) -> "Labels":
        return Labels(self.codes[rows], self.cells)

    def map(self, function: Callable[[str], Any], dtype: Any = None) -> np.ndarray:
        return np.array([function(cell.strip()) for cell in self.cells], dtype)[self.codes]

    def numbers(self, quantity: str, unit: str = "") -> np.ndarray:
        values = pd.to_numeric(self.cells, errors="coerce").astype(float)
        written_in = np.full(len(values), unit, object)
        for at in np.flatnonzero(np.isnan(values)):
            values[at], written_in[at] = units.number(self.cells[at], quantity, unit)
        for own in set(written_in):
            values[written_in == own] = units.convert(values[written_in == own], quantity, own)
        return values[self.codes]


def split(line: str, separator: str) -> list[str]:
    if separator == SPACES:
        return line.rstrip(",;").replace('"', " ").split()[: limits.MAX_COLUMNS]
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return [cell.strip() for cell in cells[: limits.MAX_COLUMNS]]


def separator_of(line: str) -> str:
    return next((s for s in SEPARATORS if sum(map(bool, split(line, s))) > 1), SPACES)


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    start: int
    """How many lines stand above the first row."""
    separator: str
    headings: list[str]

    @classmethod
    def under(cls, sheet: Sheet, pattern: str) -> "Table":
        """The table whose headings start with these words."""
        for at, words in enumerate(sheet.words.split("\n")):
            if re.match(pattern, words):
                separator = separator_of(sheet.top[at])
                return cls(sheet, at + 1, separator, split(sheet.top[at], separator))
        raise InputError("its line of column headings is missing")

    @property
    def stop(self) -> int:
        return len(self.sheet.starts) - 1

    @property
    def preamble(self) -> list[str]:
        rows = (split(line, self.separator) for line in self.sheet.top[: self.start - 1])
        return [" ".join(filter(None, row)) for row in rows if any(row)]

    def cells(self, at: int) -> list[str]:
        return split(self.sheet.lines(at, at + 1).decode().rstrip("\n"), self.separator)

    def columns(self, unit: str = "", **headings: str) -> dict[str, Column]:
        """Each role's column, from its exact heading, for those that the table has."""
        return {
            role: Column(self.headings.index(name), *((role, unit) if role in units.SCALES else ()))
            for role, name in headings.items()
            if name in self.headings
        }

    def read(self, columns: dict[str, Column]) -> dict[str, Any]:
        """Numbers or Labels for each column, with a row for every line below the headings.

        "uneven" marks rows with TOO_MANY or TOO_FEW cells, and "starred" a temperature with a *.
        """
        limits.check_count(self.stop * len(self.headings), "cells", limits.MAX_CELLS)
        size = self.stop - self.start
        read = {
            key: np.empty(size, float if c.quantity else np.int32) for key, c in columns.items()
        }
        labels = {key: np.empty(0, object) for key, c in columns.items() if not c.quantity}
        uneven, starred = np.zeros(size, np.int8), np.zeros(size, bool)
        for start, stop in self._blocks():
            frame = self._frame(start, stop, [columns[key].at for key in labels])
            rows = slice(start - self.start, stop - self.start)
            uneven[rows] = frame.get("uneven", 0)
            for key, (at, quantity, unit) in columns.items():
                cells = frame[at].to_numpy()
                if key in labels:
                    codes, labels[key] = pd.factorize(np.concatenate([labels[key], cells]))
                    limits.check_count(len(labels[key]), f"different {key}s", limits.MAX_LABELS)
                    read[key][rows] = codes[-len(cells) :]
                elif cells.dtype.kind in "fiu":
                    read[key][rows] = units.convert(cells, quantity, unit)
                else:
                    codes, different = pd.factorize(cells, use_na_sentinel=False)
                    text = Labels(codes, np.array([str(cell) for cell in different], object))
                    read[key][rows] = text.numbers(quantity, unit)
                    if quantity in TEMPERATURES:
                        starred[rows] |= text.map(lambda cell: "*" in cell)
        texts = {key: Labels(read[key], cells) for key, cells in labels.items()}
        return {"uneven": uneven, "starred": starred, **read, **texts}

    def _blocks(self) -> Iterator[tuple[int, int]]:
        """Runs of lines that are few enough to split at once, and end outside quotation marks."""
        start, starts, quoted = self.start, self.sheet.starts, b'"' in self.sheet.text
        while start < self.stop:
            full = int(np.searchsorted(starts, starts[start] + 8 * _CELLS_AT_ONCE))
            stop = min(start + _CELLS_AT_ONCE // len(self.headings), full, self.stop)
            if quoted and self.sheet.lines(start, stop).count(b'"') % 2:
                later = range(stop, min(stop + 100, self.stop))
                closing = (n for n in later if self.sheet.lines(n, n + 1).count(b'"') % 2)
                stop = next(closing, stop - 1) + 1
            yield start, stop
            start = stop

    def _frame(self, start: int, stop: int, texts: list[int]) -> pd.DataFrame:
        block, width = self.sheet.lines(start, stop), len(self.headings)
        with suppress(pd.errors.ParserError):
            spare = width <= len(first := self.cells(start)) - 1 and not first[width]
            frame = _read_csv(block, self.separator, width + spare, texts)
            if len(frame) == stop - start and self._is_even(frame, block):
                return frame
        writer = csv.writer(even := io.StringIO(), lineterminator="\n", quoting=csv.QUOTE_ALL)
        try:
            writer.writerows(self._evened(block.decode().removesuffix("\n").split("\n"), start))
        except csv.Error:
            raise InputError("a quotation mark is opened and never closed") from None
        frame = _read_csv(even.getvalue().encode(), ",", width + 1, texts)
        return frame.rename(columns={width: "uneven"})

    def _is_even(self, frame: pd.DataFrame, block: bytes) -> bool:
        last = frame.iloc[:, -1]
        if self.separator != SPACES:
            return frame.shape[1] == len(self.headings) or last.isna().all()
        # Between spaces an empty cell cannot be seen, and a word may have taken the last place.
        return not (last.isna().any() or last.eq("").any() or any(map(block.count, _ODD)))

    def _evened(self, lines: list[str], start: int) -> Iterator[list[Any]]:
        """A row for each line: a cell for each heading, then whether it was uneven."""
        width = len(self.headings)
        spaced = self.separator == SPACES
        for cells in map(self._aligned, lines) if spaced else self._unquoted(lines, start):
            extra = width < min(len(cells), limits.MAX_COLUMNS) and cells[width].strip()
            many = extra and re.match(r"-|\.?\d", extra)
            uneven = TOO_MANY if many else TOO_FEW if spaced and len(cells) < width else 0
            yield [*cells[:width], *[""] * (width - len(cells)), uneven]

    def _unquoted(self, lines: list[str], start: int) -> Iterator[list[str]]:
        ended = (line + "\n" for line in lines)
        reader, done = csv.reader(ended, delimiter=self.separator, skipinitialspace=True), 0
        swallowed = re.compile(rf"\n(?=[^\n]*\d{{4}})[^\n]*{re.escape(self.separator)} ?-?\d")
        for cells in reader:
            if reader.line_num > done + 1 and any(map(swallowed.search, cells)):
                line = self.sheet.first_line + start + done
                raise InputError(f"line {line} opens a quotation mark that runs on over later rows")
            yield cells
            yield from [[]] * (reader.line_num - done - 1)
            done = reader.line_num

    def _aligned(self, line: str) -> list[str]:
        """A spaced line's cells. If some are blank, the rest must end where their headings end."""
        cells = split(line, SPACES)
        if len(cells) - ("rovisional" in line) >= len(self.headings):
            return cells
        placed = {self._edges.get(m.end(1)): m[0] for m in re.finditer(r"\S*[\d-]()\S*", line)}
        if None in placed or len(placed) < len(cells) - ("rovisional" in line):
            return cells
        return [placed.get(at, "") for at in range(len(self.headings))]

    @cached_property
    def _edges(self) -> dict[int, int]:
        words = list(re.finditer(r"\S+", self.sheet.top[self.start - 1]))
        return {word.end(): at for at, word in enumerate(words, len(self.headings) - len(words))}


def _read_csv(block: bytes, separator: str, width: int, texts: list[int]) -> pd.DataFrame:
    # Given two full lines first, pandas refuses a long row and never takes a column as its index.
    numbered = (separator.join(map(str, range(width))) + "\n").encode()
    frame = pd.read_csv(
        io.BytesIO(2 * numbered + block),
        sep=r"\s+" if separator == SPACES else separator,
        decimal="," if separator == ";" and re.search(rb"\d,\d", block[:2000]) else ".",
        dtype=dict.fromkeys(map(str, texts), object),
        na_values={str(at): ["", "NA", "NaN"] for at in range(width) if at not in texts},
        keep_default_na=False,
        skipinitialspace=True,
        skip_blank_lines=False,
        low_memory=False,
    )
    frame.columns = pd.RangeIndex(width)
    return frame.iloc[1:]
