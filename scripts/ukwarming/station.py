"""A station and its monthly record."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from ukwarming.errors import InputError
from ukwarming.months import january_of
from ukwarming.variables import TEMPERATURES, VARIABLES

MONTHLY = list(dict.fromkeys(["tmax", "tmin", *VARIABLES]))
"""The numeric columns of a station's monthly table, in order."""
SIMULATED_NOTE = "Simulated data, made by ukwarming: these are not observations."
FLAGS = ("estimated", "provisional")
SILENT_MONTHS = 24
"""A record has stopped if it ends more than this long before the newest, whatever its file says."""


@dataclass(frozen=True)
class Site:
    """What a file says about a station. Degrees north and east, and metres, at the latest site."""

    name: str = ""
    latitude: float | None = None
    longitude: float | None = None
    height: float | None = None
    nation: str | None = None
    moves: tuple[pd.Period, ...] = ()
    """The first month at each new site."""
    closed: bool = False
    simulated: bool = False
    kind: Literal["station", "region", "reanalysis"] = "station"
    """Only stations are adjusted, or take part in a joint series."""
    credit: str = ""
    """The sentence that its publisher asks for; empty for a user's own data."""


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Station(Site):
    """One site's record, such as `read_station` gives, with the fields of `Site`.

    Examples
    --------
    >>> station = read_station("cambridgedata.txt")
    >>> station.monthly["tmean"].loc["1980":]
    """

    id: str
    monthly: pd.DataFrame
    """One row for each month in the file: tmax, tmin, tmean (°C), af (days of air frost),
    rain (mm), sun (hours), and whether the temperatures are estimated or provisional."""
    impossible: dict[pd.Period, str] = field(default_factory=dict)
    """Months whose values were set aside, with the reason."""
    daily: pd.DataFrame | None = None
    """One row for each day, where the source has days: tmax, tmin, tmean, rain and sun."""
    annual: pd.DataFrame | None = None
    """Only for a record with one value a year, whose `monthly` table is empty: a row for each year,
    indexed by its number, with tmax, tmin, tmean, af, rain and sun."""

    def __post_init__(self) -> None:
        """One built by hand, or by `replace`, gets the form of one that was read."""
        # The class is frozen, so its fields cannot be assigned in the usual way.
        vars(self)["monthly"] = _tidy(self.monthly, f"the monthly table of {self.id!r}")
        vars(self)["moves"] = tuple(pd.Period(month, "M") for month in self.moves)

    @property
    def observed(self) -> pd.PeriodIndex:
        """The months that have a mean temperature."""
        return self.monthly.index[np.isfinite(self.monthly["tmean"].to_numpy())]

    @property
    def last_month(self) -> pd.Period | None:
        """The last month that a mean temperature covers, or None if there is no temperature."""
        if self.annual is None:
            return self.observed[-1] if len(self.observed) else None
        year = self.annual["tmean"].last_valid_index()
        return None if year is None else pd.Period(year=year, month=12, freq="M")

    @property
    def values_hash(self) -> str:
        """SHA-256 of the temperatures and frost counts, however the file was laid out."""
        record = self.monthly if self.annual is None else self.annual
        times = record.index.asi8 if self.annual is None else record.index.to_numpy()
        values = np.array([record[name].to_numpy() for name in (*TEMPERATURES, "af")]).T
        # Whole thousandths hide rounding errors. A gap becomes a number that no value can be.
        thousandths = np.nan_to_num(values * 1000, nan=-1e6).round()
        table = np.column_stack([times, thousandths])
        present = np.isfinite(values).any(axis=1)
        return hashlib.sha256(table[present].astype("<i8").tobytes()).hexdigest()

    def still_reports(self, newest: int) -> bool:
        """Whether it is open and up to date. `newest` is the ordinal of any record's last month."""
        last = self.last_month
        return not self.closed and last is not None and is_up_to_date(last.ordinal, newest)

    def until(self, last: pd.Period) -> "Station":
        """The station as it stood in the month `last`, with no later values, moves or closure."""
        was_reporting = self.last_month is not None and self.last_month >= last
        last_whole_year = last.year if last.month == 12 else last.year - 1
        return replace(
            self,
            closed=self.closed and not was_reporting,
            monthly=self.monthly[self.monthly.index <= last],
            daily=None if self.daily is None else self.daily.loc[: str(last)],
            annual=None if self.annual is None else self.annual.loc[:last_whole_year],
            moves=tuple(month for month in self.moves if month <= last),
            impossible={month: why for month, why in self.impossible.items() if month <= last},
        )

    def __repr__(self) -> str:
        times, unit = self.observed, "months"
        if self.annual is not None:
            times, unit = self.annual["tmean"].dropna().index, "years"
        span = f", {times[0]} to {times[-1]}" if len(times) else ""
        label = "Simulated station" if self.simulated else "Station"
        return f"{label} {self.name or self.id}: {len(times)} {unit}{span}"


def is_up_to_date(last_month: int, newest: int) -> bool:
    """Whether a series that ends in `last_month` is still going on in `newest`, as ordinals."""
    return newest - last_month <= SILENT_MONTHS


def _tidy(monthly: pd.DataFrame, what: str) -> pd.DataFrame:
    """In order of month, with every column."""
    if not isinstance(monthly, pd.DataFrame):
        raise InputError(f"{what} must be a pandas DataFrame, not {type(monthly).__name__}")
    if isinstance(monthly.index, pd.DatetimeIndex):
        monthly = monthly.tz_localize(None).to_period("M")
    if monthly.index.dtype != "period[M]" or monthly.index.hasnans or monthly.index.has_duplicates:
        raise InputError(f"{what} needs a PeriodIndex or DatetimeIndex, with one row a month")
    for name, dtype in monthly.dtypes.items():
        if name in MONTHLY and not is_numeric_dtype(dtype):
            try:
                monthly = monthly.astype({name: float})
            except (TypeError, ValueError):
                raise InputError(f"{what} must hold only numbers in its column {name}") from None
    if absent := [name for name in (*MONTHLY, *FLAGS) if name not in monthly]:
        blanks = {name: False if name in FLAGS else np.nan for name in absent}
        if "tmean" in absent:
            if "tmax" in absent or "tmin" in absent:
                raise InputError(f"{what} needs the columns tmax and tmin, or tmean")
            blanks["tmean"] = (monthly["tmax"] + monthly["tmin"]) / 2
        monthly = monthly.assign(**blanks)
    return monthly if monthly.index.is_monotonic_increasing else monthly.sort_index()


def checked_stations(stations: Iterable[Station]) -> list[Station]:
    """A user's argument as a list, in which no station counts twice."""
    given = list(stations) if isinstance(stations, Iterable) else [stations]
    ids = set()
    for station in given:
        if not isinstance(station, Station):
            raise InputError("stations must be a list of stations, such as read_stations gives")
        if station.id in ids:
            raise InputError(f"two of the stations have the id {station.id!r}")
        ids.add(station.id)
    return given


def month_index(years: np.ndarray, months: np.ndarray) -> pd.PeriodIndex:
    """An index of months, from their years and their numbers, with 1 for January."""
    return pd.PeriodIndex.from_ordinals(january_of(years) + months - 1, freq="M", name="month")
