"""The UK's towns, councils, counties and postcode districts, and the search for one by name.

tools/build_gazetteer.py makes the list, and docs/place-names.md describes it. The list is in order
of size, so a name that several places share means the first of them.
"""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any, Literal

from ukwarming.errors import InputError
from ukwarming.geography.positions import Position, hint_at_slip, read_position
from ukwarming.geography.spelling import POSTCODE_DISTRICT, search_key
from ukwarming.names import NATIONS

CREDIT = (
    "Places adapted from GeoNames (CC BY 4.0) and the ONS Postcode Directory. "
    "Contains OS data © Crown copyright and database right 2026. "
    "Contains Royal Mail data © Royal Mail copyright and database right 2026. "
    "Source: Office for National Statistics licensed under the Open Government Licence v.3.0."
)
POSITION_ID = "place"
"""The id of a place that was given by its latitude and longitude."""
LARGE_TOWN_POPULATION = 20_000
LONGEST_TEXT = 200
"""The most characters that `find_place` searches for."""
NEARBY_KM = 40
"""How far a place may be from the one named after its comma, as in "Richmond, Surrey"."""
NAMESAKES_LISTED = 4
"""How many other places of the same name a note or an error names."""

UK_AT_END = re.compile(r"(?i)[ ,]+(uk|u\.k\.|gb|united kingdom|great britain)$")
EXTRA_WORDS = re.compile(
    r"(?i)^(the )?((city|town|village|county|isle) of|near|central) "
    r"|( (city|town|village|parish|community|county|borough|district|council|centre|area))+$"
)
FULL_POSTCODE = re.compile(rf"(?i)\b({POSTCODE_DISTRICT}) ?\d[a-z]{{2}}\b")


@dataclass(frozen=True)
class Place:
    """Somewhere that warming can be estimated for.

    Attributes
    ----------
    id
        Unique among the gazetteer's places, and accepted by `find_place`.
    name
        As a reader would write it. A council may have the same name as its main town.
    latitude, longitude
        Degrees north and east. An area is placed at its centre of population.
    nation
        England, Scotland, Wales or Northern Ireland. It is empty for a position.
    population
        A town's, as GeoNames gives it. It is 0 where unknown, and for every other kind of place.
    kind
        "town" includes villages, and some districts of cities.
    county
        The ceremonial county in England, and the council area elsewhere. It may be empty.
    council
        The council area that a town or postcode district lies in. It may be empty.
    other_names
        Short names such as Hull, Welsh names, and the councils that a new one replaced.
    note
        Sentences from `find_place` that say which place a name was taken to mean.
    """

    id: str
    name: str
    latitude: float
    longitude: float
    nation: str = ""
    population: int = 0
    kind: Literal["town", "council", "county", "postcode", "position"] = "town"
    county: str = ""
    council: str = ""
    other_names: tuple[str, ...] = ()
    note: str = ""

    @classmethod
    def at(cls, position: Position) -> "Place":
        """A place that has only a position."""
        return cls(POSITION_ID, str(position), *position, kind="position")

    @property
    def position(self) -> Position:
        return Position(self.latitude, self.longitude)

    @property
    def full_name(self) -> str:
        """A name that tells it from its namesakes: "Newport, Isle of Wight", "Leeds Council"."""
        if self.kind == "council":
            return f"{self.name} Council"
        if self.kind != "town":
            return self.name
        return f"{self.name}, {_region_of(self)}"


def all_places() -> list[Place]:
    """Every town, council, county and postcode district, largest first.

    Councils and counties are ranked by their number of postcodes, though a council comes after
    the town that it is named for. Postcode districts come last.

    Examples
    --------
    >>> sum(place.kind == "council" for place in all_places())
    361
    """
    return list(_places())


def large_towns() -> list[Place]:
    """The towns of over 20,000 people, largest first.

    Examples
    --------
    >>> [town.id for town in large_towns()[:2]]
    ['london', 'birmingham']
    """
    return [place for place in _places() if place.population > LARGE_TOWN_POPULATION]


def search_keys(place: Place) -> tuple[str, ...]:
    """The keys that find a place, with its name's first. `spelling.search_key` makes them.

    Examples
    --------
    >>> search_keys(find_place("Hull"))
    ('kingstononhull', 'hull', 'kingstonuponhull')
    """
    if place.kind == "postcode":
        return (place.id,)
    keys = [search_key(name) for name in (place.name, *place.other_names)]
    if place.kind in ("council", "county"):
        keys += [key + "council" for key in keys]
    return tuple(dict.fromkeys([*keys, place.id]))


