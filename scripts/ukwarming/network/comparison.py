"""One series against another, month by month, so that the weather they share cancels."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import false_discovery_control

from ukwarming.models import trends
from ukwarming.models.estimates import Estimate
from ukwarming.models.series import Monthly


@dataclass(frozen=True, eq=False)
class Pairing:
    difference: Monthly
    """In the months that both series have, without a seasonal cycle."""
    rate: Estimate


def pair(series: Monthly, other: Monthly) -> Pairing:
    _, own, theirs = np.intersect1d(series.index, other.index, True, return_indices=True)
    difference = replace(series.where(own), values=series.values[own] - other.values[theirs])
    difference = difference.less(difference.normals())
    return Pairing(difference, trends.straight_line(difference, harmonics=0).estimate("rate"))


def q_values(p_values: list[float]) -> np.ndarray:
    """Benjamini and Hochberg's false discovery rates, for a test made at many stations."""
    return np.atleast_1d(false_discovery_control(np.array(p_values, dtype=float)))
