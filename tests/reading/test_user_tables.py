"""Users' tables: units, means, stations, dates, days and years to a row."""

import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.utils.datetime import MAC_EPOCH

from reading.helpers import assert_same, read, read_with_notes, stations_in
from reading.layouts import DAYS, MONTHS, PUBLISHED, grid
from ukwarming import InputError, read_station, read_stations, simulate
from ukwarming.reading import limits, table

TMAX, TMIN, RAIN = PUBLISHED.tmax, PUBLISHED.tmin, PUBLISHED.rain
MIDPOINT = (TMAX + TMIN) / 2
PAIR = PUBLISHED[["tmax", "tmin"]]


def workbook(folder, sheets, epoch=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    book.epoch = epoch or book.epoch
    for title, frame in sheets.items():
        page = book.create_sheet(title)
        for row in [list(frame), *frame.astype(object).where(frame.notna(), None).to_numpy()]:
            page.append(list(row))
    book.save(folder / "book.xlsx")
    return folder / "book.xlsx"


@pytest.mark.parametrize(
    ("heading", "written", "variable", "meant"),
    [
        ("Temperature (°F)", (TMIN - 20) * 1.8 + 32, "tmean", TMIN - 20),
        ("tmean_f", TMIN * 1.8 + 32, "tmean", TMIN),
        ("Mean temp, deg F", TMIN * 1.8 + 32, "tmean", TMIN),
        ("tas [K]", TMIN + 273.15, "tmean", TMIN),
        ("TG (0.1 °C)", TMIN * 10, "tmean", TMIN),
        ("Temperature (in °C, at 2 m)", TMIN, "tmean", TMIN),
        ("tmean", (TMIN * 1.8 + 32).map("{}°F".format), "tmean", TMIN),
        ("Rainfall (in)", RAIN / 25.4, "rain", RAIN),
        ("precip_cm", RAIN / 10, "rain", RAIN),
        ("Total rain (mm)", (RAIN + 1000).map("{:,.1f}".format), "rain", RAIN + 1000),
    ],
)
def test_units_are_converted(heading, written, variable, meant):
    columns = {heading: written} | ({"tmean": TMIN} if variable == "rain" else {})
    assert_same(read(pd.DataFrame(columns).to_csv()).monthly[variable], meant)


@pytest.mark.parametrize(
    "top", ["month,tmax,tmin\n,°F,°F\n", "Temperatures in °F\nmonth,tmax,tmin\n"]
)
def test_a_unit_under_or_over_the_headings(top):
    cold = (PAIR - 15) * 1.8 + 32
    assert_same(read(top + cold.to_csv(header=False)).monthly["tmean"], MIDPOINT - 15)


@pytest.mark.parametrize(
    "top",
    [
        "Frost is under 32°F\nmonth,tmax,tmin\n",
        "To the nearest 0.1 °C, at Lon 0.1\nmonth,tmax,tmin\n",
        "Converted from Fahrenheit\nmonth,tmax,tmin\n",
        "month,tmax,tmin\nKept,by,F.\n",
    ],
)
def test_words_that_are_not_the_unit(top):
    assert_same(read(top + PAIR.to_csv(header=False)).monthly["tmean"], MIDPOINT)


def test_max_and_min_in_brackets():
    text = PAIR.set_axis(["Temperature (max, °C)", "Temp [Min]"], axis=1).to_csv()
    assert_same(read(text).monthly[["tmax", "tmin"]], PAIR)


@pytest.mark.parametrize(
    "place",
    [
        {"Latitude (°N)": 52.2, "Longitude (°W)": 3.1, "Elevation (ft)": 1000},
        {"lat": "52.2°", "lon": "-3.1°", "Height (m amsl)": 304.8},
        {"lat": 52.2, "lon": 356.9, "height": 304.8},
        {"lat": "52.2 N", "Longitude (west)": "3.1°W", "altitude": "1,000 ft"},
    ],
)
def test_positions(place):
    station = read(PAIR.assign(**place).to_csv())
    assert (station.latitude, station.longitude, station.height) == (52.2, -3.1, 304.8)


def test_a_column_in_doubt_is_named():
    doubtful = {"Min temp (grass)": TMIN - 3, "Rain (days)": 9}
    (station,), unread = read_with_notes(PAIR.assign(**doubtful).to_csv())
    assert_same(station.monthly["tmin"], TMIN)
    assert station.monthly["rain"].isna().all() and all(name in unread for name in doubtful)


def test_bad_rain_is_set_aside_and_named():
    station = read(PAIR.assign(rain=["lots", -4, "trace", *RAIN[3:]]).to_csv())
    assert list(station.impossible.values()) == [
        "impossible rain (not a number)",
        "impossible rain (-4 mm)",
    ]
    assert station.monthly["rain"].count() == len(RAIN) - 2 and len(station.observed) == len(RAIN)


def test_a_column_that_is_wrong_throughout_is_named_once():
    (station,), unread = read_with_notes(PAIR.assign(rain="yes").to_csv())
    assert not station.impossible and "impossible rain (not a number) 34 times" in unread


def test_a_mean_that_is_the_midpoint_rounded_fills_its_gaps():
    given = PAIR.assign(tmean=MIDPOINT.round(1), tmax=[np.nan, *TMAX[1:]])
    expected = pd.concat([MIDPOINT.round(1)[:1], MIDPOINT[1:]])
    assert_same(read(given.to_csv()).monthly["tmean"], expected)


def test_a_mean_of_another_kind_is_neither_replaced_nor_mixed():
    given = PAIR.assign(tmean=[np.nan, np.nan, *MIDPOINT[2:] - 0.3])
    (station,), unread = read_with_notes(given.to_csv())
    assert_same(station.monthly[["tmax", "tmin", "tmean"]], given)
    assert "2 months that have only the midpoint" in unread


def test_a_months_extremes_are_not_taken_for_its_means():
    extremes = DAYS.groupby(DAYS.index.to_period("M")).agg({"tmax": "max", "tmin": "min"})
    (station,), unread = read_with_notes(extremes.assign(tmean=MONTHS.tmean).to_csv())
    assert_same(station.monthly["tmean"], MONTHS.tmean)
    assert station.monthly["tmax"].isna().all() and "extremes" in unread


def test_flags_that_are_denied():
    said = ["Estimated", "Not estimated", "non-provisional", "PROVISIONAL", "estimated: no"]
    monthly = read(PAIR[:5].assign(notes=said).to_csv()).monthly
    assert list(monthly["estimated"]) == [True, False, False, False, False]
    assert list(monthly["provisional"]) == [False, False, False, True, False]


EARLY, LATE = PAIR[:17], PAIR[17:]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            pd.concat([EARLY.assign(station_id="A1"), LATE.assign(station_id="B2")])
            .assign(name="Newport")
            .to_csv(),
            {"newport_a1": 17, "newport_b2": 17},
        ),
        (f"Hall\n{EARLY.to_csv()}\nMill\n{LATE.to_csv()}", {"hall": 17, "mill": 17}),
        (
            f"Monthly\nHall\n{PAIR.to_csv()}Total,1,1\n\n"
            f"Monthly\nMill\n{LATE[['tmin', 'tmax']].to_csv()}",
            {"hall": 34, "mill": 17},
        ),
        (f"Hall 2000\n{EARLY.to_csv()}\nHall 2001 (continued)\n{LATE.to_csv()}", {"x": 34}),
        (f"{EARLY.to_csv()}\n{LATE.to_csv()}", {"x": 34}),
        (f"{EARLY.to_csv()}{LATE[['tmin', 'tmax']].to_csv()}", {"x": 34}),
    ],
    ids=["one name", "titles", "other columns", "pages", "headings again", "columns reordered"],
)
def test_stations_are_kept_apart_and_whole(text, expected):
    found = stations_in(text)
    assert {s.id: len(s.observed) for s in found} == expected
    for station in found:
        assert_same(station.monthly["tmax"], TMAX[station.observed])


