"""Stations that a user builds, cuts or adjusts twice, and other awkward arguments."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ukwarming as uw
from ukwarming import simulate
from ukwarming.reading.read import parse

STATIONS = uw.read_stations("demo")[:9]
LEEDS = 53.8, -1.55


@pytest.fixture(scope="module")
def adjusted():
    return uw.adjust(STATIONS[:4])


def test_the_demo_is_the_one_that_the_workflow_writes_and_reads():
    for made in STATIONS[1], STATIONS[7]:
        (back,) = parse(simulate.as_met_office_file(made).encode(), Path(f"{made.id}data.txt"))
        pd.testing.assert_frame_equal(back.monthly, made.monthly, check_exact=True)
        assert vars(back) | {"monthly": 0} == vars(made) | {"monthly": 0}


@pytest.mark.parametrize(
    "change",
    [
        lambda monthly: monthly[["tmean"]],
        lambda monthly: monthly[["tmin", "tmax"]],
        lambda monthly: monthly.to_timestamp()[::-1],
    ],
)
def test_a_table_built_by_hand_serves_as_a_station(change):
    rebuilt = [replace(station, monthly=change(station.monthly)) for station in STATIONS]
    assert uw.uk_series(rebuilt).tmean.equals(uw.uk_series(STATIONS).tmean)
    assert uw.interpolate(rebuilt, *LEEDS).equals(uw.interpolate(STATIONS, *LEEDS))
    assert "tmean" in uw.adjust(rebuilt[:3])[0].adjustments


def test_a_table_that_cannot_serve_says_why():
    monthly = STATIONS[0].monthly
    for cause, table in {
        "DataFrame": monthly.tmean,
        "one row a month": monthly.reset_index(),
        "a month": pd.concat([monthly, monthly]),
        "tmax and tmin, or tmean": monthly[["rain"]],
        "only numbers in its column sun": monthly.assign(sun="---"),
    }.items():
        with pytest.raises(uw.InputError, match=cause):
            uw.Station(id="mine", monthly=table)
    assert uw.Station(id="mine", monthly=monthly, moves=["1990-06"]).moves[0].month == 6


@pytest.mark.parametrize("call", [uw.adjust, lambda given: uw.interpolate(given, *LEEDS)])
def test_stations_are_stations_and_count_once(call):
    for cause, given in {"list of stations": "demo", "two of": STATIONS + STATIONS[:1]}.items():
        with pytest.raises(uw.InputError, match=cause):
            call(given)


def test_a_cut_record_keeps_its_own_years_errors(adjusted):
    cut = replace(adjusted[1], monthly=adjusted[1].monthly.loc["1990":])
    whole = adjusted[1].series("tmean").between(1990)
    assert np.array_equal(cut.series("tmean").errors, whole.errors)


def test_adjusting_twice_is_adjusting_once(adjusted):
    for once, twice in zip(adjusted, uw.adjust(iter(adjusted))):
        np.testing.assert_allclose(twice.monthly.tmean, once.monthly.tmean, atol=1e-6)
        assert twice.adjustments["tmean"].offset == pytest.approx(once.adjustments["tmean"].offset)


def test_a_series_that_lacks_the_baseline_warns():
    recent = [replace(station, monthly=station.monthly.loc["2001":]) for station in STATIONS]
    with pytest.warns(UserWarning, match="2001–20"):
        uw.interpolate(recent, *LEEDS)
    with pytest.warns(UserWarning, match="2001–20"):
        uw.percent_of_normal(recent[0].monthly.rain)
    place = uw.interpolate(recent, *LEEDS, baseline=(2001, 2010))
    assert place.loc[:"2010"].mean() == pytest.approx(0, abs=1e-9)
    assert (place.name, uw.fit_linear(place).unit) == ("tmean", "°C")


def test_slips_in_arguments_are_named():
    series = STATIONS[0].monthly.tmean
    with pytest.raises(uw.InputError, match="features="):
        uw.fit_linear(series, series.to_frame())
    with pytest.raises(uw.InputError, match="two numbers"):
        uw.interpolate(STATIONS, "53.8", None)
    with pytest.raises(uw.InputError, match="one file or folder"):
        uw.read_stations(["a.csv"])
    annual = uw.fit_linear(series.groupby(series.index.year).mean())
    assert annual.predict(np.arange(2030, 2032)).equals(annual.predict([2030, 2031]))
