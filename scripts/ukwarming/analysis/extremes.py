"""Frost and very warm months, as rows of extremes.csv."""

import numpy as np

from ukwarming.analysis import curves
from ukwarming.analysis.rows import Annual, Extreme, Measure, Period, WarmMonths
from ukwarming.analysis.subject import Subject
from ukwarming.analysis.tables import Tables
from ukwarming.models.estimates import Estimate
from ukwarming.models.frost import fit_frost
from ukwarming.models.warm_months import fit_warm_months


def add_extremes(tables: Tables, subject: Subject) -> None:
    def add(period: Period, first: int, last: int, measures: dict[Measure, Estimate]) -> None:
        for measure, estimate in measures.items():
            tables.add(Extreme(subject.id, period, measure, estimate, first, last))

    for period, since in subject.periods().items():
        with tables.attempt("frost", subject.id, period=period):
            frost = fit_frost(subject.series["af"].between(since))
            span, days = (frost.first_winter, frost.last_winter), frost.winters
            add(period, *span, {"frost_change_percent": frost.change_percent})
            add(
                period,
                *span,
                {"frost_days_then": frost.days_then, "frost_days_now": frost.days_now},
            )
            if period == "record":
                tables.add(Annual(subject.id, "af", days.index.to_numpy(), days.to_numpy()))
                tables.add(curves.counts(subject.id, "frost", frost.trend))

    with tables.attempt("very warm months", subject.id):
        warm = fit_warm_months(subject.series["tmean"])
        row, month = np.nonzero(np.isfinite(warm.warm))
        tables.add(WarmMonths(subject.id, warm.years[row], month + 1, warm.warm[row, month] > 0))
        for period, since in subject.periods().items():
            add(period, warm.first_year, warm.last_year, {"warm_month_share": warm.share})
            with tables.attempt("trend in very warm months", subject.id, period=period):
                trend = warm.trend(since)
                measures: dict[Measure, Estimate] = {
                    "warm_month_probability_then": trend.probability_then,
                    "warm_month_probability_now": trend.probability_now,
                    "warm_month_odds_ratio": trend.odds_ratio,
                }
                add(period, trend.first_year, trend.last_year, measures)
