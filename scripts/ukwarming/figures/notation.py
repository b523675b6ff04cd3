"""Numbers and lists as a reader should see them, in figures and reports alike."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ukwarming.geography.gazetteer import POSITION_ID
from ukwarming.models.estimates import CLEAR, SOME_EVIDENCE, Estimate
from ukwarming.months import MONTH_NAMES
from ukwarming.names import AVERAGE
from ukwarming.results.findings import SeriesInfo
from ukwarming.results.verdict import grade

PER_DECADE = "°C a decade"
# The first rank has no word, since we say "warmest" and not "first warmest".
_ORDINALS = "", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"
_TAKES_THE = re.compile(
    r"^(UK|(Isles?|City|Vale|Forest|East Riding|West End) [oO]f|New Forest)\b"
    r"|^(?!the )[\w ]*(Islands|Borders|Midlands|Dales|Moorlands)( \(|$)"
)
MOST_PLACES = 6
"""The most decimal places that are used to tell a value from a threshold."""
NARROWEST_RANGE = 3
"""A range that spans fewer units of its last decimal place is given one place more."""


def decimal(value: float, places: int = 2, signed: bool = False) -> str:
    """A number with a true minus sign, and a plus if `signed`. One that rounds to 0 has neither."""
    plus = "+" if signed and round(value, places) else ""
    return f"{value:{plus}z.{places}f}".replace("-", "−")


def beside(value: float, threshold: float, places: int = 2) -> str:
    """A number with enough decimal places to show which side of the threshold it is on.

    For example, `beside(0.004, 0)` is "0.004", where two places would give "0.00".
    """
    for enough in range(places, MOST_PLACES + 1):
        if round(value, enough) != threshold:
            return decimal(value, enough)
    return decimal(value, places)


def bounds(found: Estimate, places: int = 2, threshold: float = 0) -> str:
    """As in 0.004 to 0.10: a range that leaves out zero, or the threshold, never seems to hold it.

    One that does hold it may be rounded onto it, so that 0.999 to 1.9 is 1.0 to 1.9.
    """
    ends = []
    for end in found.low, found.high:
        nearest = threshold if abs(end - threshold) < abs(end) else 0
        ends.append(decimal(end, places) if found.covers(nearest) else beside(end, nearest, places))
    return " to ".join(ends)


def spread(values: Sequence[float]) -> str:
    """From the least to the greatest, or one number if they look the same."""
    least, greatest = decimal(min(values)), decimal(max(values))
    return least if least == greatest else f"{least} to {greatest}"


def places_for(found: Estimate, usual: int) -> int:
    """The usual number of decimal places, or one more for a narrow range."""
    is_narrow = found.high - found.low < NARROWEST_RANGE / 10**usual
    return usual + 1 if is_narrow else usual


def estimate(
    found: Estimate, unit: str = "", places: int = 2, signed: bool = False, threshold: float = 0
) -> str:
    """As in 0.29 °C a decade (0.22 to 0.36). `threshold` is as for `bounds`."""
    places = places_for(found, places)
    if unit and not unit.startswith("%"):
        unit = f" {unit}"
    return f"{decimal(found.value, places, signed)}{unit} ({bounds(found, places, threshold)})"


def gap(rate: float, against_rate: float, difference: Estimate) -> str:
    """As in +0.05 (0.01 to 0.10), from the two rates as they are printed, so that it adds up."""
    places = places_for(difference, 2)
    printed = round(rate, places) - round(against_rate, places)
    return estimate(replace(difference, value=printed), signed=True)


def round_to_sum(parts: Sequence[float]) -> list[int]:
    """Whole numbers that sum to the rounded total. The parts with the largest fractions go up."""
    rounded = [math.floor(part) for part in parts]
    by_fraction = sorted(range(len(parts)), key=lambda n: parts[n] % 1, reverse=True)
    for n in by_fraction[: round(sum(parts)) - sum(rounded)]:
        rounded[n] += 1
    return rounded


def amount(found: Estimate, unit: str = "") -> str:
    """In whole numbers, as in 35 (28 to 43). For days or shares, where zero is no threshold."""
    return f"{found.value:.0f}{unit} ({decimal(found.low, 0)} to {decimal(found.high, 0)})"


def percent(share: Estimate) -> str:
    """A share from 0 to 1, as in 12% (8 to 17)."""
    return amount(share.scaled(100), "%")


def p_value(p: float) -> str:
    """As in p = 0.0499. Rounding never hides which grade of evidence it is."""
    if p < 0.001:
        return "p < 0.001"
    nearest = min(CLEAR, SOME_EVIDENCE, key=lambda threshold: abs(p - threshold))
    return f"p = {beside(p, nearest, 3 if p < 0.1 else 2)}"


def sign(found: Estimate) -> int:
    """1 or -1 if the interval lies to one side of zero, and otherwise 0."""
    return int(found.low > 0) - int(found.high < 0)


def year_runs(years: Iterable[int]) -> str:
    """Rising years, as in 1990–1993 and 2001."""
    runs: list[list[int]] = []
    for year in years:
        if runs and year == runs[-1][-1] + 1:
            runs[-1].append(year)
        else:
            runs.append([year])
    return listing(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def month(text: str) -> str:
    """2024-12 becomes December 2024."""
    return f"{MONTH_NAMES[int(text[5:7]) - 1]} {text[:4]}"


def count(number: int, noun: str) -> str:
    """As in 1 month, or 1,200 months."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def share(number: int, total: int) -> str:
    """A number of stations out of a total, as in 22 of the 37 stations, or both stations."""
    if number == total:
        return {1: "the one station", 2: "both stations"}.get(total, f"all {total:,} stations")
    if not number and total < 3:
        return "neither of the two stations" if total == 2 else "no station"
    return f"{number:,} of the {total:,} stations" if number else f"none of the {total:,} stations"


