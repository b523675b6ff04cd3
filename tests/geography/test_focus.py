"""What the `focus` setting is taken to mean."""

from dataclasses import replace

import pandas as pd
import pytest

from support import shared
from ukwarming import InputError, read_stations, simulate
from ukwarming.downloading.catalogue import catalogue
from ukwarming.jobs.choose_focus import check_before_download, choose
from ukwarming.network.roster import Roster

SOUTHAMPTON = {"id": "southampton", "latitude": 50.9, "longitude": -1.41}


@pytest.fixture(scope="module")
def network():
    return list(simulate.network(12, moved=0))


def focus(text, stations, left_out=()):
    """The id that the text is taken to mean, and its Place if it is no station or joint series."""
    by_id = {station.id: station for station in stations}
    return choose(text, Roster.of(by_id.values()), [*by_id, *left_out])


def until(month, stations):
    return [station.until(pd.Period(month)) for station in stations]


def with_station(network, last_month, **site):
    """The network, with its first station moved, renamed and cut short."""
    return [replace(network[0].until(pd.Period(last_month)), **site), *network[1:]]


def test_a_closed_station_gives_way_to_its_town(network):
    stations = with_station(network, "2000-03", closed=True, **SOUTHAMPTON)
    id_, place = focus("Southampton", stations)
    assert (id_, place.id, place.name) == ("southampton_town", "southampton_town", "Southampton")
    assert "no data after 2000; focus=station:southampton" in place.note
    for text in "station:southampton", "Station: Southampton":
        assert focus(text, stations) == ("southampton", None)


@pytest.mark.parametrize(
    ("last_month", "closed", "run_ends", "expected"),
    [
        ("2018-12", False, "2020-12", "southampton"),
        ("2018-11", False, "2020-12", "southampton_town"),
        ("2020-06", True, "2020-12", "southampton_town"),
        ("2000-03", True, "1995-12", "southampton"),
    ],
)
def test_a_station_keeps_its_name_while_it_reports(network, last_month, closed, run_ends, expected):
    stations = with_station(network, last_month, closed=closed, **SOUTHAMPTON)
    assert focus("southampton", until(run_ends, stations))[0] == expected


def test_the_station_serves_when_the_town_cannot_be_estimated(network):
    stations = with_station(network, "2000-03", closed=True, **SOUTHAMPTON)
    assert focus("Southampton", stations[:2]) == ("southampton", None)


def test_a_closed_station_gives_way_only_to_the_town_that_it_is_in(network):
    on_wight = with_station(network, "2000-03", id="Newport", latitude=50.7, longitude=-1.3)
    assert focus("Newport", on_wight)[0] == "newport2"
    in_oregon = with_station(network, "2000-03", id="Newport", latitude=44.6, longitude=-124.1)
    assert focus("Newport", in_oregon) == ("Newport", None)


def test_a_town_can_be_asked_for_beside_its_open_station(network):
    stations = [replace(network[0], **SOUTHAMPTON), *network[1:]]
    assert focus("Southampton", stations) == ("southampton", None)
    assert focus("Southampton, Hampshire", stations)[0] == "southampton_town"


def test_a_station_that_is_left_out_gives_its_town_or_an_error(network):
    assert "left out" in focus("Oxford", network, left_out=["oxford"])[1].note
    for text in "station:oxford", "heathrow":
        with pytest.raises(InputError, match="is left out"):
            focus(text, network, left_out=["oxford", "heathrow"])


def test_a_position_never_takes_a_stations_id(network):
    stations = [replace(network[0], id="Place"), *network[1:]]
    assert focus("53.8,-1.55", stations)[0] == "place_position"


@pytest.mark.parametrize("text", ["uk", "the UK", "The United Kingdom"])
def test_the_uk_is_a_joint_series(network, text):
    assert focus(text, network) == ("uk", None)


def test_a_position_abroad_needs_stations_around_it(network):
    corners = [(47.5, 1.0), (47.5, 4.0), (49.8, 1.0), (49.8, 4.0)]
    french = [
        replace(station, latitude=latitude, longitude=longitude, nation=None)
        for station, (latitude, longitude) in zip(network, corners)
    ]
    assert focus("48.85,2.35", french)[1].name == "48.85° N, 2.35° E"
    assert focus("47.4,1.0", french)[0] == "place"
    with pytest.raises(InputError, match="do not surround it"):
        focus("46.5,2.35", french)
    with pytest.raises(InputError, match=r"Latitude comes first: did you mean 48\.85,2\.35"):
        focus("2.35,48.85", french)


def test_with_the_uks_stations_a_position_at_sea_is_a_slip(network):
    with pytest.raises(InputError, match="West is negative"):
        focus("53.4,1.0", network)


@pytest.mark.parametrize(
    "text",
    [None, "Oxford", "Ross-on-Wye", "station:ringway", "the UK", "Powys", "CB2", "53.8 -1.55"],
)
def test_the_early_check_passes_what_choose_accepts(real_stations, text):
    check_before_download(text, catalogue())
    assert focus(text, real_stations)[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hethrow", "Did you mean heathrow"),
        ("station:leeds", "there is no station 'leeds'"),
        ("station:", "there is no station ''"),
        ("BT1 5GS", "Northern Ireland"),
        ("-1.55,53.8", "Latitude comes first"),
        ("48.85,2.35", "not on land in the UK"),
    ],
)
def test_the_early_check_refuses_what_cannot_be_right(text, message):
    with pytest.raises(InputError, match=f"^focus: .*{message}"):
        check_before_download(text, catalogue())


def test_the_early_check_allows_for_unlisted_stations_abroad():
    assert check_before_download("48.85,2.35", [*catalogue(), "orly"]) is None


@pytest.fixture(scope="module")
def real_stations():
    return read_stations(shared("data/stations-2025-09"))


def test_of_the_met_offices_stations_only_closed_ones_in_towns_give_way(real_stations):
    chosen = {station.id: focus(station.id, real_stations)[0] for station in real_stations}
    changed = {asked: given for asked, given in chosen.items() if asked != given}
    assert changed == {
        id_: f"{id_}_town" for id_ in ("lowestoft", "nairn", "paisley", "southampton")
    }


def test_the_met_offices_stations_do_not_reach_abroad(real_stations):
    with pytest.raises(InputError, match=r"not on land in the UK\.$"):
        focus("53.35,-6.26", real_stations)
