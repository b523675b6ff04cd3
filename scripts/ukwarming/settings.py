"""The settings of a run: read as they were typed, checked, and with their defaults filled in.

config/README.md explains each setting, and workflow/config.schema.yaml says what it may hold.
"""

import math
import os
from collections.abc import Iterable, Mapping
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from jsonschema import Draft202012Validator

from ukwarming import defaults
from ukwarming.downloading import catalogue
from ukwarming.errors import InputError

DEMO = "demo"
"""The `source` that stands for simulated stations."""
SCHEMA = yaml.safe_load((catalogue.PIPELINE / "workflow/config.schema.yaml").read_bytes())
SHORTEST_BASELINE_YEARS = 10
RESULT_FOLDERS = ("tables", "figures", "work", "logs")

_TEXT_SETTINGS = ("source", "focus", "baseline", "reference", "globe", "outdir")
_LIST_SETTINGS = ("stations", "exclude")
_MAPPING_SETTINGS = ("columns", "units")
_TRUTH_WORDS = {"true": True, "yes": True, "false": False, "no": False}


class Settings(NamedTuple):
    """The checked settings. Make them with `Settings.of`."""

    source: str
    """An address, a folder, a file or "demo"."""
    stations: tuple[str, ...]
    """The ids to use. If there are none, every station is used."""
    exclude: tuple[str, ...]
    columns: dict[str, str]
    """The headings in a user's tables, by role, such as {"tmax": "TXK"}."""
    units: dict[str, str]
    """The units of a user's tables where they give none, such as {"temperature": "F"}."""
    focus: str | None
    since: int
    until: str | None
    """The last month that is used, as 2024-12."""
    adjust: bool
    harmonics: int
    baseline: tuple[int, int]
    hot_day: float
    reference: str | None
    """The address or file of the Met Office's UK series."""
    globe: str | None
    """The address or file of global annual temperature."""
    outdir: str

    @classmethod
    def of(cls, config: Mapping[str, Any]) -> "Settings":
        """Check a configuration, and fill in its defaults.

        Parameters
        ----------
        config
            Settings by name. One that is absent or None takes its default.

        Raises
        ------
        InputError
            If a name is unknown or a value is impossible.

        Examples
        --------
        >>> Settings.of({"source": "demo", "until": 2020}).until
        '2020-12'
        """
        _check_against_schema(config)
        given = {key: value for key, value in config.items() if value not in (None, "")}
        source = _tidy_source(given.get("source", catalogue.STATION_DATA))
        usual_outdir = "results/demo" if source == DEMO else "results"
        settings = cls(
            source=source,
            stations=_station_ids(given.get("stations", [])),
            exclude=_station_ids(given.get("exclude", [])),
            columns=dict(given.get("columns", {})),
            units=dict(given.get("units", {})),
            focus=given.get("focus"),
            since=int(given.get("since", defaults.SINCE)),
            until=_last_month(given.get("until")),
            adjust=given.get("adjust", True),
            harmonics=int(given.get("harmonics", defaults.HARMONICS)),
            baseline=_baseline_years(given.get("baseline")),
            hot_day=float(given.get("hot_day", defaults.HOT_DAY)),
            reference=_companion_series(given.get("reference"), source, catalogue.UK_SERIES),
            globe=_companion_series(given.get("globe"), source, catalogue.GLOBAL_SERIES),
            outdir=_tidy_location(given.get("outdir", usual_outdir)),
        )
        settings._check_values()
        settings._check_outdir()
        if catalogue.is_address(source):
            settings.check_ids(catalogue.on_offer(settings.stations))
        return settings

    def wants(self, station: str) -> bool:
        """Whether `stations` and `exclude` let the station with this id into the run."""
        return station not in self.exclude and (not self.stations or station in self.stations)

    def check_ids(self, known: list[str]) -> None:
        """Raise InputError if `stations` or `exclude` names an id that is not among these."""
        catalogue.check_known("stations", self.stations, known)
        catalogue.check_known("exclude", self.exclude, known)

    def _check_values(self) -> None:
        """Make the checks that a schema cannot express."""
        if self.until and int(self.until[:4]) < self.since:
            raise InputError(f"until ({self.until}) is before since ({self.since})")
        if self.since > date.today().year:
            raise InputError(f"since ({self.since}) is in the future")
        if math.isnan(self.hot_day):
            raise InputError("hot_day must be a number")
        first, last = self.baseline
        if last - first + 1 < SHORTEST_BASELINE_YEARS:
            raise InputError(f"baseline ({first}-{last}) must span at least ten years")

    def _check_outdir(self) -> None:
        for path in Path(self.outdir), *Path(self.outdir).parents:
            if (path.exists() or path.is_symlink()) and not path.is_dir():
                raise InputError(f"outdir cannot be {self.outdir}, since {path} is not a folder")
        if self.source == DEMO or catalogue.is_address(self.source):
            return
        source, outdir = Path(self.source).resolve(), Path(self.outdir).resolve()
        written = [(outdir / name).resolve() for name in RESULT_FOLDERS]
        if outdir.is_relative_to(source) or any(map(source.is_relative_to, written)):
            raise InputError(
                f"results would be written among the files of source ({self.source}), which is "
                "only ever read. Set outdir to a folder outside it"
            )


