"""Ordinary kriging among a few dozen stations, a month at a time. See docs/places.md."""

from functools import cached_property

import numpy as np

from ukwarming.models.series import MIN_MONTHS_A_YEAR
from ukwarming.network.joint import linked

EARTH_KM = 6371
RANGE_KM, NUGGET = 1000, 0.03
LONGEST_LAG_YEARS = 40


def on_globe(latitude: np.ndarray | float, longitude: np.ndarray | float) -> np.ndarray:
    """A unit vector for each position."""
    north, east = np.radians(latitude), np.radians(longitude)
    return np.c_[np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]


def distances(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    return EARTH_KM * np.sqrt((2 - 2 * points @ others.T).clip(0))


def covariances(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.exp(-distances(points, others) / RANGE_KM)


class Field:
    """One variable's departures from normal, at any point among these stations.

    A month's estimate is `likeness(point) @ coefficients[month]`, so anything linear in time,
    such as a rate, can be worked out on the coefficients once and then read off anywhere.
    """

    def __init__(
        self,
        ids: list[str],
        points: np.ndarray,
        index: np.ndarray,
        values: np.ndarray,
        added: np.ndarray,
    ) -> None:
        """`values` are months by stations, and `added` is the part of them due to adjustment."""
        used = linked(np.isfinite(values))
        self.points, self.index, self.present = points, index[used], np.isfinite(values[used])
        self.ids, self._added = ids, added[used]
        self._reporting, self._set_of = _distinct(self.present)
        self._inverses = self._invert()
        values, size = np.nan_to_num(values[used]), len(points)
        self.coefficients = np.zeros((len(values), size + 1))
        for month in np.unique(self.index % 12):
            rows = self.index % 12 == month
            inverses = self._inverses[self._set_of[rows], :, :size]
            raw = (inverses @ values[rows, :, None])[..., 0]
            # Every station's normal at once, by generalised least squares: each is set against
            # its neighbours in the years that they share, so opening or closing makes no trend.
            normal = inverses[:, :size].sum(axis=0) + 1e-7 * np.eye(size)
            normals = np.linalg.solve(normal, raw[:, :size].sum(axis=0))
            self.coefficients[rows] = raw - inverses @ normals

    def _invert(self) -> np.ndarray:
        """The kriging equations' inverse for each set of reporting stations; zero for the rest."""
        size = len(self.points)
        equations = np.vstack([self.likeness(self.points), np.r_[np.ones(size), 0]])
        equations[:size, :size] += NUGGET * np.eye(size)
        kept = np.c_[self._reporting, np.ones(len(self._reporting), bool)]
        both = kept[:, :, None] & kept[:, None]
        return np.linalg.inv(np.where(both, equations, np.eye(size + 1))) * both

    def likeness(self, points: np.ndarray) -> np.ndarray:
        """Each point's covariance with each station, and a 1 for the month's mean."""
        return np.c_[covariances(points, self.points), np.ones(len(points))]

    def has(self, stations: int, within_km: float, points: np.ndarray) -> np.ndarray:
        """Whether so many report, for each point and month."""
        near = (distances(points, self.points) <= within_km).astype(np.float32)
        return (self._reporting @ near.T >= stations)[self._set_of].T

    def weights(self, points: np.ndarray, months: np.ndarray) -> np.ndarray:
        """Points by stations, averaged over the chosen months."""
        return self.likeness(points) @ self._summed(months / months.sum())[:, :-1]

    def variances(self, point: np.ndarray) -> np.ndarray:
        """Each month's kriging variance, in the units that `white` and `drift` multiply."""
        likeness = self.likeness(point)[0]
        return (1 + NUGGET - self._inverses @ likeness @ likeness)[self._set_of]

    def error_variances(self, points: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """At each point, of the error in a sum of the months by weights that add up to zero."""
        white, drift = self.error_sizes
        shares = 12 * white * weights**2 + drift / 12 * weights.cumsum() ** 2
        likeness = self.likeness(points)
        explained = (likeness @ self._summed(shares) * likeness).sum(axis=1)
        return (1 + NUGGET) * shares.sum() - explained

    def _summed(self, weights: np.ndarray) -> np.ndarray:
        return np.tensordot(np.bincount(self._set_of, weights), self._inverses, 1)

    @cached_property
    def error_sizes(self) -> np.ndarray:
        """The variance of a year's own error, and of a year's step in a random walk.

        From how far the others miss each station's record. That is taken as recorded, since
        adjustment pulls a station towards its neighbours and would flatter them.
        """
        precisions = self._inverses.diagonal(axis1=1, axis2=2)[self._set_of, :-1]
        known = self.present & (self.present.sum(axis=1) > 1)[:, None]
        variances = np.where(known, 1 / precisions.clip(1e-9), 0)
        misses = np.where(known, self.coefficients[:, :-1] * variances - self._added, 0)
        year = self.index // 12 - self.index[0] // 12
        years = (np.arange(year[-1] + 1)[:, None] == year).astype(float)
        counts = years @ known
        counts[counts < MIN_MONTHS_A_YEAR] = np.nan
        misses, variances = years @ misses / counts, years @ variances / counts
        # Their variogram is white + drift × lag / 2.
        lags = np.arange(1, LONGEST_LAG_YEARS + 1)
        squares = [(misses[n:] - misses[:-n]) ** 2 / (variances[n:] + variances[:-n]) for n in lags]
        totals, pairs = np.array([(np.nansum(s), np.isfinite(s).sum()) for s in squares]).T
        trust = np.sqrt(pairs) / (lags + 5)
        design = np.c_[np.ones(len(lags)), lags / 2] * trust[:, None]
        return np.linalg.lstsq(design, totals / pairs.clip(1) * trust)[0].clip(0)


def _distinct(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """np.unique's rows and inverse, many times quicker, for under 63 columns of booleans."""
    codes = rows @ (1 << np.arange(rows.shape[1]))
    _, first, which = np.unique(codes, return_index=True, return_inverse=True)
    return rows[first], which
