"""One record, saved, typed and damaged in the ways that people do."""

import csv
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reading.helpers import read
from support import shared
from ukwarming import InputError, read_station, simulate
from ukwarming.reading import limits
from ukwarming.reading.read import parse, parse_reference

STATION = next(simulate.network(1)).until(pd.Period("1990-12"))
STATION = replace(STATION, monthly=STATION.monthly.loc["1980":])
TEXT = simulate.as_met_office_file(STATION)
MONTHS = STATION.monthly.index
TABLE = STATION.monthly[["tmax", "tmin"]].reset_index(drop=True)
CLEAN = pd.concat([pd.DataFrame({"year": MONTHS.year, "month": MONTHS.month}), TABLE], axis=1)
WORDY = CLEAN.rename(columns={"tmax": "Max Temp (°C)", "tmin": "Min Temp (°C)"})
CSV = CLEAN.to_csv(index=False)


def dated(pattern, heading="Date"):
    return TABLE.assign(**{heading: MONTHS.strftime(pattern)}).to_csv(index=False)


@pytest.mark.parametrize("vintage", ["2013-08", "2021-03", "2024-12", "2025-09"])
def test_no_real_month_is_lost_or_shifted(vintage):
    for path in shared(f"data/stations-{vintage}").iterdir():
        rows = [line.split() for line in re.findall(r"(?m)^ +\d{4} +\d.*", path.read_text())]
        station = read_station(path)
        monthly = station.monthly
        assert list(map(str, monthly.index)) == [f"{r[0]}-{int(r[1]):02}" for r in rows]
        values = np.array(
            [[c.strip("*").replace("---", "nan") for c in r[2:5]] for r in rows], float
        )
        sound = ~monthly.index.isin(list(station.impossible))
        np.testing.assert_array_equal(monthly[["tmax", "tmin", "af"]][sound], values[sound])
        assert list(monthly["estimated"]) == ["*" in r[2] + r[3] for r in rows]
        assert list(monthly["provisional"]) == [r[-1] == "Provisional" for r in rows]
        assert station.height and (station.latitude or vintage == "2013-08")
        assert len(station.impossible) == (
            14 if (vintage, station.id) == ("2013-08", "nairn") else 0
        )


def test_real_moves_and_positions():
    stations = {s.id: s for s in map(read_station, shared("data/stations-2025-09").iterdir())}
    assert {s.id: list(map(str, s.moves)) for s in stations.values() if s.moves} == {
        "braemar": ["2005-08"],
        "lowestoft": ["2007-09"],
        "nairn": ["1998-01"],
        "southampton": ["1970-01"],
        "whitby": ["2000-01"],
    }
    whitby = stations["whitby"]
    assert (whitby.latitude, whitby.longitude, whitby.height) == (54.481, -0.624, 41)


SAME = {
    "clean": CSV,
    "semicolons and decimal commas": CLEAN.to_csv(index=False, sep=";", decimal=","),
    "tabs": CLEAN.to_csv(index=False, sep="\t"),
    "spaces": CLEAN.to_string(index=False),
    "quoted, with spaces in the headings": WORDY.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "quoted between spaces, as R writes": WORDY.to_csv(index=False, sep=" "),
    "index column": CLEAN.to_csv(),
    "years as floats": CLEAN.astype(float).to_csv(index=False),
    "years with separators": CLEAN.assign(year=CLEAN.year.map("{:,}".format)).to_csv(index=False),
    "title, units and footer": "Max temperature by month,,,\n,,,\n"
    + CSV.replace("tmin\n", "tmin\n,,degC,degC\n")
    + "Average,,12.1,5.2\nSource: the council 2020,,,\n",
    "wordy headings": CSV.replace("tmax,tmin", "Max temp (°C),Minimum Temperature [°C]"),
    "Windows-1252": CSV.replace("tmax", "tmax °C").replace("\n", "\r\n").encode("cp1252"),
    "UTF-16": CSV.encode("utf-16"),
    "byte-order mark": CSV.encode("utf-8-sig"),
    "typeset minus": CSV.replace("-", "−"),
    "pasted twice": CSV + CSV,
    "newest first": CLEAN[::-1].to_csv(index=False),
    "no final newline": CSV.rstrip(),
    "month names": CLEAN.assign(month=MONTHS.strftime("%B")).to_csv(index=False),
    "spreadsheet serials": TABLE.assign(
        date=(MONTHS.to_timestamp() - pd.Timestamp("1899-12-30")).days
    ).to_csv(index=False),
    **{
        pattern: dated(pattern)
        for pattern in [
            "%Y-%m",
            "%Y%m",
            "%Y-%m-%d 00:00",
            "%d/%m/%Y",
            "01/%m/%Y",
            "%m/1/%Y",
            "%m/%Y",
        ]
    },
    "dates headed year": dated("%Y-%m", "Year"),
    "dates headed month": dated("%b %Y", "Month"),
    "station file": TEXT,
    "doubled carriage returns": TEXT.replace("\n", "\r\r\n"),
    "station file through a spreadsheet": re.sub(" +", "\t", TEXT),
}


