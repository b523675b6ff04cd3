"""Events counted by year: their average trend, and how many to expect in any one year.

Both are straight lines on the link scale, which is the log of a count or the log odds of a share.
Events cluster within a year, so the intervals come from how whole years scatter about the line.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ukwarming.errors import CannotFit
from ukwarming.models.design import decades
from ukwarming.models.estimates import Curve, Estimate, critical_t
from ukwarming.models.extremes.glm import Family, fit_glm, times
from ukwarming.models.local_line import CURVE_POINTS, nearness
from ukwarming.models.trends import MIN_YEARS

MIN_YEARS_WITH_EVENTS = 5
EXTRA_EVENTS = 0.5
"""Added over the window of a local line, to keep it finite through decades that have none."""
LARGEST_SE = 50
"""A standard error on the link scale past which an interval holds every possible value."""
MAX_LEVERAGE = 0.9
"""A cap on the leverage of a year, whose miss is scaled up by 1 / (1 − leverage)."""
LEVEL, SLOPE = 0, 1
"""The positions of a line's two coefficients."""


@dataclass(frozen=True, eq=False)
class Counts:
    """Observations of events, with an entry for each in `year`, `observed`, `trials`, `offset`."""

    family: Family
    year: np.ndarray
    """The year of each observation, in order. A year may have many."""
    observed: np.ndarray
    """A count, or a share of the trials."""
    trials: np.ndarray
    offset: np.ndarray
    """A known part of each observation on the link scale, such as its season."""
    whole_year: np.ndarray
    """The offsets of a complete year's observations, over which its expected events are summed."""
    errors: np.ndarray | None = None
    """As in `Monthly`, with a row for each year's count."""

    @classmethod
    def yearly(
        cls,
        family: Family,
        years: np.ndarray,
        observed: np.ndarray,
        trials: float = 1,
        errors: np.ndarray | None = None,
    ) -> "Counts":
        """For one observation a year: a count, or a share of this many trials."""
        return cls(
            family,
            years,
            observed,
            trials=np.full(len(years), float(trials)),
            offset=np.zeros(len(years)),
            whole_year=np.zeros(1),
            errors=errors,
        )

    @cached_property
    def years(self) -> np.ndarray:
        """Each year that has observations, once."""
        return np.unique(self.year)

    def ratio(self) -> Estimate:
        """The factor by which the count, or the odds, changed in an average decade."""
        centre, equal_weights = self.years.mean(keepdims=True), np.ones((1, len(self.years)))
        (line,), (se,), (df,) = self._fit_lines(centre, equal_weights, extra_events=0)
        return Estimate.from_se(line[SLOPE], se[SLOPE], df).through(np.exp)

    def at(self, *years: float) -> list[Estimate]:
        """The expected count, or share, in each of these years, from the local line."""
        curve = self._local_lines(np.array(years))
        # Some events did happen, which rules out an expectation of zero.
        return [Estimate.from_interval(*at, p=0) for at in zip(curve.y, curve.low, curve.high)]

    def curve(self) -> Curve:
        """The expected count, or share, from the first year to the last."""
        return self._local_lines(np.linspace(self.years[0], self.years[-1], CURVE_POINTS // 2))

    def _local_lines(self, years: np.ndarray) -> Curve:
        weights = nearness(self.years, years)
        if len(self.year) == len(self.years):
            lines, se, df = self._fit_lines(years, weights, EXTRA_EVENTS)
        else:
            # Days are so many that it is quicker to fit each line to its own window, in turn.
            fits = [
                self._in_years(row > 0)._fit_lines(centre, row[None, row > 0], EXTRA_EVENTS)
                for centre, row in zip(years[:, None], weights)
            ]
            lines, se, df = map(np.concatenate, zip(*fits))
        level, margin = lines[:, LEVEL], critical_t(df) * se[:, LEVEL]
        levels = np.array([level, level - margin, level + margin])
        expected_in_a_year = self.family.mean(levels[..., None] + self.whole_year).sum(axis=-1)
        return Curve(years, *expected_in_a_year)

    def _in_years(self, keep: np.ndarray) -> "Counts":
        """The observations of those `years` that this mask picks out."""
        rows = keep[self.years.searchsorted(self.year)]
        return replace(
            self,
            year=self.year[rows],
            observed=self.observed[rows],
            trials=self.trials[rows],
            offset=self.offset[rows],
            errors=None if self.errors is None else self.errors[keep],
        )

    def _fit_lines(
        self, centres: np.ndarray, year_weights: np.ndarray, extra_events: float
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Fit a line for each centre year, with its row of `year_weights`.

        Each line gets a row of three results: its level in that year and its slope per decade, on
        the link scale; their standard errors; and their degrees of freedom.
        """
        time = decades(self.years, centres[:, None])
        # A year without weight is left off the line, where its expected count could overflow.
        lines = np.stack([np.ones_like(time), time], axis=-1) * (year_weights > 0)[..., None]
        year_row = self.years.searchsorted(self.year)
        matrix, weights = lines.take(year_row, axis=1), year_weights[:, year_row] * self.trials

        # The extra events are spread evenly over the trials. A share is bounded above too, so it
        # gets as many extra failures, which pulls it towards a half.
        direction = 1 - 2 * self.observed if self.family.bounded else 1
        padded = self.observed + extra_events * direction / weights.sum(axis=1, keepdims=True)
        coefficients = fit_glm(self.family, matrix, padded, weights, self.offset)

        mean = self.family.mean(self.offset + times(matrix, coefficients))
        first_rows = self.year.searchsorted(self.years)
        misses = np.add.reduceat(self.trials * (self.observed - mean), first_rows, axis=1)
        variances = np.add.reduceat(self.trials * self.family.variance(mean), first_rows, axis=1)
        se, df = self._standard_errors(lines, year_weights, misses, variances.clip(1e-12))
        return coefficients, se, df

    def _standard_errors(
        self, lines: np.ndarray, weights: np.ndarray, misses: np.ndarray, variances: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Those of each line's level and slope, and their degrees of freedom.

        For each line and year, the arguments hold X, its weight w, its observed less its expected
        count m, and the model's variance v of that count. A year's count moves the coefficients
        by its column of A = (Xᵀ diag(w v) X)⁻¹ Xᵀ diag(w). So their variance is Σ A² Var(m).
        """
        weighted = lines.mT * weights[:, None]
        influence = np.linalg.solve((weighted * variances[:, None]) @ lines, weighted)
        leverage = variances * (influence * lines.mT).sum(axis=1)
        residual_weight = np.vecdot(weights, 1 - leverage)

        # Var(m) is estimated in two ways, and the larger result is used. The first scales the
        # model's variance by Pearson's dispersion. The second is the sandwich estimate from each
        # year's miss, which still holds where the scatter outgrows the count, as spells make it.
        dispersion = np.maximum(1, np.vecdot(weights, misses**2 / variances) / residual_weight)
        scaled_model = times(influence**2, dispersion[:, None] * variances)
        sandwich = times(influence**2, misses**2 / (1 - leverage.clip(max=MAX_LEVERAGE)))
        variance = np.maximum(scaled_model, sandwich)
        if self.errors is not None:
            variance += ((influence @ self.errors) ** 2).sum(axis=-1)
        if not variance.max() < LARGEST_SE**2:
            raise CannotFit("the events are too few, or too unevenly spread, for a trend")
        df = residual_weight * weights.sum(axis=1) / np.vecdot(weights, weights)
        return np.sqrt(variance), df


def require_events(informative: np.ndarray, what: str) -> None:
    """Raise CannotFit unless there are enough years, and enough that inform a trend in `what`.

    A year is `informative` if it has some events, but not as many as it possibly could. Several
    such years rule out a perfect fit, whose coefficients would be infinite.
    """
    if len(informative) < MIN_YEARS:
        raise CannotFit(
            f"too short: {len(informative)} complete years, and a trend needs {MIN_YEARS}"
        )
    if informative.sum() < MIN_YEARS_WITH_EVENTS:
        raise CannotFit(
            f"too few years inform a trend in {what}: {informative.sum()} of {len(informative)}, "
            f"and it needs {MIN_YEARS_WITH_EVENTS}"
        )
