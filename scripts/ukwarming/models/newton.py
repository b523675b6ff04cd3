"""Newton's method in two dimensions, whose last Hessian is also the Laplace approximation."""

from collections.abc import Callable
from functools import partial

import numpy as np

CLOSE = 0.05
_H = 1e-3
_PROBES = _H * np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1)])


def _powers(offsets: np.ndarray) -> np.ndarray:
    x, y = offsets.T
    return np.array([x**0, x, y, x * x / 2, x * y, y * y / 2]).T


_TO_DERIVATIVES = np.linalg.inv(_powers(_PROBES))


def minimise(
    terms: Callable[[np.ndarray], np.ndarray], point: np.ndarray, flattest: float
) -> tuple[np.ndarray, np.ndarray, Callable[[np.ndarray], np.ndarray]]:
    """Where the first of the `terms` is least, and the axes of one standard deviation about it.

    The function that it also gives has all the terms at points near there, from their quadratics.
    """
    probed = terms(point + _PROBES)
    for _ in range(50):
        derivatives = _TO_DERIVATIVES @ (probed - probed[0])
        derivatives[0] = probed[0]
        near = partial(_quadratic, point, derivatives)
        curvature, axes = np.linalg.eigh(derivatives[[[3, 4], [4, 5]], 0])
        curvature = abs(curvature).clip(flattest)
        step = -axes @ (axes.T @ derivatives[1:3, 0] / curvature)
        step /= max(1, abs(step).max())
        while abs(step).max() > CLOSE:
            if (probed := terms(point + step + _PROBES))[0, 0] < derivatives[0, 0]:
                break
            step /= 2
        point = point + step
        if abs(step).max() <= CLOSE:
            break
    return point, axes / np.sqrt(curvature), near


def _quadratic(centre: np.ndarray, derivatives: np.ndarray, points: np.ndarray) -> np.ndarray:
    return _powers(points - centre) @ derivatives