def as_typed(
    config: Mapping[str, Any], files: Iterable[str | Path], arguments: Iterable[str]
) -> dict[str, Any]:
    """Put back the text that Snakemake and YAML have turned into something else.

    They read the station 03772 as the number 3772, the folder 2025_01 as 202501, and the heading
    `no` as false. After `--config`, on the other hand, they leave `false` as text.

    Parameters
    ----------
    config
        The configuration as Snakemake gives it.
    files
        The configuration files that it read, in order.
    arguments
        The words after `--config`, each of the form KEY=VALUE.
    """
    restored = dict(config)
    for file in files:
        try:
            content = Path(file).read_bytes()
            guesses = yaml.safe_load(content) or {}
            texts = yaml.load(content, yaml.BaseLoader) or {}
        except yaml.YAMLError:
            continue  # Snakemake also reads JSON, in which text is always quoted.
        for key in (*_TEXT_SETTINGS, *_LIST_SETTINGS, *_MAPPING_SETTINGS):
            if key in config and key in texts:
                restored[key] = _restore(config[key], guesses[key], texts[key], restored[key])
    for argument in arguments:
        key, _, text = argument.partition("=")
        if key in _TEXT_SETTINGS or (key in _LIST_SETTINGS and not isinstance(config[key], list)):
            restored[key] = _unquoted(text)
    if isinstance(word := config.get("adjust"), str):
        restored["adjust"] = _TRUTH_WORDS.get(word.lower(), word)
    return restored


def _unquoted(text: str) -> str:
    """The text without any pair of quotes around it. A lone one is part of a name."""
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
    return text[1:-1] if is_quoted else text


def _restore(value: Any, guess: Any, text: Any, otherwise: Any) -> Any:
    """One setting as it was typed in a file, if Snakemake's value came from that file.

    Parameters
    ----------
    value
        What Snakemake holds, after merging every file and the command line.
    guess, text
        What YAML makes of the setting in this file, and what the file says. For `focus: 007` these
        are 7 and "007".
    otherwise
        What to give if the value came from somewhere else.
    """
    if isinstance(value, Mapping) and isinstance(guess, Mapping):
        # Snakemake merges mappings, so each entry may come from a different place.
        return {
            key: _restore(value[key], guess.get(key), text.get(key), otherwise[key])
            for key in value
        }
    return text if value is not None and value == guess else otherwise


def _check_against_schema(config: Mapping[str, Any]) -> None:
    known = SCHEMA["properties"]
    for key in config:
        if key not in known:
            raise InputError(f"there is no setting {key!r}. {catalogue.suggest(str(key), known)}")
    for error in Draft202012Validator(SCHEMA).iter_errors(dict(config)):
        key = error.path[0]
        raise InputError(f"{key} cannot be {config[key]!r}. {known[key]['description']}")


def _tidy_source(source: str) -> str:
    """Only the bare word means the demo. Typed as demo/ or ./demo, it is the user's folder."""
    tidy = _tidy_location(source)
    return f"./{DEMO}" if tidy == DEMO and source != DEMO else tidy


def _tidy_location(location: str) -> str:
    if catalogue.is_address(location):
        return catalogue.tidy_address(location)
    # Path.expanduser would raise an error for a folder such as ~old, which is nobody's home.
    return str(Path(os.path.expanduser(location)))  # noqa: PTH111


def _companion_series(location: str | None, source: str, usual_address: str) -> str | None:
    """Where `reference` or `globe` comes from.

    Only a run that downloads the Met Office's stations fetches these unasked, so a run on local
    files needs no network.
    """
    if location is None:
        return usual_address if source == catalogue.STATION_DATA else None
    return None if location.lower() == "none" else _tidy_location(location)


def _station_ids(value: str | list[str]) -> tuple[str, ...]:
    """The distinct ids in a list, or in a text that separates them by commas."""
    words = value if isinstance(value, list) else value.split(",")
    ids = [word.strip() for word in words if word.strip()]
    return tuple(dict.fromkeys(ids))


def _last_month(until: int | str | None) -> str | None:
    if until is None:
        return None
    return str(until) if "-" in str(until) else f"{int(until)}-12"


def _baseline_years(text: str | None) -> tuple[int, int]:
    return (int(text[:4]), int(text[-4:])) if text else defaults.BASELINE
