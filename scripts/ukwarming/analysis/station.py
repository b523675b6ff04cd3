"""Everything that is fitted to one station or joint series."""

from typing import Any

import numpy as np

from ukwarming.analysis import curves, rows
from ukwarming.analysis.extremes import add_extremes
from ukwarming.analysis.rows import Period
from ukwarming.analysis.subject import Subject
from ukwarming.analysis.tables import Tables
from ukwarming.analysis.verdicts import UNJUDGED
from ukwarming.data.station import Station
from ukwarming.models import contrasts, fragility, selection, trends
from ukwarming.models import features as ft
from ukwarming.models.series import Monthly
from ukwarming.network.comparison import pair
from ukwarming.variables import TEMPERATURES


def describe(station: Station, tables: Tables) -> None:
    monthly = station.monthly.loc[station.observed]
    estimated = monthly["estimated"].groupby(monthly.index.year).sum()
    end, baseline = str(monthly.index[-1]), curves.baseline_label(Monthly.of(monthly["tmean"]))
    tables.add(
        rows.About(
            station.id,
            station.name,
            station.kind,
            end,
            baseline,
            station.simulated,
            (station.credit,),
        ),
        rows.Site(
            station=station.id,
            name=station.name,
            nation=station.nation,
            latitude=station.latitude,
            longitude=station.longitude,
            height=station.height,
            start=str(monthly.index[0]),
            end=end,
            months=len(monthly),
            estimated_share=monthly["estimated"].mean(),
            estimated_years=" ".join(map(str, estimated.index[estimated == 12])),
            provisional_months=int(monthly["provisional"].sum()),
            moves=" ".join(map(str, station.moves)),
            closed=station.closed,
            baseline=baseline,
        ),
        *(rows.ImpossibleMonth(station.id, str(m), why) for m, why in station.impossible.items()),
    )


def analyse(subject: Subject) -> Tables:
    tables, tmean = Tables(), subject.series["tmean"]
    tables.add(curves.annual(subject.id, "tmean", tmean.less(tmean.baseline_normals())))
    for variable in TEMPERATURES:
        if not len(subject.series[variable]):
            tables.leave_out(subject.id, "trend", f"it has no {variable}", variable, "record")
            continue
        if reason := subject.shortfalls[variable]:
            tables.leave_out(subject.id, "trend", reason, variable, "common")
        for period, since in subject.periods(variable).items():
            with tables.attempt("trend", subject.id, variable, period):
                series = subject.series[variable].between(since)
                fit = trends.fit_linear(series, subject.scope.harmonics)
                _add_trend(tables, subject, variable, period, fit)
                with tables.attempt("acceleration", subject.id, variable, period):
                    _add_acceleration(tables, subject, variable, period, fit)
    _add_contrasts(tables, subject)
    add_extremes(tables, subject)
    return tables


def _add_trend(
    tables: Tables, subject: Subject, variable: str, period: Period, fit: trends.LinearFit
) -> None:
    line, key = fit.regression, (subject.id, variable, period)
    counts: list[Any] = [int(np.isin(m, line.series.index).sum()) for m in subject.flagged.values()]
    tables.add(
        rows.Trend(*key, fit.start, fit.end, fit.n, fit.rate, fit.rate.p, *counts or [None] * 2)
    )
    if variable != "tmean":
        return
    tables.add(curves.trend(subject.id, period, line, subject.normal))
    if period == "record":
        for name in line.features:
            tables.add(rows.Parameter(subject.id, name, line.estimate(name), fit.centre))
        cycle = contrasts.seasonal_cycle(line, subject.scope.harmonics)
        tables.add(rows.Cycle(subject.id, cycle.amplitude, f"{cycle.peak.day} {cycle.peak:%B}"))


def _add_acceleration(
    tables: Tables, subject: Subject, variable: str, period: Period, fit: trends.LinearFit
) -> None:
    line, harmonics = fit.regression, subject.scope.harmonics
    bent, curved = trends.piecewise(line), trends.quadratic(line)
    deciding = fragility.deciding_years(line, bent.p, harmonics)
    tables.add(
        rows.Acceleration(
            *(subject.id, variable, period),
            acceleration=curved.acceleration,
            p_quadratic=curved.p,
            knot=bent.knot,
            knot_low=bent.knot_low,
            knot_high=bent.knot_high,
            rate_before=bent.rate_before,
            rate_after=bent.rate_after,
            change=bent.change,
            p_piecewise=bent.p,
            detectable_change=bent.detectable_change,
            deciding_years=f"{deciding.first}–{deciding.last}" if deciding else None,
            p_without_them=deciding.p_without if deciding else None,
            step=None,
            knot_without_steps=None,
            p_without_steps=None,
            verdict=UNJUDGED,
        )
    )
    if variable != "tmean":
        return
    errors = selection.held_out_errors(line.series, harmonics)
    for model, regression, now in (
        ("linear", line, fit.rate),
        ("quadratic", curved.regression, curved.rate_now),
        ("piecewise", bent.regression, bent.rate_after),
    ):
        score = selection.criteria(regression)
        scores = score.parameters, score.aic, score.bic, errors[model]
        tables.add(rows.Model(subject.id, period, model, now, *scores))
        if period == "record" and model != "linear":
            tables.add(curves.trend(subject.id, model, regression, subject.normal, bent.knot))


def _add_contrasts(tables: Tables, subject: Subject) -> None:
    tmean, tmax, tmin = (subject.series[variable] for variable in TEMPERATURES)
    for period, since in subject.periods().items():
        rates = {}
        with tables.attempt("seasons", subject.id, period=period):
            seasons = contrasts.fit_seasons(tmean.between(since))
            rates = {season: getattr(seasons, season) for season in ft.SEASONS}
            tables.add(rows.Contrast(subject.id, period, "seasons_differ", None, seasons.p))
        if period in subject.periods("tmax").keys() & subject.periods("tmin").keys():
            with tables.attempt("days against nights", subject.id, period=period):
                rates["days_less_nights"] = pair(tmax.between(since), tmin).rate
        tables.add(*(rows.Contrast(subject.id, period, n, r, r.p) for n, r in rates.items()))
