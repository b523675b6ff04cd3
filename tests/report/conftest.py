from dataclasses import replace

import pandas as pd
import pytest

from pipeline import analyse
from support import write_stations


@pytest.fixture(scope="session")
def leeds_run(tmp_path_factory, stations):
    """A run on a place, with a late baseline and a short common period.

    Among its stations are one that moved site to no effect, and a copy of another.
    """
    folder = tmp_path_factory.mktemp("leeds")
    moved = replace(stations[2], moves=(pd.Period("1995-01"),))
    copy = replace(stations[3], id="export", name="Export")
    source = write_stations(folder / "source", [*stations[:2], moved, *stations[3:], copy])
    return analyse(folder, source, focus="Leeds", baseline="1991-2020", since=2010)
