"""The UK series against the Met Office's own."""

from contextlib import suppress

import pandas as pd

from ukwarming.errors import CannotFit
from ukwarming.models import trends
from ukwarming.models.series import BASE_YEARS, Monthly
from ukwarming.tables.rows import Tables
from ukwarming.tables.subject import Scope

RECENT_YEARS = 10


def check_against(tables: Tables, reference: pd.Series, scope: Scope) -> None:
    ours, theirs = tables.charts.get("uk"), Monthly.of(reference)
    if ours is None:
        raise CannotFit("there is no UK series to check")
    if not (base := theirs.base()) or not ours.base():
        raise CannotFit("both series must cover 1961–1990")
    both = {"stations": ours, "met_office": theirs.less(base.normals())}
    years = pd.DataFrame({name: series.annual(12) for name, series in both.items()}).dropna()
    years["difference"] = years["stations"] - years["met_office"]
    if len(since_base := years.loc[BASE_YEARS[0] :]) < RECENT_YEARS:
        raise CannotFit(f"the series share fewer than {RECENT_YEARS} full years")
    for year, values in zip(years.index, years.to_dict("records")):
        tables.add("reference", year=year, **values)

    def add(measure: str, used: pd.DataFrame, **cells: float) -> None:
        span = {"first_year": int(used.index[0]), "last_year": int(used.index[-1])}
        tables.add("reference_check", measure=measure, **span, **cells)

    add("sd_of_annual_differences", since_base, difference=since_base["difference"].std())
    add("recent_mean", years.tail(RECENT_YEARS), **years.tail(RECENT_YEARS).mean())
    with suppress(CannotFit):
        shared = (series.between(scope.since, years.index[-1]) for series in both.values())
        a, b = (trends.fit_linear(series, scope.harmonics).rate.value for series in shared)
        add("rate", years.loc[scope.since :], stations=a, met_office=b, difference=a - b)
