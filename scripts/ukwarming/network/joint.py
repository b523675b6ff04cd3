"""One series from many stations.

Station i in month t is modelled as its own normal for that calendar month m(t), plus an anomaly
that all the stations share:

    y[t, i] = normal[m(t), i] + anomaly[t] + noise

Both are found at once by minimising Σ w[i] (y[t, i] − normal[m(t), i] − anomaly[t])² over the
values that exist, where w[i] is the station's weight. A warm station that opens, or a cold one
that closes, therefore makes no trend, and a station need not cover the baseline. Each calendar
month is a separate two-way analysis of variance, of years by stations.

The fit is linear in the values. So each draw of the adjustment's errors, put through the same
fit, gives a draw of the error in the joint series.
"""

from dataclasses import dataclass, replace

import numpy as np

from ukwarming.defaults import BASELINE
from ukwarming.errors import CannotFit
from ukwarming.homogenise.adjusted import Adjustment
from ukwarming.homogenise.offsets import JULY
from ukwarming.models.series import Monthly, Years
from ukwarming.months import january_of, year_of
from ukwarming.names import UK
from ukwarming.network.panel import Panel, linked_months, supported_months
from ukwarming.network.regions import Region, find_regions
from ukwarming.network.roster import Roster
from ukwarming.variables import RAIN, TMEAN

RIDGE = 1e-10
"""Settles the one constant that the model leaves free, and is too small to move anything else."""
TINY = np.finfo(float).tiny
"""Stands in for a total weight of zero, so that dividing by it gives zero."""


@dataclass(frozen=True, eq=False)
class JointSeries:
    """The result of `join`."""

    anomalies: Monthly
    """The shared anomaly, measured from the years of `Monthly.baseline_years`.

    If the stations are adjusted, it carries the adjustment's errors."""
    mean_normals: np.ndarray
    """For each calendar month, the weighted mean of the stations' normals over those years."""

    @property
    def amounts(self) -> Monthly:
        """The anomalies with those normals put back, for a variable that cannot be negative."""
        amounts = self.anomalies.minus_by_month(-self.mean_normals)
        return replace(amounts, values=amounts.values.clip(0))


def uk_temperature(stations: Roster, baseline: Years = BASELINE) -> Monthly:
    """Give the UK's anomalies of mean temperature, or raise CannotFit if there are none."""
    regions, _ = find_regions(stations)
    if not regions or regions[0].id != UK:
        raise CannotFit("the stations do not cover the UK")
    joint = join_region(stations.panel(TMEAN.name), regions[0], baseline)
    assert joint, "the UK is a region only if enough of its stations report together"
    return joint.anomalies


def join_region(panel: Panel, region: Region, baseline: Years = BASELINE) -> JointSeries | None:
    """Fit the joint series of a region that `find_regions` gave, as `join` does.

    Rain differs more than temperature does from gauge to gauge, so it starts only when the region
    has `enough_for_rain`.

    Examples
    --------
    >>> roster = Roster.of(stations)
    >>> regions, left_out = find_regions(roster)
    >>> join_region(roster.panel("rain"), regions[0]).anomalies
    """
    to_start = region.enough_for_rain if panel.variable == RAIN.name else 0
    return join(panel, region.weights, region.enough, baseline, to_start=to_start)


def join(
    panel: Panel,
    weights: np.ndarray,
    enough: int,
    baseline: Years = BASELINE,
    *,
    to_start: int = 0,
) -> JointSeries | None:
    """Fit the series that some stations share.

    Parameters
    ----------
    panel
        One variable of the stations.
    weights
        A weight for each station in the panel. Zero leaves a station out.
    enough
        The number of stations that must report for a month to be used.
    baseline
        The first and last of the years in which the anomalies average zero.
    to_start
        The number of stations that must report in the first month, if that is more than `enough`.
        The series then goes on while half as many do.

    Returns
    -------
    JointSeries or None
        The series in the variable's unit, or None if no month has enough stations.
    """
    members = np.flatnonzero(weights > 0)
    values, weights = panel.values[:, members], weights[members]
    present = np.isfinite(values)
    has_enough = (present.sum(axis=1) >= enough) & supported_months(present, to_start)
    used = linked_months(present & has_enough[:, None])
    if not used.any():
        return None

    # Each calendar month has its own table of years by stations.
    index, present = panel.index[used], present[used]
    month, year = index % 12, year_of(index) - year_of(index[0])
    tables, table_weights = np.zeros((2, 12, year[-1] + 1, len(members)))
    tables[month, year], table_weights[month, year] = values[used], present * weights
    anomalies, normals = two_way(tables, table_weights)

    # The baseline fixes the constant that could pass between the anomalies and the normals.
    series = Monthly(index, anomalies[month, year])
    baseline_means = series.baseline_normals(baseline)
    normals += baseline_means[:, None]
    normal_weights = np.isfinite(normals) * weights
    total_weights = normal_weights.sum(axis=1).clip(TINY)
    mean_normals = np.nansum(normals * normal_weights, axis=1) / total_weights

    series = series.minus_by_month(baseline_means)
    adjustments = {
        column: adjustment
        for column, panel_column in enumerate(members)
        if (adjustment := panel.adjustments[panel_column]) and present[:, column].any()
    }
    errors = _adjustment_errors(adjustments, series, present, weights, baseline)
    return JointSeries(replace(series, errors=errors), mean_normals)


