"""Numbers and lists as a reader should see them, in figures and reports alike."""

from collections.abc import Iterable
from itertools import groupby

from ukwarming.analysis.rows import Trend
from ukwarming.data.dates import MONTH_NAMES
from ukwarming.models.estimates import Estimate

PER_DECADE = "°C a decade"


def decimal(value: float, places: int = 2, signed: bool = False) -> str:
    return f"{value:{'+' if signed and round(value, places) else ''}z.{places}f}".replace("-", "−")


def interval(low: float, high: float, places: int = 2) -> str:
    return f"{decimal(low, places)} to {decimal(high, places)}"


def estimate(found: Estimate, unit: str = "", places: int = 2, signed: bool = False) -> str:
    """As in 0.29 °C a decade (0.22 to 0.36), with a further place if the range needs it."""
    places += found.high - found.low < 3 / 10**places
    value = decimal(found.value, places, signed)
    gap = "" if unit[:1] in ("", "%") else " "
    return f"{value}{gap}{unit} ({interval(found.low, found.high, places)})"


def percent(share: Estimate) -> str:
    return estimate(share.through(lambda value: 100 * value), "%", 0)


def p_value(p: float, symbol: str = "p") -> str:
    if p < 0.001:
        return f"{symbol} < 0.001"
    return f"{symbol} = {p:.3f}" if p < 0.06 else f"{symbol} = {p:.2f}"


def sign(found: Estimate) -> int:
    """1 or -1 if the interval lies to one side of zero, and otherwise 0."""
    return int(found.low > 0) - int(found.high < 0)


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


def trend_title(name: str, trend: Trend | None) -> str:
    if not trend:
        return f"{name}: too short a record for a trend"
    if not sign(trend.rate):
        return f"{name}: no detectable trend over {trend.years}"
    verb = "warmed" if trend.rate.value > 0 else "cooled"
    return f"{name} {verb} by {abs(trend.rate.value):.2f} {PER_DECADE} over {trend.years}"


def capital(text: str) -> str:
    return f"The{text[3:]}" if text.startswith("the ") else text