def find_place(text: str, known: Iterable[str] = ()) -> Place:
    """Find a town, council, county, postcode or position in the UK.

    Parameters
    ----------
    text
        A name, such as "Hay-on-Wye", "Powys" or "Leeds City Council"; a postcode, whole or its
        first half; or a position, such as "53.80,-1.55". A name that is shared means the largest
        place, unless a county, council or nation follows it: "Newport, Isle of Wight".
    known
        Further names to suggest if the text is misspelt, such as stations' ids.

    Returns
    -------
    Place
        Its `note` says which place was taken, and names any others of that name.

    Raises
    ------
    InputError
        If there is no such place. The message suggests near spellings.

    Examples
    --------
    >>> place = find_place("Newport, Isle of Wight")
    >>> place.id, round(place.latitude, 1)
    ('newport2', 50.7)
    """
    if not isinstance(text, str) or len(text) > LONGEST_TEXT:
        raise InputError(f"a place must be given as text of at most {LONGEST_TEXT} characters")
    text = " ".join(text.split())
    if position := read_position(text):
        if not position.is_in_uk():
            raise InputError(
                f"the position {text} is not on land in the UK.{hint_at_slip(position)}"
            )
        return Place.at(position)
    if candidates := places_named(text):
        place, *namesakes = candidates
        return with_note(place, namesakes)
    raise InputError(_why_not_found(text, known))


def places_named(text: str) -> list[Place]:
    """Every place that a name or postcode could mean, largest first, and without notes.

    Examples
    --------
    >>> [place.full_name for place in places_named("Merton")]
    ['Merton Council', 'Merton, Devon']
    """
    if postcode := FULL_POSTCODE.search(text):
        return _look_up(postcode[1])
    text = UK_AT_END.sub("", text.replace("_", " ").strip(" ,"))
    if _nation_named(text):
        return []  # There is a village called Wales, but it is not what the name means.
    return _look_up(text) or _look_up_with_region(text)


def with_note(place: Place, namesakes: Iterable[Place] = ()) -> Place:
    """The place with a note that says what and where it is, and which others share its name."""
    note = _describe(place)
    rivals = [other for other in namesakes if not _is_council_and_its_town(place, other)]
    if rivals:
        names = [
            # Two places of one name in one county are told apart by their councils.
            f"{rival.name}, {rival.council}"
            if rival.full_name == place.full_name
            else rival.full_name
            for rival in rivals
        ]
        note += f" The name could also mean {_some_of(names)}."
    return replace(place, note=note)


# The list and its index.


@cache
def _places() -> tuple[Place, ...]:
    path = Path(__file__).with_name("gazetteer.csv")
    with path.open(encoding="utf-8", newline="") as file:
        return tuple(map(_place_from_row, csv.DictReader(file)))


def _place_from_row(row: dict[str, Any]) -> Place:
    row["latitude"], row["longitude"] = float(row["latitude"]), float(row["longitude"])
    row["population"] = int(row["population"] or 0)
    row["other_names"] = tuple(row["other_names"].split("|")) if row["other_names"] else ()
    return Place(**row)


@cache
def _places_by_key() -> dict[str, list[Place]]:
    index: dict[str, list[Place]] = {}
    for place in _places():
        for key in search_keys(place):
            index.setdefault(key, []).append(place)
    return index


# The search.


def _look_up(name: str) -> list[Place]:
    """The places with that name or, failing that, with the name less words such as "city of"."""
    index = _places_by_key()
    found = index.get(search_key(name)) or index.get(search_key(EXTRA_WORDS.sub("", name)))
    return list(found or [])


def _look_up_with_region(text: str) -> list[Place]:
    """Read the text as a name followed by where it is: "Newport, Wales" or "Newport Wales"."""
    name, *regions = (part.strip() for part in re.split(r"[,(]", text.rstrip(")")))
    if regions:
        places = _look_up(name)
        # Some councils have a comma in their name.
        if inside := _those_in(" ".join(regions), places):
            return inside
        for region in regions:
            places = _those_in(region, places) or _those_near(region, places)
        return places
    words = text.split()
    for split in range(len(words) - 1, 0, -1):
        name, region = " ".join(words[:split]), " ".join(words[split:])
        if places := _those_in(region, _look_up(name)):
            return places
    return []


