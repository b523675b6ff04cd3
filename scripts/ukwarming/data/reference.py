"""The Met Office's own UK series, against which ours is checked."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd

from ukwarming.data.columns import number
from ukwarming.data.sheets import decode
from ukwarming.data.station import month_index
from ukwarming.errors import InputError


def parse_reference(content: bytes) -> pd.Series:
    """Monthly mean temperature in °C, from a table with a row a year and a column a month.

    Unreported months are blank, so cells are cut at the headings' right edges.
    """
    lines = decode(content).splitlines()
    heading = next((line for line in lines if re.match(r"(?i)\s*year\s+jan\s+feb\s", line)), "")
    edges = [word.end() for word in re.finditer(r"\S+", heading)][:13]
    rows = [line for line in lines if re.match(r"\s*\d{4}\s", line)]
    try:
        values = np.array([[number(row[a:b]) for a, b in pairwise(edges)] for row in rows])
    except ValueError:
        values = np.array([])
    years = np.array([int(row.split()[0]) for row in rows])
    if values.shape != (len(set(years)), 12) or (abs(values) > 30).any():
        raise InputError("it is not a table of monthly mean temperatures in the Met Office's form")
    months = month_index(years.repeat(12), np.tile(np.arange(1, 13), len(years)))
    return pd.Series(values.ravel(), months).dropna().sort_index()
