"""Numbers and lists as a reader should see them."""

from collections.abc import Iterable
from itertools import groupby

from ukwarming.data.dates import MONTH_NAMES
from ukwarming.figures.notation import decimal
from ukwarming.tables.rows import Row


def places_for(low: float, high: float) -> int:
    """Two decimals, or three where the interval is too narrow to show at two."""
    return 3 if high - low < 0.03 else 2


def interval(low: float, high: float, places: int | None = None) -> str:
    places = places_for(low, high) if places is None else places
    return f"{decimal(low, places)} to {decimal(high, places)}"


def estimate(row: Row, name: str, unit: str = "", signed: bool = False, spell: bool = False) -> str:
    """As in 0.29 °C a decade (0.22 to 0.36). `spell` says what the brackets mean."""
    low, high = (getattr(row, f"{name}_{end}", getattr(row, end, 0)) for end in ("low", "high"))
    meaning = "95% interval " if spell else ""
    value = decimal(getattr(row, name), 2 if name == "rate" else places_for(low, high), signed)
    return f"{value}{' ' + unit if unit else ''} ({meaning}{interval(low, high)})"


def percent(row: Row, scale: float = 100) -> str:
    value, low, high = (scale * number for number in (row.estimate, row.low, row.high))
    places = 1 if high - low < 10 else 0
    return f"{decimal(value, places)}% ({interval(low, high, places)})"


def p_value(p: float, symbol: str = "p") -> str:
    if p < 0.001:
        return f"{symbol} < 0.001"
    return f"{symbol} = {p:.3f}" if p < 0.06 else f"{symbol} = {p:.2f}"


def sign(row: Row) -> int:
    """1 or -1 if the row's interval lies to one side of zero, and otherwise 0."""
    return int(row.low > 0) - int(row.high < 0)


def year_runs(listed: Iterable[int]) -> str:
    runs = [[y for _, y in run] for _, run in groupby(enumerate(listed), lambda p: p[1] - p[0])]
    return listing(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def month(text: str) -> str:
    return f"{MONTH_NAMES[int(text[5:7]) - 1]} {text[:4]}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(items: Iterable[str], most: int = 8) -> str:
    words = list(items)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} others"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def capital(text: str) -> str:
    return f"The{text[3:]}" if text.startswith("the ") else text
