"""Frost and very warm months, as rows of extremes.csv."""

from ukwarming.models.estimates import Estimate
from ukwarming.models.frost import fit_frost
from ukwarming.models.warm_months import fit_warm_months
from ukwarming.tables import charts
from ukwarming.tables.rows import Tables, spread
from ukwarming.tables.subject import Subject


def add_extremes(tables: Tables, subject: Subject) -> None:
    def add(period: str, first: int, last: int, **measures: Estimate) -> None:
        where = {"station": subject.id, "period": period, "first_year": first, "last_year": last}
        for measure, estimate in measures.items():
            tables.add("extremes", **where, measure=measure, **spread("estimate", estimate))

    for period, since in subject.periods().items():
        with tables.attempt("frost", subject.id, period=period):
            frost = fit_frost(subject.series["af"].between(since))
            winters = frost.first_winter, frost.last_winter
            add(period, *winters, frost_change_percent=frost.change_percent)
            add(period, *winters, frost_days_then=frost.days_then, frost_days_now=frost.days_now)
            if period == "record":
                tables.charts["frost"] = frost.winters, charts.counts(frost.trend, *winters)

    with tables.attempt("very warm months", subject.id):
        warm = fit_warm_months(subject.series["tmean"])
        tables.charts["warm"] = warm.years, warm.warm
        for period, since in subject.periods().items():
            add(period, warm.first_year, warm.last_year, warm_month_share=warm.share)
            with tables.attempt("trend in very warm months", subject.id, period=period):
                trend = warm.trend(since)
                add(
                    period,
                    trend.first_year,
                    trend.last_year,
                    warm_month_probability_then=trend.probability_then,
                    warm_month_probability_now=trend.probability_now,
                    warm_month_odds_ratio=trend.odds_ratio,
                )
