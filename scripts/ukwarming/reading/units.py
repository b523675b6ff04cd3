"""Which unit some words name, and the number in a cell, converted to this package's units."""

import math
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ukwarming.names import id_from_name
from ukwarming.variables import TEMPERATURES, VARIABLES

UNREADABLE = math.inf
"""Stands for a cell that is neither a number nor marked as missing."""


class Unit(NamedTuple):
    """A value in our unit is ``(written / parts - zero) / size``."""

    name: str
    zero: float = 0
    size: float = 1
    parts: int = 1
    """10 if the file counts whole tenths of the unit, and 100 if it counts hundredths."""

    def __str__(self) -> str:
        return self.name if self.parts == 1 else f"{1 / self.parts:g} {self.name}"


CELSIUS = Unit("°C")
FAHRENHEIT = Unit("°F", zero=32, size=1.8)
KELVIN = Unit("K", zero=273.15)
MILLIMETRES = Unit("mm")
INCHES = Unit("inches", size=1 / 25.4)
TENTHS = Unit("°C", parts=10)
"""It serves for tenths of a millimetre or an hour too."""

_TEMPERATURE_UNITS = {
    "o?c|celsius|centigrade": CELSIUS,
    "o?f|fahrenheit": FAHRENHEIT,
    "k|kelvin": KELVIN,
}
QUANTITIES: dict[str, dict[str, Unit]] = {
    **dict.fromkeys(TEMPERATURES, _TEMPERATURE_UNITS),
    "af": {"days": Unit("days")},
    "rain": {
        "mm|millimet(re|er)s": MILLIMETRES,
        "cm": Unit("cm", size=0.1),
        "in|ins|inch|inches": INCHES,
    },
    "sun": {
        "h|hrs?|hours?": Unit("hours"),
        "mins|minutes": Unit("minutes", size=60),
        "seconds": Unit("seconds", size=3600),
    },
    "height": {"m|met(re|er)s|ma?m?sl|maod": Unit("m"), "ft|feet": Unit("ft", size=1 / 0.3048)},
    "latitude": {"n|north": Unit("°N"), "s|south": Unit("°S", size=-1)},
    "longitude": {"e|east": Unit("°E"), "w|west": Unit("°W", size=-1)},
    "number": {},
}
"""What a column of numbers may measure, with the spellings of each unit. Ours comes first."""
FRACTIONS = {"tenths": 10, "hundredths": 100}

_NUMBER = re.compile(r"([+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d\d?)?)(.*)")
_UNIT_AND_FLAGS = re.compile(r"\s*[°º]?\s?([A-Za-z]*)[\s*#$]*")
_MISSING = re.compile(r"(?i)(-*|\.|#?n/?a|nan|null|none|missing|unknown)[\s*#$|]*")
_TRACE = re.compile(r"(?i)t|tr|trace|< ?0[.,]\d+")
_ANGLE = re.compile(r"(\d+)[°o:] ?(\d\d?(?:\.\d+)?)['\u2032:]? ?(?:(\d\d?(?:\.\d+)?)['\u2032\"]*)?")
"""Degrees, minutes and perhaps seconds, as in 52°12'36" or 52:12:36."""
_MISSING_CODES = [-9999, -999.9, -999]
_SMALL_MISSING_CODES = [-99.99, -99.9, -99]
"""These are not codes among tenths, where -99 is a cold day."""
_MISSING_RAIN = [999, 999.9, 9999, 9999.9]
"""These are within the limits for rain, but far more likely to be codes."""
_ABSURD = 1e9
_SIGNS_AS_WORDS = {
    r"0[.,]01\b": " hundredths ",
    r"0[.,]1(?!\d)|([/*×x] ?)10\b": " tenths ",
    r"[°º]": " deg ",
    "℉": " deg f",
    "℃": " deg c",
    r'\(["″”]\)': " inches ",
    r"\(['\u2032]\)": " feet ",
    r"\d ?m\b": " ",  # "At 2 m" is the height of the thermometer.
}


def words_of(text: str) -> list[str]:
    """The words of a heading or title in lower case, with signs such as ° and 0.1 spelt out."""
    text = text.lower()
    for sign, word in _SIGNS_AS_WORDS.items():
        text = re.sub(sign, word, text)
    return re.findall(r"[^\W\d_]+|%", text)


