"""Publishers' formats, daily records, and the joining of a station's files."""

import csv
import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reading import layouts
from reading.helpers import assert_same, read, stations_in, write
from reading.layouts import DAYS, MONTHS, PUBLISHED
from support import shared
from ukwarming import InputError, fit_linear, read_station, read_stations
from ukwarming.reading.assembly import to_months
from ukwarming.reading.read import parse, parse_reference, read_files

ALL, BOTH = ["tmax", "tmin", "rain"], ["tmax", "tmin"]
ECAD = {f"{e}.txt": layouts.ecad(e, v) for e, v in zip(["TX", "TN", "RR"], ALL)}
HADUK = {
    "mean.txt": layouts.haduk(),
    "max.txt": layouts.haduk("tmax", "mean of daily maximum air temperature"),
    "rain.txt": layouts.haduk("rain", "total precipitation amount"),
}
# The files; then the kind of series, whether it has a position, and the variables that it holds.
DAILY = {
    "dly": ({"x.dly": layouts.dly()}, "station", False, ALL),
    "ghcn long": ({"x.csv": layouts.ghcn_long()}, "station", False, ALL),
    "noaa archive": ({"x.csv": layouts.noaa()}, "station", True, ALL),
    "noaa ordered": ({"x.csv": layouts.noaa(DAYS, ordered=True)}, "station", True, ALL),
    "ecad": (ECAD | {"stations.txt": layouts.ECAD_STATIONS}, "station", True, ALL),
    "midas 24 hours": (layouts.midas(24), "station", True, BOTH),
    "midas 12 hours": (layouts.midas(12), "station", True, BOTH),
    "open-meteo": ({"x.csv": layouts.openmeteo()}, "reanalysis", True, ALL),
    "eireann daily": ({"x.csv": layouts.eireann(daily=True)}, "station", True, ALL),
    "cet daily": (
        {f"{v[1:]}temp_daily_totals.txt": layouts.cet_daily(v) for v in BOTH},
        *("region", False, BOTH),
    ),
}
MONTHLY = {
    "haduk": (HADUK, "region", False, ["tmean", "tmax", "rain"]),
    "cet": ({"x.txt": layouts.cet()}, "region", False, ["tmean"]),
    "cet old": ({"x.dat": layouts.cet(old=True)}, "region", False, ["tmean"]),
    "gistemp": ({"x.csv": layouts.gistemp()}, "station", False, ["tmean"]),
    "knmi": ({"x.dat": layouts.knmi()}, "station", True, ["tmean"]),
    "noaa monthly": ({"x.csv": layouts.noaa(PUBLISHED)}, "station", True, ALL),
    "eireann": ({"x.csv": layouts.eireann()}, "station", True, ALL),
}


def through_a_spreadsheet(text, separator=","):
    rows = list(csv.reader(text.splitlines()))
    width = max(map(len, rows))
    csv.writer(saved := io.StringIO(), delimiter=separator).writerows(
        row + [""] * (width - len(row)) for row in rows
    )
    return saved.getvalue().encode("cp1252")


