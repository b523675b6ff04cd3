"""Linear, quadratic and piecewise trends, each with a seasonal cycle. Rates are per decade.

Each `fit_` function starts from a series. To fit several models to one series, call `straight_line`
once, and pass that regression to `linear`, `quadratic` and `piecewise`.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Real
from typing import TypeVar

import numpy as np
from scipy.special import stdtrit

from ukwarming.defaults import HARMONICS
from ukwarming.errors import CannotFit, InputError
from ukwarming.models import design, user_features
from ukwarming.models.estimates import Estimate, critical_t
from ukwarming.models.knot import KNOT_MARGIN_YEARS, POWER, best_knot
from ukwarming.models.regression import Regression, regress
from ukwarming.models.series import Monthly, Series
from ukwarming.models.trend_fit import TrendFit
from ukwarming.models.user_features import FeatureColumns, FeatureTable

MIN_YEARS = 10
"""The shortest record that is given a trend."""
CHOSEN_KNOT_MARGIN_YEARS = 2
"""The years of data needed on each side of a knot that the user chose."""
RATE_AFTER = {"rate": 1.0, "change": 1.0}
"""The rate after a knot, as a sum of coefficients: the rate before it, plus the change."""
Fit = TypeVar("Fit", bound=TrendFit)


@dataclass(frozen=True, repr=False)
class LinearFit(TrendFit):
    """Linear trend (rate in {unit} per decade; level at the start of the centre year)"""

    curve_label = "Linear trend"

    rate: Estimate
    level: Estimate
    centre: int
    start: str
    end: str
    n: int
    """The number of values fitted."""


@dataclass(frozen=True, repr=False)
class QuadraticFit(TrendFit):
    """Quadratic trend (acceleration in {unit} per decade²; rate per decade)"""

    curve_label = "Quadratic trend"

    acceleration: Estimate
    p: float
    """The p-value of the test that the acceleration is zero."""
    rate_now: Estimate
    """The slope at the end of the record."""


@dataclass(frozen=True, repr=False)
class PiecewiseFit(TrendFit):
    """Piecewise trend (rates in {unit} per decade; p and intervals allow for any search)"""

    curve_label = "Piecewise trend"

    knot: int
    """The year on whose 1 January the line bends. The next two fields are its 95% interval."""
    knot_low: int
    knot_high: int
    rate_before: Estimate
    rate_after: Estimate
    change: Estimate
    p: float
    """The p-value of the test that the rate did not change."""
    detectable_change: float
    """The change in rate that this record would show 80% of the time, at the 5% level."""


def fit_linear(
    series: Series, harmonics: int = HARMONICS, features: FeatureTable | None = None
) -> LinearFit:
    """Fit a straight line with a seasonal cycle: value = constant + rate × time + seasons.

    The weights are those of ordinary least squares. The intervals allow for weather that lasts
    from month to month, and for any error of adjustment that the series carries.

    Parameters
    ----------
    series
        A monthly or annual pandas Series, for at least ten years. It may have gaps.
    harmonics
        Pairs of sines and cosines in the seasonal cycle, from 0 to 6. An annual series has none.
    features
        More columns to fit, by month or by year: a DataFrame, a Series or a dict of Series. A
        column of text or categories gets a weight for each category but the first.

    Returns
    -------
    LinearFit
        `rate` is an Estimate, in the unit of the series per decade. The fit also has
        `coefficients`, `contrast`, `f_test`, `fitted`, `residuals`, `predict` and `plot`.

    Raises
    ------
    InputError
        If an argument cannot be used.
    CannotFit
        If the record is too short, or the features are confounded.

    Examples
    --------
    >>> rate = fit_linear(station.monthly["tmean"].loc["1980":]).rate
    >>> rate.value, rate.low, rate.high
    """
    return _fit(linear, series, harmonics, features)


def fit_quadratic(
    series: Series, harmonics: int = HARMONICS, features: FeatureTable | None = None
) -> QuadraticFit:
    """Fit a rate that changes steadily: the linear model + acceleration × time² / 2.

    Parameters
    ----------
    series
        A monthly or annual pandas Series, for at least twenty years. It may have gaps.
    harmonics, features
        As for `fit_linear`.

    Returns
    -------
    QuadraticFit
        `acceleration` is per decade², and `p` tests whether it is zero. `rate_now` is the rate
        per decade at the end of the record. The methods are those of `fit_linear`'s result.

    Examples
    --------
    >>> fit_quadratic(station.monthly["tmean"]).acceleration
    """
    return _fit(quadratic, series, harmonics, features)


def fit_piecewise(
    series: Series,
    harmonics: int = HARMONICS,
    features: FeatureTable | None = None,
    knot: int | None = None,
) -> PiecewiseFit:
    """Fit a line that bends once: the linear model + change × max(time − knot, 0).

    Parameters
    ----------
    series
        A monthly or annual pandas Series. A search for the knot needs at least twenty years.
    harmonics, features
        As for `fit_linear`.
    knot
        The year on whose 1 January the line bends, if you chose it before seeing the data. By
        default the year that fits best is used, and `p` and every interval allow for the search.

    Returns
    -------
    PiecewiseFit
        The `knot`, and `rate_before`, `rate_after` and their `change`, all per decade. `p` tests
        whether the rate changed. The methods are those of `fit_linear`'s result.

    Examples
    --------
    >>> fit = fit_piecewise(station.monthly["tmean"])
    >>> fit.knot, fit.rate_after, fit.p
    """
    return _fit(lambda line: piecewise(line, knot), series, harmonics, features)


def _fit(
    model: Callable[[Regression], Fit], series: Series, harmonics: int, table: FeatureTable | None
) -> Fit:
    whole = Monthly.of(series)
    used, columns = user_features.read_features(table, whole)
    fit = model(straight_line(used, harmonics, columns=columns))
    return replace(fit, features=tuple(columns), dropped=len(whole) - len(used))


def straight_line(
    series: Monthly,
    harmonics: int,
    columns: FeatureColumns | None = None,
    quick: bool = False,
) -> Regression:
    """The linear model's regression, which the other models extend.

    `columns` are a user's features. `quick` is the field of `Regression`, and passes to the models
    that extend this one.
    """
    series.require_years(MIN_YEARS, "a trend")
    terms = design.Design().plus(design.line, design.centre_year(series.time))
    if series.step == 1:
        terms = terms.plus(design.harmonics, harmonics, trend=False)
    if columns:
        terms = user_features.add_to_design(terms, columns, series.time)
    return regress(series, terms, quick)


def linear(line: Regression) -> LinearFit:
    """The result of `fit_linear`, from `straight_line`'s regression."""
    series = line.series
    centre = design.centre_year(series.time)
    at_centre = line.design.at(np.array([float(centre)]), only_trend=True)
    start, end = series.span
    rate, level = line.estimates(["rate", {name: values[0] for name, values in at_centre.items()}])
    return LinearFit(
        rate=rate,
        level=level,
        centre=centre,
        start=start,
        end=end,
        n=len(series),
        regression=line,
    )


