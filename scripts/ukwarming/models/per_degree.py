"""Warming against the globe's: temperature = constant + per_degree × global warming + seasons.

Global warming is a smooth curve through annual global temperature, measured from 1850–1900. The
fit describes an association, and attributes nothing to any cause. See docs/world.md.
"""

from dataclasses import dataclass, field
from functools import cached_property
from numbers import Real

import numpy as np
import pandas as pd

from ukwarming.defaults import BASELINE, HARMONICS
from ukwarming.errors import CannotFit, InputError
from ukwarming.models import design, trends
from ukwarming.models.estimates import Curve, Estimate
from ukwarming.models.level import LevelFit, fit_level
from ukwarming.models.local_line import smoother
from ukwarming.models.regression import Regression, regress
from ukwarming.models.selection import HELD_OUT_YEARS, folds, forecast_misses, root_mean_square
from ukwarming.models.series import Monthly, Series, Years
from ukwarming.models.trend_fit import TrendFit
from ukwarming.months import years_label

PREINDUSTRIAL = (1850, 1900)
"""The years from which global warming is measured, as it is for the limits of 1.5 and 2 °C."""
LATE_1800S = (1880, 1900)
"""The part of those years for which a network of UK stations exists."""
GLOBE_WINDOW_YEARS = 30
RATE_YEARS = 10
"""The globe's present rate is that of its smooth curve over this many last years."""
EXTENSION_YEARS = 2
"""How far the curve is carried on at that rate, since stations report before a year is finished."""
MIN_YEARS = 20
MOST_WARMING = 2.0
"""°C of global warming. An outlook for more would reach too far beyond what has been seen."""
OUTLOOK_ALLOWANCE = 0.2
"""The standard deviation, in °C, of a 20-year mean about the link. See docs/world.md."""
OUTLOOK_MIN_YEARS = 60
"""In the back-test, outlooks from shorter series were little better than extending their line."""


@dataclass(frozen=True, eq=False)
class GlobalWarming:
    """Smoothed global temperature, in °C from 1850–1900. Make it once, for any number of fits."""

    annual: Monthly
    """Each year's own temperature, before smoothing."""
    _until: dict[int, "GlobalWarming"] = field(default_factory=dict, init=False, repr=False)
    """The results of `until`, which every station asks for."""

    @classmethod
    def of(cls, globe: "pd.Series | GlobalWarming") -> "GlobalWarming":
        """From annual global anomalies in °C, on any baseline."""
        if isinstance(globe, GlobalWarming):
            return globe
        annual = Monthly.of(globe, "globe")
        if annual.step != 12:
            raise InputError("globe must be annual, with one global temperature for each year")
        preindustrial = annual.baseline_part(PREINDUSTRIAL)
        if preindustrial is None:
            first, last = PREINDUSTRIAL
            raise InputError(f"globe must cover {first}–{last}, from which warming is measured")
        return cls(Monthly(annual.index, annual.values - preindustrial.values.mean(), step=12))

    @cached_property
    def smoothed(self) -> np.ndarray:
        """The local line's value in the middle of each year."""
        time = self.annual.time
        return smoother(time, time, GLOBE_WINDOW_YEARS) @ self.annual.values

    @property
    def last_year(self) -> int:
        return int(self.annual.year[-1])

    @property
    def now(self) -> float:
        """The warming in its last year, in °C."""
        return float(self.smoothed[-1])

    @cached_property
    def rate(self) -> float:
        """Its present rate, in °C per decade."""
        time = self.annual.time
        earlier = np.interp(time[-1] - RATE_YEARS, time, self.smoothed)
        return float(10 * (self.now - earlier) / RATE_YEARS)

    @property
    def reach(self) -> Years:
        """The first and last years in which a series can be set against it."""
        return int(self.annual.year[0]), self.last_year + EXTENSION_YEARS

    def at(self, time: np.ndarray) -> np.ndarray:
        """The warming at any time in years. After its last year it goes on at its present rate."""
        decades_after = np.maximum(time - self.annual.time[-1], 0) / 10
        return np.interp(time, self.annual.time, self.smoothed) + self.rate * decades_after

    def until(self, year: int) -> "GlobalWarming":
        """The curve as it would have been drawn at the end of that year."""
        if year not in self._until:
            self._until[year] = GlobalWarming(self.annual.between(last=year))
        return self._until[year]


