"""Annual means and fitted curves as rows, so that figures need fit nothing."""

import numpy as np

from ukwarming.analysis.rows import Annual, Curve
from ukwarming.models.counts import Counts
from ukwarming.models.regression import Regression
from ukwarming.models.series import Monthly


def baseline_label(series: Monthly) -> str:
    return "1961–1990" if series.base() else f"{series.year[0]}–{series.year[-1]}"


def annual(station: str, variable: str, anomalies: Monthly) -> Annual:
    means = anomalies.annual()
    return Annual(station, variable, means.index.to_numpy(), means.to_numpy())


def trend(
    station: str, name: str, model: Regression, zero: float, knot: int | None = None
) -> Curve:
    """A model's trend without its seasons, less `zero`."""
    time = np.linspace(model.series.time[0], model.series.time[-1], 25)
    time = time if knot is None else np.sort(np.r_[time, knot])
    found = model.trend(time, less=zero)
    return Curve(station, name, found.x, found.y, found.low, found.high)


def counts(station: str, name: str, fit: Counts) -> Curve:
    found = fit.curve()
    return Curve(station, name, found.x, found.y, found.low, found.high)
