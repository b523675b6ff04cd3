"""The lead chart, for the focus: a station, a joint series or a place."""

from ukwarming.analysis.results import Results
from ukwarming.figures.per_station import stations
from ukwarming.figures.plot import Plot


def plot(results: Results) -> Plot:
    return stations.plot(results.own)
