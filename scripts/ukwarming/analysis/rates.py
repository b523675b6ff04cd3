"""One variable's rate over one period, and whether it changed, as recorded and as adjusted."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from ukwarming.analysis.series_data import SeriesData
from ukwarming.analysis.world import fit_to_globe
from ukwarming.errors import CannotFit
from ukwarming.models import fragility, selection, trends
from ukwarming.models.estimates import SOME_EVIDENCE
from ukwarming.models.regression import Regression
from ukwarming.models.seasons import fit_seasons, seasonal_cycle
from ukwarming.models.series import Monthly
from ukwarming.models.trends import LinearFit, PiecewiseFit, QuadraticFit
from ukwarming.results import tables
from ukwarming.results.findings import PeriodFits, SeasonalRates
from ukwarming.results.tables import LeftOut, Period
from ukwarming.results.verdict import Verdict, direction_of, grade
from ukwarming.variables import TMEAN, Variable

TrendRow = TypeVar("TrendRow", bound=tables.Trend)
AccelerationRow = TypeVar("AccelerationRow", bound=tables.Acceleration)


@dataclass(frozen=True)
class BendTests:
    """The two tests of whether a straight line bends, and what they amount to."""

    piecewise: PiecewiseFit
    quadratic: QuadraticFit
    verdict: Verdict


def fit_period(data: SeriesData, variable: Variable, period: Period, since: int) -> PeriodFits:
    """Fit one variable from the year `since`, and label the rows with `period`.

    Raises CannotFit if even a straight line cannot be fitted.
    """
    series = _in_trend_unit(data.recorded[variable.name], variable, data).between(since)
    line = trends.fit_linear(series, data.settings.harmonics)
    fits = PeriodFits(_trend_row(tables.Trend, data, variable, period, line))
    if variable.trend == "anomaly":
        fits = _fit_temperature(data, variable, fits.recorded, line, since)
    if data.info.yearly:
        return fits
    if variable is TMEAN or variable.trend == "percentage":
        fit = partial(_seasonal_rates, data, variable, period, since)
        fits = replace(fits, seasons=data.attempt("seasons", fit, variable.name, period))
    if variable is TMEAN and period == "record" and data.info.kind != "estimate":
        # A joint series holds departures from normal, which have no seasonal cycle.
        cycle = _cycle(data, line) if data.is_measured else None
        fits = replace(fits, parameters=_parameters(data, line), cycle=cycle)
    return fits


def fit_bends(line: Regression) -> BendTests:
    """Test a straight line against two joined lines, and against a quadratic."""
    piecewise, quadratic = trends.piecewise(line), trends.quadratic(line)
    deciding = fragility.deciding_years(piecewise)
    bends, curves = piecewise.p < SOME_EVIDENCE, quadratic.p < SOME_EVIDENCE
    opposed = piecewise.change.value * quadratic.acceleration.value < 0
    verdict = Verdict(
        direction=direction_of(piecewise.rate_before.value, piecewise.rate_after.value),
        knot=piecewise.knot,
        change=piecewise.change.value,
        p=piecewise.p,
        detectable_change=piecewise.detectable_change,
        quadratic_disagrees=bends != curves or (bends and opposed),
        deciding_years=f"{deciding.first}–{deciding.last}" if deciding else None,
        p_without_them=deciding.p_without if deciding else None,
    )
    return BendTests(piecewise, quadratic, verdict)


def unit_of_rate(variable: Variable) -> str:
    return f"{variable.anomaly_unit} per decade"


def _in_trend_unit(series: Monthly, variable: Variable, data: SeriesData) -> Monthly:
    """Rain as a percentage of normal. A temperature stays in °C."""
    if variable.trend != "percentage":
        return series
    if bridged := data.bridges.get(variable.name):
        return bridged.anomalies()
    return series.percent_of_normal(data.settings.baseline)


def _fit_temperature(
    data: SeriesData,
    variable: Variable,
    recorded: tables.Trend,
    recorded_line: LinearFit,
    since: int,
) -> PeriodFits:
    """Add the adjusted line to the recorded one, and test each for a bend."""
    period, series = recorded.period, data.adjusted[variable.name]
    is_adjusted = series is not data.recorded[variable.name]
    line = recorded_line
    if is_adjusted:
        # A quick fit of the noise will do, since its error is tiny beside the adjustment's.
        line = trends.linear(
            trends.straight_line(series.between(since), data.settings.harmonics, quick=True)
        )
    adjusted = _trend_row(tables.AdjustedTrend, data, variable, period, line)

    fit = partial(fit_bends, recorded_line.regression)
    recorded_bends = data.attempt("acceleration", fit, variable.name, period)
    if isinstance(recorded_bends, LeftOut):
        return PeriodFits(recorded, adjusted, acceleration=recorded_bends)
    bends = recorded_bends
    if is_adjusted:
        bends = _note_effect_of_adjustment(fit_bends(line.regression), recorded_bends)
    return PeriodFits(
        recorded,
        adjusted,
        recorded_acceleration=_acceleration_row(tables.Acceleration, recorded, recorded_bends),
        acceleration=_acceleration_row(tables.AdjustedAcceleration, adjusted, bends),
        models=_model_scores(data, period, line, bends) if variable is TMEAN else [],
    )


def _note_effect_of_adjustment(adjusted: BendTests, recorded: BendTests) -> BendTests:
    """The adjusted series' tests, with a note of whether the recorded one tells another story."""
    verdict, before = adjusted.verdict, recorded.piecewise
    knot_moved = verdict.established and not before.knot_low <= verdict.knot <= before.knot_high
    changed = grade(before.p) != verdict.evidence or knot_moved
    return replace(adjusted, verdict=replace(verdict, changed_by_adjustment=changed))