SAVES = {
    "as published": str.encode,
    "by Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "by a spreadsheet": through_a_spreadsheet,
    "with semicolons": lambda text: through_a_spreadsheet(text, ";"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("save", SAVES)
@pytest.mark.parametrize("layout", DAILY | MONTHLY)
def test_publishers_layouts(tmp_path, layout, save):
    files, kind, placed, held = (DAILY | MONTHLY)[layout]
    station = read_station(write(tmp_path, files, SAVES[save]))
    assert station.kind == kind and station.credit and not station.impossible
    position = station.latitude, station.longitude, station.height
    assert position == ((52, -1, 50) if placed else (None,) * 3)
    if layout in DAILY:
        assert_same(station.daily.loc["2000":"2002", held], DAYS[held])
        assert_same(station.monthly[[*held, "tmean", "af"]], MONTHS[[*held, "tmean", "af"]])
    else:
        assert station.daily is None
        assert_same(station.monthly[held], PUBLISHED[held])


@pytest.mark.parametrize("layout", [layouts.dly, layouts.ghcn_long, layouts.noaa, "ecad"])
def test_a_day_that_failed_the_publishers_check_is_missing(tmp_path, layout):
    failed = ["2001-03-04"]
    files = ECAD | {"TX.txt": layouts.ecad("TX", "tmax", failed)}
    files = files if layout == "ecad" else {"x.csv": layout(failed=failed)}
    with pytest.warns(UserWarning, match="tmax on the days that its publisher marks as suspect"):
        tmax = read_station(write(tmp_path, files)).daily["tmax"]
    assert_same(tmax.dropna(), DAYS.tmax.drop(pd.to_datetime(failed)))


IN_FAHRENHEIT = (DAYS * 1.8 + 32).round().astype(int).assign(rain=(DAYS.rain / 25.4).round(2))


@pytest.mark.parametrize("ordered", [True, False])
def test_noaas_units_come_from_its_values_and_not_its_layout(ordered):
    with_wind = layouts.noaa(IN_FAHRENHEIT, ordered).replace("\n", ',"   90"\n')
    np.testing.assert_allclose(read(with_wind).daily[ALL], DAYS, atol=0.28)
    assert_same(read(layouts.noaa(layouts.TENTHS, ordered)).daily[ALL], DAYS)


def test_noaas_fahrenheit_without_rain_is_known_by_its_daily_range():
    station = read(layouts.noaa(IN_FAHRENHEIT.assign(rain=np.nan)))
    np.testing.assert_allclose(station.daily[BOTH], DAYS[BOTH], atol=0.28)


def test_noaas_months_in_fahrenheit_are_known_by_their_inches():
    cold = PUBLISHED - 15
    written = (cold * 1.8 + 32).assign(rain=(PUBLISHED.rain / 25.4).round(2))
    assert_same(read(layouts.noaa(written)).monthly[BOTH], cold[BOTH])


def test_noaas_units_are_asked_for_where_the_values_allow_both(tmp_path):
    mild = layouts.TENTHS[:60].clip(0, 120)
    write(tmp_path, {"x.csv": layouts.noaa(mild)})
    with pytest.raises(InputError, match=r"could be °F or tenths.*units"):
        read_station(tmp_path)
    station = read_station(tmp_path, units={"temperature": "0.1 C"})
    assert_same(station.daily[["tmax", "rain"]], mild[["tmax", "rain"]] / 10)


def test_a_name_as_long_as_noaas_ids_does_not_make_a_table_noaas():
    whole_degrees = DAYS[BOTH].round().astype(int)
    columns = {"STATION": "SOUTHAMPTON", "DATE": DAYS.index} | dict(whole_degrees.items())
    station = read(pd.DataFrame(columns).rename(columns=str.upper).to_csv(index=False))
    assert_same(station.daily[BOTH], whole_degrees)
    assert not station.credit


@pytest.mark.parametrize(
    "title",
    [
        "blended series of station ST JOHN'S, UNITED KINGDOM",
        "blended series of station UNITED KINGDOM, ST JOHN'S",
        "series (SOUID: 123) of UNITED KINGDOM, ST JOHN'S",
    ],
)
def test_ecads_download_as_unzipped(tmp_path, title):
    files = {name: re.sub("blended .* KINGDOM", title, text) for name, text in ECAD.items()}
    files["elements.txt"] = "ELEID,DESC,UNIT\n\n  TX1,Maximum temperature,0.1 C\n"
    with pytest.warns(UserWarning, match="elements.txt: it is ECA&D's list"):
        assert read_station(write(tmp_path, files)).name == "St John's"


def test_met_eireanns_climate_stations_have_days_and_months_of_rain(tmp_path):
    days = DAYS.set_axis(["maxt", "mint", "rain"], axis=1).assign(ind=0)
    months = "year,month,ind,rain,gdf,rd,wd\n2000,1,8, , , , \n2000,2,0,61.5,9.1,14,11\n"
    files = {"dly1.csv": days.to_csv(date_format="%d-%b-%Y"), "mly1.csv": months}
    files = {name: layouts.EIREANN_TOP + text for name, text in files.items()}
    station = read_station(write(tmp_path, files))
    assert station.monthly["rain"]["2000-02"] == 61.5
    assert (station.name, station.latitude) == ("Little Town", 52)
    assert "Met Éireann" in station.credit
    assert_same(station.daily[ALL], DAYS)


def test_met_eireanns_days_and_months_join(tmp_path):
    files = {"dly1.csv": layouts.eireann(daily=True), "mly1.csv": layouts.eireann()}
    station = read_station(write(tmp_path, files))
    assert station.id == "littletown"
    assert_same(station.daily[ALL], DAYS)
    assert_same(station.monthly[BOTH].dropna(), PUBLISHED[BOTH])


def test_knmis_maxima_and_minima_join_but_two_versions_of_a_series_do_not(tmp_path):
    files = {
        "tx.dat": layouts.knmi("tx [Celsius] daily maximum temperature", "tmax"),
        "tn.dat": layouts.knmi("tn [Celsius] daily minimum temperature", "tmin"),
    }
    assert_same(read_station(write(tmp_path / "pair", files)).monthly[BOTH], PUBLISHED[BOTH])
    files = {"raw.dat": layouts.knmi(), "adjusted.dat": layouts.knmi(variable="tmax")}
    assert [s.id for s in read_stations(write(tmp_path / "versions", files))] == ["adjusted", "raw"]


def test_knmis_older_description():
    station = read(layouts.knmi("TAVE GHCN-D V2.0 data with QC in [Celsius]"))
    assert_same(station.monthly["tmean"], PUBLISHED.tmean)


def test_open_meteos_several_places():
    places = "location_id,latitude,longitude,elevation\n0,52.0,-1.0,50\n1,53.0,-2.0,5\n\n"
    rows = [f"{n},{day:%F},{tmax + n}\n" for n in (0, 1) for day, tmax in DAYS.tmax.items()]
    found = stations_in("".join([places, "location_id,time,temperature_2m_mean (°C)\n", *rows]))
    assert [(s.id, s.latitude, s.height) for s in found] == [("x_0", 52, 50), ("x_1", 53, 5)]
    assert_same(found[1].daily["tmean"], DAYS.tmax + 1)


def test_haduk_grids_frost(tmp_path):
    what = "number of days in the month with air frost (minimum temperature below zero)"
    files = {"mean.txt": layouts.haduk(), "frost.txt": layouts.haduk("af", what)}
    assert_same(read_station(write(tmp_path, files)).monthly["af"], PUBLISHED.af)


def test_midas_leaves_out_suspect_values_and_takes_the_extreme_of_overlapping_rows():
    headings = "ob_end_time,ob_hour_count,max_air_temp,min_air_temp,max_air_temp_q,min_air_temp_q"
    rows = [f"{day:%Y-%m-%d} 09:00,24,8,1,9,9" for day in pd.date_range("2001-01-01", "2001-02-01")]
    rows[9] = "2001-01-10 09:00,24,8,-9,1009,109"
    rows.append("2001-01-15 21:00,12,12,3,9,9")
    daily = read("\n".join(["Conventions,G,BADC-CSV,1", headings, *rows, ""])).daily
    assert np.isnan(daily.tmin["2001-01-10"]) and daily.tmax["2001-01-09"] == 8
    assert daily.tmax["2001-01-15"] == 12


@pytest.mark.parametrize(
    ("text", "notices"),
    [
        (layouts.haduk(), ["https://www.nationalarchives.gov.uk/doc/open-government-licence"]),
        (layouts.openmeteo(), ["https://open-meteo.com/", "creativecommons.org", "modified"]),
        (
            layouts.eireann(),
            ["Copyright", "met.ie", "creativecommons.org", "liability", "modified"],
        ),
    ],
    ids=["Met Office", "Open-Meteo", "Met Éireann"],
)
def test_credits_carry_what_the_licences_require(text, notices):
    assert [notice for notice in notices if notice not in read(text).credit] == []


def test_anomalies_of_the_globe():
    station = read(layouts.gistemp_global())
    assert station.kind == "region"
    assert_same(station.monthly["tmean"], PUBLISHED.tmean / 100)


def test_published_months_and_days_are_one_station(tmp_path):
    files = {"days.dly": layouts.dly(), "months.csv": layouts.noaa(PUBLISHED)}
    reading = read_files(sorted(write(tmp_path, files).iterdir()))
    (station,) = reading.stations
    assert [path.name for path in reading.origins[station.id]] == list(files)
    assert_same(station.monthly[ALL].dropna(), PUBLISHED[ALL])
    assert_same(station.daily[ALL], DAYS)


def test_files_that_disagree_are_refused(tmp_path):
    files = ECAD | {"TX2.txt": layouts.ecad("TX", "tmin")}
    with pytest.raises(InputError, match=r"line 4 of TX2.txt: 2000-01-01 .* line 4 of TX.txt"):
        read_stations(write(tmp_path, files))


def test_a_folder_names_all_that_it_passes_over(tmp_path):
    files = {"a.dly": layouts.dly(), "TX.txt": ECAD["TX.txt"], "notes.txt": "Roof", "b.ods": ""}
    files["c.csv"] = "Conventions,G,BADC-CSV,1\ntitle,G,Midas Open: Station capability\n"
    with pytest.warns(UserWarning) as caught:
        assert [s.id for s in read_stations(write(tmp_path, files))] == ["zz000000001"]
    for said in ("TX.txt: .*only tmax", "notes.txt: ", "b.ods: it is not a", "c.csv: .*MIDAS"):
        assert re.search(said, str(caught[0].message))


def test_a_publishers_station_may_share_a_name(tmp_path):
    files = ECAD | {"littletown.csv": DAYS.to_csv()}
    assert [s.id for s in read_stations(write(tmp_path, files))] == [
        "littletown",
        "littletown_ecad77",
    ]


@given(gaps=st.lists(st.tuples(st.integers(0, 89), st.integers(1, 6)), max_size=12))
def test_the_wmo_rules_for_missing_days(gaps):
    days = DAYS.iloc[:91].copy()
    for start, length in gaps:
        days.iloc[start : start + length] = np.nan
    # Every other missing day is absent altogether.
    given = days[days.tmax.notna() | (days.index.day % 2 == 0)]
    months, found = to_months(given.index.to_numpy("M8[D]"), {v: given[v].to_numpy() for v in ALL})
    found = pd.DataFrame(found, months.astype(str))
    for month, its_days in days.groupby(days.index.strftime("%Y-%m")):
        pattern = "".join("x" if missing else "." for missing in its_days.tmax.isna())
        sound = pattern.count("x") < 11 and "xxxxx" not in pattern
        frosts = (days.tmin.interpolate(limit_direction="both")[its_days.index] < 0).sum()
        tmax, frosts = (its_days.tmax.mean(), frosts) if sound else (np.nan, np.nan)
        expected = [tmax, np.nan if "x" in pattern else its_days.rain.sum(), frosts]
        np.testing.assert_allclose(found.reindex([month])[["tmax", "rain", "af"]].iloc[0], expected)


REFUSED = {
    "only rain": layouts.haduk("rain", "total precipitation amount"),
    "only sunshine": layouts.haduk("tmax", "total duration of bright sunshine"),
    "not air temperature": layouts.knmi("precip [mm/month] precipitation"),
    "at 10 cm.*not air": layouts.knmi("t1 [Celsius] Minimum temperature at 10 cm above surface"),
    "sst.*not air": layouts.knmi("sst [Celsius] from a buoy"),
    "no temperatures": layouts.gistemp().partition("\n")[0] + "\n2001" + ",999.90" * 15 + "\n",
    "only tmax; needed: tmax and tmin": ECAD["TX.txt"],
    "starts another table": ECAD["TX.txt"] + ECAD["TN.txt"],
    "line 108 is cut short": layouts.dly()[:-90],
    "seasons have slid": "\n".join("\t".join(s.split()) for s in layouts.haduk().split("\n")),
    "lacks daily temperatures": "time,temperature_2m (°C)\n2000-01-01T00:00,5\n",
    "Berkeley Earth": "% Year, Month,  Anomaly, Unc.\n 2001 1 0.3 0.2\n",
    "rows have no headings": "2001 1 7.7 0.3\n2001 2 8.6 0.6\n",
    "JSON": '{"daily": []}',
    "a PDF": "%PDF-1.7",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_give_the_true_cause(cause):
    with pytest.raises(InputError, match=f"^x.csv: .*{cause}"):
        read(REFUSED[cause])


def test_an_old_workbook_is_not_taken_for_text():
    with pytest.raises(InputError, match=r"old \.xls workbook.*Save it as xlsx"):
        parse(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1year,month,tmean", Path("x.xls"))


def test_a_reference_is_mean_temperature_in_any_format():
    for text in (layouts.haduk(), layouts.cet(), layouts.gistemp()):
        assert_same(parse_reference(text.encode()), PUBLISHED.tmean)
    for text in (HADUK["rain.txt"], HADUK["max.txt"]):
        with pytest.raises(InputError, match="not a table of monthly mean temperatures"):
            parse_reference(text.encode())


SAMPLES = [text[:4000] for files, *_ in (DAILY | MONTHLY).values() for text in files.values()]


@settings(max_examples=150)
@given(text=st.sampled_from(SAMPLES), data=st.data())
def test_any_damage_gives_stations_or_our_error(text, data):
    at, length = data.draw(st.integers(0, min(len(text), 600))), data.draw(st.integers(0, 40))
    damaged = text[:at] + data.draw(st.text('\0\t\n",;-. 019eé', max_size=4)) + text[at + length :]
    try:
        stations = parse(damaged.encode(), Path("cet.txt"))
    except InputError as error:
        assert str(error).startswith("cet.txt: ")
    else:
        assert all(len(station.observed) for station in stations)


@pytest.mark.filterwarnings("ignore:Not read")
def test_real_days_agree_with_the_met_offices_months():
    heathrow, oxford = read_stations(shared("data/daily"))
    for station, name in ((heathrow, "heathrow"), (oxford, "oxford")):
        published = read_station(shared(f"data/stations-2025-09/{name}data.txt")).monthly
        apart = (station.monthly[BOTH] - published[BOTH]).dropna().abs()
        # ECA&D's maxima for Heathrow run about 0.25 °C above the Met Office's.
        assert len(apart) > 750 and (apart.median() < [0.3, 0.1]).all()
    assert (oxford.monthly.rain - published.rain).abs().median() < 1


def test_real_regions():
    england = read_station(shared("data/cet"))
    assert (len(england.observed), england.monthly.tmean["1740-01"]) == (4362, -2.8)
    uk = parse_reference(shared("data/haduk-grid/Tmean/date/UK.txt").read_bytes())
    assert (str(uk.index[-1]), uk.iloc[-1]) == ("2024-08", 15.4)
    assert fit_linear(uk["1980":"2023"]).rate.value == pytest.approx(0.308, abs=5e-4)
