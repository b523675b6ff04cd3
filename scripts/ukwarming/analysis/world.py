"""A series against the globe: warming per degree, the outlook, and the late 1800s."""

from contextlib import suppress
from functools import lru_cache, partial

from ukwarming.analysis.series_data import SeriesData
from ukwarming.errors import CannotFit
from ukwarming.models.per_degree import PerDegreeFit, fit_per_degree, fit_since_late_1800s
from ukwarming.models.series import Monthly
from ukwarming.months import years_label
from ukwarming.results import tables
from ukwarming.results.findings import GlobeLink, required
from ukwarming.results.tables import LeftOut
from ukwarming.variables import TMEAN, Variable

GLOBAL_WARMING_LEVELS = 1.5, 2.0
"""°C above 1850–1900, at which the outlook is given."""


# A whole record's fit is asked for twice running: for its link, and as a rival model.
@lru_cache(maxsize=1)
def fit_to_globe(data: SeriesData, series: Monthly) -> PerDegreeFit:
    """Regress one of `data`'s series on global temperature. Raises CannotFit if there is none."""
    settings = data.settings
    return fit_per_degree(series, required(data.globe), settings.baseline, settings.harmonics)


def link_to_globe(data: SeriesData, variable: Variable) -> GlobeLink:
    """A temperature's warming per degree of global warming, and the outlook that follows."""
    fit = fit_to_globe(data, data.adjusted[variable.name])
    row = tables.PerDegree(data.id, variable.name, fit.start, fit.end, fit.per_degree)
    # A station's outlook is its area's, which predicts past years better (docs/world.md).
    if data.info.kind == "station":
        return GlobeLink(row, None)
    return GlobeLink(row, outlook(data, variable, fit))


def outlook(
    data: SeriesData, variable: Variable, fit: PerDegreeFit
) -> list[tables.Outlook] | LeftOut:
    """The warming from the baseline to expect at each of the GLOBAL_WARMING_LEVELS."""

    def rows() -> list[tables.Outlook]:
        baseline = data.settings.baseline_years
        return [
            tables.Outlook(data.id, variable.name, warming, fit.at(warming), baseline)
            for warming in GLOBAL_WARMING_LEVELS
        ]

    return data.attempt("outlook", rows, variable.name)


def against_world(data: SeriesData, of_area: bool) -> tuple[tables.World, tables.WorldYears]:
    """The line of mean temperature against global warming, and the years that it runs through.

    `data` is the focus or, if `of_area`, the area around it.
    """
    fit = fit_to_globe(data, data.adjusted[TMEAN.name])
    which = "area" if of_area else "own"
    knot = change = p = None
    with suppress(CannotFit):
        knot, change, p = fit.bend.knot, fit.bend.change, fit.bend.p
    link = tables.World(data.id, which, fit.start, fit.end, fit.per_degree, knot, change, p)

    annual = data.anomalies(TMEAN.name).between(*fit.globe.reach).annual(min_months=12)
    years = annual.index.to_numpy()
    middles = years + 0.5
    line = fit.curve(middles)
    return link, tables.WorldYears(
        station=data.id,
        series=which,
        year=years,
        global_warming=fit.globe.at(middles),
        anomaly=annual.to_numpy(),
        fitted=line.y,
        low=line.low,
        high=line.high,
    )


def since_late_1800s(data: SeriesData, area: Monthly | None) -> tables.Late1800s | LeftOut:
    """The warming since the late 1800s: the focus's own if it reaches so far, else its area's."""

    def row(series: Monthly, which: str) -> tables.Late1800s:
        fit = fit_since_late_1800s(series)
        # A series may start a few years into the period, as the Met Office's do in 1884.
        held = series.between(*fit.baseline).year
        since = years_label((int(held[0]), int(held[-1])))
        return tables.Late1800s(data.id, which, fit.year, fit.level, since)

    name = "warming since the late 1800s"
    # A closed station's own record stops short of today.
    if area is None or data.info.still_reports:
        found = data.attempt(name, partial(row, data.adjusted[TMEAN.name], "own"))
        if found or area is None:
            return found
    return data.attempt(name, partial(row, area, "area"))
