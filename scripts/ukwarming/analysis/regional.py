"""The joint series of the UK and its nations, or else of whatever stations there are."""

from collections.abc import Callable, Collection
from functools import partial
from itertools import compress

import numpy as np
import pandas as pd

from ukwarming.analysis.comparisons import Comparisons, check_against_reference, compare_stations
from ukwarming.analysis.one_series import analyse_series
from ukwarming.analysis.series_data import SeriesData, attempt, estimated_data
from ukwarming.analysis.surroundings import Surroundings
from ukwarming.errors import CannotFit
from ukwarming.models.per_degree import GlobalWarming
from ukwarming.models.series import Monthly
from ukwarming.names import JOINT_NAMES, NATIONS, UK
from ukwarming.network.joint import join_region
from ukwarming.network.panel import Panel
from ukwarming.network.regions import Region, find_regions, region_named
from ukwarming.results import tables
from ukwarming.results.findings import Geography, JointResults, NetworkResults, required
from ukwarming.results.tables import LeftOut
from ukwarming.variables import FITTED, FROST, TMAX, TMEAN, TMIN, VARIABLES

JOINED = [variable.name for variable in (*FITTED, FROST)]

ByVariable = dict[str, Monthly]


class Network:
    """The regions that a run's stations cover, and their joint series.

    `regions` has the widest first: the UK, or else the stations' average.
    """

    def __init__(self, surroundings: Surroundings) -> None:
        self.surroundings, self.stations = surroundings, surroundings.stations
        self.regions, self.left_out = find_regions(self.stations)

    def region(self, id_: str) -> Region:
        return region_named(id_, self.regions, self.left_out)

    def joint_series(self, region: Region, variables: Collection[str] = JOINED) -> SeriesData:
        """The region's stations joined into one series, for each variable that enough have."""
        return required(self.join_each([region], variables)[region.id])

    def join_each(
        self, regions: list[Region], variables: Collection[str] = JOINED
    ) -> dict[str, SeriesData | LeftOut]:
        """The `joint_series` of each region, by its id.

        A panel is large and slow to load, so each variable is joined for every region in turn.
        """
        recorded: dict[str, ByVariable] = {region.id: {} for region in regions}
        adjusted: dict[str, ByVariable] = {region.id: {} for region in regions}
        for variable in variables:
            panel = self.stations.panel(variable)
            recorded_panel = panel.as_recorded()
            is_adjusted = any(panel.adjustments)
            for region in regions:
                if series := self._join(recorded_panel, region):
                    recorded[region.id][variable] = series
                if is_adjusted and (series := self._join(panel, region)):
                    adjusted[region.id][variable] = series

        found = {}
        for region in regions:
            assemble = partial(self._series_data, region, recorded[region.id], adjusted[region.id])
            found[region.id] = attempt(region.id, "joint series", assemble)
        return found

    def compare_stations(self, joint: SeriesData) -> tuple[Comparisons, dict[str, Geography]]:
        """Compare every station with one of this network's joint series."""
        # A station that is left out of the UK's series may still be in the stations' average.
        members = set(compress(self.stations, self.region(joint.id).weights))
        outside = {id_: reason for id_, reason in self.left_out if id_ not in members}
        return compare_stations(self.stations, outside, joint)

    def uk_series(self, uk: SeriesData) -> tables.UkSeries:
        """The rows of uk_series.csv: each month's anomalies, and how many stations reported."""
        tmean, in_uk = uk.adjusted[TMEAN.name], self.region(UK).weights > 0
        reporting = self.stations.reporting(TMEAN.name)[:, in_uk].sum(axis=1)

        def in_the_same_months(variable: str) -> np.ndarray:
            if variable not in uk.adjusted:
                return np.full(len(tmean), np.nan)
            anomalies = uk.anomalies(variable)
            return pd.Series(anomalies.values, anomalies.index).reindex(tmean.index).to_numpy()

        return tables.UkSeries(
            year=tmean.year,
            month=tmean.month + 1,
            stations=reporting[tmean.index - self.stations.calendar[0]],
            tmean=in_the_same_months(TMEAN.name),
            tmax=in_the_same_months(TMAX.name),
            tmin=in_the_same_months(TMIN.name),
            baseline=uk.info.baseline,
        )

    def _join(self, panel: Panel, region: Region) -> Monthly | None:
        """Temperatures stay anomalies. Amounts, such as rain, get their normals back."""
        if not (joint := join_region(panel, region, self.surroundings.settings.baseline)):
            return None
        return joint.anomalies if VARIABLES[panel.variable].from_days == "mean" else joint.amounts

    def _series_data(
        self, region: Region, recorded: ByVariable, adjusted: ByVariable
    ) -> SeriesData:
        """`adjusted` holds only those variables that were adjusted at some station."""
        if TMEAN.name not in recorded:
            raise CannotFit("its stations do not report together")
        members = list(compress(self.stations.listings, region.weights))
        name = JOINT_NAMES[region.id]
        return estimated_data(
            region.id, name, "joint", recorded, recorded | adjusted, members, self.surroundings
        )


def analyse_network(network: Network, read_reference: Callable[[], pd.Series]) -> NetworkResults:
    """Form and analyse every joint series, and compare the stations with the widest.

    `read_reference` gives the Met Office's UK series, or raises CannotFit with the reason.
    """
    series = network.join_each(network.regions)
    widest, uk = next(iter(series.values()), None), series.get(UK)
    comparisons, geography = network.compare_stations(widest) if widest else ({}, {})
    return NetworkResults(
        outside=[
            LeftOut(id_, "national series" if id_ in NATIONS else "UK series", "", "", reason)
            for id_, reason in network.left_out
        ],
        joint={
            id_: data if isinstance(data, LeftOut) else _analyse_joint(network, data)
            for id_, data in series.items()
        },
        uk_series=network.uk_series(uk) if uk else None,
        comparisons=comparisons,
        geography=geography,
        reference=attempt(UK, "reference", lambda: check_against_reference(read_reference(), uk)),
        globe=_globe_row(network.surroundings.globe),
        copies=network.stations.copies,
    )


def _analyse_joint(network: Network, data: SeriesData) -> JointResults:
    weights = network.region(data.id).weights
    shares = zip(network.stations, weights / weights.sum())
    rows = [tables.Weight(data.id, id_, share) for id_, share in shares if share]
    return JointResults(**vars(analyse_series(data)), weights=rows)


def _globe_row(globe: GlobalWarming | LeftOut) -> tables.Globe | LeftOut:
    if isinstance(globe, LeftOut):
        return globe
    return tables.Globe(globe.annual.year, globe.annual.values, globe.smoothed)
