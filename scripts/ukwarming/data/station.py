"""A station and its monthly record."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
import pandas as pd

from ukwarming.variables import TEMPERATURES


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
    id: str
    monthly: pd.DataFrame
    """One row for each month in the file: tmax, tmin, tmean (°C), af (days of air frost),
    rain (mm), sun (hours), and whether the temperatures are estimated or provisional."""
    impossible: dict[pd.Period, str] = field(default_factory=dict)
    """Months whose values were set aside, with the reason."""
    daily: pd.DataFrame | None = None
    """One row for each day, where the source has days: tmax, tmin, tmean, rain and sun."""

    @property
    def observed(self) -> pd.PeriodIndex:
        """The months that have a mean temperature."""
        return self.monthly.index[np.isfinite(self.monthly["tmean"].to_numpy())]

    @property
    def values_hash(self) -> str:
        """SHA-256 of the temperatures and frost counts, however the file was laid out."""
        values = np.array([self.monthly[name].to_numpy() for name in (*TEMPERATURES, "af")]).T
        table = np.c_[self.monthly.index.asi8, np.nan_to_num(values * 1000, nan=-1e6).round()]
        present = np.isfinite(values).any(axis=1)
        return hashlib.sha256(table[present].astype("<i8").tobytes()).hexdigest()

    def until(self, last: pd.Period) -> "Station":
        return replace(
            self,
            monthly=self.monthly[self.monthly.index <= last],
            daily=None if self.daily is None else self.daily.loc[: str(last)],
            moves=tuple(month for month in self.moves if month <= last),
            impossible={month: why for month, why in self.impossible.items() if month <= last},
        )

    def __repr__(self) -> str:
        months = self.observed
        span = f", {months[0]} to {months[-1]}" if len(months) else ""
        label = "Simulated station" if self.simulated else "Station"
        return f"{label} {self.name}: {len(months)} months{span}"


def month_index(years: np.ndarray, months: np.ndarray) -> pd.PeriodIndex:
    return pd.PeriodIndex.from_ordinals((years - 1970) * 12 + months - 1, freq="M", name="month")