@pytest.mark.parametrize("form", SAME)
def test_saved_forms_read_alike(form):
    pd.testing.assert_series_equal(read(SAME[form]).monthly["tmean"], STATION.monthly["tmean"])


def test_workbook_with_a_notes_sheet(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "Our garden.xlsx") as book:
        pd.DataFrame({"Notes": ["none"]}).to_excel(book, sheet_name="About")
        TABLE.assign(Date=MONTHS.to_timestamp()).to_excel(book, sheet_name="Data", startrow=2)
    with pytest.warns(UserWarning, match="sheet 'About'"):
        station = read_station(path)
    assert station.id == "Our garden"
    pd.testing.assert_series_equal(station.monthly["tmean"], STATION.monthly["tmean"])


DAYS = pd.date_range("2000-01-01", "2001-12-31")
TWO_NAMES = pd.concat([CLEAN.assign(station="St Ives"), CLEAN.assign(station="st-ives")])
REFUSED = {
    "web page": "<!DOCTYPE html><p>Sorry",
    "no observations": "".join(TEXT.splitlines(True)[:5]),
    "empty": "",
    r"line 137 is cut short": TEXT[:-26],
    r"line 133 seems cut short": CSV[:-3],
    "cannot be °C": CLEAN.assign(tmax=TABLE.tmax * 1.8 + 32, tmin=TABLE.tmin * 1.8 + 32).to_csv(),
    "swapped": CSV.replace("tmax,tmin", "tmin,tmax"),
    "line 134: May 1981 .* twice": CSV + "1981,5,30,1\n",
    "year, month, rain, sun; needed: tmax": CSV.replace("tmax,tmin", "rain,sun"),
    "no month with enough days": pd.DataFrame({"date": DAYS[::7], "tmean": 9}).to_csv(),
    "not hourly rows": pd.DataFrame({"date": DAYS.repeat(2), "tmean": [8, 9] * 731}).to_csv(),
    "century": dated("%b-%y"),
    "day-first or month-first": "date,tmean\n01/02/2000,5\n03/04/2000,6\n",
    "day-first on line 2 .* month-first on line 3": "date,tmean\n13/01/2000,5\n02/13/2000,6\n",
    "financial": "year,tmean\n2001/02,9.1\n2002/03,9.6\n2003/04,9.4\n",
    "several rows for each year": CSV.replace("month", "mois"),
    "line 134: '1991 13' has an impossible month": CSV + "1991,13,5,1\n",
    "line 134: tmax is '5..1'": CSV + "1991,1,5..1,1\n",
    "decimal comma": CSV.replace(".", ","),
    "could both be tmax": CLEAN.assign(maximum=1).to_csv(),
    "in the future": CSV + "2190,1,5,1\n",
    "line 2 opens a quotation": CSV.replace("\n1980,2,", ',"a note\n1980,2,'),
    "line 3 could be commented out": "station,date,tmean\nTown,2000-01,5\n# Town,2000-02,6\n",
    "collide": TWO_NAMES.to_csv(),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_refusals_name_the_file_and_cause(cause):
    with pytest.raises(InputError, match=f"^x.csv: .*{cause}"):
        read(REFUSED[cause])


@pytest.mark.parametrize("place", ["column", "footnote"])
def test_fahrenheit_is_converted_wherever_it_is_stated(place):
    cold = CLEAN.assign(tmax=(TABLE.tmax - 15) * 1.8 + 32, tmin=(TABLE.tmin - 15) * 1.8 + 32).round(
        3
    )
    text = cold.assign(unit="°F").to_csv(index=False)
    if place == "footnote":
        text = cold.to_csv(index=False) + "Note: temperatures are in °F,,,\n"
    assert list(read(text).monthly["tmax"]) == pytest.approx(list(TABLE.tmax - 15))


@pytest.mark.parametrize("mark", ["---", "N/A", "#N/A", "", "-99.9"])
def test_missing_marks(mark):
    station = read(f"{CSV}1991,1,{mark},1\n")
    assert np.isnan(station.monthly["tmean"].iloc[-1]) and not station.impossible


@pytest.mark.parametrize("values", ["246,13", "44,1.5", "2.4,13"])
def test_one_impossible_month_is_set_aside(values):
    station = read(f"{CSV}1991,1,{values}\n")
    assert list(station.impossible) == [pd.Period("1991-01")]
    assert station.observed.equals(MONTHS)


def test_a_slip_in_a_name_does_not_split_a_station():
    names = ["ST IVES.", *["St Ives"] * (len(CLEAN) - 1)]
    station = read(CLEAN.assign(station=names).to_csv())
    assert (station.id, station.name, len(station.monthly)) == ("stives", "St Ives", len(CLEAN))


def test_an_accent_is_joined_to_its_letter():
    assert read(CLEAN.assign(station="Cafe\u0301").to_csv()).name == "Caf\u00e9"


def test_a_name_that_starts_with_a_hash_is_not_a_comment():
    text = "station,date,tmean\n# 1 Mast,2000-01,5\n# checked, twice\nTown,2000-01,6\n"
    assert [s.name for s in parse(text.encode(), Path("x.csv"))] == ["# 1 Mast", "Town"]


def test_limits(tmp_path):
    with (path := tmp_path / "huge.csv").open("wb") as sparse:
        sparse.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="size limit"):
        read_station(path)
    rows = "".join(f"s{n},2000,1,5\n" for n in range(limits.MAX_STATIONS + 1))
    with pytest.raises(InputError, match="more stations than the limit"):
        read("station,year,month,tmean\n" + rows)


