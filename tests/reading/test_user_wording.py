"""Users' tables in which a title, a bracket or a spare column changes what the numbers mean."""

import pytest

from reading.helpers import read, read_with_notes, stations_in
from reading.layouts import PUBLISHED
from ukwarming import InputError

MEAN = (PUBLISHED.tmax + PUBLISHED.tmin) / 2
YEARS = "Year,Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec\n"


def table(headings, cells="{t}"):
    """24 months, in which {t} is the temperature, {n} the row and {half} either 1 or 2."""
    rows = (cells.format(t=5 + n % 12, n=n, half=1 + n // 12) for n in range(24))
    return "".join(
        [f"{headings}\n", *(f"{2001 + n // 12},{n % 12 + 1},{row}\n" for n, row in enumerate(rows))]
    )


def by_year(title, lead=""):
    row = "2001,4,5,7,9,12,15,17,17,14,11,7,5\n"
    return f"{title}\n{'Element,' * bool(lead)}{YEARS}{lead}{row}"


@pytest.mark.parametrize(
    ("cause", "text"),
    [
        ("only tmax", table("year,month,Temperature (max)")),
        ("only tmax", table("Mean daily maximum\nyear,month,Temp")),
        ("only tmin", table("year,month,Temp\n,,min")),
        ("only tmax", by_year("Average high °C")),
        ("only tmin", by_year("Night-time temperature")),
        ("only tmax", by_year("", "TMAX,")),
        ("no air temp", table("Wind speed (knots)\nYear,Month,Max,Min", "{t},2")),
        ("no air temp", table(",,Rainfall (mm)\nYear,Month,Mean")),
        ("no air temp", table("Soil temperature at 30 cm\nyear,month,Temperature")),
        ("no air temp", by_year("Dew point temperature")),
        ("no air temp", by_year("Sea surface temperature")),
        ("no air temp", by_year("Record high temperature")),
        ("no air temp", by_year("Evaporation")),
        ("not a unit", table("year,month,Temp (sea)")),
        ("not a unit", table("year,month,Temp (°F anomaly)")),
        ("lacks a temperature column", table("year,month,Temp anomaly (°F)")),
        ("line 14: its latitude is over", table("year,month,tmean,lat", "{t},{half}0")),
        ("line 2: .* financial", "year,month,tmean\n2001/02,12,4\n2001/02,1,5\n"),
        ("line 3: .* financial", "year,month,tmean\n2001,12,4\n2001,1,5\n2001,2,5\n2002,3,6\n"),
        ("line 3 has no year", "year,month,tmean\n2001,1,4\n,2,5\n"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_not_one_station_s_mean_temperature_is_refused(cause, text):
    with pytest.raises(InputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "column", "first"),
    [
        (table('year,month,tmean,Rain (")', "{t},2"), "rain", 50.8),
        (table("year,month,tmean,rain", "{t},<0.1"), "rain", 0),
        (table("year,month,tmean,sun", "{t},61.5# new recorder"), "sun", 61.5),
        (table("year,month,Temp (°C*10)"), "tmean", 0.5),
        (table("year,month,High Temp,Low Temp", "{t},1"), "tmean", 3),
        (table("Rainfall register\nyear,month,Max,Min,Rain", "{t},1,9"), "tmean", 3),
        (table("Temperature and wind\nyear,month,Max,Min", "{t},1"), "tmean", 3),
        (table("Read in Fahrenheit before 1971\nyear,month,tmean"), "tmean", 5),
        (table("year,month,tmean,notes", "{t},none estimated"), "estimated", 0),
        (by_year("Mean temperature (F)"), "tmean", -28 / 1.8),
        (by_year("Mean temperature at High Wycombe"), "tmean", 4),
        ('date,tmean\n"Monday, 1 January 2001",4\n', "tmean", 4),
        (MEAN.rename("tmean").rename_axis(None).to_csv(), "tmean", MEAN.iloc[0]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_everyday_wording_is_understood(text, column, first):
    station = read(text)
    assert float(station.monthly[column].iloc[0]) == pytest.approx(first)


@pytest.mark.parametrize("heading", ["Rain (daily mean)", "Rain (number)", "Rain (anomaly)", "mm"])
def test_rain_that_may_not_be_a_total_is_named_and_not_read(heading):
    (station,), unread = read_with_notes(table(f"year,month,tmean,{heading}", "{t},2"))
    assert station.monthly.rain.isna().all()
    assert heading in unread


@pytest.mark.parametrize("cell", ["55:30", "55h 30m", "35%"])
def test_sunshine_is_not_cut_down_to_its_first_number(cell):
    (station,), unread = read_with_notes(table("year,month,tmean,sun", "{t}," + cell))
    assert station.monthly.sun.isna().all() and "sunshine (not a number)" in unread


def test_a_year_s_sunshine_may_have_a_thousands_comma():
    assert read('year,tmean,sun\n2001,9.5,"1,450"\n').annual["sun"].tolist() == [1450]


def test_a_run_of_nines_is_missing_rain():
    text = "year,month,tmean,rain\n2001,1,4,9999\n2001,2,4,999.9\n2001,3,4,99.9\n"
    assert read(text).monthly.rain.dropna().tolist() == [99.9]


def test_minutes_of_arc_and_a_mark_for_feet():
    text = table("year,month,tmean,lat,lon,height (')", "{t},52°12'36\"N,3°06'W,1000")
    station = read(text)
    assert (station.latitude, station.longitude, station.height) == (52.21, -3.1, 304.8)


@pytest.mark.parametrize("heading", ["Location", "ID"])
@pytest.mark.parametrize(("cell", "ids"), [("s{half}", ["s1", "s2"]), ("{n}", ["x"]), ("s", ["x"])])
def test_a_column_of_places_parts_stations_only_if_it_names_several(heading, cell, ids):
    found = stations_in(table(f"year,month,tmean,{heading}", "{t}," + cell))
    assert [station.id for station in found] == ids
