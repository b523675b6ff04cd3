"""Every series in a run is measured from one baseline."""

from dataclasses import replace

import pytest

import ukwarming as uw
from pipeline import analyse, as_table
from support import contents, run, write_stations
from ukwarming import simulate
from ukwarming.analysis.baseline import choose_baseline
from ukwarming.network.roster import Roster
from ukwarming.simulate import monthly_series

NETWORK = list(simulate.network(12, moved=0))


def since(station, year):
    return replace(station, monthly=station.monthly.loc[str(year) :])


def test_a_baseline_that_the_data_reach_is_kept():
    assert choose_baseline(Roster.of(NETWORK), (1991, 2020)) == (1991, 2020)


def test_a_refusal_names_a_baseline_that_works():
    with pytest.raises(uw.InputError, match=r"do not reach 1850-1900\. The earliest") as refusal:
        choose_baseline(Roster.of(NETWORK), (1850, 1900))
    first, last = map(int, str(refusal.value)[-9:].split("-"))
    assert choose_baseline(Roster.of(NETWORK), (first, last)) == (first, last)
    with pytest.raises(uw.InputError, match="The latest 30 years that they do reach are 1995-2024"):
        choose_baseline(Roster.of(NETWORK), (2011, 2040))


def test_a_refused_baseline_loses_no_result(finished):
    before = contents(finished / "tables")
    said = run(finished.parent, source="source", baseline="1850-1900", succeeds=False)
    assert "The earliest" in said and contents(finished / "tables") == before


def test_a_lone_record_is_measured_from_its_first_decades():
    first, last = choose_baseline(Roster.of([since(NETWORK[0], 1985)]), (1961, 1990))
    assert first == 1985 and last < 2015


def test_a_short_record_reaches_the_baseline_through_its_area(tmp_path):
    whole = uw.fit_level(NETWORK[0].monthly["tmean"]).level
    source = write_stations(tmp_path / "source", [since(NETWORK[0], 1995), *NETWORK[1:]])
    found = analyse(tmp_path, source, adjust="false")
    station = found.results.subject
    assert station.info.bridged and set(found.table("levels").baseline) == {"1961–1990"}
    level = station.tmean.warming.level.level
    assert level.value == pytest.approx(whole.value, abs=0.2) and level.se > 0.9 * whole.se
    assert station.tmean.annual.year[0] == 1995
    assert station.tmean.annual.anomaly[-10:].mean() == pytest.approx(
        station.tmean.warming.level.last_ten_years, abs=0.1
    )


def test_without_positions_only_shared_weather_makes_a_bridge(tmp_path):
    long, near = (station.monthly["tmean"] for station in NETWORK[:2])
    text = as_table(long=long, near=near["2001":], unrelated=monthly_series(1)["2001":])
    baselines = analyse(tmp_path, text).table("stations").set_index("station").baseline
    assert baselines["long"] == baselines["near"] == "1961–1990"
    assert baselines["unrelated"].startswith("2001")
