from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ukwarming import simulate
from ukwarming.errors import CannotFit
from ukwarming.geography import coastline
from ukwarming.network.regions import find_regions, region_named
from ukwarming.network.roster import Roster

NETWORK = list(simulate.network(12, moved=0))


def regions_of(stations):
    """The regions by id, and the reasons by id."""
    regions, left_out = find_regions(Roster.of(stations))
    return {region.id: region for region in regions}, dict(left_out)


@pytest.mark.parametrize("island", [(-1.18, 60.14), (-2.96, 58.98), (-6.6, 58.2), (-7.3, 57.3)])
def test_the_land_that_gives_weights_has_shetland_orkney_and_the_hebrides(island):
    offsets = coastline.project(coastline.cells()) - coastline.project(np.array([island]))
    assert np.linalg.norm(offsets, axis=1).min() < 15


def test_stations_abroad_or_without_a_position_are_left_out_of_the_uk():
    paris = replace(NETWORK[0], latitude=48.9, longitude=2.3)
    nowhere = replace(NETWORK[1], latitude=None)
    regions, reasons = regions_of([paris, nowhere, *NETWORK[2:]])
    assert list(regions["uk"].weights[:2]) == [0, 0]
    assert reasons[paris.id] == "it lies outside the UK"
    assert reasons[nowhere.id] == "it has no position"


def test_a_station_just_over_the_irish_border_is_outside_the_uk():
    monaghan = replace(NETWORK[0], latitude=54.25, longitude=-6.97)
    armagh = replace(NETWORK[1], latitude=54.352, longitude=-6.649)
    _, reasons = regions_of([monaghan, armagh, *NETWORK[2:]])
    assert "outside" in reasons[monaghan.id]
    assert armagh.id not in reasons


@pytest.mark.parametrize(
    "stations",
    [
        [replace(each, latitude=52 + n / 20, longitude=0) for n, each in enumerate(NETWORK)],
        NETWORK[:3],
        [replace(each, latitude=None) for each in NETWORK],
    ],
    ids=["huddled", "few", "without positions"],
)
def test_stations_that_do_not_cover_the_uk_give_only_an_average(stations):
    regions, reasons = regions_of(stations)
    assert list(regions) == ["station_average"]
    with pytest.raises(CannotFit, match=reasons["uk"]):
        region_named("wales", list(regions.values()), list(reasons.items()))


@pytest.mark.parametrize("size", [3, 12])
def test_a_second_record_of_a_site_has_no_weight(size):
    stations = NETWORK[:size]
    copy = replace(stations[0], id="copy", monthly=stations[0].monthly["1970":])
    (before, *_), (after, *_) = (regions_of(s)[0].values() for s in (stations, [*stations, copy]))
    assert list(after.weights) == pytest.approx([*before.weights, 0])
    _, reasons = regions_of([*stations, copy])
    assert reasons["copy"] == f"it is a second record of the site {stations[0].name}"


def test_one_site_gives_no_joint_series_however_often_it_is_given():
    assert regions_of(NETWORK[:1])[0] == {}
    assert regions_of([NETWORK[0], replace(NETWORK[0], id="copy")])[0] == {}


def test_a_record_with_one_value_a_year_takes_no_part():
    years = pd.DataFrame({"tmean": 9.5}, pd.RangeIndex(1950, 2020, name="year"))
    annual = replace(NETWORK[0], id="annual", monthly=NETWORK[0].monthly.iloc[:0], annual=years)
    regions, reasons = regions_of([annual, *NETWORK])
    assert regions["uk"].weights[0] == 0
    assert reasons["annual"] == "it has one value a year"
    assert regions_of([annual, replace(annual, id="another")])[0] == {}
