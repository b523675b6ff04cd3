"""Which of the three trends describes a record best: by likelihood, and on years held out."""

import math
from dataclasses import dataclass

import numpy as np

from ukwarming.errors import CannotFit
from ukwarming.models import trends
from ukwarming.models.regression import Regression
from ukwarming.models.series import Monthly

HELD_OUT_YEARS, FOLDS = 10, 3
NOISE_PARAMETERS = 14  # twelve monthly scales, φ and ρ


@dataclass(frozen=True)
class Criteria:
    parameters: int
    aic: float
    bic: float


def criteria(model: Regression) -> Criteria:
    """From the noise model's full likelihood. A searched knot counts as a parameter."""
    count = len(model.features) + ("change" in model.features) + NOISE_PARAMETERS
    deviance = -2 * model.noise.log_likelihood
    return Criteria(count, deviance + 2 * count, deviance + math.log(len(model.series)) * count)


def held_out_errors(series: Monthly, harmonics: int) -> dict[str, float]:
    """RMS error in °C of annual means, forecasting each of the last three decades from its past."""
    errors: dict[str, list[float]] = {"linear": [], "quadratic": [], "piecewise": []}
    for fold in range(1, FOLDS + 1):
        cut = series.year[-1] - fold * HELD_OUT_YEARS
        later = series.between(cut + 1, cut + HELD_OUT_YEARS)
        try:
            line = trends.straight_line(series.between(last=cut), harmonics)
            knot = trends.best_knot(line)
        except CannotFit:
            break
        models = line, trends.with_curve(line), knot.model
        for misses, model in zip(errors.values(), models):
            forecast = model.predict(later.time)
            misses.extend(Monthly(later.index, later.values - forecast).annual())
    return {name: np.sqrt(np.mean(np.square(e))) if e else math.nan for name, e in errors.items()}
