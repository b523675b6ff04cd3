"""Decide what the `focus` setting names: a station, a joint series, or a place between stations.

`check_before_download` refuses what cannot be any of these. `choose` decides once the stations
are read, which is still before any earlier result is cleared away.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from ukwarming.downloading.catalogue import catalogue, suggest
from ukwarming.errors import CannotFit, InputError
from ukwarming.geography.gazetteer import Place, find_place, places_named, with_note
from ukwarming.geography.positions import Position, hint_at_slip, read_position
from ukwarming.months import year_of
from ukwarming.names import JOINT_NAMES, UK, collision_key, id_from_name
from ukwarming.network.interpolation import Interpolator
from ukwarming.network.regions import find_regions, region_named
from ukwarming.network.roster import Roster
from ukwarming.station import Station

DEFAULT_STATION = "cambridge"
STATION_PREFIX = "station:"
SAME_PLACE_KM = 30
"""A station this close to a town or position belongs to it."""
SMALLEST_TOWN = 1_000
"""A hamlet such as Ringway is known for its station, so its name goes on meaning the station."""
_OTHER_NAMES_OF_UK = ("unitedkingdom", "theunitedkingdom")


def check_before_download(text: str | None, offered_ids: Collection[str]) -> None:
    """Refuse a focus that could not be right, whatever the stations' files turn out to hold.

    Parameters
    ----------
    text
        The `focus` setting.
    offered_ids
        The id of every station that the source offers, whether or not this run uses it.

    Raises
    ------
    InputError
        If the text names no station, joint series or place.
    """
    if not text:
        return
    with _errors_name_the_setting():
        if _series_named(text, offered_ids):
            return
        may_be_abroad = not set(offered_ids) <= set(catalogue())
        if not (may_be_abroad and read_position(text)):
            find_place(text, [*offered_ids, *JOINT_NAMES])


def choose(text: str | None, stations: Roster, known: Collection[str]) -> tuple[str, Place | None]:
    """Decide what the report is about.

    A name that is both a station's and a town's means the town, unless the station still reports
    or the other stations cannot estimate the town. "station:southampton" is always the station.

    Parameters
    ----------
    text
        The `focus` setting. Without one, the focus is Cambridge or else the first station.
    stations
        The run's stations by id, already cut short by `until`.
    known
        Every id that the source offers, including those that this run leaves out.

    Returns
    -------
    id : str
        The id of a station or a joint series, or of a place. A place never has a station's id.
    place : Place or None
        None for a station or a joint series.

    Raises
    ------
    InputError
        If the text names nothing, or something that these stations cannot estimate.

    Examples
    --------
    >>> choose("Southampton", stations, known=stations)[0]  # doctest: +SKIP
    'southampton_town'
    """
    if not text:
        return DEFAULT_STATION if DEFAULT_STATION in stations else next(iter(stations)), None
    with _errors_name_the_setting():
        station_ids = [*known, *stations]
        series_id = _series_named(text, station_ids)
        if series_id is None:
            place = _place_named(text, stations)
            _check_can_estimate(place, stations)
        elif series_id in JOINT_NAMES and series_id not in stations:
            _check_can_join(series_id, stations)
            return series_id, None
        elif town := _town_in_place_of(series_id, text, stations):
            place = town
        elif series_id in stations:
            return series_id, None
        else:
            raise InputError(f"{text!r} is left out by stations, exclude or until")
    place = _with_distinct_id(place, station_ids)
    return place.id, place


@contextmanager
def _errors_name_the_setting() -> Iterator[None]:
    try:
        yield
    except (InputError, CannotFit) as error:
        raise InputError(f"focus: {error}") from None


def _series_named(text: str, station_ids: Collection[str]) -> str | None:
    """The id of the station or joint series that the text names, if it names one."""
    if text in station_ids:
        return text
    stations_by_key = {id_from_name(id_): id_ for id_ in station_ids}
    if _asks_for_station(text):
        name = text.partition(":")[2].strip()
        if station_id := name if name in station_ids else stations_by_key.get(id_from_name(name)):
            return station_id
        raise InputError(f"there is no station {name!r}. {suggest(name, station_ids)}")
    joint_by_key = dict.fromkeys(_OTHER_NAMES_OF_UK, UK)
    for id_, name in JOINT_NAMES.items():
        joint_by_key |= {id_from_name(id_): id_, id_from_name(name): id_}
    return (joint_by_key | stations_by_key).get(id_from_name(text))


def _asks_for_station(text: str) -> bool:
    return "".join(text.split()).lower().startswith(STATION_PREFIX)


def _town_in_place_of(station_id: str, text: str, stations: Roster) -> Place | None:
    """The town that a station's name should be taken to mean, or None if it means the station."""
    station = stations.get(station_id)
    newest = max(map(_last_month, stations.values()))
    if _asks_for_station(text) or (station and station.still_reports(newest)):
        return None
    towns = [
        place
        for place in places_named(text)
        if place.kind == "town" and place.population >= SMALLEST_TOWN
    ]
    if station and (site := _position_of(station)):
        towns = [town for town in towns if site.km_to(town.position) < SAME_PLACE_KM]
    if not towns:
        return None
    town = with_note(towns[0], towns[1:])
    if station:
        about_station = (
            f"The station of that name has no data after {year_of(_last_month(station))}; "
            f"focus={STATION_PREFIX}{station_id} gives its record."
        )
    else:
        about_station = "The station of that name is left out of this run."
    with suppress(InputError, CannotFit):
        _check_can_estimate(town, stations)
        return replace(town, note=f"{town.note} {about_station}")
    return None


def _last_month(station: Station) -> int:
    """The ordinal of its last month with a temperature. Every station in a run has one."""
    assert station.last_month is not None
    return station.last_month.ordinal


def _position_of(station: Station) -> Position | None:
    if station.latitude is None or station.longitude is None:
        return None
    return Position(station.latitude, station.longitude)


def _place_named(text: str, stations: Roster) -> Place:
    """A place in the UK, or a position abroad among the user's stations there."""
    position = read_position(text)
    if position is None or position.is_in_uk():
        return find_place(text, [*stations, *JOINT_NAMES])
    sites = [
        site
        for station in stations.values()
        if station.kind == "station" and (site := _position_of(station))
    ]
    sites_abroad = [site for site in sites if not site.is_in_uk()]
    if not sites_abroad:
        # With the UK's stations alone, such a position is most likely a slip, which this explains.
        return find_place(text)
    beside_station = any(position.km_to(site) < SAME_PLACE_KM for site in sites_abroad)
    if beside_station or position.is_surrounded_by(sites):
        return Place.at(position)
    raise InputError(
        f"the position {text} is not on land in the UK, and the stations do not surround it."
        + hint_at_slip(position, lambda other: other.is_in_uk() or other.is_surrounded_by(sites))
    )


def _check_can_estimate(place: Place, stations: Roster) -> None:
    """Raise the error that the later jobs would, if the stations are too few or too far away."""
    Interpolator(stations).weights(place.latitude, place.longitude)


def _check_can_join(joint_id: str, stations: Roster) -> None:
    """Raise the error that the later jobs would, if the region has too few stations."""
    region_named(joint_id, *find_regions(stations))


def _with_distinct_id(place: Place, station_ids: Iterable[str]) -> Place:
    """The place, with its kind added to its id if a station has that id: southampton_town."""
    taken = set(map(collision_key, station_ids))
    while collision_key(place.id) in taken:
        place = replace(place, id=f"{place.id}_{place.kind}")
    return place
