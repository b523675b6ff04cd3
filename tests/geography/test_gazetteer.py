"""The list of places, and the search for one by name or postcode."""

import re
import sys
from collections import Counter

import pytest

from support import ROOT, execute
from ukwarming import InputError, find_place
from ukwarming.geography.coastline import in_uk
from ukwarming.geography.gazetteer import all_places, large_towns, places_named, search_keys
from ukwarming.geography.positions import Position
from ukwarming.geography.spelling import search_key
from ukwarming.names import JOINT_NAMES


def of_kind(kind):
    return [place for place in all_places() if place.kind == kind]


def test_every_council_is_listed():
    assert Counter(council.nation for council in of_kind("council")) == {
        "England": 296,
        "Scotland": 32,
        "Wales": 22,
        "Northern Ireland": 11,
    }
    in_london = [council for council in of_kind("council") if council.county == "Greater London"]
    assert len(in_london) == 33


def test_england_has_its_ceremonial_counties():
    """There are 48, of which the City of London is counted here in Greater London."""
    counties = {place.county for place in of_kind("council") if place.nation == "England"}
    assert len(counties) == 47
    assert all(find_place(county).nation == "England" for county in counties)


def test_no_northern_irish_postcode_is_shipped():
    districts = of_kind("postcode")
    assert len(districts) > 2_900
    assert not [district for district in districts if district.name.startswith("BT")]


def test_each_id_finds_its_own_place():
    places = all_places()
    assert len({place.id for place in places}) == len(places)
    assert [place.id for place in places if places_named(place.id)[0] != place] == []
    assert not {place.id for place in places} & {"place", *JOINT_NAMES}


def test_each_name_offered_in_a_note_finds_its_place():
    lost = [place.full_name for place in all_places() if place not in places_named(place.full_name)]
    assert lost == []


def test_each_council_is_found_by_its_title():
    for council in of_kind("council"):
        assert find_place(f"{council.name} Council").id == council.id


def test_large_towns_keep_their_ids_and_order():
    towns = large_towns()
    populations = [town.population for town in towns]
    assert populations == sorted(populations, reverse=True)
    assert len(towns) == 648 and populations[-1] > 20_000
    assert {"leeds", "newport", "newport2", "kingstonuponhull"} <= {town.id for town in towns}
    assert [town.id for town in towns if "derry" in town.id] == ["derry"]


def test_councils_counties_and_large_towns_are_on_land():
    places = [*of_kind("council"), *of_kind("county"), *large_towns()]
    assert [place.id for place in places if not in_uk(place.latitude, place.longitude)] == []


def test_a_council_lies_near_the_town_that_it_is_named_for():
    """Councils are placed by the ONS and towns by GeoNames, so each checks the other."""
    towns = {(town.name, town.council): town for town in reversed(large_towns())}
    distances = [
        council.position.km_to(town.position)
        for council in of_kind("council")
        if (town := towns.get((council.name, council.name)))
    ]
    assert len(distances) > 120
    assert sorted(distances)[len(distances) // 2] < 2 and max(distances) < 15


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" Leeds ", "leeds"),
        ("Leeds, UK", "leeds"),
        ("Leeds, West Yorkshire, England, United Kingdom", "leeds"),
        ("City of Leeds", "leeds"),
        ("southampton_town", "southampton"),
        ("newcastle on tyne", "newcastleupontyne"),
        ("newcastle", "newcastleupontyne"),
        ("St. Albans", "stalbans"),
        ("saint albans", "stalbans"),
        ("King’s Lynn", "kingslynn"),
        ("hull", "kingstonuponhull"),
        ("Londonderry", "derry"),
        ("Caerdydd", "cardiff"),
        ("Hay-on-Wye", "hayonwye"),
        ("Hay on Wye Town Council", "hayonwye"),
        ("Clyro", "clyro"),
        ("Henley", "henleyonthames"),
        ("Kingston", "kingstonuponthames"),
        ("Newport, Wales", "newport"),
        ("Newport (Isle of Wight)", "newport2"),
        ("Bangor Wales", "bangor2"),
        ("Bangor, Co. Down", "bangor"),
        ("Leeds City Council", "leedscouncil"),
        ("City of York Council", "yorkcouncil"),
        ("Stockport MBC", "stockportcouncil"),
        ("Royal Borough of Greenwich", "greenwichcouncil"),
        ("Durham County Council", "countydurham"),
        ("Brighton & Hove", "brightonandhove"),
        ("Ynys Mon", "isleofanglesey"),
        ("Western Isles", "naheileanansiar"),
        ("Allerdale", "cumberland"),
        ("LS1 4AP", "ls1"),
        ("ls14ap", "ls1"),
        ("LS14", "ls14"),
        ("LS1 4", "ls1"),
        ("SW1A 1AA", "sw1a"),
        ("SW1", "sw1"),
        ("Civic Hall, Leeds LS1 1UR", "ls1"),
    ],
)
def test_places_are_found_as_people_type_them(text, expected):
    assert find_place(text).id == expected


