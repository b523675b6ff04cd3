"""How much an answer depends on which years are used."""

from dataclasses import dataclass

from ukwarming.errors import CannotFit
from ukwarming.models import trends
from ukwarming.models.regression import Regression

CLEAR, SOME_EVIDENCE, HINT = 0.01, 0.05, 0.15
FEW_YEARS = 3
WEAKENING = 3


@dataclass(frozen=True)
class DecidingYears:
    first: int
    last: int
    p_without: float


def deciding_years(line: Regression, p: float, harmonics: int) -> DecidingYears | None:
    """The first or last three years, if the piecewise test's outcome rests on them.

    It does if without them p crosses 0.05, or if a hint (0.05 to 0.15) grows threefold.
    """
    series = line.series
    first, last = int(series.year[0]), int(series.year[-1])
    for years in (first, first + FEW_YEARS - 1), (last - FEW_YEARS + 1, last):
        rest = series.where((series.year < years[0]) | (series.year > years[1]))
        try:
            without = trends.best_knot(trends.straight_line(rest, harmonics, line.noise)).finding.p
        except CannotFit:
            continue
        crosses = (p < SOME_EVIDENCE) != (without < SOME_EVIDENCE)
        if crosses or (SOME_EVIDENCE <= p < HINT and without > WEAKENING * p):
            return DecidingYears(*years, without)
    return None
