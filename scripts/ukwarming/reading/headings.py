"""What a heading, a title or the user's settings say about a column: its role, and its unit."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from ukwarming.errors import InputError
from ukwarming.names import id_from_name
from ukwarming.reading.units import (
    FRACTIONS,
    QUANTITIES,
    Unit,
    unit_called,
    unit_in,
    units_in,
    words_of,
)
from ukwarming.variables import TEMPERATURES, VARIABLES

DATE_ROLES = ("year", "month", "day", "day_of_year", "date")
PLACE_ROLES = ("station", "station_id", "nation", "latitude", "longitude", "height")


def _temperature(kind: str) -> str:
    word = "(air)?(t|temp|temperatures?)?"
    return f"(monthly|daily)?(mean|avg|average)?(monthly|daily)?{word}{kind}{word}"


# The usual headings for each role, in lower case and without punctuation. This list need not grow,
# since the setting `columns` names any other heading.
_SYNONYMS = {
    "tmean": _temperature("(mean|avg|ave|average|temp|temperature)") + "|tg|tas",
    "tmax": _temperature("max(imum)?") + "|tx|tasmax|hightemp(erature)?",
    "tmin": _temperature("min(imum)?") + "|tn|tasmin|lowtemp(erature)?",
    "af": "(af|(air)?frost)(days)?|daysof(air)?frost",
    "rain": "(daily|monthly)?(total)?(rain(fall)?|precip(itation)?|prcp|rr)(total|sum|amount)?",
    "sun": "sun(shine)?",
    "year": "year|yyyy|yr",
    "month": "month(name|number|no)?|mm|mon|mo|mth",
    "day": "day|dd|dy|dayofmonth",
    "day_of_year": "dayofyear|doy",
    "date": "date|datetime|time|timestamp|period|yearmonth|monthyear|yyyymm(dd)?",
    "status": "status",
    "estimated": "estimated",
    "provisional": "provisional",
    "station": "(station|site)(name)?|name",
    "station_id": "(station|site)(id|code|number|no)|stn",
    "place": "location(name)?|town|city|place|id",
    "latitude": "lat(itude)?",
    "longitude": "lon|lng|long(itude)?",
    "height": "height|elev(ation)?|alt(itude)?",
    "nation": "nation|country",
}
# Words in brackets that leave a column's meaning as it is.
_FILLERS = "deg(rees?)?|o|a|of|in|at|the|per|air|daily|month(ly)?|observed|measured"
_HARMLESS = {
    **dict.fromkeys(TEMPERATURES, "screen|dry|bulb|temp(erature)?|mean|av(g|e|erage)|anomaly"),
    **dict.fromkeys(("rain", "sun"), "total|sum"),
    "af": "total|sum|number|count|no",
    **dict.fromkeys(("latitude", "longitude"), "decimal|dd|wgs|x|y"),
    "height": "above|mean|sea|level|am?sl|aod",
}
# The words by which a title or a file's name speaks of each variable.
_SUBJECTS = {
    "rain": r"rain(fall)?|precip\w*|prcp",
    "sun": "sun(shine)?",
    "af": "frosts?",
    "tmax": r"t?max(imum|ima|temp)?|tx|highs|(average|mean|daily) high|high temp\w*|day ?time",
    "tmin": r"t?min(imum|ima|temp)?|tn|lows|(average|mean|daily) low|low temp\w*|night(time)?",
    "tmean": r"(mean)?temp(s|erat\w+)?|tmean|tavg|celsius|fahrenheit|deg(rees)? ?[cf]|cet",
    "other": r"wind|pressure|humidity|snow(fall)?|cloud|soil|grass (min|temp)\w*|dew ?point|"
    r"evapo\w+|sea (surface )?temp\w*|raindays|days|highest|lowest|record (high|low)s?|"
    r"(absolute|extreme) m(ax|in)\w*|temperature range",
}
_UNIT_SETTINGS = {
    "temperature": "C, F, K or '0.1 C'",
    "rain": "mm, cm, in or '0.1 mm'",
    "sun": "hours, minutes, seconds or '0.1 hours'",
    "height": "m or ft",
}


class Heading(NamedTuple):
    """What a heading says. Its role is empty if it is not recognised."""

    role: str = ""
    unit: Unit | None = None
    doubt: str = ""
    """Words in brackets that may change its meaning, and are not understood."""


def _compiled(role: str) -> re.Pattern[str]:
    """A role's synonyms, each of which may end in a unit, as in tmax_f."""
    if role not in QUANTITIES:
        return re.compile(f"(?:{_SYNONYMS[role]})")
    spellings = "|".join([*QUANTITIES[role], *FRACTIONS])
    return re.compile(f"(?:{_SYNONYMS[role]})(in)??(deg(rees)?)?(?P<unit>{spellings})?")


