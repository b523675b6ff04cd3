"""Which trend describes a record best: by likelihood, and by forecasts of years held out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ukwarming.errors import CannotFit
from ukwarming.models import trends
from ukwarming.models.knot import best_knot, possible_knots
from ukwarming.models.regression import Regression
from ukwarming.models.series import Monthly

HELD_OUT_YEARS, FOLDS = 10, 3


@dataclass(frozen=True)
class Criteria:
    """A model's number of parameters and its information criteria. Lower criteria are better."""

    parameters: int
    aic: float
    bic: float


def criteria(model: Regression) -> Criteria:
    """AIC and BIC, from the noise model's full likelihood. A knot counts as a parameter."""
    noise_parameters = model.series.months_a_year + 2  # A scale for each calendar month, φ and ρ.
    parameters = len(model.features) + noise_parameters
    if "change" in model.features:
        parameters += 1
    deviance = -2 * model.noise.log_likelihood
    return Criteria(
        parameters,
        aic=deviance + 2 * parameters,
        bic=deviance + math.log(len(model.series)) * parameters,
    )


def held_out_errors(series: Monthly, harmonics: int) -> dict[str, float]:
    """Each trend's root mean square error in forecasting the annual means of the `folds`.

    The errors are in the unit of the series, under "linear", "quadratic" and "piecewise". They are
    NaN if the series is too short for any fold.
    """
    misses: dict[str, list[float]] = {"linear": [], "quadratic": [], "piecewise": []}
    for past, later in folds(series):
        try:
            line = trends.straight_line(past, harmonics)
            bent = best_knot(line).model
        except CannotFit:
            break
        misses["linear"] += forecast_misses(line, later)
        misses["quadratic"] += forecast_misses(trends.with_curve(line), later)
        misses["piecewise"] += forecast_misses(bent, later)
    return {name: root_mean_square(found) for name, found in misses.items()}


def folds(series: Monthly) -> Iterator[tuple[Monthly, Monthly]]:
    """The years before each of the last three decades, and that decade, with the latest first.

    It stops where the years before are too few for a piecewise trend, so that every model is
    scored on the same decades.
    """
    for fold in range(1, FOLDS + 1):
        last_known = series.year[-1] - fold * HELD_OUT_YEARS
        past = series.between(last=last_known)
        try:
            possible_knots(past)
        except CannotFit:
            return
        yield past, series.between(last_known + 1, last_known + HELD_OUT_YEARS)


def forecast_misses(model: Regression, later: Monthly) -> list[float]:
    """The observed mean less the model's forecast, for each nearly whole year of `later`."""
    _, misses = replace(later, values=later.values - model.predict(later.time)).annual_means()
    return misses.tolist()


def root_mean_square(misses: list[float]) -> float:
    """NaN if there are none."""
    return float(np.sqrt(np.mean(np.square(misses)))) if misses else math.nan
