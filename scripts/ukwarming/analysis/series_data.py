"""A series made ready to analyse: a station's, a joint series, or the estimate for a place."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import pandas as pd

from ukwarming.analysis.surroundings import Surroundings
from ukwarming.errors import CannotFit
from ukwarming.homogenise.adjusted import adjustment_of
from ukwarming.models.design import SEASONS
from ukwarming.models.per_degree import GlobalWarming
from ukwarming.models.series import COMMON_SHARE, Monthly
from ukwarming.months import january_of, month_label, years_label
from ukwarming.network.bridging import Bridged
from ukwarming.network.roster import Listing
from ukwarming.results.findings import Kind, SeriesInfo
from ukwarming.results.tables import LeftOut, Period
from ukwarming.results.whole_run import AnalysisSettings
from ukwarming.station import FLAGS, Site, Station, is_up_to_date
from ukwarming.variables import FITTED, TMEAN, VARIABLES

T = TypeVar("T")

WHOLE_RECORD = 0
"""A first year that is before any data."""


@dataclass(frozen=True, eq=False)
class SeriesData:
    """One series' values, with all that its analyses need to know about it and about the run."""

    info: SeriesInfo
    settings: AnalysisSettings
    globe: GlobalWarming | LeftOut
    recorded: dict[str, Monthly]
    """Each variable that it has, by name."""
    adjusted: dict[str, Monthly]
    """The same variables. One that was not adjusted is the very same object."""
    bridges: dict[str, Bridged]
    """Those of `adjusted` that lack the baseline, carried to it by the stations around."""
    flagged: dict[str, np.ndarray]
    """The ordinals of its estimated months, and of its provisional months."""
    daily: pd.DataFrame | None = None

    @property
    def id(self) -> str:
        return self.info.id

    @property
    def is_measured(self) -> bool:
        """Whether its values are measurements, and not only departures from normal."""
        return self.info.kind not in ("joint", "estimate")

    @property
    def local_seasons(self) -> dict[str, str]:
        """For each northern season, the name that those months have in this hemisphere."""
        names = (*SEASONS[2:], *SEASONS[:2]) if self.info.southern else SEASONS
        return dict(zip(SEASONS, names))

    def baseline_of(self, variable: str) -> str:
        """The run's baseline or, if nothing can carry the series there, its own first decades."""
        if variable in self.bridges:
            return self.settings.baseline_years
        return years_label(self.adjusted[variable].baseline_years(self.settings.baseline))

    def normals(self, variable: str, as_recorded: bool = False) -> np.ndarray:
        """Each calendar month's mean over `baseline_of`."""
        adjusted = self.adjusted[variable]
        series = self.recorded[variable] if as_recorded else adjusted
        if not (bridged := self.bridges.get(variable)):
            return series.baseline_normals(self.settings.baseline)
        # The bridge gives the adjusted normals. The recorded ones differ by the mean adjustment.
        return bridged.normals() + series.normals() - adjusted.normals()

    def anomalies(self, variable: str) -> Monthly:
        """An adjusted temperature less its normals."""
        return self.adjusted[variable].minus_by_month(self.normals(variable))

    def attempt(
        self, analysis: str, fit: Callable[[], T], variable: str = "", period: str = ""
    ) -> T | LeftOut:
        """The function `attempt`, with this series' id."""
        return attempt(self.id, analysis, fit, variable, period)


def attempt(
    id_: str, analysis: str, fit: Callable[[], T], variable: str = "", period: str = ""
) -> T | LeftOut:
    """The result of `fit` or, if the data cannot support it, the row for left_out.csv."""
    try:
        return fit()
    except CannotFit as error:
        return LeftOut(id_, analysis, variable, period, str(error))


def recorded_series(station: Station) -> dict[str, Monthly]:
    """Each variable that a station has, without its gaps."""
    if station.annual is None:
        table, index, step = station.monthly, station.monthly.index.asi8, 1
    else:
        table, index, step = station.annual, january_of(station.annual.index.to_numpy()), 12
    every = {name: Monthly(index, table[name].to_numpy(), step=step) for name in VARIABLES}
    return {name: s.without_gaps() for name, s in every.items() if np.isfinite(s.values).any()}