@dataclass(frozen=True, repr=False)
class PerDegreeFit(TrendFit):
    """Warming against the globe's (per_degree in {unit} for each °C of global warming)"""

    curve_label = "Fit to global temperature"

    per_degree: Estimate
    start: str
    end: str
    n: int
    global_warming: float
    """The globe's present warming, in °C from 1850–1900."""
    baseline: Years
    globe: GlobalWarming = field(repr=False)
    harmonics: int = field(repr=False)

    @property
    def rate_now(self) -> Estimate:
        """The present rate per decade: `per_degree` times the globe's, which is taken as known."""
        return self.regression.estimate({"per_degree": self.globe.rate})

    def at(self, global_warming: float) -> Estimate:
        """The climate at a level of global warming, if the past link holds.

        Parameters
        ----------
        global_warming
            °C from 1850–1900, from 0 to 2.

        Returns
        -------
        Estimate
            The mean temperature of 20 years at that level, in °C from the fit's `baseline`. The
            interval allows for the fit's error, and for decades that stray from the link.

        Raises
        ------
        CannotFit
            If the series has under 60 years.

        Examples
        --------
        >>> fit_per_degree(ukwarming.uk_series(stations)["tmean"], globe).at(2.0)
        """
        if not isinstance(global_warming, Real) or not 0 <= global_warming <= MOST_WARMING:
            raise InputError(
                f"an outlook is for 0 to {MOST_WARMING:g} °C of global warming, not "
                f"{global_warming!r}: the past link cannot be trusted beyond that"
            )
        if self.unit not in ("°C", ""):
            raise InputError(f"an outlook is for a temperature in °C, not a series in {self.unit}")
        self.regression.series.require_years(OUTLOOK_MIN_YEARS, "an outlook")
        values, variances = self._from_baseline(np.array([float(global_warming)]))
        return self.regression.noise.estimate(values[0], variances[:, 0] + OUTLOOK_ALLOWANCE**2)

    def curve(self, time: np.ndarray) -> Curve:
        """The fit without its seasons, measured from the baseline, with its 95% band."""
        warming = _global_feature(time, self.globe)["per_degree"]
        return self.regression.noise.band(time, *self._from_baseline(warming))

    @cached_property
    def bend(self) -> trends.PiecewiseFit:
        """The piecewise model with the globe beside it. Its `p` tests whether any bend is left.

        Its rates are what the globe does not account for. Raises CannotFit for a short series.
        """
        centre = design.centre_year(self.regression.series.time)
        return trends.piecewise(self.regression.plus(_time_feature, centre))

    def held_out_error(self) -> float:
        """The RMS error of annual means, forecasting each of the last three decades from its past.

        The globe too is known only up to the start of each decade, and is carried on at its rate
        then. So the error can be set beside those of `selection.held_out_errors`.
        """
        misses: list[float] = []
        last_year = int(self.regression.series.year[-1])
        for fold, (past, later) in enumerate(folds(self.regression.series), start=1):
            globe_then = self.globe.until(last_year - fold * HELD_OUT_YEARS)
            model = _regress(past, globe_then, self.harmonics, years_ahead=HELD_OUT_YEARS)
            misses += forecast_misses(model, later)
        return root_mean_square(misses)

    def _from_baseline(self, warming: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The link's value at each global warming, less the baseline's mean, and its variances.

        The value is per_degree × (warming − the baseline's warming) − the baseline's mean
        residual. A series that lacks the baseline is taken to have lain on the link then.
        """
        model, series = self.regression, self.regression.series
        first, last = self.baseline
        if base := series.baseline_part(self.baseline):
            # In the baseline's mean each calendar month counts equally, whatever its gaps.
            in_baseline = (series.year >= first) & (series.year <= last)
            counts = np.bincount(base.month, minlength=12).clip(1)
            base_weights = in_baseline / (counts[series.month] * base.months_a_year)
            base_warming = base_weights @ model.features["per_degree"]
            # Residuals are (I − XW)y, so these weights on y give the baseline's mean residual.
            mean_residual = base_weights - (base_weights @ model.matrix) @ model.weights
        else:
            base_years = np.arange(first, last + 1) + 0.5
            base_warming = _global_feature(base_years, self.globe)["per_degree"].mean()
            mean_residual = np.zeros(len(series))
        # Each value is a sum of two weighted sums of the months, so two columns serve them all.
        slope = model.rows({"per_degree": 1}) @ model.weights
        weights = np.column_stack([slope, mean_residual])
        contrasts = np.column_stack([warming - base_warming, -np.ones(len(warming))])
        variances = (contrasts @ model.noise.covariances(weights) * contrasts).sum(axis=2)
        return contrasts @ (series.values @ weights), variances


def fit_per_degree(
    series: Series,
    globe: pd.Series | GlobalWarming,
    baseline: Years = BASELINE,
    harmonics: int = HARMONICS,
) -> PerDegreeFit:
    """Fit how much a series has warmed for each degree of global warming.

    Parameters
    ----------
    series
        Monthly or annual temperatures in °C, for at least 20 years. Use the longest at hand: the
        UK's series gives 1.2 from 1880, but 1.5 from 1961.
    globe
        Annual global temperature anomalies in °C, from 1850, indexed by year. They are smoothed.
        Months of the series before the globe's first year, or over two years after its last, are
        left out and counted in `dropped`.
    baseline
        The first and last years from which `at` and `curve` measure.
    harmonics
        Pairs of sines and cosines in the seasonal cycle of a monthly series.

    Returns
    -------
    PerDegreeFit
        `per_degree` and `at(global_warming)` are Estimates with 95% intervals.

    Examples
    --------
    >>> globe = pd.read_csv("hadcrut.csv", index_col="Time")["Anomaly (deg C)"].loc[:2024]
    >>> fit = fit_per_degree(ukwarming.uk_series(stations)["tmean"], globe)
    >>> fit.per_degree, fit.at(2.0)
    """
    whole, warming = Monthly.of(series), GlobalWarming.of(globe)
    whole.baseline_part(baseline)  # This refuses a baseline that is not two years.
    used = whole.between(*warming.reach)
    used.require_years(MIN_YEARS, "a comparison with the globe")
    model = _regress(used, warming, harmonics)
    return PerDegreeFit(
        model.estimate("per_degree"),
        *used.span,
        n=len(used),
        global_warming=warming.now,
        baseline=baseline,
        globe=warming,
        harmonics=harmonics,
        regression=model,
        dropped=len(whole) - len(used),
    )


def fit_since_late_1800s(series: Series) -> LevelFit:
    """Estimate today's climate less that of 1880–1900, as `fit_level` does for a baseline.

    Raises CannotFit if the series lacks those years, where `fit_level` would use others.
    """
    monthly = Monthly.of(series)
    if monthly.baseline_part(LATE_1800S) is None:
        raise CannotFit(f"it does not cover {years_label(LATE_1800S)}")
    return fit_level(monthly, LATE_1800S)


def _regress(
    series: Monthly, globe: GlobalWarming, harmonics: int, years_ahead: int = EXTENSION_YEARS
) -> Regression:
    terms = design.Design().plus(_global_feature, globe, years_ahead)
    if series.step == 1:
        terms = terms.plus(design.harmonics, harmonics, trend=False)
    return regress(series, terms, quick=True)


def _global_feature(
    time: np.ndarray, globe: GlobalWarming, years_ahead: int = EXTENSION_YEARS
) -> design.Features:
    first, last = globe.reach[0], globe.last_year + years_ahead
    if ((time < first) | (time > last + 1)).any():
        raise InputError(
            f"global warming is known only for {first}–{last}; for later, use the fit's at()"
        )
    return {"constant": np.ones(len(time)), "per_degree": globe.at(time)}


def _time_feature(time: np.ndarray, centre: int) -> design.Features:
    return {"rate": design.decades(time, centre)}
