"""From stations to tables."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import ukwarming as uw
from pipeline import analyse, as_table
from support import ROOT, table, write_stations
from ukwarming import simulate
from ukwarming.simulate import monthly_series as series
from ukwarming.variables import TEMPERATURES

NETWORK = list(simulate.network(12, moved=0))


def with_step(station, year, size):
    monthly = station.monthly.copy()
    monthly.loc[str(year) :, list(TEMPERATURES)] += size
    return replace(station, monthly=monthly)


def test_a_step_shows_in_the_recorded_tables_and_not_in_the_adjusted_ones(tmp_path):
    stepped = with_step(NETWORK[0], 2012, 2)
    run = analyse(tmp_path, write_stations(tmp_path / "source", [stepped, *NETWORK[1:]]))
    where = f"station == '{stepped.id}' and variable == 'tmean'"

    def one(name):
        return run.table(name).query(where).iloc[0]

    recorded, adjusted, step = one("trends"), one("adjusted/trends"), one("steps")
    assert recorded.rate == pytest.approx(uw.fit_linear(stepped.monthly["tmean"]).rate.value)
    true = uw.fit_linear(NETWORK[0].monthly["tmean"]).rate.value
    assert adjusted.rate == pytest.approx(true, abs=0.02)
    assert step.year == 2012 and step.low < 2 < step.high and step.probability > 0.9
    recorded_bend, adjusted_bend = one("acceleration"), one("adjusted/acceleration")
    assert recorded_bend.p_piecewise < 0.01 and recorded_bend.evidence == "clear"
    assert adjusted_bend.p_piecewise > 0.05 and adjusted_bend.evidence == "not established"
    assert "after adjusting" in adjusted_bend.verdict
    assert run.results.subject.headline_rate.recorded_differs
    assert list(run.table("trends")) == list(run.table("adjusted/trends"))


def test_ranks_count_only_complete_periods(tmp_path):
    values = series(0)[:"2024-09"].drop(pd.Period("2003-07")).round(1)
    values["2024-06":"2024-08"] += 5
    run = analyse(tmp_path, as_table(a=values, b=series(1)[:"2024-04"]))
    years = values.groupby(values.index.year).agg(["mean", "count"]).query("count == 12")["mean"]
    annual = run.table("annual").query("station == 'a'").set_index("year")
    assert list(annual.index) == list(years.index) and list(annual.value) == pytest.approx(years)
    assert list(annual["rank"]) == list(years.round(6).rank(ascending=False, method="min"))
    assert list(annual.anomaly) == pytest.approx(years - years.loc[1961:1990].mean())
    latest = run.table("latest").query("station == 'a'").set_index("span")
    assert list(latest.name) == ["September 2024", "summer 2024", "2023"]
    assert (latest["rank"]["season"], latest.out_of["season"]) == (1, 65)
    winter = run.table("latest").query("station == 'b' and span == 'season'").squeeze()
    assert winter["name"] == "winter 2023–2024"
    assert winter.value == pytest.approx(series(1)["2023-12":"2024-02"].mean())


def test_the_late_1800s_are_named_by_the_years_that_the_record_has(tmp_path):
    run = analyse(tmp_path, as_table(a=series(0, years=141)))
    assert run.table("late_1800s").since.item() == "1884–1900"


def test_a_refresh_says_what_the_new_months_brought(tmp_path):
    values = series(0)[:"2024-09"]
    values["2024-06":"2024-08"] += 5
    assert "brought" not in analyse(tmp_path, as_table(a=values[:"2024-05"])).summary
    assert (
        "Summer 2024 was the warmest on record at a"
        in analyse(tmp_path, as_table(a=values)).summary
    )


@pytest.fixture(scope="module")
def place_run(tmp_path_factory, stations):
    """The stations go by way of a user's table, so that they are not labelled as simulated."""
    tables = (s.monthly.assign(station=s.id, lat=s.latitude, lon=s.longitude) for s in stations)
    return analyse(tmp_path_factory.mktemp("place"), pd.concat(tables).to_csv(), focus="53.8,-1.55")


