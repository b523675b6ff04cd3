"""Which stations share their weather, and each one's annual anomalies on a common footing."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage, sparse

MIN_SHARED_MONTHS = 60
MIN_CORRELATION = 0.5
MIN_MONTHS_A_YEAR = 6
NEAREST = 12
OUTLIER = 5
SMALLEST_VARIANCE = 0.03**2


@dataclass(frozen=True, eq=False)
class Likeness:
    variance: np.ndarray
    """Of each pair's monthly difference, and infinite for those that share too few months."""
    linked: np.ndarray
    """Whether each pair are neighbours."""

    @classmethod
    def of(cls, anomalies: np.ndarray) -> "Likeness":
        """From the changes between one month and the next, which a break hardly touches."""
        changes = np.diff(anomalies, axis=0)
        present, changes = np.isfinite(changes).astype(float), np.nan_to_num(changes)
        squares = (changes**2).T @ present
        squares += squares.T
        products, months = 2 * changes.T @ changes, present.T @ present
        known = months >= MIN_SHARED_MONTHS
        linked = known & (products > MIN_CORRELATION * squares + SMALLEST_VARIANCE)
        np.fill_diagonal(linked, False)
        squares -= products
        squares /= 2 * months.clip(1)
        squares[~known] = np.inf
        return cls(squares.clip(SMALLEST_VARIANCE, out=squares), linked)

    def neighbours(self, station: int) -> np.ndarray:
        """The most alike first."""
        others = np.flatnonzero(self.linked[station])
        return others[self.variance[station, others].round(9).argsort(kind="stable")]


def less_normals(values: np.ndarray) -> np.ndarray:
    """`values` has a row a month, in whole years, and a column a station."""
    return values - np.tile(
        _mean(values.reshape(-1, 12, values.shape[1]), 0), (len(values) // 12, 1)
    )


def annual_anomalies(values: np.ndarray) -> tuple[np.ndarray, Likeness]:
    """Years by stations. Neighbours stand in for months that are missing or wild."""
    anomalies = less_normals(values)
    likeness = Likeness.of(anomalies)
    size = values.shape[1]
    nearest = [likeness.neighbours(n)[:NEAREST] for n in range(size)]
    pairs = np.repeat(np.arange(size), list(map(len, nearest))), np.concatenate(nearest)
    weights = sparse.csr_array((likeness.variance[pairs] ** -2, pairs), (size, size))
    del likeness

    def around() -> np.ndarray:
        total = weights @ np.isfinite(anomalies).T
        return (weights @ np.nan_to_num(anomalies).T / np.where(total > 0, total, np.nan)).T

    # Normals of different periods differ by the warming between them, so bring them into line.
    for _ in range(4):
        departures = anomalies - around()
        anomalies -= 0.7 * np.nan_to_num(departures - less_normals(departures))
    for own, departures in zip(anomalies.T, (anomalies - around()).T):
        if len(months := np.flatnonzero(np.isfinite(departures))):
            usual = ndimage.median_filter(departures[months], 25, mode="mirror")
            distance = abs(departures[months] - usual)
            own[months[distance > OUTLIER * max(1.48 * np.median(distance), 0.05)]] = np.nan
    own, theirs = (monthly.reshape(-1, 12, size) for monthly in (anomalies, around()))
    filled = np.where(np.isfinite(own), own, theirs + _mean(own - theirs, 1)[:, None])
    enough = np.isfinite(own).sum(axis=1) >= MIN_MONTHS_A_YEAR
    return np.where(enough, filled.mean(axis=1), np.nan), Likeness.of(anomalies)


def _mean(values: np.ndarray, axis: int) -> np.ndarray:
    counts = np.isfinite(values).sum(axis)
    return np.nansum(values, axis) / np.where(counts, counts, np.nan)