def test_reference_with_blank_months():
    names = "jan feb mar apr may jun jul aug sep oct nov dec win".split()  # noqa: SIM905
    rows = ["year", *names], ["2023", *["5.0"] * 13], ["2024", "1.5", *[""] * 11, "9.99"]
    text = "\n".join(row[0] + "".join(f"{cell:>7}" for cell in row[1:]) for row in rows)
    assert list(parse_reference(text.encode())) == [5.0] * 12 + [1.5]


@settings(max_examples=15)
@given(seed=st.integers(0, 10**6), last=st.integers(1965, 2024))
def test_a_written_station_reads_back_equal(seed, last):
    *_, written = simulate.network(2, seed)
    written = written.until(pd.Period(f"{last}-06"))
    back = read(simulate.as_met_office_file(written), f"{written.id}data.txt")
    pd.testing.assert_frame_equal(back.monthly, written.monthly, check_like=True)
    assert {**vars(back), "monthly": None} == {**vars(written), "monthly": None}


@given(text=st.sampled_from([TEXT, CSV]), data=st.data())
def test_damaged_text_gives_right_values_or_our_error(text, data):
    at = data.draw(st.integers(text.index("1980") + 40, len(text)))
    # A digit changed into another is a different sound file, so the junk has none.
    junk = data.draw(st.text('\0\t\n"#*;<xé', min_size=1, max_size=3))
    damaged = data.draw(st.sampled_from([text[:at], text[:at] + junk + text[at:]]))
    try:
        found = read(damaged).monthly["tmean"].dropna()
    except InputError:
        return
    pd.testing.assert_series_equal(found, STATION.monthly["tmean"][found.index])


@given(content=st.binary(max_size=300), name=st.sampled_from(["x.csv", "x.xlsx"]))
def test_arbitrary_bytes_give_our_error(content, name):
    with pytest.raises(InputError):
        read(content, name)