def listing(items: Iterable[str], most: int = 8, last: str = "and") -> str:
    """As in a, b and c. Past `most` items, the rest are only counted."""
    words = list(items)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} others"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {last} {words[-1]}"


def sentences(*parts: str) -> str:
    """The parts that are not empty, with spaces between."""
    return " ".join(filter(None, parts))


def reason(why: str) -> str:
    """A reason from left_out.csv as a sentence, with its subject spelled out.

    For example, "it has no complete year" becomes "The record has no complete year."
    """
    why = re.sub("^too short", "it is too short", why)
    why = re.sub("^it (?!is a )", "the record ", why)
    return f"{why[0].upper()}{why[1:]}."


def with_article(region: str) -> str:
    """The name of a region or place, with "the" if it takes one, as in the Isle of Wight."""
    return f"the {region}" if _TAKES_THE.search(region) else region


def name(about: SeriesInfo) -> str:
    """A series' name as it stands within a sentence. A station's is left as it was given."""
    return with_article(about.name) if about.kind in ("region", "estimate") else about.name


def where(about: SeriesInfo) -> str:
    """As in at Cambridge, in Leeds, or for the station average."""
    if about.kind == "station" or about.id == POSITION_ID:
        return f"at {about.name}"
    if about.kind in ("joint", "estimate") and about.id != AVERAGE:
        return f"in {name(about)}"
    return f"for {name(about)}"


def from_average(anomaly: Estimate | float, baseline: str = "") -> str:
    """As in 1.6 °C (1.2 to 2.0) above the 1961–1990 average. With no baseline, it ends at above."""
    average = f"the {baseline} average" if baseline else ""
    if not isinstance(anomaly, Estimate):
        if not round(anomaly, 1):
            return sentences("within 0.1 °C of", average)
        return sentences(f"{abs(anomaly):.1f} °C", "below" if anomaly < 0 else "above", average)
    if anomaly.value >= 0:
        return sentences(estimate(anomaly, "°C", 1), "above", average)
    flipped = replace(anomaly, value=-anomaly.value, low=-anomaly.high, high=-anomaly.low)
    return sentences(estimate(flipped, "°C", 1), "below", average)


def ranked(rank: int, out_of: int, ties: int = 0) -> str:
    """From whichever end is nearer: warmest, equal third warmest, 12th coldest."""
    from_coldest = out_of + 1 - rank - ties
    rank, word = (from_coldest, "coldest") if from_coldest < rank else (rank, "warmest")
    return sentences("equal" if ties else "", _ordinal(rank), word)


def _ordinal(rank: int) -> str:
    if rank <= len(_ORDINALS):
        return _ORDINALS[rank - 1]
    if rank % 100 in (11, 12, 13):
        return f"{rank}th"
    return str(rank) + {1: "st", 2: "nd", 3: "rd"}.get(rank % 10, "th")


def difference_between(things: str, p: float) -> str:
    """As in: some evidence of a difference between the nations."""
    found = {"clear": "a clear", "some evidence": "some evidence of a"}.get(grade(p))
    return f"{found or 'no detectable'} difference between {things}"


def capital(text: str) -> str:
    """Start a phrase such as "the UK" or "at Oxford" with a capital.

    Only our own opening words are changed, so that a user's name stays as it was typed.
    """
    return re.sub(r"^(the|at|in|for|across) ", lambda word: word[0].title(), text)