def test_a_copied_file_is_named_and_not_counted_twice(tmp_path):
    for name in ("hall (1).csv", "hall.csv"):
        PAIR.to_csv(tmp_path / name)
    with pytest.warns(UserWarning, match=r"hall \(1\) is a copy of hall"):
        assert [station.id for station in read_stations(tmp_path)] == ["hall"]


def test_met_office_files_pasted_together():
    made = list(simulate.network(2))
    found = stations_in("".join(map(simulate.as_met_office_file, made)))
    assert [(s.name, s.values_hash) for s in found] == [(s.name, s.values_hash) for s in made]


def test_a_table_that_is_not_read_is_named():
    (station,), unread = read_with_notes(f"{PAIR.to_csv()}\nWet\n{RAIN.to_csv()}")
    assert len(station.observed) == 34 and "station Wet: it lacks a temperature" in unread


def test_sheets_that_are_not_read_are_named(tmp_path):
    sheet = PAIR.set_axis(PAIR.index.astype(str)).reset_index()
    other = sheet.set_axis(["month", "hi", "lo"], axis=1)
    path = workbook(tmp_path, {"Hall": sheet, "Copy": sheet, "Mill": other})
    with pytest.warns(UserWarning, match="(?s)sheet 'Mill': it lacks.*copy is a copy of hall"):
        assert [station.name for station in read_stations(path)] == ["Hall"]


