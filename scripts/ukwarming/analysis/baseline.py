"""The one baseline that a whole run is measured from. See docs/baseline.md."""

from contextlib import suppress

from ukwarming import defaults
from ukwarming.analysis.series_data import recorded_series
from ukwarming.errors import CannotFit, InputError
from ukwarming.models.series import Monthly, Years
from ukwarming.network.joint import uk_temperature
from ukwarming.network.roster import Roster
from ukwarming.variables import TMEAN


def choose_baseline(stations: Roster, asked: Years) -> Years:
    """The years asked for, if the data reach them.

    Otherwise the default gives way to the first decades of the earliest record, and any other
    baseline is refused with an InputError that names the nearest one that would work.
    """
    # Regions and reanalyses cannot bridge a station, so they count only if there is no station.
    records = [station for station in stations.values() if station.kind == "station"]
    series = [recorded_series(station)[TMEAN.name] for station in records or stations.values()]
    # Where there is a UK series, it must cover a baseline that the user chose.
    if asked != defaults.BASELINE:
        with suppress(CannotFit):
            series = [uk_temperature(stations)]
    if any(each.baseline_part(asked) for each in series):
        return asked
    if asked == defaults.BASELINE:
        return min(series, key=lambda each: each.index[0]).baseline_years(asked)
    raise InputError(
        "baseline: the data do not reach {}-{}. ".format(*asked) + _advice(series, asked)
    )


def _advice(series: list[Monthly], asked: Years) -> str:
    """A sentence that names a baseline of the same length which some series covers."""
    length = asked[1] - asked[0] + 1
    first, last = min(each.year[0] for each in series), max(each.year[-1] for each in series)
    candidates = [(year, year + length - 1) for year in range(first, last - length + 2)]
    too_late = asked[0] > first and asked[1] > last
    for years in reversed(candidates) if too_late else candidates:
        if any(each.baseline_part(years) for each in series):
            which = "latest" if too_late else "earliest"
            return f"The {which} {length} years that they do reach are {years[0]}-{years[1]}"
    return f"They run from {first} to {last}, and no {length} years of them are complete enough"