def with_curve(line: Regression) -> Regression:
    """The quadratic model's regression."""
    return line.plus(design.curve, design.centre_year(line.series.time))


def quadratic(line: Regression) -> QuadraticFit:
    """The result of `fit_quadratic`, from `straight_line`'s regression."""
    line.series.require_years(2 * KNOT_MARGIN_YEARS, "a change in rate")
    time, curved = line.series.time, with_curve(line)
    decades_to_end = design.decades(time[-1], design.centre_year(time))
    slope_at_end = {"rate": 1, "acceleration": decades_to_end}
    acceleration, rate_now = curved.estimates(["acceleration", slope_at_end])
    return QuadraticFit(acceleration, acceleration.p, rate_now, regression=curved)


def piecewise(line: Regression, knot: int | None = None) -> PiecewiseFit:
    """The result of `fit_piecewise`, from `straight_line`'s regression."""
    if knot is not None:
        return _piecewise_at(line, knot)
    search = best_knot(line)
    plausible = search.plausible
    rate_before, rate_after, change = search.estimates(["rate", RATE_AFTER, "change"])
    return PiecewiseFit(
        knot=search.year,
        knot_low=int(plausible[0]),
        knot_high=int(plausible[-1]),
        rate_before=rate_before,
        rate_after=rate_after,
        change=change,
        p=search.test.p,
        detectable_change=search.test.detectable,
        regression=search.model,
        search=search,
    )


def _piecewise_at(line: Regression, knot: int) -> PiecewiseFit:
    """A knot that was chosen in advance is just one more feature."""
    if not isinstance(knot, Real):
        raise InputError(f"knot must be a year, such as 1990, not {knot!r}")
    series = line.series
    on_shorter_side = min((series.time < knot).sum(), (series.time > knot).sum())
    if on_shorter_side < CHOSEN_KNOT_MARGIN_YEARS * series.months_a_year:
        raise CannotFit(
            f"a knot at {knot} needs {CHOSEN_KNOT_MARGIN_YEARS} years each side, "
            f"in a record of {' to '.join(series.span)}"
        )
    bent = line.plus(design.bend, knot)
    rate_before, rate_after, change = bent.estimates(["rate", RATE_AFTER, "change"])
    # A test finds a change that lies this many standard errors from zero as often as POWER.
    detectable_t = critical_t(change.df) + stdtrit(change.df, POWER)
    return PiecewiseFit(
        knot=knot,
        knot_low=knot,
        knot_high=knot,
        rate_before=rate_before,
        rate_after=rate_after,
        change=change,
        p=change.p,
        detectable_change=float(change.se * detectable_t),
        regression=bent,
    )