@pytest.mark.parametrize(
    ("text", "kind", "near"),
    [
        ("Shropshire", "council", (52.7, -2.75)),
        ("Cornwall", "council", (50.35, -4.9)),
        ("Powys", "council", (52.3, -3.4)),
        ("Merton", "council", (51.4, -0.2)),
        ("Westmorland and Furness", "council", (54.3, -2.85)),
        ("Fife", "council", (56.2, -3.2)),
        ("Mid Ulster", "council", (54.6, -6.7)),
        ("Kent", "county", (51.25, 0.75)),
        ("Cumbria", "county", (54.55, -3.05)),
        ("Co Fermanagh", "county", (54.35, -7.6)),
        ("CB2", "postcode", (52.2, 0.1)),
        ("Richmond, Yorkshire", "town", (54.4, -1.7)),
        ("Richmond, Surrey", "town", (51.45, -0.3)),
        ("St Ives, Cornwall", "town", (50.2, -5.5)),
        ("Kington", "town", (52.2, -3.0)),
        ("Wales, Rotherham", "town", (53.35, -1.3)),
    ],
)
def test_places_are_where_they_should_be(text, kind, near):
    place = find_place(text)
    assert place.kind == kind
    assert place.position.km_to(Position(*near)) < 12


def test_a_shared_name_takes_the_largest_and_names_the_others():
    note = find_place("newport").note
    assert note.startswith("This is Newport in Wales, at 51.59° N, 3.00° W, with 161,506 people.")
    assert "could also mean Newport, Isle of Wight; Newport, Shropshire" in note
    assert "could also" not in find_place("leeds").note
    assert "could also mean Hayes, Bromley" in find_place("Hayes").note


def test_an_area_says_how_it_is_placed():
    assert "centre of population" in find_place("Powys").note
    assert "centre of population" in find_place("Kent").note


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Leds", "Did you mean Leeds"),
        ("Machester", "Did you mean Manchester"),
        ("Edinborough", "Did you mean Edinburgh"),
        ("hethrow", "Did you mean heathrow"),
        ("Headingley, Leeds", "or Leeds?"),
        ("Leeds, Scotland", "Did you mean Leeds, West Yorkshire"),
        ("Boston, USA", "no UK place matches all of"),
        ("Oxford Street", "no station or UK place"),
        ("Akrotiri", "no station or UK place"),
        ("Москва", "no station or UK place"),
        ("", "no station or UK place"),
        ("UK", "is not one place"),
        ("Wales", "is not one place"),
        ("BT1 5GS", "Give the town or council instead"),
        ("JE2", "Channel Islands"),
        ("ZZ9 9ZZ", "no postcode district ZZ9"),
        ("a " * 101, "at most 200 characters"),
        (None, "as text"),
    ],
)
def test_what_is_no_place_is_refused_with_help(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        find_place(text, known=["heathrow"])


def test_the_first_place_with_a_key_is_the_one_found():
    """The web page relies on this, since it has only the list and the keys."""
    first_with_key = {key: place for place in all_places()[::-1] for key in search_keys(place)}
    for text in "Stone", "Merton", "Henley", "Leeds", "Leeds City Council", "LS1 4AP":
        assert first_with_key[search_key(text)].id == find_place(text).id


@pytest.mark.parametrize(
    ("id_", "name"),
    [
        ("saintives", "St Ives"),
        ("stanns", "St Ann's"),
        ("chalfontsaintpeter", "Chalfont St Peter"),
        ("rossonwye", "Ross-on-Wye"),
        ("berwickupontweed", "Berwick-upon-Tweed"),
        ("bishopsstortford", "Bishop's Stortford"),
        ("ellesmereporttown", "Ellesmere Port"),
    ],
)
def test_a_place_is_spelt_as_uk_readers_write_it_and_keeps_the_id_in_their_links(id_, name):
    assert find_place(id_).name == name and find_place(name).id == id_


def test_no_name_has_a_spelling_of_the_sources_own():
    foreign = re.compile(r"\bSaint\b|\bSt\.|[ -](Le|Of|On|Upon)[ -]")
    assert [place.name for place in all_places() if foreign.search(place.name)] == []


def test_a_search_by_name_imports_no_numerical_library():
    program = "import sys, ukwarming; ukwarming.find_place('Powys'); print('numpy' in sys.modules)"
    assert execute([sys.executable, "-c", program], ROOT / "scripts").strip() == "False"
