"""What one series is analysed against: the stations around it, and the globe."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ukwarming.errors import CannotFit, UkwarmingError
from ukwarming.models.per_degree import GlobalWarming
from ukwarming.models.series import Monthly
from ukwarming.network.bridging import Bridged, bridge, bridge_station
from ukwarming.network.comparison import in_common_months
from ukwarming.network.interpolation import Interpolator
from ukwarming.network.joint import join
from ukwarming.network.roster import Roster
from ukwarming.results.tables import LeftOut
from ukwarming.results.whole_run import AnalysisSettings
from ukwarming.station import Station
from ukwarming.variables import TEMPERATURES, Variable

MIN_CORRELATION = 0.5
"""Series whose monthly anomalies agree less than this do not share their weather."""
DRIFT_PER_DECADE = 0.05
"""How far, in °C, a station's rate typically lies from its nearest neighbour's (docs/places.md)."""


@dataclass(frozen=True, eq=False)
class Surroundings:
    """The rest of the run, as one series sees it."""

    settings: AnalysisSettings
    globe: GlobalWarming | LeftOut
    stations: Roster
    """After any adjustment that the run makes."""

    @cached_property
    def interpolator(self) -> Interpolator:
        return Interpolator(self.stations, self.settings.baseline)

    def area(self, variable: Variable, position: tuple[float, float]) -> Monthly:
        """The estimate for a latitude and longitude. Raises CannotFit if no station is near."""
        try:
            return self.interpolator.series(variable.name, *position)
        except UkwarmingError as error:
            raise CannotFit(str(error)) from None

    def bridge(
        self, series: Monthly, variable: Variable, station: Station | None
    ) -> Bridged | None:
        """Carry a series to the run's baseline. None if it needs no bridge, or none will hold.

        If the series is a `station`'s, the bridge is the series of its area. Failing that, a
        temperature's is the joint series of the stations that do cover the baseline.
        """
        baseline = self.settings.baseline
        if series.step != 1 or series.baseline_part(baseline):
            return None
        if station and station.latitude is not None and station.longitude is not None:
            with suppress(UkwarmingError):
                return bridge_station(station, self.interpolator, variable)
        if variable.name not in TEMPERATURES:
            return None
        others = self._long_records.get(variable.name)
        if others and _correlation(series, others) > MIN_CORRELATION:
            with suppress(CannotFit):
                return bridge(series, others, baseline, variable)
        return None

    @cached_property
    def _long_records(self) -> dict[str, Monthly]:
        """For each temperature, the unweighted joint series of the stations with the baseline."""
        baseline, found = self.settings.baseline, {}
        ids = [each.id for each in self.stations.listings if each.kind == "station"]
        for variable in TEMPERATURES:
            panel = self.stations.panel(variable, ids)
            covers = [bool(panel.record(n).baseline_part(baseline)) for n in range(len(ids))]
            weights = np.array(covers, float)
            if weights.any() and (joint := join(panel, weights, enough=1, baseline=baseline)):
                # These stations may be far away, so allow for their warming at another rate.
                drift = DRIFT_PER_DECADE * joint.anomalies.time[:, None] / 10
                found[variable] = replace(joint.anomalies, errors=drift)
        return found


def _correlation(series: Monthly, other: Monthly) -> float:
    """Of their anomalies, in the months that both have; zero if those are too few."""
    a, b = (each.minus_by_month(each.normals()).values for each in in_common_months(series, other))
    size = np.sqrt((a @ a) * (b @ b))
    return float(a @ b / size) if size else 0.0
