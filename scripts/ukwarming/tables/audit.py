"""Steps in each station's record, and what its trends would be without them."""

from contextlib import suppress

import numpy as np

from ukwarming.errors import CannotFit
from ukwarming.models import trends
from ukwarming.models.series import Monthly
from ukwarming.network import neighbours, steps
from ukwarming.network.comparison import q_values
from ukwarming.network.panel import Panel
from ukwarming.tables.rows import Tables, spread
from ukwarming.tables.subject import Scope, common_shortfall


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
                series = panel.series(panel.values[variable][:, n])
                periods = {"record": series}
                if not common_shortfall(series.index, scope.since, panel.newest):
                    periods["common"] = series.between(scope.since)
                key = {"station": station, "variable": variable}
                _add_steps(tables, key, found, periods, scope, " ".join(around.ids))
                _retest_knots(tables, key, found, periods, scope)
                tables.charts[station] = around.difference.annual(min_months=6)
    # Searches that found nothing count among the tests.
    rows = tables.rows["steps"]
    for row, q in zip(rows, q_values([row.p for row in rows] + [1] * searches)):
        row.q = q
    return tables


def _add_steps(
    tables: Tables,
    key: dict[str, str],
    found: list[steps.Step],
    periods: dict[str, Monthly],
    scope: Scope,
    neighbour_ids: str,
) -> None:
    def rate_without(period: str, step: steps.Step) -> float | None:
        with suppress(KeyError, CannotFit):
            line = trends.straight_line(steps.without(periods[period], [step]), scope.harmonics)
            return float(line.predict({"rate": np.array(1)}))
        return None

    for step in found:
        tables.add(
            "steps",
            **key,
            **spread("size", step.size),
            year=step.year,
            month=step.month % 12 + 1,
            documented=step.documented,
            p=step.size.p,
            rate_without_step=rate_without("record", step),
            common_rate_without_step=rate_without("common", step),
            neighbours=neighbour_ids,
        )


def _retest_knots(
    tables: Tables,
    key: dict[str, str],
    found: list[steps.Step],
    periods: dict[str, Monthly],
    scope: Scope,
) -> None:
    for period, series in periods.items():
        real = [s for s in found if not s.size.covers(0) and s.month > series.index[0]]
        if real:
            with suppress(CannotFit):
                line = trends.straight_line(steps.without(series, real), scope.harmonics)
                knot = trends.best_knot(line)
                cells = {
                    "knot": knot.year,
                    "change": knot.model.coefficients[-1],
                    "p": knot.finding.p,
                    "step": steps.most_bending(series, real, scope.harmonics).year,
                }
                tables.add("without_steps", **key, period=period, **cells)
