"""The workflow's tables about many stations, as DataFrames for use from Python."""

from collections.abc import Iterable
from numbers import Integral

import pandas as pd

from ukwarming.analysis.regional import Network
from ukwarming.analysis.surroundings import Surroundings
from ukwarming.defaults import BASELINE, SINCE
from ukwarming.errors import CannotFit, InputError
from ukwarming.models.series import Years, with_errors
from ukwarming.names import UK
from ukwarming.network.roster import Roster
from ukwarming.results.csv_text import to_frame
from ukwarming.results.tables import Comparison, LeftOut, UkSeries
from ukwarming.results.whole_run import AnalysisSettings
from ukwarming.station import Station, checked_stations, month_index
from ukwarming.variables import TEMPERATURES, TMEAN


def uk_series(stations: Iterable[Station], baseline: Years = BASELINE) -> pd.DataFrame:
    """Join the stations into one monthly series for the UK.

    Parameters
    ----------
    stations
        At least five UK stations with positions, spread over the country, adjusted or not.
    baseline
        The first and last years that anomalies are measured from. If no station covers them, the
        series' own first decades are used, with a warning.

    Returns
    -------
    pandas.DataFrame
        By month: `tmean`, `tmax` and `tmin` in °C from the baseline, and the number of `stations`
        reporting. A fit to a column allows for the error of any adjustment.

    Examples
    --------
    >>> uk = uk_series(adjust(read_stations("demo")))
    >>> fit_linear(uk["tmean"].loc["1980":]).rate
    """
    network = _network(stations, SINCE, baseline)
    uk = network.joint_series(network.region(UK), TEMPERATURES)
    if not uk.info.bridged:
        uk.adjusted[TMEAN.name].warn_unless_covered(baseline)
    table = to_frame(UkSeries, [network.uk_series(uk)])
    table.index = month_index(table["year"].to_numpy(), table["month"].to_numpy())
    temperatures = {name: uk.anomalies(name) for name in TEMPERATURES if name in uk.adjusted}
    return with_errors(table[[*TEMPERATURES, "stations"]], temperatures)


def compare(stations: Iterable[Station], since: int = SINCE) -> pd.DataFrame:
    """Compare each station's rate with the UK's or, if they do not cover it, with their average.

    Parameters
    ----------
    stations
        Two or more. Adjusted stations are compared both as adjusted and as recorded.
    since
        The first year. A station needs 90% of the months from then on.

    Returns
    -------
    pandas.DataFrame
        The columns of comparison.csv, with a row for each station and temperature. Rates are in
        °C per decade.

    Examples
    --------
    >>> compare(adjust(read_stations("demo"))).query("variable == 'tmean'")
    """
    if not isinstance(since, Integral):
        raise InputError(f"since must be a year, not {since!r}")
    network = _network(stations, since, BASELINE)
    if not network.regions:
        raise CannotFit("a comparison needs at least two stations")
    comparisons, _ = network.compare_stations(
        network.joint_series(network.regions[0], TEMPERATURES)
    )
    tmean = list(comparisons[TMEAN.name].values())
    left_out = [row for row in tmean if isinstance(row, LeftOut)]
    if len(left_out) == len(tmean):
        raise CannotFit(left_out[-1].reason)
    return to_frame(
        Comparison, [row for rows in comparisons.values() for row in rows.values() if row]
    )


def _network(stations: Iterable[Station], since: int, baseline: Years) -> Network:
    given = [station for station in checked_stations(stations) if len(station.observed)]
    if not given:
        raise CannotFit("there is no station with a monthly mean temperature")
    newest = max(station.observed[-1] for station in given).ordinal
    settings = AnalysisSettings(newest, since, baseline=baseline)
    no_globe = LeftOut(UK, "globe", "", "", "no global temperature was given")
    return Network(Surroundings(settings, no_globe, Roster.of(given)))