_PATTERNS = {role: _compiled(role) for role in _SYNONYMS}


def _name_and_brackets(heading: str) -> tuple[str, str]:
    name = re.split(r"[(\[]", heading[:100], maxsplit=1)[0]
    return name, heading[len(name) : 100]


@lru_cache(maxsize=2**12)
def interpret(heading: str) -> Heading:
    """The role and unit that a heading names. Case and punctuation are ignored, brackets not."""
    name, brackets = _name_and_brackets(heading)
    if re.fullmatch(r"(?i)t[xng]k", name.strip()):  # In a code such as TXK, K is not kelvin.
        return Heading()
    name = id_from_name(name)
    matches = ((role, pattern.fullmatch(name)) for role, pattern in _PATTERNS.items())
    role, match = next((pair for pair in matches if pair[1]), ("", None))
    if not match or role not in QUANTITIES:
        return Heading(role)
    words = words_of(brackets)
    # In "Temperature (max)", it is the brackets that give the role.
    extremes = {
        end for end in ("tmax", "tmin") for word in words if re.fullmatch(_SUBJECTS[end], word)
    }
    if len(extremes) == 1 and role in ("tmean", *extremes):
        role = extremes.pop()
        words = [word for word in words if not re.fullmatch(_SUBJECTS[role], word)]
    units = units_in(f"{brackets} {match['unit'] or ''}", role)
    unit = units[0] if units else None
    harmless = "|".join([_FILLERS, _HARMLESS[role], *FRACTIONS])
    is_known = all(re.fullmatch(harmless, word) or unit_called(word, role) for word in words)
    # An anomaly is a difference, so it must not be converted as a temperature is.
    is_shifted_anomaly = "anomaly" in words and unit and unit.zero
    if len(units) > 1 or not is_known or is_shifted_anomaly:
        return Heading(role, doubt=brackets)
    return Heading(role, unit)


def unit_in_heading(heading: str, quantity: str) -> Unit | None:
    """The unit in a heading that is not one of the usual ones, such as "Pptn mm" or "hi_f"."""
    name, brackets = _name_and_brackets(heading)
    # A lone letter is a unit only at the end, or after a degree sign.
    words = re.findall(r"[°º] ?\w|0[.,]0?1\b|[^\W\d_]{2,}|(?<=[ _.-])[^\W\d_]\W*$", name)
    return unit_in(f"{brackets} {' '.join(words[1:])}", quantity)


def has_mean(roles: Collection[str]) -> bool:
    """Whether columns with these roles are enough to give a mean temperature."""
    return "tmean" in roles or ("tmax" in roles and "tmin" in roles)


def subject(title: str) -> str:
    """The variable that a title or a file's name speaks of.

    The result is "other" for one that is not read, and empty if it names none or several.
    """
    text = " ".join(words_of(title))
    named = {name for name, words in _SUBJECTS.items() if re.search(rf"\b({words})\b", text)}
    # Frost is counted in days, and is defined by the minimum temperature.
    if "af" in named and "other" in named and named <= {"af", "other", "tmin", "tmean"}:
        return "af"
    if "other" in named:
        return "other"
    if named in ({"tmean", "tmax"}, {"tmean", "tmin"}):  # As in "maximum temperature".
        named.remove("tmean")
    return named.pop() if len(named) == 1 else ""