def test_formulas_with_no_saved_value(tmp_path):
    sheet = pd.DataFrame({"date": PAIR.index.astype(str), "tmean": [*TMIN[:-1], "=1+2"]})
    with pytest.raises(InputError, match="line 35 holds a formula with no saved value"):
        read_station(workbook(tmp_path, {"Hall": sheet}))


def test_serial_dates_from_1904(tmp_path):
    sheet = pd.DataFrame({"date": (TMIN.index.to_timestamp() - MAC_EPOCH).days, "tmean": TMIN})
    assert_same(read_station(workbook(tmp_path, {"Hall": sheet}, MAC_EPOCH)).monthly["tmean"], TMIN)


@pytest.mark.parametrize("zone", ["Europe/London", "Europe/Paris", "Asia/Kolkata", "US/Eastern"])
@pytest.mark.parametrize("in_utc", [True, False])
def test_months_hold_across_time_zones(zone, in_utc):
    starts = PAIR.index.to_timestamp().tz_localize(zone)
    text = PAIR.set_axis(starts.tz_convert("UTC") if in_utc else starts).to_csv()
    assert_same(read(text).monthly["tmean"], MIDPOINT)


def test_the_last_second_of_a_month_is_in_it():
    ends = PAIR.index.end_time.strftime("%Y-%m-%dT%H:%M:%SZ")
    assert_same(read(PAIR.set_axis(ends).to_csv()).monthly["tmean"], MIDPOINT)


