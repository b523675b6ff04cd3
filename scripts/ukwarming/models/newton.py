"""Newton's method for the two parameters of the noise, with derivatives by finite differences.

A general optimiser would take several times as many evaluations. The last Hessian also gives the
parameters' uncertainty, which is the Laplace approximation.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

MAX_STEPS = 50
LONGEST_STEP = 1
CLOSE_RIVAL = 3
"""A later start is followed up only if its cost is less than this above the best minimum's."""
CLEARLY_LOWER = 1
"""Its minimum must then be lower by this. Ordinary weather has near ties, which mean nothing."""
PROBES = 1e-3 * np.array([(0, 0), (1, 0), (0, 1), (-1, 0), (0, -1), (1, 1)])
"""Six offsets from a point, which are enough to fix a quadratic about it."""


def _taylor_terms(offsets: np.ndarray) -> np.ndarray:
    """For each offset, the terms whose coefficients are f, f_x, f_y, f_xx, f_xy and f_yy."""
    x, y = offsets.T
    return np.array([np.ones(len(x)), x, y, x * x / 2, x * y, y * y / 2]).T


PROBES_TO_DERIVATIVES = np.linalg.inv(_taylor_terms(PROBES))


@dataclass(frozen=True, eq=False)
class Minimum:
    """Where a cost is least, and how it and its companions vary near there."""

    point: np.ndarray
    axes: np.ndarray
    """Two columns: the axes of the ellipse of one standard deviation about the point."""
    last_probed: np.ndarray
    derivatives: np.ndarray
    """At `last_probed`, with a row for each Taylor term and a column for each quantity."""

    def quantities_at(self, points: np.ndarray) -> np.ndarray:
        """What the function would give at points nearby, from its quadratic approximation."""
        return _taylor_terms(points - self.last_probed) @ self.derivatives

    @property
    def cost(self) -> float:
        return self.quantities_at(self.point[None])[0, 0]


def minimise(
    function: Callable[[np.ndarray], np.ndarray],
    starts: Sequence[np.ndarray],
    last_step: float,
    least_curvature: float,
) -> Minimum:
    """Minimise a cost, which should be minus the log of a probability.

    Parameters
    ----------
    function
        It takes points as rows, and gives a row for each. The first column is the cost. Any
        others are quantities that are wanted near the minimum.
    starts
        The points to start from, with the likeliest first. A later one must do clearly better.
    last_step
        A step this short is the last. The error left after it is about its square.
    least_curvature
        The cost is taken to curve upwards by at least this, so that every step goes downhill.
    """
    best = _descend(function, starts[0], last_step, least_curvature)
    for start in starts[1:]:
        if function(start[None])[0, 0] < best.cost + CLOSE_RIVAL:
            rival = _descend(function, start, last_step, least_curvature)
            if rival.cost < best.cost - CLEARLY_LOWER:
                best = rival
    return best


def _descend(
    function: Callable[[np.ndarray], np.ndarray],
    start: np.ndarray,
    last_step: float,
    least_curvature: float,
) -> Minimum:
    point, probed = start, function(start + PROBES)
    for _ in range(MAX_STEPS):
        # Differences are taken first, since the values are large and close together.
        derivatives = PROBES_TO_DERIVATIVES @ (probed - probed[0])
        derivatives[0] = probed[0]
        cost, f_x, f_y, f_xx, f_xy, f_yy = derivatives[:, 0]
        curvatures, directions = np.linalg.eigh([[f_xx, f_xy], [f_xy, f_yy]])
        curvatures = np.maximum(abs(curvatures), least_curvature)
        step = -directions @ (directions.T @ [f_x, f_y] / curvatures)
        step /= max(1, abs(step).max() / LONGEST_STEP)

        # Halve the step until it lowers the cost.
        while abs(step).max() > last_step:
            probed = function(point + step + PROBES)
            if probed[0, 0] < cost:
                break
            step /= 2
        last_probed, point = point, point + step
        if abs(step).max() <= last_step:
            break
    return Minimum(point, directions / np.sqrt(curvatures), last_probed, derivatives)
