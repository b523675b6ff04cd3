"""What is added to one temperature at one station, how sure that is, and the breaks behind it."""

import math
from dataclasses import dataclass

import numpy as np

from ukwarming.data.station import Station
from ukwarming.models.estimates import Estimate, critical_t

WIDENING = 1.2
ERROR_COLUMNS = 30
POOLED_YEARS = 5
SMALLEST_BREAK = 0.1
PROBABLE = 0.5


@dataclass(frozen=True)
class Break:
    year: int
    month: int
    """1 to 12: the first month after it. Only a documented move falls within a year."""
    size: Estimate
    """After less before, in the recorded series. NaN for a move with too little on one side."""
    probability: float
    documented: bool


@dataclass(frozen=True, eq=False)
class Offsets:
    """A row for each of a station's `stretches`: the mean offset, then each draw of it."""

    table: np.ndarray
    neighbours: list[str]


def moves(station: Station) -> np.ndarray:
    return np.unique(np.array([month.ordinal for month in station.moves], dtype=int))


def stretches(station: Station) -> np.ndarray:
    """The first month of each year of the record, and of each new site."""
    return np.union1d(station.monthly.index.asi8 // 12 * 12, moves(station))


@dataclass(frozen=True, eq=False)
class Adjustment:
    years: np.ndarray
    offset: np.ndarray
    """°C added in each of those years; in the year of a move, that of July."""
    low: np.ndarray
    high: np.ndarray
    neighbours: list[str]
    """Those that weigh most, the heaviest first."""
    breaks: list[Break]
    errors: np.ndarray
    """As in `Monthly`, but with a row for each of the station's `stretches`."""

    @classmethod
    def of(cls, station: Station, variable: str, offsets: Offsets) -> "Adjustment":
        starts, mean, draws = stretches(station), offsets.table[:, 0], offsets.table[:, 1:]
        months = station.monthly.index.asi8[np.isfinite(station.monthly[variable].to_numpy())]
        years = np.unique(months // 12)
        rows = starts.searchsorted(12 * years + 6, "right") - 1
        spread = WIDENING * (draws - draws.mean(axis=1, keepdims=True))
        margin = critical_t(math.inf) * spread[rows].std(axis=1)
        kept = spread[:, :: draws.shape[1] // ERROR_COLUMNS]
        errors = (kept / kept.shape[1] ** 0.5).astype(np.float32)
        breaks = _breaks(starts, draws, np.isin(starts, moves(station)))
        offset = mean[rows]
        return cls(
            years + 1970,
            offset,
            offset - margin,
            offset + margin,
            offsets.neighbours,
            breaks,
            errors,
        )


def _breaks(starts: np.ndarray, draws: np.ndarray, moved: np.ndarray) -> list[Break]:
    """Every move, then the likeliest dates in turn, each pooled with the years around it."""
    steps = -np.diff(draws, axis=0, prepend=draws[:1])
    free, found, reach = ~moved, [], POOLED_YEARS // 2
    votes = abs((np.sign(steps) * (abs(steps) > SMALLEST_BREAK)).mean(axis=1))
    for row in np.argsort(-(votes + 2 * moved), kind="stable"):
        if not moved[row] and (not free[row] or votes[row] < PROBABLE / POOLED_YEARS):
            continue
        near = slice(max(row - reach, 0), row + reach + 1)
        sizes = steps[row] if moved[row] else free[near] @ steps[near]
        agree = sizes * np.sign(steps[row].sum()) > SMALLEST_BREAK
        probability = 1.0 if moved[row] else float(agree.mean())
        if probability >= PROBABLE:
            free[near] &= moved[row]
            size = Estimate(*[math.nan] * 4)
            if sizes.std():
                size = Estimate.of(sizes.mean(), WIDENING * sizes.std(), len(sizes) - 1)
            year, month = divmod(int(starts[row]), 12)
            found.append(Break(year + 1970, month + 1, size, probability, bool(moved[row])))
    return sorted(found, key=lambda step: (step.year, step.month))
