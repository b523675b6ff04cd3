"""The closer look that the focus station gets: other choices of years, and its residuals."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from ukwarming.errors import CannotFit
from ukwarming.models import trends
from ukwarming.models.regression import Regression
from ukwarming.models.series import Monthly
from ukwarming.tables.rows import Tables, spread
from ukwarming.tables.subject import Subject

SHORTEST_YEARS, MOST_VARIATIONS = 25, 200
LAGS = np.arange(1, 25)


@dataclass(frozen=True, eq=False)
class Residuals:
    observed: Monthly
    fitted: np.ndarray
    trend: np.ndarray
    scales: np.ndarray
    """The noise model's standard deviation in each of those months."""
    quantiles: np.ndarray
    """Normal quantiles, and the standardised residuals in order."""


def examine(subject: Subject) -> Tables:
    tables, harmonics = Tables(), subject.scope.harmonics
    with tables.attempt("sensitivity", subject.id):
        line = trends.straight_line(subject.series["tmean"], harmonics)
        _add_residuals(tables, subject.id, line)
        noise = line.noise
        for varied, year, series in _variations(subject):
            with suppress(CannotFit):
                other = trends.straight_line(series, harmonics, noise)
                cells, noise = _rate_and_tests(other), other.noise
                tables.add("sensitivity", station=subject.id, varied=varied, year=year, **cells)
    return tables


def _variations(subject: Subject) -> Iterator[tuple[str, int | None, Monthly]]:
    series = subject.series["tmean"]
    for flag, months in subject.flagged.items():
        yield f"without_{flag}", None, series.where(~np.isin(series.index, months))
    years = np.unique(series.year).tolist()
    stride = 1 + len(years) // MOST_VARIATIONS
    for year in years[: 1 - SHORTEST_YEARS : stride]:
        yield "start", year, series.between(first=year)
    for year in years[SHORTEST_YEARS - 1 :: stride]:
        yield "end", year, series.between(last=year)


def _rate_and_tests(line: Regression) -> dict[str, float]:
    cells = spread("rate", line.estimate("rate"))
    with suppress(CannotFit):
        knot = trends.best_knot(line)
        cells |= {"knot": knot.year, "p_piecewise": knot.finding.p}
        cells["p_quadratic"] = trends.quadratic(line).p
    return cells


def _add_residuals(tables: Tables, station: str, line: Regression) -> None:
    series, scales = line.series, line.noise.scales * np.sqrt(line.noise.variance[0])
    standard = line.residuals / scales
    calendar = np.full(np.ptp(series.index) + 1, np.nan)
    calendar[series.index - series.index[0]] = standard
    for lag, modelled in zip(LAGS.tolist(), line.noise.autocorrelation(LAGS)):
        products = calendar[lag:] * calendar[:-lag]
        found = np.nansum(products) / max(1, np.isfinite(products).sum())
        tables.add(
            "autocorrelation", station=station, lag=lag, residuals=found, noise_model=modelled
        )
    normal = ndtri((np.arange(len(series)) + 0.5) / len(series))
    trend = line.part(line.design.at(series.time, only_trend=True))
    quantiles = np.array([normal, np.sort(standard)])
    fitted = series.values - line.residuals
    tables.charts["residuals"] = Residuals(series, fitted, trend, scales, quantiles)
