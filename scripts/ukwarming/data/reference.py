"""A published series, such as the Met Office's own for the UK, against which ours is checked."""

from pathlib import Path

import pandas as pd

from ukwarming.data.read import parse
from ukwarming.errors import InputError

_NAME = Path("mean temperature")


def parse_reference(content: bytes) -> pd.Series:
    """Monthly mean temperature in °C, from a file of one series in any of the formats."""
    try:
        series, *others = parse(content, _NAME)
    except InputError as error:
        cause = str(error).removeprefix(f"{_NAME}: ")
        raise InputError(f"it is not a table of monthly mean temperatures: {cause}") from None
    if others:
        raise InputError(f"it holds {len(others) + 1} series, and a reference is one")
    return series.monthly["tmean"].dropna()
