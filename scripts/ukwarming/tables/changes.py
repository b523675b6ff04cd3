"""What differs from the previous run: months, values and rates."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ukwarming.tables.rows import Row

COLUMNS = "station change variable when old new difference"


@dataclass(frozen=True)
class Snapshot:
    monthly: dict[str, pd.DataFrame]
    rates: dict[tuple[str, str, str], float]
    """By station, variable and period."""


def changes(old: Snapshot, new: Snapshot) -> list[Row]:
    rows = []

    def add(station: str, change: str, variable: str, when: object, was: float, now: float) -> None:
        cells = station, change, variable, str(when), was, now, now - was
        rows.append(Row(**dict(zip(COLUMNS.split(), cells))))

    for station in sorted(old.monthly.keys() ^ new.monthly.keys()):
        change = "new station" if station in new.monthly else "dropped station"
        add(station, change, "", "", np.nan, np.nan)
    for station in sorted(old.monthly.keys() & new.monthly.keys()):
        if old.monthly[station].equals(new.monthly[station]):
            continue
        before, after = old.monthly[station].align(new.monthly[station])
        was, now, mean = before.to_numpy(), after.to_numpy(), list(before).index("tmean")
        differs = ~np.isclose(was, now, equal_nan=True)
        for at in np.flatnonzero(differs.any(axis=1)):
            change, columns = "revised value", np.flatnonzero(differs[at]).tolist()
            if np.isnan(was[at, mean]) != np.isnan(now[at, mean]):
                change = "new month" if np.isnan(was[at, mean]) else "withdrawn month"
                columns = [mean]
            for n in columns:
                add(station, change, before.columns[n], before.index[at], was[at, n], now[at, n])
    for key in sorted(old.rates.keys() | new.rates.keys()):
        rates = old.rates.get(key, np.nan), new.rates.get(key, np.nan)
        if not abs(rates[0] - rates[1]) < 1e-9:
            add(key[0], "rate", *key[1:], *rates)
    return rows
