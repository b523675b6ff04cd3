"""Cut a series into the level stretches that fit it best."""

import numpy as np

PENALTY = 20
"""What a cut must save in squared error, in units of the month-to-month variance."""
MOST_CUTS = 6


def best_cuts(values: np.ndarray, allowed: np.ndarray, fixed: np.ndarray, apart: int) -> np.ndarray:
    """The best of the `allowed` positions to cut at besides the `fixed`, by dynamic programming."""
    edges = np.sort(np.concatenate([[0], allowed, fixed, [len(values)]]))
    sums = np.append(0, np.cumsum(values - values.mean()))[edges]
    is_free = np.isin(edges, allowed)
    passed = np.cumsum(~is_free)

    # What a stretch from each edge (columns) to each later one (rows) explains, less its penalty.
    lengths = edges[:, None] - edges
    worth = (sums[:, None] - sums) ** 2 / lengths.clip(1)
    worth -= PENALTY * np.mean(np.diff(values) ** 2) / 2
    too_short = lengths < np.where(is_free[:, None] & is_free, apart, 1)
    skips_a_fixed_cut = (passed - ~is_free)[:, None] > passed
    worth[too_short | skips_a_fixed_cut] = -np.inf
    worth[0, 0] = 0  # so that a path may use fewer stretches

    totals, origins = worth[:, 0], []
    for _ in range(MOST_CUTS + len(fixed)):
        options = totals + worth
        origins.append(options.argmax(axis=1))
        totals = options.max(axis=1)
    path = [len(edges) - 1]
    for origin in reversed(origins):
        path.append(origin[path[-1]])
    return np.intersect1d(edges[path], allowed)
