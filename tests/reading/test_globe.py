"""Reading global temperature."""

import pandas as pd
import pytest

from support import shared
from ukwarming import InputError, simulate
from ukwarming.reading.globe import parse_globe

GLOBE = simulate.globe()
TEXT = simulate.as_hadcrut_file(GLOBE)
HEADER = TEXT.splitlines()[0]


SAVED = {
    "plain": TEXT.encode(),
    "CRLF": TEXT.replace("\n", "\r\n").encode(),
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "no last newline": TEXT.rstrip().encode(),
    "empty rows": f"{TEXT}\n,,,\n".encode(),
    "a title": f"Global temperature,,,\n{TEXT}".encode(),
    "tabs in UTF-16": TEXT.replace(",", "\t").encode("utf-16"),
    "decimal commas": f"{HEADER}\n".replace(",", ";").encode()
    + TEXT.partition("\n")[2].replace(",", ";").replace(".", ",").encode(),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_reads_back_however_it_was_saved(form):
    pd.testing.assert_series_equal(parse_globe(SAVED[form]), GLOBE, atol=1e-6)


@pytest.mark.parametrize(("margin", "last_year"), [(0.25, 2024), (0.05, 2024), (0.045, 2025)])
def test_a_last_year_with_a_wide_interval_is_unfinished(margin, last_year):
    text = TEXT + f"2025,1.0,{1 - margin},{1 + margin}\n"
    assert parse_globe(text.encode()).index[-1] == last_year


def test_the_real_file_loses_its_unfinished_year_and_no_finished_one():
    (path,) = shared("data/hadcrut").glob("*annual.csv")
    lines = path.read_bytes().splitlines(keepends=True)
    assert parse_globe(b"".join(lines)).index[[0, -1]].tolist() == [1850, 2024]
    for year in range(1983, 2025):
        up_to_year = b"".join(lines[: year - 1850 + 2])
        assert parse_globe(up_to_year).index[-1] == year


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a table"),
        (b"<html><body>Not found</body></html>", "not a table"),
        (bytes(range(256)), "not a table"),
        (f"{HEADER}\n1850-01,-0.6,-0.9,-0.3\n1850-02,-0.3,-0.7,0\n".encode(), "each year"),
        (HEADER.encode(), "empty"),
        ((TEXT + "2025,1.0").encode(), "cut short"),
        ((TEXT + "2025,1,0,0,9,1,1").encode(), "not a table"),
        ((TEXT + "2025,inf,0,1").encode(), "blanks"),
        ((TEXT + "2024,1.0,0.9,1.1").encode(), "do not follow"),
        ((TEXT + "2026,1.0,0.9,1.1").encode(), "do not follow"),
        ((TEXT + "2025,-99.9,-99.9,-99.9").encode(), "blanks"),
        ((TEXT + "2025,15.1,15.0,15.2").encode(), "cannot be anomalies"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_anything_else_is_refused_with_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        parse_globe(content)
