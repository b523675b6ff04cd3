"""Seeded simulated data whose true warming is known. It never stands in for observations.

The module builds up in five parts: random weather, single series, the demo's network of stations,
the globe that goes with them, and the text of files that hold such data.

Time is in years, with 2000.5 for the middle of 2000. Rates are per decade. The order of the random
draws fixes every simulated number, and so the demo's published results.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import gammaincinv, ndtr

from ukwarming.geography import coastline
from ukwarming.station import SIMULATED_NOTE, Station

FIRST_YEAR, LAST_YEAR = 1931, 2024
"""The years that the network spans. The single series and the globe also end in LAST_YEAR."""
NORMAL_YEARS = (1961, 1990)
"""The years from which rain and the globe are measured. Every station is open by the first."""
DEMO_STATIONS = 16
MOVE_SIZE = 0.5
"""°C added at a station that moves, from its first month at the new site."""
SERIES_RATE = 0.2
"""°C per decade by which `monthly_series` warms, unless it is told otherwise."""
GLOBAL_RATE = 0.15
"""°C per decade by which the simulated globe warms, from the year in which the stations begin."""
RAIN_RATE = 2.0
"""% of the 1961–1990 normal per decade, at every station."""
RAIN_SHAPE = 4
"""The shape of rain's gamma distribution: months vary by half their mean, with a skewness of 1."""
MONTHLY_SPREAD = np.array([1.76, 1.9, 1.45, 1.12, 1.07, 1.09, 1.24, 1.13, 1.1, 1.38, 1.21, 1.71])
"""The standard deviation of each calendar month's mean temperature, in °C, January first."""
NIGHTLY_SPREAD, DAILY_SPREAD = 3.2, 3.6
"""The standard deviations of one night's minimum and of one day's maximum, in °C."""
MEMORY = 150
"""The steps after which a shock to an autoregression is forgotten."""


# Random weather


def autoregression(rng: np.random.Generator, size: int, *weights: float) -> np.ndarray:
    """A stationary series x[t] = w₁ x[t − 1] + w₂ x[t − 2] + … + a shock, with unit variance."""
    # Each value is a sum of past shocks, weighted by the response to a single shock.
    response = [1.0]
    for _ in range(MEMORY):
        response.append(sum(weight * past for weight, past in zip(weights, reversed(response))))
    shocks = rng.standard_normal(size + MEMORY)
    return np.convolve(shocks, response, "valid") / np.linalg.norm(response)


def weather(
    rng: np.random.Generator, size: int, phi: float = 0.46, share: float = 0.49
) -> np.ndarray:
    """AR(1) plus white noise, with unit variance.

    `phi` is the AR(1) part's correlation from one month to the next, and `share` is its share of
    the variance. The defaults are those fitted at Cambridge.
    """
    lasting = share**0.5 * autoregression(rng, size, phi)
    return lasting + rng.normal(0, (1 - share) ** 0.5, size)


def persistent(rng: np.random.Generator, size: int) -> np.ndarray:
    """Weather in which a smaller part lasts longer than usual."""
    return weather(rng, size, phi=0.72, share=0.25)


def _skewed(rng: np.random.Generator, size: int) -> np.ndarray:
    """Weather with a long cold tail, and about unit variance."""
    lasting = autoregression(rng, size, 0.7)
    shape = 3  # A gamma distribution's mean and its variance both equal its shape.
    # The weights' squares add up to about 1, and the minus sign makes the long tail the cold one.
    return 0.5 * lasting - 0.87 * (rng.gamma(shape, 1, size) - shape) / shape**0.5


NOISES: dict[str, Callable[[np.random.Generator, int], np.ndarray]] = {
    "usual": weather,
    "persistent": persistent,
    "white": lambda rng, size: rng.standard_normal(size),
    "AR(2)": lambda rng, size: autoregression(rng, size, 0.2, 0.15),
    "skewed": _skewed,
}
"""Kinds of weather on which to try the models. The last two break the models' assumptions."""


# Single series


def seasonal_cycle(years: np.ndarray) -> np.ndarray:
    """°C from the annual mean at each time: a wave that is lowest in January, and one harmonic."""
    return -6 * np.cos(2 * np.pi * (years - 0.05)) + 0.6 * np.sin(4 * np.pi * years)


def true_trend(
    time: np.ndarray, rate: float = SERIES_RATE, change: float = 0, knot: int = 1985
) -> np.ndarray:
    """°C on a line through zero in 2000, whose `rate` rises by `change` from the year `knot`."""
    return (rate * (time - 2000) + change * np.maximum(time - knot, 0)) / 10


