"""The local line: a straight line through the years near one date, the nearest counting most."""

import numpy as np

from ukwarming.models.trends import MIN_YEARS

WINDOW_YEARS = 42
"""Centred on the date where the record allows. Mid-record, it is as steady as a 30-year mean."""
CURVE_POINTS = 30


def nearness(time: np.ndarray, dates: np.ndarray) -> np.ndarray:
    """Tricube weights on the observations, a row for each date.

    Beside a long gap the window widens, so that ten years of data always count.
    """
    years = np.unique(time // 1) + time[-1] % 1
    tenth = np.sort(abs(years - dates[:, None]))[:, :MIN_YEARS][:, -1]
    from_an_end = np.minimum(dates - time[0], time[-1] - dates).clip(0, WINDOW_YEARS / 2)
    reach = np.maximum(WINDOW_YEARS - from_an_end, 1.5 * tenth)
    far = np.minimum(abs(time - dates[:, None]) / reach[:, None], 1)
    near = 1 - far * far * far
    return near * near * near


def smoother(time: np.ndarray, dates: np.ndarray) -> np.ndarray:
    """The weights that turn observations into the local line's value, a row for each date."""
    near = nearness(time, dates)
    near /= near.sum(axis=1, keepdims=True)
    centre = near @ time
    offset = time - centre[:, None]
    slope = near * offset
    return near + slope * ((dates - centre) / (slope * offset).sum(axis=1))[:, None]
