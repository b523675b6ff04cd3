"""Everything that is fitted to one series: a station's, a joint series or a place's."""

from dataclasses import replace
from functools import partial

from ukwarming import defaults
from ukwarming.analysis.extreme_events import analyse_frost, analyse_hot_days, analyse_warm_months
from ukwarming.analysis.present import headline_rate, then_and_now, warming_so_far
from ukwarming.analysis.rankings import rank_periods
from ukwarming.analysis.rates import fit_period, unit_of_rate
from ukwarming.analysis.series_data import WHOLE_RECORD, SeriesData, first_years, why_not_comparable
from ukwarming.analysis.world import link_to_globe
from ukwarming.network.comparison import pair
from ukwarming.results import tables
from ukwarming.results.findings import PeriodFits, SeriesResults, VariableResults
from ukwarming.results.tables import LeftOut, Period
from ukwarming.variables import FITTED, RAIN, TEMPERATURES, TMAX, TMEAN, TMIN, Variable


def analyse_series(data: SeriesData) -> SeriesResults:
    """Run every analysis. One that the data cannot support gives a LeftOut, and raises nothing."""
    variables, absent = {}, []
    for variable in FITTED:
        name = variable.name
        if name in data.recorded:
            variables[name] = _analyse_variable(data, variable)
        else:
            reason = (
                f"it holds no values of {name}"
                if data.is_measured
                else f"too few stations record {name}"
            )
            absent.append(LeftOut(data.id, "trend", name, "record", reason))
    return SeriesResults(
        info=data.info,
        variables=variables,
        absent_variables=absent,
        headline_rate=headline_rate(data, variables[TMEAN.name]),
        days_less_nights=_days_less_nights(data),
        frost=analyse_frost(data),
        warm_months=analyse_warm_months(data),
        hot_days=analyse_hot_days(data),
    )


def _analyse_variable(data: SeriesData, variable: Variable) -> VariableResults:
    name, series = variable.name, data.recorded[variable.name]

    def fit(period: Period, since: int) -> PeriodFits | LeftOut:
        return data.attempt(
            "trend", partial(fit_period, data, variable, period, since), name, period
        )

    common: PeriodFits | LeftOut
    if reason := why_not_comparable(series, data.settings):
        common = LeftOut(data.id, "trend", name, "common", reason)
    else:
        common = fit("common", data.settings.since)

    from_1961 = warming = globe = None
    if variable.name in TEMPERATURES:
        warming = data.attempt("level", partial(warming_so_far, data, variable), name)
        if data.globe:
            globe = data.attempt("per degree", partial(link_to_globe, data, variable), name)
    elif variable is RAIN:
        rain_period = replace(data.settings, since=defaults.RAIN_SINCE)
        if not why_not_comparable(series, rain_period):
            from_1961 = fit("from_1961", defaults.RAIN_SINCE)

    annual, latest = rank_periods(data, variable)
    return VariableResults(
        record=fit("record", WHOLE_RECORD),
        common=common,
        from_1961=from_1961,
        annual=annual,
        latest=latest,
        warming=warming,
        then_and_now=data.attempt("then and now", partial(then_and_now, data, variable), name),
        globe=globe,
    )


def _days_less_nights(data: SeriesData) -> dict[Period, tables.Contrast | LeftOut]:
    """The rate of the daily maxima less that of the daily minima, over each period."""
    days, nights = data.adjusted.get(TMAX.name), data.adjusted.get(TMIN.name)
    if not days or not nights:
        return {}

    def contrast(period: Period, since: int) -> tables.Contrast:
        rate, unit = pair(days.between(since), nights).rate, unit_of_rate(TMAX)
        return tables.Contrast(data.id, period, "days_less_nights", rate, rate.p, unit)

    return {
        period: data.attempt("days against nights", partial(contrast, period, since), period=period)
        for period, since in first_years(days, data.settings).items()
        if period in first_years(nights, data.settings)
    }
