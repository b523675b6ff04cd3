"""A station against the stations whose weather is most like its own."""

from dataclasses import dataclass

import numpy as np

from ukwarming.errors import CannotFit
from ukwarming.models.series import Monthly
from ukwarming.network.joint import linked, two_way
from ukwarming.network.panel import Panel

CONSIDERED, CHOSEN, FEWEST = 40, 6, 2
MIN_CORRELATION = 0.7
MIN_SHARED_MONTHS = 120


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    ids: list[str]
    difference: Monthly
    """The station less its neighbours, without a seasonal cycle."""
    pairs: np.ndarray
    """The station less each neighbour, in the same months."""


def anomalies(panel: Panel, variable: str) -> np.ndarray:
    """Stations by months, each from its own normals."""
    columns = panel.values[variable].T
    return np.array([own - panel.series(own).normals()[panel.index % 12] for own in columns])


def neighbourhood(panel: Panel, anomaly: np.ndarray, station: int) -> Neighbourhood:
    """Neighbours are ranked by the correlation of monthly changes, which a step barely alters."""
    distances = np.hypot(*(panel.positions - panel.positions[station]).T)
    distances = np.nan_to_num(distances, nan=1e6)
    distances[station] = np.inf
    near = distances.argsort(kind="stable")[: min(CONSIDERED, len(distances) - 1)]
    months = np.flatnonzero(np.isfinite(anomaly[station]))
    own, others = anomaly[station, months], anomaly[near][:, months]
    correlation = _correlations(np.diff(own), np.diff(others))
    ranked = [
        n for n in np.argsort(-correlation, kind="stable") if correlation[n] > MIN_CORRELATION
    ]

    chosen: list[int] = []
    cover = np.zeros(len(months), dtype=int)
    for n in ranked:
        # Beyond the best few, take a neighbour only for years in which those are mostly absent.
        if len(chosen) < CHOSEN or np.isfinite(others[n, cover < CHOSEN / 2]).sum() >= 24:
            chosen.append(n)
            cover += np.isfinite(others[n])
    if (cover >= FEWEST).sum() < MIN_SHARED_MONTHS:
        raise CannotFit(f"it has fewer than {FEWEST} well-correlated neighbours for ten years")
    pairs = (own - others[chosen]).T
    used = linked(np.isfinite(pairs) & (cover >= FEWEST)[:, None])
    shared, _ = two_way(pairs[used], np.isfinite(pairs[used]) * correlation[chosen] ** 2)
    difference = Monthly(panel.index[months[used]], shared)
    ids = [panel.ids[n] for n in near[chosen]]
    return Neighbourhood(ids, difference.less(difference.normals()), pairs[used])


def _correlations(own: np.ndarray, others: np.ndarray) -> np.ndarray:
    shared = np.isfinite(others)
    others = np.where(shared, others, 0)
    scale = np.sqrt((shared @ own**2) * (others**2).sum(axis=1)).clip(1e-12)
    return np.where(shared.sum(axis=1) >= MIN_SHARED_MONTHS, others @ own / scale, 0)