def unit_in_title(title: str, quantity: str) -> Unit | None:
    """A unit that is spelt out in prose, and is plainly that of the table."""
    title = title.lower()
    if re.search(r"convert|\b(before|until|originally|formerly|previously)\b", title):
        return None
    # A unit after a number belongs to that number, as in "frost is under 32 °F".
    title = re.sub(r"(?<![\d.])(?<!in )\d{1,2}(\.\d)? ?(°|deg(rees)? ?|inch)\w+", "", title)
    if quantity == "rain":
        spelt_out = "inches"
    elif quantity in TEMPERATURES:
        spelt_out = (
            r"(?:°|\bdeg(?:rees)? ?)[cfk]\b|celsius|fahrenheit|in kelvin|(?<=\w )\(f\)"
            r"|in (?:tenths|0\.0?1\b)(?! ?(?:of an? )?(?:mm|milli|hour|inch))"
        )
    else:
        return None
    return unit_in(" ".join(re.findall(spelt_out, title)), quantity)


@dataclass(frozen=True)
class Hints:
    """The settings `columns` and `units`, by which a user says what their tables hold."""

    headings: dict[str, str] = field(default_factory=dict)
    """The heading for each role. An empty one means that no column has that role."""
    units: dict[str, Unit] = field(default_factory=dict)
    """The unit of each quantity, for tables that state none."""
    roles_found: set[str] = field(default_factory=set)
    """The roles whose headings some table has had so far."""

    @classmethod
    def from_settings(
        cls, columns: Mapping[str, str] | None, units: Mapping[str, str] | None
    ) -> "Hints":
        """Check the two settings, and raise InputError for a role or unit that is not known."""
        headings = _checked("columns", columns, [*DATE_ROLES, *VARIABLES, *PLACE_ROLES])
        named = [heading for heading in headings.values() if heading]
        for heading in named:
            if named.count(heading) > 1:
                raise InputError(f"columns: the heading {heading!r} is given for two roles")
        by_quantity = {}
        for kind, text in _checked("units", units, list(_UNIT_SETTINGS)).items():
            for quantity in TEMPERATURES if kind == "temperature" else [kind]:
                unit = unit_in(text, quantity)
                others = [word for word in words_of(text) if not unit_called(word, quantity)]
                if not unit or set(others) - {*FRACTIONS, "deg", "degree", "degrees", "of", "a"}:
                    choices = _UNIT_SETTINGS[kind]
                    raise InputError(f"units: {text!r} is not a unit of {kind}. Use {choices}")
                by_quantity[quantity] = unit
        return cls(headings, by_quantity)

    def positions(self, headings: list[str]) -> dict[str, int]:
        """Where each heading that the user named stands, among those of a table.

        An exact match is best. Failing that, case, punctuation and then brackets are ignored.
        """
        found = {}
        for role, wanted in self.headings.items():
            for simplify in str.strip, id_from_name, _without_brackets:
                # Only the table's brackets may be ignored, since the user's tell columns apart.
                key = id_from_name(wanted) if simplify is _without_brackets else simplify(wanted)
                matches = [at for at, text in enumerate(headings) if key and simplify(text) == key]
                if len(matches) == 1 or (matches and simplify is str.strip):
                    found[role] = matches[0]
                    break
        return found


def _without_brackets(heading: str) -> str:
    return id_from_name(_name_and_brackets(heading)[0])


def _checked(setting: str, given: Mapping[str, str] | None, keys: list[str]) -> dict[str, str]:
    if given is None:
        return {}
    if not isinstance(given, Mapping):
        example = "{'rain': 'PPT.'}" if setting == "columns" else "{'temperature': 'F'}"
        raise InputError(f"{setting} must be a mapping, such as {example}")
    for key in given:
        if key not in keys:
            raise InputError(f"{setting}: {key!r} is not one of its keys, {', '.join(keys)}")
    return {key: "" if value is None else str(value).strip() for key, value in given.items()}
