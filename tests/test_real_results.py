"""The 37 real stations to 2024, against R, the Met Office and the published rates."""

import pandas as pd
import pytest

from support import ROOT, shared, table
from ukwarming.published import differences


def row(real, name, **wanted):
    found = table(real, name)
    return found[(found[list(wanted)] == pd.Series(wanted)).all(axis=1)].squeeze()


def test_rates_match_r(real):
    key = ["station", "period"]
    expected = pd.read_csv(shared("reference/rates.csv"), index_col=key).sort_index()
    ours = table(real, "trends").merge(table(real, "acceleration")).query("variable == 'tmean'")
    ours = ours[ours.station.isin(table(real, "stations").station)].set_index(key).sort_index()
    pd.testing.assert_frame_equal(ours[expected.columns], expected, rtol=0, atol=1e-7)


def test_rates_match_the_published_ones(real):
    assert differences(real, ROOT / "results/published").empty


def test_verdicts(real):
    verdict = (
        table(real, "acceleration")
        .query("variable == 'tmean'")
        .set_index(["station", "period"])
        .verdict
    )
    assert verdict["oxford", "record"] == "clear speed-up"
    assert verdict["cambridge", "record"].startswith("not established")
    assert "1959–1961" in verdict["cambridge", "record"]
    assert table(real, "acceleration").groupby("variable").deciding_years.count().all()
    assert verdict["armagh", "record"].startswith("not established; a step in 188")
    assert all(verdict[s, "common"].startswith("not established") for s in ("oxford", "cambridge"))


def test_cambridge(real):
    def at(name, **wanted):
        return row(real, name, station="cambridge", **wanted)

    assert at("trends", variable="tmean", period="record").se == pytest.approx(0.035, abs=0.001)
    assert at("contrasts", period="common", contrast="seasons_differ").p > 0.5
    days = at("contrasts", period="common", contrast="days_less_nights")
    assert days.estimate == pytest.approx(0.18, abs=0.01)
    assert at("comparison", variable="tmean").difference == pytest.approx(0.06, abs=0.01)
    frost, warm = (
        at("extremes", period="record", measure=m)
        for m in ("frost_change_percent", "warm_month_share")
    )
    assert (frost.estimate, frost.low, frost.high) == pytest.approx((-5.5, -10, -1), abs=0.7)
    assert (warm.estimate, warm.low, warm.high) == pytest.approx((0.39, 0.23, 0.53), abs=0.05)


def test_the_uk_series_tracks_the_met_office_s(real):
    check = table(real, "reference_check").set_index("measure").difference
    assert check["sd_of_annual_differences"] <= 0.025 and abs(check["rate"]) <= 0.015
    assert table(real, "uk_series").query("year >= 2015").tmean.mean() == pytest.approx(
        1.24, abs=0.05
    )
    assert row(real, "geography", variable="tmean", term="latitude").p > 0.05


def test_the_audit(real):
    tmax, tmin = (
        row(real, "steps", station="whitby", variable=v, year=2000) for v in ("tmax", "tmin")
    )
    assert tmax.documented and tmax["size"] == pytest.approx(0.5, abs=0.1) and tmax.q < 0.01
    assert tmin["size"] == pytest.approx(-0.2, abs=0.1)
    valley = row(real, "acceleration", station="valley", variable="tmin", period="record")
    assert "a step in 1941" in valley.verdict  # not the smaller one that is nearer its knot
    assert "2022 2023 2024" in row(real, "stations", station="newtonrigg").estimated_years
