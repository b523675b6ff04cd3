"""What a table's column headings and cells mean."""

import math
import re
import unicodedata
from functools import lru_cache

from ukwarming.data.names import id_from_name


def _temperature(kind: str) -> str:
    word = "(air)?(t|temp|temperatures?)?"
    unit = "(deg(rees)?)?(c|celsius|f)?"
    return f"(monthly)?(mean|avg|average)?(monthly|daily)?{word}{kind}{word}{unit}"


ROLES = {
    "year": "year|yyyy|yr",
    "month": "month(name|number|no)?|mm|mon|mo|mth",
    "day": "day|dd",
    "date": "date|datetime|time|timestamp|period|yearmonth|monthyear|yyyymm",
    "tmax": _temperature("max(imum)?") + "|tx|tasmax",
    "tmin": _temperature("min(imum)?") + "|tn|tasmin",
    "tmean": _temperature("(mean|avg|ave|average|temp|temperature)") + "|tg|tas",
    "af": "(af|(air)?frost)(days)?|daysof(air)?frost",
    "rain": "rain(fall)?(mm)?",
    "sun": "sun(shine)?(hours)?",
    "status": "status",
    "estimated": "estimated",
    "provisional": "provisional",
    "station": "(station|site)(name)?|name",
    "station_id": "(station|site)id",
    "latitude": "lat(itude)?",
    "longitude": "lon|lng|long(itude)?",
    "height": "(height|elev(ation)?|alt(itude)?)m?",
    "nation": "nation|country",
}
_ROLE = re.compile("|".join(f"(?P<{role}>{pattern})" for role, pattern in ROLES.items()))
_NUMBER = re.compile(r"([+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d\d?)?)(.*)")
_MARKS = re.compile(r"\s*(°\s?C)?[\s*#$]*")
_MISSING = re.compile(r"(?i)(-*|\.|#?n/?a|nan|null|none|missing)[\s*#$|]*")
_MISSING_CODES = {-99, -99.9, -99.99, -999, -999.9, -9999}


@lru_cache(maxsize=2**12)
def role(heading: str) -> str | None:
    """Which of ROLES a heading names, ignoring case, punctuation and bracketed units."""
    match = _ROLE.fullmatch(id_from_name(re.sub(r"[(\[].*", "", heading[:100])))
    return match.lastgroup if match else None


@lru_cache(maxsize=2**16)
def number(cell: str, notes_allowed: bool = False) -> float:
    """A cell's value without its flags; NaN if it is marked missing, and ValueError otherwise."""
    text = re.sub("[−–—]", "-", unicodedata.normalize("NFKC", cell)).strip().removeprefix("'")
    match = _NUMBER.fullmatch(text)
    if match and (notes_allowed or _MARKS.fullmatch(match[2])):
        value = float(match[1].replace(",", "."))
        return math.nan if value in _MISSING_CODES else value
    if notes_allowed or _MISSING.fullmatch(text):
        return math.nan
    raise ValueError(cell)


def is_number(cell: str) -> bool:
    return not math.isnan(number(cell, notes_allowed=True))
