"""The parts that a report is made of, as plain data for both the web page and the PDF."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from ukwarming.analysis.rows import Row


@dataclass(frozen=True)
class Text:
    text: str
    lead: str = ""
    kind: str = "text"


@dataclass(frozen=True)
class Picture:
    name: str
    svg: str
    alt: str
    caption: str
    rows: Sequence[Row]
    """The numbers that it draws."""
    kind: str = "picture"


@dataclass(frozen=True)
class Cell:
    text: str
    order: float | None = None
    """What it sorts by, where that is not its text."""


@dataclass(frozen=True)
class Grid:
    head: list[str]
    rows: list[list[Cell]]
    caption: str
    kind: str = "grid"


@dataclass(frozen=True)
class Equation:
    name: str
    formula: str
    terms: str
    """Asterisks mark its symbols."""
    kind: str = "equation"


Block: TypeAlias = Text | Picture | Grid | Equation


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


@dataclass(frozen=True)
class Document:
    title: str
    dateline: str
    warning: str
    answers: list[Answer]
    lead: Picture | None
    note: str
    sections: list[Section]
    stations: Grid
    """A row for each of `Results.stations`, in their order."""
    credit: str