def _trend_row(
    kind: type[TrendRow], data: SeriesData, variable: Variable, period: Period, line: LinearFit
) -> TrendRow:
    def months_flagged(flag: str) -> int | None:
        if variable.trend != "anomaly" or flag not in data.flagged:
            return None  # the flags describe temperatures only
        return int(np.isin(data.flagged[flag], line.regression.series.index).sum())

    return kind(
        station=data.id,
        variable=variable.name,
        period=period,
        start=line.start,
        end=line.end,
        n=line.n,
        rate=line.rate,
        p=line.rate.p,
        estimated=months_flagged("estimated"),
        provisional=months_flagged("provisional"),
        unit=unit_of_rate(variable),
    )


def _acceleration_row(
    kind: type[AccelerationRow], trend: tables.Trend, bends: BendTests
) -> AccelerationRow:
    piecewise = bends.piecewise
    return kind(
        station=trend.station,
        variable=trend.variable,
        period=trend.period,
        acceleration=bends.quadratic.acceleration,
        p_quadratic=bends.quadratic.p,
        knot=piecewise.knot,
        knot_low=piecewise.knot_low,
        knot_high=piecewise.knot_high,
        rate_before=piecewise.rate_before,
        rate_after=piecewise.rate_after,
        change=piecewise.change,
        p_piecewise=piecewise.p,
        detectable_change=piecewise.detectable_change,
        verdict=bends.verdict,
    )


def _model_scores(
    data: SeriesData, period: Period, line: LinearFit, bends: BendTests
) -> list[tables.Model]:
    errors = selection.held_out_errors(line.regression.series, data.settings.harmonics)
    models = {
        "linear": (line.regression, line.rate),
        "quadratic": (bends.quadratic.regression, bends.quadratic.rate_now),
        "piecewise": (bends.piecewise.regression, bends.piecewise.rate_after),
    }
    with suppress(CannotFit):
        globe = fit_to_globe(data, line.regression.series)
        if not globe.dropped:  # scores can be compared only on the very same months
            models["globe"] = globe.regression, globe.rate_now
            errors["globe"] = globe.held_out_error()
    rows = []
    for name, (regression, rate_now) in models.items():
        score = selection.criteria(regression)
        rows.append(
            tables.Model(
                station=data.id,
                period=period,
                model=name,
                rate_now=rate_now,
                parameters=score.parameters,
                aic=score.aic,
                bic=score.bic,
                held_out_error=errors[name],
            )
        )
    return rows


def _seasonal_rates(
    data: SeriesData, variable: Variable, period: Period, since: int
) -> SeasonalRates:
    fit = fit_seasons(_in_trend_unit(data.adjusted[variable.name], variable, data).between(since))
    prefix = "" if variable is TMEAN else f"{variable.name}_"
    unit = unit_of_rate(variable)
    rates = {}
    for northern_name, season in data.local_seasons.items():
        rate = getattr(fit, northern_name)
        rates[season] = tables.Contrast(data.id, period, prefix + season, rate, rate.p, unit)
    test = tables.Contrast(data.id, period, f"{prefix}seasons_differ", None, fit.p, "")
    return SeasonalRates(test, rates)


def _parameters(data: SeriesData, line: LinearFit) -> list[tables.Parameter]:
    estimates = line.coefficients.items()
    return [tables.Parameter(data.id, name, value, line.centre) for name, value in estimates]


def _cycle(data: SeriesData, line: LinearFit) -> tables.Cycle:
    cycle = seasonal_cycle(line.regression, data.settings.harmonics)
    return tables.Cycle(data.id, cycle.amplitude, f"{cycle.peak.day} {cycle.peak:%B}")
