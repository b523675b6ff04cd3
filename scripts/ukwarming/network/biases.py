"""Every station's bias, constant between unknown breaks, by Gibbs sampling."""

from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.linalg.blas import dtrsv
from scipy.sparse.linalg import cg

YEARS_BETWEEN_BREAKS = 25
LEVEL_SD = 0.6
COOLING, DRAWS = 15, 60


def sample_biases(
    values: np.ndarray,
    departures: sparse.csr_array,
    waits: list[np.ndarray],
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """The mean bias of each value, and a column for each draw of them.

    `waits` has, for each station, the years from each value to the next: infinite across a move.
    """
    precision = (departures.T @ departures).tocsr()
    own = precision.diagonal()
    edges = np.cumsum([0, *(len(wait) + 1 for wait in waits)])
    spans = [slice(*pair) for pair in pairwise(edges)]
    rows = [precision[span] for span in spans]
    pull = precision @ values
    bias, starts = np.zeros(len(values)), np.zeros(len(values), dtype=bool)
    mean, draws = np.zeros(len(values)), np.empty((len(values), DRAWS), np.float32)
    for sweep in range(-COOLING, DRAWS):
        trust = min(1, 20 ** ((sweep + 4) / COOLING))
        for span, row, wait in zip(spans, rows, waits):
            evidence = pull[span] - row @ bias + own[span] * bias[span]
            expected, bias[span], starts[span] = _draw_breaks(
                trust * evidence, trust * own[span], wait, rng
            )
            if sweep >= 0:
                mean[span] += expected / DRAWS
        bias = _draw_levels(values, departures * trust**0.5, starts, rng)
        if sweep >= 0:
            draws[:, sweep] = bias
    return mean, draws


def _draw_breaks(
    evidence: np.ndarray, weight: np.ndarray, wait: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    size = len(weight)
    hazard = (wait / YEARS_BETWEEN_BREAKS).clip(max=12)
    odds = np.concatenate([[1], np.expm1(hazard), [1]])
    running = np.zeros((3, size + 1))
    running[:, 1:] = weight, evidence, evidence**2 / (2 * weight + 1e-9) - 0.3
    running[2, 1:-1] += hazard
    weights, sums, scores = (row - row[:, None] for row in running.cumsum(axis=1))
    variance = 1 / (abs(weights) + LEVEL_SD**-2)
    level = sums * variance
    chance = np.exp((sums * level / 2 - scores).clip(-150, 150))
    chance *= np.sqrt(variance)
    chance *= odds / -LEVEL_SD
    chance = np.triu(chance, 1)
    first = np.zeros(size + 1)
    first[0] = 1
    before = dtrsv(chance.T, first, lower=1, diag=1)
    after = dtrsv(chance.T, first[::-1], lower=1, trans=1, diag=1)
    weighted = chance * level
    expected = (after * (before @ weighted) - before * (weighted @ after))[:-1].cumsum() / after[0]
    bias, starts, start = np.empty(size), np.zeros(size, dtype=bool), 0
    while start < size:
        shares = -(chance[start] * after).cumsum()
        end = shares.searchsorted(rng.random() * shares[-1], "right")
        bias[start:end] = rng.normal(level[start, end], variance[start, end] ** 0.5)
        starts[start], start = True, end
    return expected, bias, starts


def _draw_levels(
    values: np.ndarray, departures: sparse.csr_array, starts: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """All levels at once: least squares, with noise added to both the data and the prior."""
    stretch, count = starts.cumsum() - 1, starts.sum()
    design = sparse.csr_array((departures.data, stretch[departures.indices], departures.indptr))
    design.resize(design.shape[0], count)
    normal = design.T @ design + sparse.eye_array(count) / LEVEL_SD**2
    target = design.T @ rng.normal(departures @ values) + rng.normal(0, 1 / LEVEL_SD, count)
    levels, _ = cg(normal, target, rtol=1e-8, M=sparse.diags_array(1 / normal.diagonal()))
    return levels[stretch]
