"""Which joint series the stations allow, and each station's weight in them.

Stations that cover the UK give a series for it and for each nation. Any other set of stations
gives a plain average, so that a few stations in one county are never called the UK.
"""

from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy.spatial import KDTree

from ukwarming.errors import CannotFit
from ukwarming.geography import coastline
from ukwarming.names import AVERAGE, JOINT_NAMES, NATIONS, UK
from ukwarming.network.panel import RAIN_STATIONS, stations_for_rain
from ukwarming.network.roster import Listing, Roster
from ukwarming.station import Site
from ukwarming.variables import RAIN, TMEAN

UK_STATIONS = 5
"""The stations that must report in a month of the UK's series."""
OTHER_STATIONS = 2
"""The same for a nation, or for the station average."""
NATION_RAIN_STATIONS = 6
"""The stations that a nation's rain starts with. The UK's needs RAIN_STATIONS."""
COVERED_SHARE, COVERED_WITHIN_KM = 2 / 3, 250
"""Stations cover the UK if this share of its land lies within this distance of one."""
OFFSHORE_KM = 12
"""How far a UK station may be from the land that we know, which lacks the smallest islands."""
LEAST_CELLS = 0.5
"""The cells of land credited to a station that is nearest to none, so that it still takes part."""


@dataclass(frozen=True, eq=False)
class Region:
    """The UK, a nation or the station average, as the recipe for its joint series."""

    id: str
    weights: np.ndarray
    """A weight for every station in the roster, which is zero for those that take no part."""
    enough: int
    """The number of stations that must report in a month."""
    enough_for_rain: int
    """The number that must report rain in the first month of its rain."""


def find_regions(stations: Roster) -> tuple[list[Region], list[tuple[str, str]]]:
    """Find the regions for which a joint series can be fitted.

    Returns
    -------
    regions
        The UK and then its nations, or else the station average. One station gives none.
    left_out
        The id of each region that has no series, and of each record that takes no part in the
        UK's, with the reason.
    """
    sites, excluded = stations.listings, _ineligible_records(stations)
    eligible = np.array([site.id not in excluded for site in sites])
    positions = coastline.positions_of(sites)
    has_position = np.isfinite(positions).all(axis=1)
    in_uk = _in_uk(sites, positions, eligible & has_position)
    left_out = [
        (sites[n].id, "it lies outside the UK" if has_position[n] else "it has no position")
        for n in np.flatnonzero(eligible & ~in_uk)
    ]
    left_out += excluded.items()

    weights, covered_share = _area_weights(positions, in_uk)
    most_at_once = (stations.reporting(TMEAN.name) & in_uk).sum(axis=1).max(initial=0)
    if reason := _why_not_the_uk(most_at_once, covered_share):
        regions = [_station_average(sites, eligible)] if eligible.sum() >= OTHER_STATIONS else []
        return regions, [(UK, reason), *left_out]

    regions = [Region(UK, weights, UK_STATIONS, RAIN_STATIONS)]
    for nation_id, nation in NATIONS.items():
        nation_weights = np.where([site.nation == nation for site in sites], weights, 0)
        if np.count_nonzero(nation_weights) >= OTHER_STATIONS:
            regions.append(Region(nation_id, nation_weights, OTHER_STATIONS, NATION_RAIN_STATIONS))
        else:
            left_out.append((nation_id, f"it has fewer than {OTHER_STATIONS} stations"))
    return regions, left_out


def region_named(id_: str, regions: list[Region], left_out: list[tuple[str, str]]) -> Region:
    """Pick one region from the result of `find_regions`, or raise CannotFit to say why not."""
    for region in regions:
        if region.id == id_:
            return region
    reasons = dict(left_out)
    reason = reasons.get(id_) or reasons.get(UK) or "the UK's takes its place"
    raise CannotFit(f"there is no series for {JOINT_NAMES[id_]}: {reason}")


def _ineligible_records(stations: Roster) -> dict[str, str]:
    """Give the reason for each record that takes part in no joint series at all."""
    names = {site.id: site.name or site.id for site in stations.listings}
    reasons = {}
    for site in stations.listings:
        if site.kind != "station":
            reasons[site.id] = f"it is a {site.kind}, not a station"
        elif site.yearly:
            reasons[site.id] = "it has one value a year"
        elif speaker := stations.copies.get(site.id):
            reasons[site.id] = f"it is a second record of the site {names[speaker]}"
    return reasons


def _station_average(sites: list[Listing], eligible: np.ndarray) -> Region:
    """Give every eligible station the same weight."""
    gauges = sum(site.has_value[RAIN.name].any() for site in compress(sites, eligible))
    enough_for_rain = max(OTHER_STATIONS, stations_for_rain(int(gauges)))
    return Region(AVERAGE, eligible.astype(float), OTHER_STATIONS, enough_for_rain)


def _why_not_the_uk(stations: int, covered_share: float) -> str | None:
    if stations < UK_STATIONS:
        return f"it needs {UK_STATIONS} UK stations with positions, and has {stations or 'none'}"
    if covered_share < COVERED_SHARE:
        return f"only {covered_share:.0%} of the land is within {COVERED_WITHIN_KM} km of a station"
    return None


def _in_uk(sites: list[Listing], positions: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """Mark those of the candidates that stand on the UK's land or just off its shore."""
    land_and_shore = coastline.project(np.vstack([coastline.cells(), *coastline.coast()]))
    km_from_land, _ = KDTree(land_and_shore).query(positions[candidates])
    inside = candidates.copy()
    inside[candidates] = km_from_land < OFFSHORE_KM
    for n in np.flatnonzero(inside):
        inside[n] = not _over_the_irish_border(sites[n])
    return inside


def _over_the_irish_border(site: Site) -> bool:
    """Beside the border, a station within OFFSHORE_KM of the UK's land may be in Ireland."""
    assert site.latitude is not None and site.longitude is not None
    latitude, longitude = site.latitude, site.longitude
    return coastline.near_ireland(latitude, longitude) and not coastline.in_uk(latitude, longitude)


def _area_weights(positions: np.ndarray, in_uk: np.ndarray) -> tuple[np.ndarray, float]:
    """Give each station the share of the land that is nearest to it (its Thiessen polygon).

    Also returns the share of the land that lies within COVERED_WITHIN_KM of any station.
    """
    weights = np.zeros(len(in_uk))
    if not in_uk.any():
        return weights, 0
    # Stations at one position split its land equally.
    spots, spot_of_station = np.unique(positions[in_uk], axis=0, return_inverse=True)
    km, nearest_spot = KDTree(spots).query(coastline.project(coastline.cells()))
    cells = np.bincount(nearest_spot, minlength=len(spots)).clip(LEAST_CELLS)
    weights[in_uk] = (cells / np.bincount(spot_of_station))[spot_of_station]
    return weights / weights.sum(), np.mean(km < COVERED_WITHIN_KM)
