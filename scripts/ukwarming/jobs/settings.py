"""The configuration, checked and with its defaults worked out."""

import difflib
import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator

from ukwarming.errors import InputError

MET_OFFICE = "https://www.metoffice.gov.uk/pub/data/weather/uk/climate/"
STATION_DATA = MET_OFFICE + "stationdata"
UK_SERIES = MET_OFFICE + "datasets/Tmean/date/UK.txt"
DEMO = "demo"


@dataclass(frozen=True)
class Settings:
    source: str
    stations: tuple[str, ...]
    exclude: tuple[str, ...]
    focus: str | None
    since: int
    until: str | None
    """A month, as 2024-12."""
    harmonics: int
    reference: str | None
    outdir: str

    @classmethod
    def of(cls, config: dict[str, Any], schema: Path) -> "Settings":
        _validate(config, yaml.safe_load(schema.read_text(encoding="utf-8")))
        source = _place(config["source"])
        default_reference = UK_SERIES if source == STATION_DATA else None
        reference = config["reference"] or default_reference
        until = config["until"] and f"{config['until']}-12"[:7]
        if until and int(until[:4]) < int(config["since"]):
            raise InputError(f"until ({config['until']}) is before since ({config['since']})")
        settings = cls(
            source=source,
            stations=_ids(config["stations"]),
            exclude=_ids(config["exclude"]),
            focus=None if config["focus"] is None else str(config["focus"]),
            since=int(config["since"]),
            until=until,
            harmonics=int(config["harmonics"]),
            reference=None if str(reference).lower() == "none" else _place(reference),
            outdir=_place(config["outdir"] or ("results/demo" if source == DEMO else "results")),
        )
        settings._check_apart()
        return settings

    def wants(self, station: str) -> bool:
        return station not in self.exclude and (not self.stations or station in self.stations)

    def check_ids(self, known: Iterable[str]) -> None:
        ids = sorted(known)
        named = {"stations": self.stations, "exclude": self.exclude, "focus": [self.focus]}
        for key, given in named.items():
            if unknown := sorted(set(filter(None, given)) - set(ids)):
                advice = _suggest(unknown[0], ids)
                raise InputError(f"{key}: there is no station {unknown[0]!r}. {advice}")

    def _check_apart(self) -> None:
        if self.source == DEMO or is_address(self.source):
            return
        source, outdir = Path(self.source).resolve(), Path(self.outdir).resolve()
        written = [outdir / name for name in ("tables", "figures", "work", "logs")]
        if outdir.is_relative_to(source) or any(map(source.is_relative_to, written)):
            raise InputError(
                f"results would be written among the files of source ({self.source}), which is "
                "only ever read. Set outdir to a folder outside it"
            )


def is_address(place: str | None) -> bool:
    return bool(re.match(r"(?i)https?://", place or ""))


def kept_folder(address: str) -> Path:
    """Where copies from an address are kept. Users' downloads depend on this staying as it is."""
    host = re.sub(r"[^\w.-]", "_", address.split("/")[2])
    return Path("downloads", f"{host}-{hashlib.sha256(address.encode()).hexdigest()[:8]}")


def _place(value: object) -> str:
    if not is_address(place := str(value)):
        return str(Path(place).expanduser())
    if "@" in place.split("/")[2]:
        raise InputError("a password in an address would be copied into the results; use ~/.netrc")
    return place.rstrip("/")


def _ids(value: object) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [] if value is None else str(value).split(",")
    return tuple(dict.fromkeys(filter(None, (str(item).strip() for item in items))))


def _validate(config: dict[str, Any], schema: dict[str, Any]) -> None:
    keys = schema["properties"]
    for error in Draft202012Validator(schema).iter_errors(config):
        if error.path:
            key = error.path[0]
            raise InputError(f"{key} cannot be {config[key]!r}. {keys[key]['description']}")
        unknown = min(config.keys() - keys.keys())
        raise InputError(f"there is no setting {unknown!r}. {_suggest(unknown, list(keys))}")


def _suggest(word: str, known: list[str]) -> str:
    close = difflib.get_close_matches(word.lower(), known, 1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from {', '.join(known[:40])}"
