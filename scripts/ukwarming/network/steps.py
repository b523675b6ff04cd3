"""Sudden shifts of a station against its neighbours, such as a move of site makes."""

from dataclasses import dataclass

import numpy as np

from ukwarming.models import features as ft
from ukwarming.models import trends
from ukwarming.models.estimates import Estimate
from ukwarming.models.regression import Regression
from ukwarming.models.search import search
from ukwarming.models.series import Monthly
from ukwarming.network.neighbours import FEWEST, Neighbourhood

SEARCH_LEVEL = 0.005
SMALLEST = 0.2
"""°C. Below this, a neighbour's own step could be what shows."""
MOST_STEPS = 4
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
    """Test each documented move at its date, then add the best 1 January while it stands out.

    The model keeps a trend, so a station that steadily outwarms its neighbours shows no step.
    """
    series = around.difference
    model = trends.straight_line(series, harmonics=0)
    documented: list[int] = []
    for month in moves:
        if len(_testable(series, np.array([month]), documented, MIN_MONTHS_EACH_SIDE)):
            documented.append(month)
            model = model.adding(_step(series, month))
    searched: dict[int, float] = {}
    januaries = np.unique(series.index // 12 * 12)
    while len(searched) < MOST_STEPS:
        dates = _testable(series, januaries, [*documented, *searched], MIN_MONTHS_APART)
        if not len(dates):
            break
        found = search(model, ft.steps(series.time, 1970 + dates / 12))
        month = int(dates[found.best])
        if abs(found.sizes[found.best]) < SMALLEST:
            break
        stepped = model.adding(_step(series, month))
        if (p := found.given(stepped.noise).p) >= SEARCH_LEVEL:
            break
        model, searched[month] = stepped, p
    steps = [Step(month, model.estimate(str(month)), True) for month in documented]
    steps += filter(None, (_confirmed(around, model, month, p) for month, p in searched.items()))
    return sorted(steps, key=lambda step: step.month)


def without(series: Monthly, steps: list[Step]) -> Monthly:
    """The series as it would be had these steps not happened."""
    shift = sum(step.size.value * (series.index >= step.month) for step in steps)
    return Monthly(series.index, series.values - shift)


def _step(series: Monthly, month: int) -> ft.Features:
    return {str(month): ft.steps(series.time, np.array([1970 + month / 12]))[:, 0]}


def _testable(series: Monthly, dates: np.ndarray, taken: list[int], apart: int) -> np.ndarray:
    """The dates with enough data on each side, and between them and those already taken."""
    before = series.index.searchsorted(dates)
    clear = (abs(before[:, None] - series.index.searchsorted(taken)) >= apart).all(axis=1)
    return dates[clear & (np.minimum(before, len(series) - before) >= MIN_MONTHS_EACH_SIDE)]


def _confirmed(around: Neighbourhood, model: Regression, month: int, p: float) -> Step | None:
    """A step is the station's own if it shows against its neighbours one by one."""
    size = model.estimate(str(month))
    at = around.difference.index.searchsorted(month)
    sides = (
        around.pairs[max(0, at - AGREEMENT_MONTHS) : at],
        around.pairs[at : at + AGREEMENT_MONTHS],
    )
    spanning = np.all([np.isfinite(side).sum(axis=0) >= 12 for side in sides], axis=0)
    before, after = (np.nanmean(side[:, spanning], axis=0) for side in sides)
    agreeing = ((after - before) / size.value > 0.4).sum()
    if abs(size.value) < SMALLEST or agreeing < max(FEWEST, 0.75 * spanning.sum()):
        return None
    return Step(month, Estimate(size.value, size.se, size.low, size.high, max(p, size.p)), False)
