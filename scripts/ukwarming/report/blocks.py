"""The parts that a report is made of, as plain data for both the web page and the PDF.

Each block's `kind` tells the templates how to lay it out.
"""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from ukwarming.figures.notation import sentences

TEMPLATES = Path(__file__).with_name("templates")
METHOD = tomllib.loads((TEMPLATES / "method.toml").read_text(encoding="utf-8"))
DASH = "–"
"""Stands in a table for a value that could not be found."""

Division: TypeAlias = Literal["evidence", "detail", "appendix"]
"""In the PDF the evidence is page 2, and the table of stations comes before the appendix."""


@dataclass(frozen=True)
class Text:
    """A paragraph."""

    text: str
    lead: str = ""
    """A few words in bold that open the paragraph."""
    kind: str = "text"


@dataclass(frozen=True)
class Picture:
    """A figure that has been drawn."""

    name: str
    svg: str
    alt: str
    caption: str
    csv: str
    """The numbers that it draws, as one table."""
    credit: str
    """The credit that goes with the figure when a reader saves it from the web page."""
    kind: str = "picture"


@dataclass(frozen=True)
class Cell:
    text: str
    order: float | None = None
    """What it sorts by, where that is not its text."""


@dataclass(frozen=True)
class Grid:
    """A table as it is printed."""

    head: list[str]
    rows: list[list[Cell]]
    caption: str
    kind: str = "grid"


@dataclass(frozen=True)
class Equation:
    name: str
    formula: str
    terms: str
    """What the symbols mean, with asterisks around each symbol."""
    kind: str = "equation"


@dataclass(frozen=True)
class Link:
    text: str
    address: str


@dataclass(frozen=True)
class Links:
    text: str
    """A sentence that introduces the list."""
    links: list[Link]
    kind: str = "links"


@dataclass(frozen=True)
class Drawing:
    """A place for the figure of this name, to be filled if there is one."""

    name: str


Block: TypeAlias = Text | Picture | Grid | Equation | Links
Part: TypeAlias = Block | Drawing | None
"""What a section's function returns a list of. `document.compose` turns these into blocks."""


def paragraph(*said: str, lead: str = "") -> Text | None:
    """The sentences that are not empty, or None if they all are."""
    return Text(sentences(*said), lead) if any(said) else None


def grid(head: list[str], lines: Iterable[Iterable[str | Cell]], caption: str) -> Grid | None:
    """A table, or None if it has no lines."""
    cells = [[cell if isinstance(cell, Cell) else Cell(cell) for cell in line] for line in lines]
    return Grid(head, cells, caption) if cells else None


@dataclass(frozen=True)
class Answer:
    question: str
    headline: str
    """The answer in a few words."""
    text: str


@dataclass(frozen=True)
class Section:
    title: str
    blocks: list[Block]
    division: Division = "detail"


@dataclass(frozen=True)
class Document:
    title: str
    dateline: str
    warning: str
    """Says that the data are simulated. It is empty if they are real."""
    answers: list[Answer]
    lead: Picture | None
    note: str
    """How to read the ranges."""
    sections: list[Section]
    stations: Grid
    """A row for each of `Results.stations`, in their order."""
    credit: str
    notice: str = ""
    """What a reader must know before any answer, such as that the station has closed."""
