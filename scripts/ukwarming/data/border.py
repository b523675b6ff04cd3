"""Whether a position is on land in the UK."""

import numpy as np

from ukwarming.data import land

SHORE_KM, BORDER_KM = 4, 0.5
"""How far outside the outline a position may lie: the outline cuts off headlands and islets."""


def near_ireland(latitude: float, longitude: float) -> bool:
    """Whether the outline there is a land border, and not a shore."""
    return 54 < latitude < 55.3 and longitude < (-6.15 if latitude < 54.5 else -6.97)


def in_uk(latitude: float, longitude: float) -> bool:
    if not (49 < latitude < 62 and -10 < longitude < 3):
        return False
    here = land.project(np.array([[longitude, latitude]]))
    rings = [(land.project(ring) - here) @ [1, 1j] for ring in land.coast()]
    start, end = np.concatenate(rings), np.concatenate([np.roll(ring, 1) for ring in rings])
    side = end - start
    along = (-start * side.conj()).real / (abs(side) ** 2).clip(1e-9)
    distance = abs(start + along.clip(0, 1) * side).min()
    inside = abs(np.angle(end * start.conj()).sum()) > np.pi  # the outline winds around it
    return bool(inside or distance < (BORDER_KM if near_ireland(latitude, longitude) else SHORE_KM))
