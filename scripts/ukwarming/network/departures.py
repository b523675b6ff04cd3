"""Each station's years less what its neighbours predict, scaled so that weather leaves unit noise.

A station is predicted, by kriging, from those before it in the network's order. That makes the
departures independent, and their matrix a sparse root of the precision (Vecchia's approximation).
"""

import numpy as np
from scipy import sparse

from ukwarming.network.likeness import NEAREST, SMALLEST_VARIANCE, Likeness

LOCAL_SHARE = 0.3
PERSISTENCE = 2.5
SLOPE_PER_KM = 0.003
PLANE_FROM = 8
POOL = 20


def departures(annual: np.ndarray, likeness: Likeness, positions: np.ndarray) -> sparse.csr_array:
    """The matrix that makes them from the known values of `annual`, taken station by station."""
    present = np.isfinite(annual).T
    cell = present.cumsum().reshape(present.shape) - 1
    values = annual.T[present]
    neighbours = [likeness.neighbours(n)[:] for n in range(len(present))]
    local = np.array(
        [likeness.variance[n, near[:3]].max(initial=0) for n, near in enumerate(neighbours)]
    )
    blocks = []
    for n, near in enumerate(neighbours):
        near = near[near < n]
        reporting = present[near][:, present[n]].T
        years, reporting = np.flatnonzero(present[n])[reporting.any(1)], reporting[reporting.any(1)]
        if not len(years):
            continue
        best = np.argsort(~reporting, axis=1, kind="stable")[:, :NEAREST]
        used, others = np.take_along_axis(reporting, best, axis=1), near[best]
        new = np.r_[True, np.diff(np.where(used, others, -1), axis=0).any(axis=1)]
        weights, weather, slope = _krige(
            n,
            others[new],
            used[new],
            likeness.variance,
            LOCAL_SHARE * local,
            positions,
            present[neighbours[n]][:, years[new]].sum(0),
        )
        weights, weather, slope = (part[new.cumsum() - 1] for part in (weights, weather, slope))
        entries = np.c_[np.ones(len(years)), -weights]
        columns = np.c_[cell[n, years], cell[others, years[:, None]].clip(0)]
        changes = np.diff((entries * values[columns]).sum(axis=1) / weather**0.5)
        seen = (np.median(abs(changes)) / 0.954) ** 2 if len(changes) else 0
        scale = (len(changes) * seen + POOL / 8) / (len(changes) + POOL)
        entries /= np.sqrt(PERSISTENCE * scale * weather + slope)[:, None]
        starts = np.arange(len(years) + 1) * entries.shape[1]
        blocks.append(
            sparse.csr_array((entries.ravel(), columns.ravel(), starts), (len(years), len(values)))
        )
    matrix = sparse.vstack(blocks, format="csr")
    matrix.eliminate_zeros()
    return matrix


def _krige(
    station: int,
    others: np.ndarray,
    used: np.ndarray,
    variance: np.ndarray,
    local: np.ndarray,
    positions: np.ndarray,
    count: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Weights for each row of `others`, and the variance that they leave."""
    own, between = variance[station, others], variance[others[:, :, None], others[:, None]]
    between = np.where(np.isfinite(between), between, np.maximum(own[:, None], own[..., None]))
    eye = np.eye(others.shape[1])
    both = used[:, None] & used[..., None]
    shared = (own[:, None] + own[..., None] - between * (1 - eye)) / 2 * both
    # Pairs are measured over different years, so together they may be impossible.
    sizes, axes = np.linalg.eigh(shared)
    shared = axes * sizes.clip(SMALLEST_VARIANCE)[:, None] @ axes.mT
    shared += local[station] * both + local[others][:, None] * eye
    away = np.nan_to_num(positions[others] - positions[station]) * used[..., None]
    plane = SLOPE_PER_KM**2 * away @ away.mT * (count >= PLANE_FROM)[:, None, None]
    weights = (
        np.linalg.solve(shared + plane * 8 / PERSISTENCE, used[..., None].astype(float))[..., 0]
        * used
    )
    weights /= weights.sum(axis=1, keepdims=True)
    weather, slope = (np.einsum("ri,rij,rj->r", weights, m, weights) for m in (shared, plane))
    return weights, weather, slope
