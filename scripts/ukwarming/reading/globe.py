"""Global annual temperature, from a file in the layout of HadCRUT5's annual summary series."""

from pathlib import Path

import numpy as np
import pandas as pd

from ukwarming.errors import InputError
from ukwarming.reading.table import EVEN, Column, Table
from ukwarming.reading.text import sheets_of

CREDIT = (
    "Global temperature: HadCRUT5 (Morice et al. 2021), © British Crown Copyright, Met Office, "
    "under the Open Government Licence v3.0."
)
HEADINGS = {
    "year": "Time",
    "anomaly": "Anomaly (deg C)",
    "lower": "Lower confidence limit (2.5%)",
    "upper": "Upper confidence limit (97.5%)",
}
LARGEST_ANOMALY = 5
"""°C. A value beyond this is a code for missing data, or is not an anomaly."""
UNFINISHED_WIDENING = 1.2
"""A last year is unfinished if its interval is this many times as wide as the year before's.

The file does not mark such a year, but its interval allows for the months still to come. From
1983 to 2024, no finished year's interval was more than 1.15 times as wide as the one before.
"""
LAYOUT = (
    "HadCRUT5's annual series has a row of numbers for each year, under "
    f"{','.join(HEADINGS.values())}"
)


def parse_globe(content: bytes) -> pd.Series:
    """Read annual global temperature, leaving out a last year that is unfinished.

    Parameters
    ----------
    content
        The bytes of a file such as ``HadCRUT.5.1.0.0.analysis.summary_series.global.annual.csv``.

    Returns
    -------
    pandas.Series
        Anomalies in °C from the file's own baseline, indexed by year.

    Raises
    ------
    InputError
        If the file has any other layout, or lacks a year or a value.

    Examples
    --------
    >>> globe = parse_globe(Path("hadcrut.csv").read_bytes())
    >>> globe.loc[2015:2024].mean()
    """
    try:
        table = _numbers(content)
    except InputError as error:
        raise InputError(f"it is not a table of global temperature: {LAYOUT}") from error
    if len(table) < 2 or not np.isfinite(table.to_numpy()).all():
        raise InputError(f"its table is empty, is cut short, or has blanks or words: {LAYOUT}")
    years = table["year"].to_numpy()
    if years[0] % 1 or (np.diff(years) != 1).any():
        raise InputError(f"its years do not follow one another: {LAYOUT}")
    if table["anomaly"].abs().max() > LARGEST_ANOMALY:
        raise InputError(f"it has values beyond ±{LARGEST_ANOMALY} °C, which cannot be anomalies")

    globe = pd.Series(table["anomaly"].to_numpy(), pd.Index(years.astype(int), name="year"))
    widths = (table["upper"] - table["lower"]).to_numpy()
    unfinished = widths[-1] > UNFINISHED_WIDENING * widths[-2]
    return (globe.iloc[:-1] if unfinished else globe).rename("globe")


def _numbers(content: bytes) -> pd.DataFrame:
    """The rows that are not blank, under the keys of HEADINGS, however the file was saved."""
    sheet = sheets_of(content, Path())[0]
    table = Table.under(sheet, r"(?i).*anomaly \(deg c\)")
    found = table.required(**HEADINGS)
    rows = table.read({role: Column(found[role].position, "number") for role in HEADINGS})
    if (rows["shape"] != EVEN).any():
        raise InputError("its values do not stand under their headings")
    return pd.DataFrame({role: rows[role] for role in HEADINGS}).dropna(how="all")