PARTS = {"Year": DAYS.index.year, "Month": DAYS.index.month}
DAILY = {
    **{
        pattern: DAYS.to_csv(date_format=pattern)
        for pattern in ["%Y-%m-%d", "%Y%m%d", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%Y-%m-%dT21:00Z"]
    },
    "three columns": DAYS.assign(**PARTS, Day=DAYS.index.day).to_csv(index=False),
    "day headed date": DAYS.assign(**PARTS, Date=DAYS.index.day).to_csv(index=False),
    "weekdays too": DAYS.assign(**PARTS, Day=DAYS.index.day_name()).to_csv(date_format="%d/%m/%Y"),
    "midnight in UTC": DAYS.tz_localize("Europe/London").tz_convert("UTC").to_csv(),
    "newest first": DAYS[::-1].to_csv(),
    "decimal commas": DAYS.to_csv(sep=";", decimal=","),
    "spaces": DAYS.reset_index().to_string(index=False),
    "trailing commas": re.sub(r"(?<=\d)\n", ",\n", DAYS.to_csv()),
    "notes over lines": DAYS.assign(note=np.where(DAYS.rain > 4, "wet,\nvery", "")).to_csv(),
    "an empty 30 February": DAYS.to_csv() + "2001-02-30,,,\n",
}


@pytest.mark.parametrize("form", DAILY)
def test_days_become_months(form, monkeypatch):
    monkeypatch.setattr(table, "_CELLS_AT_ONCE", 1000)
    station = read(DAILY[form])
    assert_same(station.daily[list(DAYS)], DAYS)
    assert_same(station.daily["tmean"], (DAYS.tmax + DAYS.tmin) / 2)
    assert_same(station.monthly[list(MONTHS)], MONTHS)


def test_an_impossible_day_costs_only_itself():
    days = DAYS.copy()
    days.loc["2001-07-04", "tmax"] = 246
    station = read(days.to_csv())
    assert "2001-07-04" in station.impossible[pd.Period("2001-07")]
    july = DAYS.tmax["2001-07"].drop(pd.Timestamp("2001-07-04"))
    assert station.monthly["tmax"]["2001-07"] == pytest.approx(july.mean())


@pytest.mark.parametrize(
    "text",
    [
        grid(TMAX).to_csv(),
        grid(TMAX).rename_axis(None).assign(Annual=9).to_csv(sep="\t"),
        grid(TMAX).reset_index().to_string(index=False, na_rep=""),
        "Sunderland: mean temperature (°F)\n" + grid(TMAX * 1.8 + 32).to_csv(),
    ],
    ids=["no title", "no heading for years", "aligned", "Fahrenheit"],
)
def test_a_row_a_year(text):
    assert_same(read(text).monthly["tmean"], TMAX)


def test_a_sheet_for_each_variable(tmp_path):
    sheets = {"Max": TMAX, "Min": TMIN, "Rainfall": RAIN}
    path = workbook(tmp_path, {name: grid(series).reset_index() for name, series in sheets.items()})
    assert_same(
        read_station(path).monthly[["tmax", "tmin", "rain"]], PUBLISHED[["tmax", "tmin", "rain"]]
    )


SUN = pd.Series(4 - 3 * np.cos((TMAX.index.month - 0.2) * np.pi / 6), TMAX.index)
REFUSED = {
    "only rain": "Rainfall at the Hall\n" + grid(TMAX).to_csv(),
    "no air temperatures": "Soil temperature\n" + grid(TMAX).to_csv(),
    "do not look like temperatures": grid(RAIN / 25.4).to_csv(),
    "nothing says what its months hold": grid(SUN).to_csv(),
    "add a title": grid(MONTHS.af).to_csv(),
    "only tmax": TMAX.rename("Temperature (max)").to_csv(),
    r"'\(soil\)' is not": TMAX.rename("Temperature (soil)").to_csv(),
    "longitude is '-3.1'": PAIR.assign(**{"Longitude (°W)": -3.1}).to_csv(),
    "line 1098: '2001-02-30' has an impossible": DAYS.to_csv() + "2001-02-30,5,1,0\n",
    "not a whole number of 0.1 °C": TMAX.rename("Temperature (0.1 °C)").to_csv(),
    "cannot be °C": (DAYS * 10).to_csv(),
    "bytes in a line": PAIR.to_csv() + "1," * limits.MAX_LINE_BYTES + "1",
    "more lines than": PAIR.to_csv() + "\n" * limits.MAX_ROWS + "1",
    "more cells than": "date,tmean" + ",x" * 198 + "\n1" * 250_000,
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals(cause):
    with pytest.raises(InputError, match=f"^x.csv: .*{cause}"):
        read(REFUSED[cause])


@pytest.mark.parametrize("blanked", ["tmax", "af", "rain"])
@pytest.mark.parametrize("flag", ["", " Provisional"])
def test_an_aligned_row_with_a_blank_cell(blanked, flag):
    row = {
        "tmax": "    9.5",
        "tmin": "     1.5",
        "af": "       3",
        "rain": "    60.0",
        "sun": "    70.0",
    }
    top = "   yyyy  mm   tmax    tmin      af    rain     sun\n"
    top += (
        f"              degC    degC    days      mm   hours\n   2001   1{''.join(row.values())}\n"
    )
    text = "".join(" " * len(cell) if name == blanked else cell for name, cell in row.items())
    february = read(f"{top}   2001   2{text}{flag}\n").monthly.iloc[1]
    assert february[list(row)].dropna().to_dict() == {
        k: float(v) for k, v in row.items() if k != blanked
    }
    assert february["provisional"] == bool(flag)


def test_sheets_named_after_variables_or_years_are_one_station(tmp_path):
    def sheet(values):
        return pd.DataFrame({"Date": values.index.astype(str), "Temp": values.to_numpy()})

    years = {str(year): sheet(months) for year, months in MIDPOINT.groupby(MIDPOINT.index.year)}
    for sheets in years, {"Max": sheet(TMAX), "Minimum temperature": sheet(TMIN)}:
        station = read_station(workbook(tmp_path, sheets))
        assert station.id == "book"
        assert_same(station.monthly.tmean, MIDPOINT)