def _those_in(region: str, places: list[Place]) -> list[Place]:
    """The places whose council, county or nation has that name."""
    names = {_nation_named(region)}
    for area in _look_up(region):
        # London stands for Greater London, and Yorkshire for each of its parts.
        names |= {area.name, f"Greater {area.name}", f"East Riding of {area.name}"}
        names |= {f"{side} {area.name}" for side in ("North", "South", "East", "West")}
    names.discard("")
    return [place for place in places if names & {place.council, place.county, place.nation}]


def _those_near(region: str, places: list[Place]) -> list[Place]:
    """The places near a town or county, since addresses often give a neighbouring one."""
    centres = [] if _nation_named(region) else _look_up(region)
    if not centres:
        return []
    centre = centres[0].position
    return [place for place in places if centre.km_to(place.position) < NEARBY_KM]


def _nation_named(text: str) -> str:
    nations = {search_key(name): name for name in NATIONS.values()}
    nations |= dict.fromkeys(["ni", "nireland"], NATIONS["northern_ireland"])
    return nations.get(search_key(text), "")


# The wording of notes and errors.


def _region_of(place: Place) -> str:
    """Its county or, if that would only repeat its name or is unknown, its nation."""
    return place.county if place.county not in ("", place.name) else place.nation


def _describe(place: Place) -> str:
    region = _region_of(place)
    if place.kind == "town":
        people = f", with {place.population:,} people" if place.population else ""
        return f"This is {place.name} in {region}, at {place.position}{people}."
    if place.kind == "postcode":
        return (
            f"This is the postcode district {place.name} in {place.council}, "
            f"estimated at its centre, {place.position}."
        )
    what = "the council area of " if place.kind == "council" else ""
    return (
        f"This is {what}{place.name} in {region}, "
        f"estimated at its centre of population, {place.position}."
    )


def _is_council_and_its_town(one: Place, other: Place) -> bool:
    """Such a pair are not worth telling apart, since their estimates hardly differ."""
    return any(
        council.kind == "council" and town.council == council.name
        for council, town in ((one, other), (other, one))
    )


def _some_of(names: list[str]) -> str:
    """The first few names, and a count of the rest."""
    names = list(dict.fromkeys(names))
    listed, rest = names[:NAMESAKES_LISTED], names[NAMESAKES_LISTED:]
    if rest:
        listed.append(f"{len(rest)} more")
    *others, last = listed
    return f"{'; '.join(others)}; or {last}" if others else last


def _why_not_found(text: str, known: Iterable[str]) -> str:
    postcode = FULL_POSTCODE.search(text)
    key = search_key(postcode[1] if postcode else UK_AT_END.sub("", text))
    if re.fullmatch(POSTCODE_DISTRICT, key):
        return _why_no_postcode(key.upper())
    if _nation_named(key) or key in ("uk", "gb", "unitedkingdom", "greatbritain", "britain"):
        return f"{text!r} is not one place. Give a town, council, county or postcode within it."
    name, _, region = text.partition(",")
    if elsewhere := places_named(name):
        full_names = [place.full_name for place in elsewhere]
        return f"no UK place matches all of {text!r}. Did you mean {_some_of(full_names)}?"
    spellings = _near_spellings(name, known)
    # A suburb or hamlet that is not listed is well served by the place that it is in.
    spellings += [place.name for place in places_named(region)[:1]]
    hint = f" Did you mean {' or '.join(spellings)}?" if spellings else ""
    return (
        f"no station or UK place is called {text!r}.{hint} "
        "You can also give a postcode, or a position in decimal degrees such as 53.80,-1.55"
    )


def _why_no_postcode(district: str) -> str:
    if district.startswith("BT"):
        return (
            f"{district} is in Northern Ireland, whose postcodes are not open data and so are not "
            "included. Give the town or council instead, such as Belfast or Mid Ulster."
        )
    if district.startswith(("GY", "JE", "IM")):
        return f"{district} is in the Channel Islands or the Isle of Man, which are not in the UK."
    return f"no postcode district {district} is known. Check it, or give the town instead."


def _near_spellings(name: str, known: Iterable[str]) -> list[str]:
    """Up to three names that are spelt like this one, the likeliest first."""
    names_by_key = {
        key: places[0].name
        for key, places in _places_by_key().items()
        if places[0].kind != "postcode"
    }
    names_by_key |= {search_key(other): other for other in known}
    key = search_key(EXTRA_WORDS.sub("", name))
    close_keys = get_close_matches(key, names_by_key, n=20, cutoff=0.7)
    # People seldom get the first letter wrong.
    close_keys = [close for close in close_keys if close[:1] == key[:1]] or close_keys
    return list(dict.fromkeys(names_by_key[close] for close in close_keys))[:3]
