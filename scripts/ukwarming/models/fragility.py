"""Whether the test for a change in rate is decided by a few years at one end of the record."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ukwarming.errors import CannotFit
from ukwarming.models.estimates import SOME_EVIDENCE
from ukwarming.models.knot import BestKnot, best_knot, possible_knots
from ukwarming.models.regression import regress
from ukwarming.models.trends import PiecewiseFit

FEW_YEARS = 3
HINT = 0.15
"""A p-value from 0.05 up to this is a hint of a change."""
WEAKENING = 3
"""A hint is fragile if leaving out a few years multiplies its p-value by more than this."""
LEEWAY = np.array([1.5, 0.88])
"""The factors by which refitting the noise without a few years might raise or lower a t statistic.
A fit is repeated only if a statistic within that range could change the outcome."""


@dataclass(frozen=True)
class DecidingYears:
    """A few years at one end of a record, and the piecewise test's p-value without them."""

    first: int
    last: int
    p_without: float


def deciding_years(fit: PiecewiseFit) -> DecidingYears | None:
    """The first or last three years, if the outcome of the search for a knot rests on them."""
    if fit.search is None:
        return None
    line = fit.search.search.line
    year = line.series.year
    first, last = int(year[0]), int(year[-1])
    for start, end, rest in (
        (first, first + FEW_YEARS - 1, line.series.between(first=first + FEW_YEARS)),
        (last - FEW_YEARS + 1, last, line.series.between(last=last - FEW_YEARS)),
    ):
        dropped = (year >= start) & (year <= end)
        try:
            # A new fit is slow, so first see with the old noise whether it could matter.
            p_range = _range_of_p_without(fit.search, dropped, possible_knots(rest))
            if not changes_outcome(fit.p, p_range).any():
                continue
            p_without = best_knot(regress(rest, line.design, quick=True)).test.p
        except CannotFit:
            continue
        if changes_outcome(fit.p, p_without):
            return DecidingYears(start, end, p_without)
    return None


def changes_outcome(p: Any, p_without: Any) -> Any:
    """Whether p crosses 0.05 without some years, or a hint grows threefold. It takes arrays too."""
    crosses = (p < SOME_EVIDENCE) != (p_without < SOME_EVIDENCE)
    is_hint = (p >= SOME_EVIDENCE) & (p < HINT)
    return crosses | (is_hint & (p_without > WEAKENING * p))


def _range_of_p_without(whole: BestKnot, dropped: np.ndarray, knots: np.ndarray) -> np.ndarray:
    """The least and the most that p could be without these months, over the knots left."""
    positions = knots - whole.candidates[0]
    gains = whole.search.gains_without(dropped)[positions]
    chance_gain = whole.test.chance_gains[positions[gains.argmax()]]
    return whole.test.tail(np.sqrt(gains.max() / chance_gain) * LEEWAY)
