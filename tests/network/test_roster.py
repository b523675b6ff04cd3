from dataclasses import replace

import numpy as np
import pytest

import ukwarming as uw
from ukwarming import simulate
from ukwarming.network.interpolation import NEIGHBOURS, Interpolator
from ukwarming.network.roster import Listing, Roster

NETWORK = list(simulate.network(6, moved=2))


def test_a_panel_gives_back_each_record_as_adjusted_and_as_recorded():
    adjusted = uw.adjust(NETWORK)
    panel = Roster.of(adjusted).panel("tmax")
    for column, (station, recorded) in enumerate(zip(adjusted, NETWORK)):
        expected, found = station.series("tmax"), panel.record(column)
        assert np.array_equal(found.index, expected.index)
        assert np.array_equal(found.values, expected.values)
        assert np.array_equal(found.errors, expected.errors)
        undone = panel.as_recorded().record(column)
        assert undone.values == pytest.approx(recorded.monthly["tmax"].dropna().to_numpy())
        assert undone.errors is None


def test_the_listings_say_which_months_have_values():
    first = NETWORK[0]
    patchy = replace(first, monthly=first.monthly.iloc[5:-7:2])
    roster = Roster.of([patchy, *NETWORK[1:]])
    for variable in "tmean", "sun":
        assert np.array_equal(
            roster.reporting(variable), np.isfinite(roster.panel(variable).values)
        )


@pytest.mark.parametrize("flag_type", [bool, "boolean"])
def test_rows_added_to_fill_a_gap_are_not_provisional_and_change_no_result(flag_type):
    whole = NETWORK[0].monthly.astype({"provisional": flag_type})
    with_gap = whole.drop(whole.index[400:410])
    plain, filled = (
        [replace(NETWORK[0], monthly=monthly), *NETWORK[1:]]
        for monthly in (with_gap, with_gap.reindex(whole.index))
    )
    assert np.array_equal(Listing.of(filled[0]).provisional, Listing.of(plain[0]).provisional)
    assert uw.interpolate(filled, 53.8, -1.55).equals(uw.interpolate(plain, 53.8, -1.55))


def test_an_estimate_loads_only_the_stations_that_it_rests_on():
    stations, loaded = {station.id: station for station in simulate.network(100)}, []

    def load(id_):
        loaded.append(id_)
        return stations[id_]

    interpolator = Interpolator(Roster(stations, load, copies={}))
    loaded.clear()
    interpolator.series("tmean", 53.8, -1.55)
    assert len(loaded) == NEIGHBOURS
