"""The numbers behind a station's charts, so that figures need fit nothing."""

from dataclasses import dataclass

import numpy as np

from ukwarming.models.counts import CountTrend
from ukwarming.models.estimates import Curve
from ukwarming.models.regression import Regression
from ukwarming.models.series import Monthly


@dataclass(frozen=True, eq=False)
class Annual:
    years: np.ndarray
    anomalies: np.ndarray
    baseline: str
    level: float
    """The mean temperature over the baseline."""


def baseline_label(series: Monthly) -> str:
    return "1961–1990" if series.base() else f"{series.year[0]}–{series.year[-1]}"


def annual(series: Monthly) -> Annual:
    normals = series.baseline_normals()
    means = series.less(normals).annual()
    level = float(np.nanmean(normals))
    return Annual(means.index.to_numpy(), means.to_numpy(), baseline_label(series), level)


def trend(model: Regression, scale: Annual, knot: int | None = None) -> Curve:
    """A model's trend without its seasons, as an anomaly on the scale of the annual means."""
    time = np.linspace(model.series.time[0], model.series.time[-1], 25)
    time = time if knot is None else np.sort(np.r_[time, knot])
    return model.trend(time, less=scale.level)


def counts(fit: CountTrend, first: int, last: int) -> Curve:
    years = np.linspace(first, last, 15)
    return Curve(years, *np.array([(e.value, e.low, e.high) for e in map(fit.at, years)]).T)
