"""Sudden shifts of a station against its neighbours, such as a move of site makes."""

from dataclasses import dataclass, replace

import numpy as np

from ukwarming.models import features as ft
from ukwarming.models import trends
from ukwarming.models.estimates import Estimate
from ukwarming.models.levels import best_cuts
from ukwarming.models.regression import Regression, regress
from ukwarming.models.series import Monthly
from ukwarming.network.neighbours import FEWEST, Neighbourhood

SEARCH_LEVEL = 0.005
"""Shared among the dates searched, by Bonferroni's rule."""
SMALLEST = 0.2
"""°C. Below this, a neighbour's own step could be what shows."""
MIN_MONTHS_EACH_SIDE = 24
MIN_MONTHS_APART = 48
AGREEMENT_MONTHS = 120


@dataclass(frozen=True)
class Step:
    month: int
    """The first month after the step, counted from January 1970."""
    size: Estimate
    """After less before, in °C. For a step found by search, p allows for the search."""
    documented: bool

    @property
    def year(self) -> int:
        return 1970 + self.month // 12


def find_steps(around: Neighbourhood, moves: list[int]) -> list[Step]:
    """Test each documented move at its date, and search for other steps on 1 January.

    Steps are proposed all at once and then weeded out. Tested one by one as they were found, they
    would mask each other, as the rest would count as persistent noise.
    """
    series = around.difference
    documented: list[int] = []
    for month in moves:
        if len(_testable(series, np.array([month]), documented, MIN_MONTHS_EACH_SIDE)):
            documented.append(month)
    dates = _testable(series, np.unique(series.index // 12 * 12), documented, MIN_MONTHS_APART)
    # With no trend yet, since a steep one and steps against it can mimic almost any series.
    at = series.index.searchsorted
    cuts = best_cuts(series.values, at(dates), at(documented), MIN_MONTHS_APART)
    searched = dates[np.isin(at(dates), cuts)].tolist()

    # The test keeps a trend, so a station that steadily outwarms its neighbours shows no step.
    line, noise = ft.Design().plus(ft.line, ft.centre_year(series.time)), None
    while months := documented + searched:
        model = regress(series, line.plus(ft.steps, months), noise)
        if not searched or (kept := _weed(model, searched, SEARCH_LEVEL / len(dates))) == searched:
            break
        searched, noise = kept, model.noise

    steps = [Step(month, model.estimate(str(month)), True) for month in documented]
    for month in searched:
        size = model.estimate(str(month))
        if abs(size.value) >= SMALLEST and _is_its_own(around, month, size.value, months):
            steps.append(Step(month, replace(size, p=size.p * len(dates)), False))
    return sorted(steps, key=lambda step: step.month)


def pull(step: Step, model: Regression, feature: str) -> float:
    """How much of this feature's coefficient is the step's doing."""
    weights = model.weights[list(model.features).index(feature)]
    return float(step.size.value * weights[model.series.index >= step.month].sum())


def without(series: Monthly, steps: list[Step]) -> Monthly:
    """The series as it would be had these steps not happened."""
    shift = sum(step.size.value * (series.index >= step.month) for step in steps)
    return Monthly(series.index, series.values - shift)


def most_bending(line: Regression, steps: list[Step]) -> Step:
    """The step that adds most to the change in rate at the line's best knot."""
    if len(steps) == 1:
        return steps[0]
    bent = trends.best_knot(line).model
    return max(steps, key=lambda step: pull(step, bent, "change") * bent.coefficients[-1])


def _testable(series: Monthly, dates: np.ndarray, taken: list[int], apart: int) -> np.ndarray:
    """The dates with enough data on each side, and between them and those already taken."""
    before = series.index.searchsorted(dates)
    clear = (abs(before[:, None] - series.index.searchsorted(taken)) >= apart).all(axis=1)
    return dates[clear & (np.minimum(before, len(series) - before) >= MIN_MONTHS_EACH_SIDE)]


def _weed(model: Regression, months: list[int], level: float) -> list[int]:
    """Drop the weakest of the model's last steps until each has p below `level`, on its noise."""
    kept, weights = list(months), model.weights[-len(months) :]
    while kept:
        variances = np.diagonal(model.noise.covariances(weights.T), axis1=1, axis2=2)
        sizes = weights @ model.series.values
        n = (sizes**2 / variances[0]).argmin()
        if model.noise.estimate(sizes[n], variances[:, n]).p < level:
            break
        # The least-squares weights of the other steps, in the model without this one.
        gone, weights = weights[n], np.delete(weights, n, axis=0)
        weights -= np.outer(weights @ gone / (gone @ gone), gone)
        del kept[n]
    return kept


def _is_its_own(around: Neighbourhood, month: int, size: float, steps: list[int]) -> bool:
    """A step is the station's own if it shows against its neighbours one by one."""
    index = around.difference.index
    at, others = index.searchsorted(month), index.searchsorted(steps)
    start = max(0, at - AGREEMENT_MONTHS, *others[others < at])
    end = min(len(index), at + AGREEMENT_MONTHS, *others[others > at])
    sides = around.pairs[start:at], around.pairs[at:end]
    spanning = np.all([np.isfinite(side).sum(axis=0) >= 12 for side in sides], axis=0)
    before, after = (np.nanmean(side[:, spanning], axis=0) for side in sides)
    return ((after - before) / size > 0.4).sum() >= max(FEWEST, 0.75 * spanning.sum())
