"""Everything that is fitted to one station or joint series."""

import numpy as np

from ukwarming.data.station import Station
from ukwarming.models import contrasts, fragility, selection, trends
from ukwarming.models import features as ft
from ukwarming.models.regression import Regression
from ukwarming.network.comparison import pair
from ukwarming.tables import charts
from ukwarming.tables.extremes import add_extremes
from ukwarming.tables.rows import Tables, spread
from ukwarming.tables.subject import Subject
from ukwarming.variables import TEMPERATURES


def describe(station: Station, tables: Tables) -> None:
    monthly = station.monthly.loc[station.observed]
    estimated = monthly["estimated"].groupby(monthly.index.year).sum()
    tables.add(
        "stations",
        station=station.id,
        **{k: getattr(station, k) for k in ("name", "nation", "latitude", "longitude", "height")},
        start=str(monthly.index[0]),
        end=str(monthly.index[-1]),
        months=len(monthly),
        baseline=tables.charts["annual"].baseline,
        estimated_share=monthly["estimated"].mean(),
        estimated_years=" ".join(map(str, estimated.index[estimated == 12])),
        provisional_months=int(monthly["provisional"].sum()),
        moves=" ".join(map(str, station.moves)),
        **{k: getattr(station, k) for k in ("closed", "simulated", "credit")},
    )
    for month, reason in station.impossible.items():
        tables.add("impossible_months", station=station.id, month=str(month), reason=reason)


def analyse(subject: Subject) -> Tables:
    tables = Tables()
    tables.charts["annual"] = charts.annual(subject.series["tmean"])
    for variable in TEMPERATURES:
        if not len(subject.series[variable]):
            tables.leave_out(subject.id, "trend", f"it has no {variable}", variable, "record")
            continue
        if reason := subject.shortfalls[variable]:
            tables.leave_out(subject.id, "trend", reason, variable, "common")
        for period, since in subject.periods(variable).items():
            key = {"station": subject.id, "variable": variable, "period": period}
            with tables.attempt("trend", **key):
                series = subject.series[variable].between(since)
                fit = trends.fit_linear(series, subject.scope.harmonics)
                _add_trend(tables, subject, key, fit)
                with tables.attempt("acceleration", **key):
                    _add_acceleration(tables, subject, key, fit)
    _add_contrasts(tables, subject)
    add_extremes(tables, subject)
    return tables


def _add_trend(tables: Tables, subject: Subject, key: dict, fit: trends.LinearFit) -> None:
    line, rate = fit.regression, fit.rate
    flagged = {k: int(np.isin(v, line.series.index).sum()) for k, v in subject.flagged.items()}
    cells = spread("rate", rate) | {"se": rate.se, "p": rate.p} | flagged
    tables.add("trends", **key, start=fit.start, end=fit.end, n=fit.n, **cells)
    if key["variable"] != "tmean":
        return
    tables.charts[key["period"]] = charts.trend(line, tables.charts["annual"])
    if key["period"] == "record":
        _add_parameters(tables, subject, line)
        cycle = contrasts.seasonal_cycle(line, subject.scope.harmonics)
        amplitude = spread("amplitude", cycle.amplitude, prefixed=True)
        peak = f"{cycle.peak.day} {cycle.peak:%B}"
        tables.add("cycle", station=subject.id, **amplitude, peak_date=peak)


def _add_acceleration(tables: Tables, subject: Subject, key: dict, fit: trends.LinearFit) -> None:
    line, harmonics = fit.regression, subject.scope.harmonics
    bent, curved = trends.piecewise(line), trends.quadratic(line)
    deciding = fragility.deciding_years(line, bent.p, harmonics)
    cells = spread("acceleration", curved.acceleration, prefixed=True)
    for name in ("rate_before", "rate_after", "change"):
        cells |= spread(name, getattr(bent, name), prefixed=True)
    tables.add(
        "acceleration",
        **key,
        **cells,
        **{k: getattr(bent, k) for k in ("knot", "knot_low", "knot_high", "detectable_change")},
        p_quadratic=curved.p,
        p_piecewise=bent.p,
        deciding_years=deciding and f"{deciding.first}–{deciding.last}",
        p_without_them=deciding and deciding.p_without,
    )
    if key["variable"] != "tmean":
        return
    errors = selection.held_out_errors(line.series, harmonics)
    for model, regression, now in (
        ("linear", line, fit.rate),
        ("quadratic", curved.regression, curved.rate_now),
        ("piecewise", bent.regression, bent.rate_after),
    ):
        scores = vars(selection.criteria(regression)) | {"held_out_error": errors[model]}
        rate = spread("rate_now", now, prefixed=True)
        tables.add(
            "models", station=subject.id, period=key["period"], model=model, **rate, **scores
        )
        if key["period"] == "record" and model != "linear":
            tables.charts[model] = charts.trend(regression, tables.charts["annual"], bent.knot)


def _add_parameters(tables: Tables, subject: Subject, fit: Regression) -> None:
    where = {"station": subject.id, "centre_year": ft.centre_year(fit.series.time)}
    for name in fit.features:
        tables.add("parameters", **where, parameter=name, **spread("estimate", fit.estimate(name)))


def _add_contrasts(tables: Tables, subject: Subject) -> None:
    tmean, tmax, tmin = (subject.series[variable] for variable in TEMPERATURES)
    for period, since in subject.periods().items():
        key, rates = {"station": subject.id, "period": period}, {}
        with tables.attempt("seasons", **key):
            seasons = contrasts.fit_seasons(tmean.between(since))
            rates = {season: getattr(seasons, season) for season in ft.SEASONS}
            tables.add("contrasts", **key, contrast="seasons_differ", p=seasons.p)
        if period in subject.periods("tmax").keys() & subject.periods("tmin").keys():
            with tables.attempt("days against nights", **key):
                rates["days_less_nights"] = pair(tmax.between(since), tmin).rate
        for name, rate in rates.items():
            cells = spread("estimate", rate)
            tables.add("contrasts", **key, contrast=name, **cells, se=rate.se, p=rate.p)