def monthly_series(
    seed: int, years: int = 66, noise: str = "usual", gaps: bool = False, **trend: Any
) -> pd.Series:
    """Simulate one record of monthly mean temperature, in °C, that ends in December 2024.

    Parameters
    ----------
    seed
        The same seed gives the same weather.
    years
        The record's length.
    noise
        One of the names in NOISES.
    gaps
        Whether to remove a tenth of the months, and seven years in a row.
    **trend
        `rate`, `change` and `knot`, as for `true_trend`.

    Examples
    --------
    >>> ukwarming.fit_piecewise(monthly_series(0, change=0.4)).change.covers(0.4)
    """
    rng = np.random.default_rng([seed, years])
    months, time = _months_from(LAST_YEAR + 1 - years)
    climate = 10 + true_trend(time, **trend) + seasonal_cycle(time)
    departures = MONTHLY_SPREAD[months.month - 1] * NOISES[noise](rng, len(months))
    series = pd.Series(climate + departures, months)
    if gaps:
        middle_of_gap = rng.uniform(time[0] + 5, time[-1] - 5)
        in_long_gap = abs(time - middle_of_gap) < 7 / 2
        series = series[~in_long_gap & (rng.random(len(months)) > 0.1)]
    return series


def _months_from(first_year: int) -> tuple[pd.PeriodIndex, np.ndarray]:
    """Every month to the end of LAST_YEAR, and the time at the middle of each."""
    months = pd.period_range(f"{first_year:04}-01", f"{LAST_YEAR}-12", freq="M")
    return months, first_year + (np.arange(len(months)) + 0.5) / 12


def frost_chance(tmin: np.ndarray) -> np.ndarray:
    """The chance of frost on one night of a month with this mean minimum, in °C."""
    return ndtr(-tmin / NIGHTLY_SPREAD)


def rain(rng: np.random.Generator, time: np.ndarray, wetness: np.ndarray) -> np.ndarray:
    """Each month's rain in mm, at a site of random wetness. It rises by RAIN_RATE.

    `wetness` is standard normal weather, which is turned into amounts as skewed as real rain.
    """
    wetter_in_winter = 1 + 0.25 * np.cos(2 * np.pi * (time + 0.08))
    normal = rng.uniform(45, 130) * wetter_in_winter
    middle_of_normal = (NORMAL_YEARS[0] + NORMAL_YEARS[1] + 1) / 2
    trend = 1 + RAIN_RATE * (time - middle_of_normal) / (100 * 10)  # It is in % per decade.
    share_of_usual = gammaincinv(RAIN_SHAPE, ndtr(wetness)) / RAIN_SHAPE
    return normal * trend * share_of_usual


def usual_maxima(days: pd.DatetimeIndex, rate: float) -> np.ndarray:
    """The expected daily maximum in °C, at a lowland station that warms at this rate."""
    time = days.year.to_numpy() + (days.day_of_year.to_numpy() - 0.5) / 365.25
    return 15 + 1.25 * seasonal_cycle(time) + true_trend(time, rate)


def daily_maxima(
    seed: int, first: int = 1980, last: int = LAST_YEAR, rate: float = 0.4
) -> pd.Series:
    """Simulate each day's maximum in °C, from the year `first` to the year `last`.

    The days are normal about `usual_maxima`. Most of their variance is in spells that last a few
    days, and the rest is in departures that last a month or more.
    """
    rng = np.random.default_rng([seed, first, last])
    days = pd.date_range(f"{first}-01-01", f"{last}-12-31", name="day")
    spells = autoregression(rng, len(days), 0.65)
    long_departures = autoregression(rng, len(days), 0.97)
    departures = DAILY_SPREAD * (0.85**0.5 * spells + 0.15**0.5 * long_departures)
    return pd.Series(usual_maxima(days, rate) + departures, days, name="tmax")


# A network of stations


def true_rate(longitude: float) -> float:
    """°C per decade at a station, for all three temperatures. It is higher in the east."""
    return 0.3 + 0.012 * (longitude + 3)


