"""From a file's bytes to plain text: one sheet for a text file, and one for each worksheet."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from ukwarming.errors import InputError
from ukwarming.reading import limits

HEADINGS_WITHIN_LINES = 150
EXCEL_EPOCH = date(1899, 12, 30)
UNSAVED_FORMULA = "="
"""Stands for a workbook's formula that has no saved value."""

_TOP_BYTES, _TOP_LINE_BYTES = 2**18, 5000
_EXCEL_ROWS, _LONGEST_CELL = 2**20, 200
_ZIP = b"PK\x03\x04"
_NOT_TEXT = {
    rb"\xd0\xcf\x11\xe0": "an old .xls workbook, or one with a password. Save it as xlsx or CSV",
    rb"PK\x03\x04.{26}mimetype": "an OpenDocument file. Save it as xlsx or CSV",
    rb"\x1f\x8b|PK\x03\x04(?!.*xl/)": "a compressed archive. Unpack it first",
    rb"%PDF": "a PDF, not station data. Save its table as CSV",
    rb"CDF[\x01\x02\x05]|\x89HDF": "a NetCDF file. Save one place's series as CSV",
}


class NotARecord(InputError):
    """A sheet or table with no temperatures by date. Among others, it is named and passed over."""


class OtherData(NotARecord):
    """A publisher's file of something else, such as wind or a list of sources."""


@dataclass(frozen=True)
class Sheet:
    """The text of a file or worksheet. Its lines are counted from 0, except in messages."""

    path: Path
    text: bytes
    """UTF-8, with a line feed between lines."""
    title: str = ""
    """The worksheet's name."""
    epoch: date = EXCEL_EPOCH
    """The day from which a spreadsheet counts its dates."""
    first_line: int = 1
    """The number that the first line has in the file."""
    unread: list[str] = field(default_factory=list)
    """What its reader passed over, and why."""

    @cached_property
    def top(self) -> list[str]:
        """The lines in which a publisher's signature or the headings may stand."""
        lines = self.text[:_TOP_BYTES].split(b"\n", HEADINGS_WITHIN_LINES)[:HEADINGS_WITHIN_LINES]
        return [line[:_TOP_LINE_BYTES].decode(errors="ignore") for line in lines]

    @cached_property
    def words(self) -> str:
        """The top lines with one space between words, whatever a spreadsheet put there."""
        spaced = re.sub('[,;|"]', " ", "\n".join(self.top))
        return "\n".join(" ".join(line.split()) for line in spaced.split("\n"))

    def find(self, pattern: str) -> str:
        """A pattern's first match among the words, or its first group. Empty if there is none."""
        found = re.search(pattern, self.words, re.MULTILINE)
        if not found:
            return ""
        return found[1] if found.re.groups else found[0]

    def find_number(self, pattern: str) -> float | None:
        """The number that stands where a pattern says NUMBER."""
        found = self.find(pattern.replace("NUMBER", r"(-?\d+(?:\.\d+)?)"))
        return float(found) if found else None

    @cached_property
    def line_starts(self) -> np.ndarray:
        """The offset of each line, and of the end. Blank lines at the end are not counted."""
        end = self.text.find(b"\n", len(self.text.rstrip(b"\n\t ,;")))
        if end < 0:
            end = len(self.text)
        is_break = np.frombuffer(self.text, np.uint8, end) == ord("\n")
        limits.check_count(int(np.count_nonzero(is_break)), "lines", limits.MAX_ROWS)
        starts = np.r_[0, np.flatnonzero(is_break) + 1, end + 1]
        limits.check_count(np.diff(starts).max(), "bytes in a line", limits.MAX_LINE_BYTES)
        return starts

    @property
    def line_count(self) -> int:
        return len(self.line_starts) - 1

    def lines(self, start: int, stop: int) -> bytes:
        return self.text[self.line_starts[start] : self.line_starts[stop]]


def sheets_of(content: bytes, path: Path) -> list[Sheet]:
    """The sheets in a file's bytes. A kind of file that is not read is refused, with advice."""
    for signature, kind in _NOT_TEXT.items():
        if re.match(signature, content, re.DOTALL):
            raise InputError(f"it is {kind}")
    if content.startswith(_ZIP):
        try:
            with warnings.catch_warnings(action="ignore"):  # They concern styles, unused here.
                return list(_worksheets(content, path))
        except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
            raise InputError(f"it is not a readable xlsx workbook: {error}") from None
    text = content if content.isascii() else _as_utf8(content)
    if b"\r" in text:
        text = text.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return [Sheet(path, text.replace(b"\0", b"?"))]  # pandas would end a number at a null.


def _as_utf8(content: bytes) -> bytes:
    from bs4 import UnicodeDammit  # It is slow to import, and the Met Office's files are ASCII.

    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    return (text or "").encode(errors="replace")


def _worksheets(content: bytes, path: Path) -> Iterator[Sheet]:
    """Each worksheet, written as CSV."""
    from openpyxl import load_workbook  # It is slow to import, and most runs have no workbook.

    has_formulas = False
    for part in _checked_parts(content):
        has_formulas |= b"</f>" in part or b":f>" in part  # The tag may have a namespace.
    book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    # Only a second reading, of what was typed, tells an unsaved formula from an empty cell.
    as_typed = load_workbook(io.BytesIO(content), read_only=True) if has_formulas else None
    cells = characters = 0
    for page in book.worksheets:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        typed_rows = _worksheet_rows(as_typed[page.title]) if as_typed else None
        for row in _worksheet_rows(page):
            cells += len(row) + 1
            limits.check_count(cells, "cells", limits.MAX_WORKBOOK_CELLS)
            typed_row = next(typed_rows) if typed_rows else row
            characters += writer.writerow(map(_cell_text, row, typed_row))
            limits.check_count(characters, "characters", limits.MAX_WORKBOOK_CHARACTERS)
        yield Sheet(path, text.getvalue().encode(errors="replace"), page.title, book.epoch.date())


def _checked_parts(content: bytes) -> Iterator[bytes]:
    """The XML parts of a workbook, which is refused if it would take too much memory."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    unpacked = sum(part.file_size for part in archive.filelist)
    limits.check_count(unpacked, "unpacked bytes", limits.MAX_UNPACKED_BYTES)
    for part in map(archive.read, archive.filelist):
        # openpyxl holds a whole row in memory, and the whole of a part that has no rows.
        row_tags = islice(re.finditer(b"row>", part), 2 * _EXCEL_ROWS)
        edges = [0, *(tag.end() for tag in row_tags), len(part)]
        tags = max(part.count(b"<", start, stop) for start, stop in pairwise(edges))
        limits.check_count(tags, "XML tags in a row or part", limits.MAX_XML_TAGS_IN_A_ROW)
        yield part


def _worksheet_rows(page: Any) -> Iterator[tuple]:
    page.reset_dimensions()  # Some programs record the wrong size.
    return (row[: limits.MAX_COLUMNS] for row in islice(page.rows, _EXCEL_ROWS))


def _cell_text(saved: Any, typed: Any) -> str:
    if saved.value is not None:
        return " ".join(str(saved.value)[:_LONGEST_CELL].split())
    # A formula whose result is empty text has no value either, but has the type "str".
    is_unsaved = typed.data_type == "f" and saved.data_type != "str"
    return UNSAVED_FORMULA if is_unsaved else ""