def two_way(values: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Fit values[t, i] = row[t] + column[i] by weighted least squares.

    Write W for the weights, r and c for their sums over each row and each column, and Z for the
    weights times the values. Given the column effects, each row effect is a weighted mean:

        row = (Z 1 − W column) / r

    Putting that into the normal equations of the columns leaves a system in them alone:

        (diag(c) − Wᵀ diag(1 / r) W) column = Zᵀ 1 − Wᵀ diag(1 / r) Z 1

    The longer side is the one eliminated, so the work grows only linearly with it. A stack of
    tables, with the rows and columns in the last two axes, is fitted table by table.

    Returns
    -------
    row, column
        The effects, up to a constant between them. One with no data is NaN.
    """
    if values.shape[-2] < values.shape[-1]:
        column_effects, row_effects = two_way(values.mT, weights.mT)
        return row_effects, column_effects

    weighted = np.where(weights > 0, values, 0) * weights
    row_weights, column_weights = weights.sum(axis=-1), weights.sum(axis=-2)
    row_means = weighted.sum(axis=-1) / row_weights.clip(TINY)
    shares = weights / row_weights.clip(TINY)[..., None]
    diagonal = column_weights + RIDGE * np.where(column_weights > 0, column_weights, 1)
    equations = diagonal[..., None] * np.eye(values.shape[-1]) - weights.mT @ shares
    right_side = weighted.sum(axis=-2)[..., None] - weights.mT @ row_means[..., None]
    column_effects = np.linalg.solve(equations, right_side)
    row_effects = row_means - (shares @ column_effects)[..., 0]
    return (
        np.where(row_weights > 0, row_effects, np.nan),
        np.where(column_weights > 0, column_effects[..., 0], np.nan),
    )


def _adjustment_errors(
    adjustments: dict[int, Adjustment],
    series: Monthly,
    present: np.ndarray,
    weights: np.ndarray,
    baseline: Years,
) -> np.ndarray | None:
    """Give the joint series' `Monthly.errors`, or None if none of its stations is adjusted.

    A column of errors is the same draw at every station, so whatever error the stations share is
    kept and the rest averages out. The errors are steady within a year, so July's stand for all
    twelve months, and one table of years by stations is fitted. The fit is that of `two_way` with
    the stations eliminated, which lets their draws E[i] be added in one at a time:

        (diag(r) − W diag(1 / c) Wᵀ) errors = Σ W[:, i] (E[i] − the weighted mean of E[i])
    """
    if not adjustments:
        return None
    years, first_rows, row_of_month = np.unique(series.year, return_index=True, return_inverse=True)
    yearly_weights = np.add.reduceat(present, first_rows, dtype=int) * weights
    shares = yearly_weights / yearly_weights.sum(axis=0).clip(TINY)

    julys = january_of(years) + JULY

    def weighted_errors(column: int) -> np.ndarray:
        errors = adjustments[column].errors[adjustments[column].rows(julys)]
        return yearly_weights[:, [column]] * (errors - shares[:, column] @ errors)

    right_side = sum(map(weighted_errors, adjustments))
    equations = (1 + RIDGE) * np.diag(yearly_weights.sum(axis=1)) - yearly_weights @ shares.T
    errors = np.linalg.solve(equations, right_side)

    first, last = series.baseline_years(baseline)
    errors -= errors[(years >= first) & (years <= last)].mean(axis=0)
    return errors[row_of_month]
