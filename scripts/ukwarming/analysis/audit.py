"""Steps in each station's record, and what its trends would be without them."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ukwarming.analysis.rows import Annual, Period, Step, WithoutSteps
from ukwarming.analysis.subject import Scope, periods
from ukwarming.analysis.tables import Tables
from ukwarming.errors import CannotFit
from ukwarming.models import trends
from ukwarming.models.regression import Regression
from ukwarming.models.series import Monthly
from ukwarming.network import neighbours, steps
from ukwarming.network.comparison import q_values
from ukwarming.network.panel import Panel


def audit(panel: Panel, variable: str, scope: Scope) -> Tables:
    tables, searches = Tables(), 0
    anomalies = neighbours.anomalies(panel, variable)
    for n, (station, site) in enumerate(zip(panel.ids, panel.sites)):
        with tables.attempt("audit", station, variable=variable):
            around = neighbours.neighbourhood(panel, anomalies, n)
            found = steps.find_steps(around, [month.ordinal for month in site.moves])
            searches += all(step.documented for step in found)
            if len(site.moves) > sum(step.documented for step in found):
                reason = "a documented move has under two years of data on one side"
                tables.leave_out(station, "test of a move", reason, variable)
            if found:
                lines = _lines(panel.series(panel.values[variable][:, n]), scope, panel.newest)
                key = station, variable
                _add_steps(tables, key, found, lines, " ".join(around.ids))
                _retest_knots(tables, key, found, lines, scope)
                years = around.difference.annual(min_months=6)
                tables.add(
                    Annual(
                        station,
                        f"{variable} less neighbours",
                        years.index.to_numpy(),
                        years.to_numpy(),
                    )
                )
    # Searches that found nothing count among the tests.
    rows = tables.rows[Step]
    rows[:] = [
        replace(r, q=q) for r, q in zip(rows, q_values([r.p for r in rows] + [1] * searches))
    ]
    return tables


def _lines(series: Monthly, scope: Scope, newest: int) -> dict[Period, Regression]:
    """The linear model as recorded, for each period that has one."""
    lines = {}
    for period, since in periods(series.index, scope.since, newest).items():
        with suppress(CannotFit):
            lines[period] = trends.straight_line(series.between(since), scope.harmonics)
    return lines


def _add_steps(
    tables: Tables,
    key: tuple[str, str],
    found: list[steps.Step],
    lines: dict[Period, Regression],
    neighbour_ids: str,
) -> None:
    def rate_without(period: Period, *removed: steps.Step) -> float | None:
        if not (line := lines.get(period)):
            return None
        rate = float(line.part({"rate": np.array(1)}))
        return rate - sum(steps.pull(step, line, "rate") for step in removed)

    for step in found:
        rates = [rate_without("record"), rate_without("record", step)]
        rates += [rate_without("common", step), rate_without("record", *found)]
        cells = step.year, step.month % 12 + 1, step.size, step.documented, step.size.p, np.nan
        tables.add(
            Step(key[0], key[1], *cells, rates[0], rates[1], rates[2], rates[3], neighbour_ids)
        )


def _retest_knots(
    tables: Tables,
    key: tuple[str, str],
    found: list[steps.Step],
    lines: dict[Period, Regression],
    scope: Scope,
) -> None:
    for period, line in lines.items():
        real = [s for s in found if not s.size.covers(0) and s.month > line.series.index[0]]
        if real:
            with suppress(CannotFit):
                adjusted = steps.without(line.series, real)
                knot = trends.best_knot(trends.straight_line(adjusted, scope.harmonics))
                change, step = knot.model.coefficients[-1], steps.most_bending(line, real).year
                tables.add(WithoutSteps(*key, period, knot.year, change, knot.finding.p, step))