def station_data(station: Station, surroundings: Surroundings) -> SeriesData:
    """A station, given as recorded. The surroundings have it as adjusted."""
    recorded, adjusted = recorded_series(station), surroundings.stations[station.id]
    as_adjusted = dict(recorded)
    for variable, series in recorded.items():
        if adjustment := adjustment_of(adjusted, variable):
            values = adjusted.monthly[variable].to_numpy()
            as_adjusted[variable] = adjustment.with_errors(
                replace(series, values=values[np.isfinite(values)])
            )
    data = _assemble(
        station.id,
        station.name,
        station.kind,
        recorded=recorded,
        adjusted=as_adjusted,
        sources=[station],
        surroundings=surroundings,
        station=adjusted,
    )
    info = replace(
        data.info,
        still_reports=station.still_reports(surroundings.settings.newest),
        latitude=station.latitude,
        longitude=station.longitude,
    )
    months = station.monthly.index.asi8
    flagged = {flag: months[station.monthly[flag].to_numpy(bool)] for flag in FLAGS}
    return replace(data, info=info, flagged=flagged, daily=station.daily)


def estimated_data(
    id_: str,
    name: str,
    kind: Kind,
    recorded: dict[str, Monthly],
    adjusted: dict[str, Monthly],
    sources: Sequence[Listing],
    surroundings: Surroundings,
) -> SeriesData:
    """A joint series or a place. A month is provisional if it is so at any of its `sources`."""
    data = _assemble(id_, name, kind, recorded, adjusted, sources, surroundings, station=None)
    provisional = np.unique(np.concatenate([source.provisional for source in sources]))
    return replace(data, flagged={"provisional": provisional})


def _assemble(
    id_: str,
    name: str,
    kind: Kind,
    recorded: dict[str, Monthly],
    adjusted: dict[str, Monthly],
    sources: Sequence[Site],
    surroundings: Surroundings,
    station: Station | None,
) -> SeriesData:
    """Bridge the variables that lack the baseline, and describe the series."""
    settings, tmean, bridges = surroundings.settings, recorded[TMEAN.name], {}
    for variable in FITTED:
        series = adjusted.get(variable.name)
        if series and (bridged := surroundings.bridge(series, variable, station)):
            bridges[variable.name] = bridged
    is_bridged = TMEAN.name in bridges
    baseline = settings.baseline if is_bridged else tmean.baseline_years(settings.baseline)
    last_month = int(tmean.index[-1]) + tmean.step - 1
    info = SeriesInfo(
        id=id_,
        name=name,
        kind=kind,
        start=month_label(tmean.index[0]),
        end=month_label(last_month),
        baseline=years_label(baseline),
        simulated=sources[0].simulated,
        credits=tuple(dict.fromkeys(source.credit for source in sources)),
        still_reports=is_up_to_date(last_month, settings.newest),
        bridged=is_bridged,
        yearly=tmean.step == 12,
        southern=all((source.latitude or 0) < 0 for source in sources),
    )
    return SeriesData(info, settings, surroundings.globe, recorded, adjusted, bridges, {})


def why_not_comparable(series: Monthly, settings: AnalysisSettings) -> str | None:
    """Why a series cannot be compared with others over the common period, if it cannot."""
    first = january_of(settings.since)
    if settings.newest < first:
        return f"the data end before {settings.since}"
    share = series.step * np.count_nonzero(series.index >= first) / (settings.newest - first + 1)
    if share < COMMON_SHARE:
        return f"it has under {COMMON_SHARE:.0%} of the months since {settings.since}"
    return None


def first_years(series: Monthly, settings: AnalysisSettings) -> dict[Period, int]:
    """The first year of each period over which a series is analysed."""
    if why_not_comparable(series, settings):
        return {"record": WHOLE_RECORD}
    return {"record": WHOLE_RECORD, "common": settings.since}
