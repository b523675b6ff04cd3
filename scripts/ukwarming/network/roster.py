"""The stations of a network: a short listing of each, and its whole record on demand.

Thousands of records would fill a worker's memory, and most analyses need only a few of them, or
one variable of them all.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from ukwarming.homogenise.adjusted import adjustment_of
from ukwarming.homogenise.copies import find_copies
from ukwarming.months import january_of, year_of
from ukwarming.network.panel import Panel
from ukwarming.station import Site, Station
from ukwarming.variables import TMEAN, VARIABLES


@dataclass(frozen=True, kw_only=True, eq=False)
class Listing(Site):
    """A station's site, and the months in which it reported each variable, without the values."""

    id: str
    yearly: bool
    """Whether it has one value a year, and so no months."""
    last_month: int | None
    """The ordinal of the last month that a mean temperature covers."""
    months: np.ndarray
    """The ordinal of each row of its monthly table."""
    has_value: dict[str, np.ndarray]
    """For each variable, whether each of those months has a value."""
    provisional: np.ndarray
    """The ordinals of its provisional months."""

    @classmethod
    def of(cls, station: Station) -> "Listing":
        monthly, last_month = station.monthly, station.last_month
        months = monthly.index.asi8.astype(np.int32)
        # A row that pandas added to fill a gap has no flag.
        is_provisional = monthly["provisional"].to_numpy(bool, na_value=False)
        return cls(
            **{field.name: getattr(station, field.name) for field in fields(Site)},
            id=station.id,
            yearly=station.annual is not None,
            last_month=None if last_month is None else last_month.ordinal,
            months=months,
            has_value={name: np.isfinite(monthly[name].to_numpy(float)) for name in VARIABLES},
            provisional=months[is_provisional],
        )


class Roster(Mapping[str, Station]):
    """A network's stations by id, in order. For stations in memory, make one with `Roster.of`.

    Parameters
    ----------
    ids
        The stations' ids.
    load
        Gives the station with an id, whether adjusted or not.
    copies
        What `find_copies` gives for these stations.
    """

    def __init__(
        self, ids: Iterable[str], load: Callable[[str], Station], copies: dict[str, str]
    ) -> None:
        self._ids = dict.fromkeys(ids)  # A dict keeps their order, and is quick to search.
        self._load = load
        self.copies = copies

    @classmethod
    def of(cls, stations: "Iterable[Station] | Roster") -> "Roster":
        if isinstance(stations, Roster):
            return stations
        by_id = {station.id: station for station in stations}
        return cls(by_id, by_id.__getitem__, find_copies(list(by_id.values())))

    def __getitem__(self, id_: str) -> Station:
        if id_ not in self._ids:
            raise KeyError(id_)
        return self._load(id_)

    def __iter__(self) -> Iterator[str]:
        return iter(self._ids)

    def __len__(self) -> int:
        return len(self._ids)

    def speaker_for(self, id_: str) -> str:
        """The id of the record that speaks for a station's site, which is usually its own."""
        return self.copies.get(id_, id_)

    @cached_property
    def listings(self) -> list[Listing]:
        """A listing of each station, in order. Making them loads every record once."""
        return [Listing.of(station) for station in self.values()]

    @cached_property
    def calendar(self) -> np.ndarray:
        """The ordinal of every month, from January of the first year to December of the last."""
        ends = [listing.months[[0, -1]] for listing in self.listings if len(listing.months)]
        if not ends:
            return np.arange(0)
        first, last = year_of(int(np.min(ends))), year_of(int(np.max(ends)))
        return np.arange(january_of(first), january_of(last + 1))

    def reporting(self, variable: str = TMEAN.name) -> np.ndarray:
        """Say whether each station (columns) has the variable in each month of `calendar`."""
        table = np.zeros((len(self.calendar), len(self)), dtype=bool, order="F")
        for column, listing in enumerate(self.listings):
            rows = self.calendar.searchsorted(listing.months)
            table[rows, column] = listing.has_value[variable]
        return table

    def panel(self, variable: str = TMEAN.name, ids: list[str] | None = None) -> Panel:
        """Set one variable of these stations, or of them all, side by side on the `calendar`."""
        ids = list(self) if ids is None else ids
        values = np.full((len(self.calendar), len(ids)), np.nan, order="F")
        adjustments = []
        for column, station in enumerate(map(self._load, ids)):
            rows = self.calendar.searchsorted(station.monthly.index.asi8)
            values[rows, column] = station.monthly[variable].to_numpy()
            adjustments.append(adjustment_of(station, variable))
        return Panel(variable, self.calendar, values, adjustments)
