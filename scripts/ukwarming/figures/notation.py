"""Numbers and lists as a reader should see them, in figures and reports alike."""

import math
import re
from collections.abc import Iterable
from itertools import groupby

from ukwarming.analysis.rows import About
from ukwarming.data.dates import MONTH_NAMES
from ukwarming.data.names import AVERAGE
from ukwarming.data.towns import POSITION_ID
from ukwarming.models.estimates import Estimate
from ukwarming.models.fragility import SOME_EVIDENCE

PER_DECADE = "°C a decade"
_ORDINALS = "", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"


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


def listing(items: Iterable[str], most: int = 8, last: str = "and") -> str:
    words = list(items)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} others"]
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def reason(why: str) -> str:
    """One of `left_out`'s reasons, as a sentence."""
    why = re.sub("^it ", "the record ", re.sub("^too short", "it is too short", why))
    return f"{why[0].upper()}{why[1:]}."


def where(about: About) -> str:
    at = about.kind == "station" or about.station == POSITION_ID
    within = about.kind in ("joint", "estimate") and about.station != AVERAGE
    return f"{'at' if at else 'in' if within else 'for'} {about.name}"


def warmed(rate: Estimate) -> str:
    """To follow a name."""
    if not sign(rate):
        return f"showed no clear trend, at {estimate(rate, PER_DECADE)}"
    return (
        f"warmed by {estimate(rate, PER_DECADE)}"
        if rate.value > 0
        else f"cooled, at {estimate(rate, PER_DECADE)}"
    )


def from_average(anomaly: Estimate | float, baseline: str = "") -> str:
    """As in 1.6 °C above the 1961–1990 average (1.2 to 2.0)."""
    value = anomaly.value if isinstance(anomaly, Estimate) else anomaly
    average = f"the {baseline} average" if baseline else "it"
    text = f"{abs(value):.1f} °C {'below' if value < 0 else 'above'} {average}"
    if not isinstance(anomaly, Estimate):
        return text
    low, high = (-anomaly.high, -anomaly.low) if value < 0 else (anomaly.low, anomaly.high)
    return f"{text} ({interval(low, high, 1)})"


def ranked(rank: int, out_of: float = math.inf) -> str:
    """From whichever end is nearer: warmest, third warmest, 12th coldest."""
    rank, word = (int(out_of) + 1 - rank, "coldest") if rank > out_of / 2 + 1 else (rank, "warmest")
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(0 if rank % 100 in (11, 12, 13) else rank % 10, "th")
    return sentences(_ORDINALS[rank - 1] if rank < 10 else f"{rank}{suffix}", word)


def difference_between(things: str, p: float) -> str:
    found = "a" if p < SOME_EVIDENCE else "no detectable"
    return f"{found} difference between {things} ({p_value(p)})"


def capital(text: str) -> str:
    """Only of our own words, since a user's name stays as it was typed."""
    return re.sub(r"^(the|at|in|for) ", lambda word: word[0].title(), text)