def network(size: int = DEMO_STATIONS, seed: int = 1, moved: int = 1) -> Iterator[Station]:
    """Simulate stations on UK land, which share their weather and warm steadily at `true_rate`.

    Their records start between 1931 and 1961, and end in 2024, but every eighth closes in 2007.
    Every record but the first has gaps.

    Parameters
    ----------
    size
        The number of stations.
    seed
        With the defaults, the stations are those of the demo.
    moved
        How many stations, after the first, change site and so grow warmer by MOVE_SIZE.

    Examples
    --------
    >>> stations = ukwarming.adjust(network(12, moved=3))
    """
    rng = np.random.default_rng(seed)
    # Rain has its own generator, so that it leaves the temperatures' draws alone.
    rain_rng = np.random.default_rng([seed, 1])
    shared = _SharedWeather.draw(rng, rain_rng)
    for n, (longitude, latitude) in enumerate(_positions(rng, size)):
        height = float(rng.integers(5, 250))
        tmean = _mean_temperature(rng, shared, longitude, latitude, height)
        moves: tuple[pd.Period, ...] = ()
        if 1 <= n <= moved:
            moves = (pd.Period(f"{rng.integers(1985, 2008)}-01", "M"),)
            tmean += MOVE_SIZE * (shared.months >= moves[0])
        monthly = _monthly_table(rng, rain_rng, shared, tmean)
        closed = n % 8 == 7
        reported = _reported_months(rng, shared.time, closed, gaps=n > 0)
        number = str(n + 1).zfill(len(str(size)))
        yield Station(
            id=f"simulated{number}",
            name=f"Simulated {number}",
            latitude=float(latitude),
            longitude=float(longitude),
            height=height,
            nation=_rough_nation(longitude, latitude),
            moves=moves,
            closed=closed,
            simulated=True,
            monthly=monthly[reported],
        )


@dataclass(frozen=True, eq=False)
class _SharedWeather:
    """The patterns that all the stations feel, each with unit variance."""

    months: pd.PeriodIndex
    time: np.ndarray
    national: np.ndarray
    north_less_south: np.ndarray
    east_less_west: np.ndarray
    clear_skies: np.ndarray
    storms: np.ndarray

    @classmethod
    def draw(cls, rng: np.random.Generator, rain_rng: np.random.Generator) -> "_SharedWeather":
        months, time = _months_from(FIRST_YEAR)
        return cls(
            months.rename("month"),
            time,
            national=weather(rng, len(months)),
            north_less_south=weather(rng, len(months)),
            east_less_west=weather(rng, len(months)),
            clear_skies=weather(rng, len(months)),
            storms=weather(rain_rng, len(months), share=0.15),
        )


def _positions(rng: np.random.Generator, size: int) -> np.ndarray:
    """A longitude and a latitude for each station, in random order."""
    # The land's cells are in order of longitude, so even strides through them cross the country.
    cells = coastline.cells()
    strides = (np.arange(size) + rng.random(size)) / size * len(cells)
    return rng.permutation(cells[strides.astype(int)])


def _mean_temperature(
    rng: np.random.Generator,
    shared: _SharedWeather,
    longitude: float,
    latitude: float,
    height: float,
) -> np.ndarray:
    """°C in every month, at a site that never changes."""
    # A site is 0.4 °C colder for each degree north, and 1 °C colder for each 160 m of height.
    normal = 10.3 - 0.4 * (latitude - 52) - height / 160 + seasonal_cycle(shared.time)
    climate = normal + true_trend(shared.time, true_rate(longitude))
    # The two gradients pivot about the middle of the country, at 54° N and 3° W.
    regional = (
        0.9 * shared.national
        + 0.09 * (latitude - 54) * shared.north_less_south
        + 0.07 * (longitude + 3) * shared.east_less_west
    )
    local = 0.25 * persistent(rng, len(shared.months))
    return climate + (MONTHLY_SPREAD[shared.months.month - 1] * regional + local)


def _monthly_table(
    rng: np.random.Generator,
    rain_rng: np.random.Generator,
    shared: _SharedWeather,
    tmean: np.ndarray,
) -> pd.DataFrame:
    """All that a station records, rounded as the Met Office's files are."""
    months = shared.months
    # Clear skies make warmer days and colder nights.
    half_range = (3.4 + 0.35 * shared.clear_skies + 0.15 * persistent(rng, len(months))).clip(0.5)
    tmax, tmin = (tmean + half_range).round(1), (tmean - half_range).round(1)
    frost = rng.binomial(months.days_in_month, frost_chance(tmin)).astype(float)
    estimated = rng.random(len(months)) < 0.02
    # The weights' squares add up to 1, so that the sum is standard normal.
    wetness = 0.8 * shared.storms + 0.6 * rain_rng.standard_normal(len(months))
    columns = {
        "tmax": tmax,
        "tmin": tmin,
        "tmean": (tmax + tmin) / 2,
        "af": frost,
        "rain": rain(rain_rng, shared.time, wetness).round(1),
        "sun": np.nan,
        "estimated": estimated,
        "provisional": False,
    }
    return pd.DataFrame(columns, months)