def test_a_place_has_estimates_and_no_absolute_value(place_run):
    rows = {
        n: place_run.table(n).query("station == 'place'")
        for n in ("annual", "extremes", "trends", "cycle")
    }
    assert rows["annual"].value.isna().all() and rows["annual"].anomaly.notna().all()
    assert not rows["extremes"].measure.str.contains("frost").any() and rows["cycle"].empty
    assert set(rows["trends"].variable) == {*TEMPERATURES, "rain"}
    changes = place_run.table("then_and_now").query("station == 'place'")
    assert changes.then.isna().all() and set(changes.unit) == {"°C", "%"}
    assert place_run.results.focus.nearest_station.id in place_run.results.stations
    assert place_run.table("weights").query("series == 'place'").weight.sum() == pytest.approx(1)


def test_a_place_s_rows_are_labelled_as_estimates(place_run):
    levels = place_run.table("levels")
    assert list(levels.data == "estimated") == list(levels.station == "place")
    assert set(place_run.table("towns").data) == {"estimated"} and "observed" in set(levels.data)


def test_a_station_s_id_wins_over_a_town(tmp_path):
    results = analyse(tmp_path, as_table(a=series(0), Leeds=series(1)), focus="Leeds").results
    assert results.subject.info.kind == "station"


def test_a_region_stays_out_of_the_uk_series():
    region = replace(with_step(NETWORK[0], 2000, 5), id="region", kind="region")
    pd.testing.assert_frame_equal(uw.uk_series([*NETWORK, region]), uw.uk_series(NETWORK))


def test_python_refuses_a_repeated_station_and_names_another_baseline():
    with pytest.raises(uw.InputError, match="two of the stations"):
        uw.compare([*NETWORK, NETWORK[0]])
    with pytest.raises(uw.InputError, match="since must be a year"):
        uw.compare(NETWORK, since="1980")
    with pytest.warns(UserWarning, match="does not cover 1851–1880"):
        uw.uk_series(NETWORK, baseline=(1851, 1880))


def test_a_fit_to_the_uk_series_allows_for_the_adjustment():
    tmean = uw.uk_series(uw.adjust(NETWORK))["tmean"].loc["1960":]
    bare = pd.Series(tmean.to_numpy(), tmean.index)
    assert uw.fit_linear(tmean).rate.value == uw.fit_linear(bare).rate.value
    assert uw.fit_linear(tmean).rate.se > uw.fit_linear(bare).rate.se


def test_adjust_false_leaves_every_record_as_it_is(tmp_path):
    stepped = [with_step(NETWORK[0], 2012, 2), *NETWORK[1:6]]
    run = analyse(tmp_path, write_stations(tmp_path / "source", stepped), adjust="false")
    recorded = run.table("trends").query("variable != 'rain'").reset_index(drop=True)
    pd.testing.assert_frame_equal(run.table("adjusted/trends"), recorded, check_dtype=False)
    assert run.table("steps").empty and run.table("adjustments").empty


def test_the_globe_is_a_fourth_model_and_recovers_the_simulated_link(demo):
    first = "station == 'simulated01'"
    models = table(demo, "models").query(f"{first} and period == 'record'")
    assert list(models.model) == ["linear", "quadratic", "piecewise", "globe"]
    link = table(demo, "per_degree").query(f"{first} and variable == 'tmean'").squeeze()
    longitude = table(demo, "stations").query(first).longitude.item()
    assert link.low < simulate.true_per_degree(longitude) < link.high
    outlook = table(demo, "outlook").query("variable == 'tmean'")
    assert set(outlook.global_warming) == {1.5, 2}
    assert {"simulated01", "uk"} <= set(outlook.station) and "simulated02" not in set(
        outlook.station
    )


def test_only_stations_have_a_seasonal_cycle(demo):
    assert list(table(demo, "cycle").station) == list(table(demo, "stations").station)


def test_python_gives_the_workflow_s_tables(demo):
    stations = uw.adjust(uw.read_stations("demo"))
    np.testing.assert_allclose(uw.uk_series(stations).tmean, table(demo, "uk_series").tmean)
    expected = table(demo, "comparison").drop(columns="data")
    pd.testing.assert_frame_equal(uw.compare(stations), expected, atol=1e-6)


def test_mypy_catches_a_misspelt_field(tmp_path):
    (module := tmp_path / "slip.py").write_text(
        "from ukwarming.results.tables import Trend\n"
        "def low(row: Trend) -> float:\n    return row.rate.lwo + row.rat\n"
    )
    command = [
        sys.executable,
        "-m",
        "mypy",
        "--follow-imports=silent",
        "--no-site-packages",
        module,
    ]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    assert 'no attribute "lwo"' in said and 'no attribute "rat"' in said
