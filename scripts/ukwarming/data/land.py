"""The UK's coastline and a grid of its land, from Natural Earth (see tools/cut_coastline.py)."""

import json
from functools import cache
from pathlib import Path

import numpy as np

KM_PER_DEGREE = 111.2


@cache
def _land() -> dict[str, list]:
    return json.loads(Path(__file__).with_name("land.json").read_text())


def coast() -> list[np.ndarray]:
    """Longitude and latitude around each island."""
    return [np.array(ring) for ring in _land()["coast"]]


@cache
def cells() -> np.ndarray:
    """Longitude and latitude of the land, on a grid of about 8 km."""
    return np.array(_land()["cells"])


def project(points: np.ndarray) -> np.ndarray:
    """Longitude and latitude to km east and north, in a sinusoidal projection about 3° W."""
    east = ((points[:, 0] + 183) % 360 - 180) * np.cos(np.radians(points[:, 1]))
    return KM_PER_DEGREE * np.column_stack([east, points[:, 1]])