def _reported_months(
    rng: np.random.Generator, time: np.ndarray, closed: bool, gaps: bool
) -> np.ndarray:
    """Which months a station has. `gaps` removes one in a hundred, and up to two years in a row."""
    opening = rng.integers(FIRST_YEAR, NORMAL_YEARS[0] + 1)
    closing = 2008 if closed else LAST_YEAR + 1
    reported = (time > opening) & (time < closing)
    if gaps:
        reported &= rng.random(len(time)) > 0.01
        middle_of_gap = rng.uniform(1950, 2020)
        reported &= abs(time - middle_of_gap) > rng.uniform(0, 1)
    return reported


def _rough_nation(longitude: float, latitude: float) -> str:
    if longitude < -5.4 and 54 < latitude < 55.3:
        return "Northern Ireland"
    if longitude < -3 and 51.4 < latitude < 53.5:
        return "Wales"
    return "Scotland" if latitude > 55.2 else "England"


# The globe


def true_per_degree(longitude: float) -> float:
    """°C by which a simulated station warms for each degree that the simulated globe does."""
    return true_rate(longitude) / GLOBAL_RATE


def globe(seed: int = 1) -> pd.Series:
    """Simulate annual global temperature for 1850–2024, in °C from 1961–1990.

    It is level until the network's stations begin, and then warms steadily as they do.

    Examples
    --------
    >>> station = next(network())
    >>> fit = ukwarming.fit_per_degree(station.monthly["tmean"], globe())
    >>> fit.per_degree.covers(true_per_degree(station.longitude))
    """
    years = pd.RangeIndex(1850, LAST_YEAR + 1, name="year")
    rng = np.random.default_rng([seed, years[0]])
    warming = true_trend(years.to_numpy() + 0.5, rate=0, change=GLOBAL_RATE, knot=FIRST_YEAR)
    departures = 0.08 * autoregression(rng, len(years), 0.3)
    series = pd.Series(warming + departures, years, name="globe")
    return series - series[(years >= NORMAL_YEARS[0]) & (years <= NORMAL_YEARS[1])].mean()


# The text of files

DECIMALS = {"tmax": 1, "tmin": 1, "af": 0, "rain": 1, "sun": 1}
"""The columns of a Met Office file, in order, with the decimal places of each."""


def as_met_office_file(station: Station) -> str:
    """The station as the text of a Met Office file, which `read_station` reads back."""
    position = f"Lat {station.latitude} Lon {station.longitude}, {station.height:g} metres amsl"
    location = f"{position}, {station.nation}" if station.nation else position
    lines = [station.name, f"Location: {location}"]
    lines += [f"& from {month.strftime('%b %Y')} {position}" for month in station.moves]
    if station.simulated:
        lines.append(SIMULATED_NOTE)
    lines.append("   yyyy  mm   tmax    tmin      af    rain     sun")
    lines.append("              degC    degC    days      mm   hours")

    table = station.monthly[[*DECIMALS, "estimated", "provisional"]]
    rows = zip(table.index.year, table.index.month, table.itertuples(index=False))
    for year, month, (*values, estimated, provisional) in rows:
        flag = "*" if estimated else " "
        cells = "".join(
            "    --- " if math.isnan(value) else f"{value:7.{decimals}f}{flag}"
            for value, decimals in zip(values, DECIMALS.values())
        )
        note = " Provisional" if provisional else ""
        lines.append(f"{year:7d}{month:4d}{cells}{note}")
    if station.closed:
        lines.append("Site closed")
    return "\n".join(lines) + "\n"


def as_hadcrut_file(anomalies: pd.Series) -> str:
    """Annual anomalies as the text of a file in HadCRUT5's layout, with every year finished."""
    margin = 0.04
    lines = ["Time,Anomaly (deg C),Lower confidence limit (2.5%),Upper confidence limit (97.5%)"]
    for year, value in anomalies.items():
        lines.append(f"{year},{value:.6f},{value - margin:.6f},{value + margin:.6f}")
    return "\n".join(lines) + "\n"