@lru_cache(maxsize=2**10)
def unit_called(word: str, quantity: str) -> Unit | None:
    """The unit of a quantity that one word names, if any."""
    word = re.sub("^deg(rees?)?", "", id_from_name(word))
    spellings = QUANTITIES[quantity].items()
    return next((unit for pattern, unit in spellings if re.fullmatch(pattern, word)), None)


def units_in(text: str, quantity: str) -> list[Unit]:
    """The different units of a quantity that some text names. More than one is a conflict."""
    words = words_of(re.sub(r"(?i)\bin (?=\w|°)", "", text))  # This "in" is not inches.
    named = [unit_called(word, quantity) for word in words]
    units = list(dict.fromkeys(unit for unit in named if unit))
    fractions = {FRACTIONS[word] for word in words if word in FRACTIONS}
    if not fractions or quantity not in VARIABLES:
        return units
    ours = next(iter(QUANTITIES[quantity].values()))
    return [unit._replace(parts=parts) for unit in units or [ours] for parts in fractions]


def unit_in(text: str, quantity: str) -> Unit | None:
    """The unit of a quantity that some text names, unless it names none or several."""
    units = units_in(text, quantity)
    return units[0] if len(units) == 1 else None


def convert(written: np.ndarray, quantity: str, unit: Unit | None = None) -> np.ndarray:
    """Numbers in our unit. Codes for missing become NaN, and nonsense becomes UNREADABLE."""
    values = written.astype(float)
    codes = _MISSING_CODES + _SMALL_MISSING_CODES
    if unit and unit.parts > 1:
        codes = _MISSING_CODES
        if written.dtype.kind == "f":
            # With decimals, "0.1 °C" may be the numbers' precision and not their unit.
            values[~np.isclose(values, values.round(), rtol=0, atol=1e-6, equal_nan=True)] = np.inf
    elif quantity == "rain":
        values[np.isin(written, _MISSING_RAIN)] = np.nan
    values[abs(values) > _ABSURD] = UNREADABLE
    if unit:
        values = (values / unit.parts - unit.zero) / unit.size
        if unit.size < 0:
            # A negative number of degrees west may mean east, or may say west twice.
            values[(written < 0) | np.isinf(values)] = UNREADABLE
    if (written <= max(codes)).any():
        values[np.isin(written, codes)] = np.nan
    return values


@lru_cache(maxsize=2**14)
def parse_cell(cell: str, quantity: str) -> tuple[float, Unit | None]:
    """A cell's number without its flags, and the unit that follows it, if one does."""
    text = unicodedata.normalize("NFKC", cell[:60])
    text = re.sub("[−–—]", "-", text).strip().removeprefix("'")
    if quantity in ("rain", "sun", "height"):
        text = re.sub(r"^([1-9]),(\d{3})\b", r"\1\2", text)  # This comma marks thousands.
    if quantity in ("latitude", "longitude"):
        text = _ANGLE.sub(_decimal_degrees, text, count=1)
    if quantity == "rain" and _TRACE.fullmatch(text):
        return 0, None
    number = _NUMBER.fullmatch(text)
    # The Met Office writes its notes in the sunshine column. But 5:30 or 35% is not 5 or 35 hours.
    allows_notes = quantity == "sun" and not (number and re.search(r"[\d%]", number[2]))
    if not number:
        return (math.nan if allows_notes or _MISSING.fullmatch(text) else UNREADABLE), None
    value = float(number[1].replace(",", "."))
    rest = _UNIT_AND_FLAGS.fullmatch(number[2])
    unit = unit_called(rest[1], quantity) if rest else None
    is_understood = rest and (unit or not rest[1])
    return (value if is_understood or allows_notes else UNREADABLE), unit


def _decimal_degrees(angle: re.Match[str]) -> str:
    degrees, minutes, seconds = (float(part or 0) for part in angle.groups())
    return f"{degrees + minutes / 60 + seconds / 3600:.4f}"


def starts_with_number(cell: str) -> bool:
    return bool(re.match(r"[+\-−–]?[.,]?\d", cell))
