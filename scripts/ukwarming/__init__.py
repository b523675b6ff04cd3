"""How fast weather stations are warming, with intervals that hold up. See docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ukwarming.errors import CannotFit, InputError, UkwarmingError

if TYPE_CHECKING:
    from ukwarming.analysis.frames import compare, uk_series
    from ukwarming.data.download import download
    from ukwarming.data.read import read_station, read_stations
    from ukwarming.data.station import Station
    from ukwarming.models.climate import fit_level
    from ukwarming.models.contrasts import fit_seasons
    from ukwarming.models.estimates import Estimate
    from ukwarming.models.frost import fit_frost
    from ukwarming.models.hot_days import fit_hot_days
    from ukwarming.models.series import percent_of_normal
    from ukwarming.models.trends import fit_linear, fit_piecewise, fit_quadratic
    from ukwarming.models.warm_months import fit_warm_months
    from ukwarming.network.adjustment import adjust
    from ukwarming.network.interpolation import interpolate

__version__ = "0.2.0"
__all__ = [
    "CannotFit",
    "Estimate",
    "InputError",
    "Station",
    "UkwarmingError",
    "adjust",
    "compare",
    "download",
    "fit_frost",
    "fit_hot_days",
    "fit_level",
    "fit_linear",
    "fit_piecewise",
    "fit_quadratic",
    "fit_seasons",
    "fit_warm_months",
    "interpolate",
    "percent_of_normal",
    "read_station",
    "read_stations",
    "uk_series",
]

# Loaded on first use: the Snakefile imports this package and must not wait for pandas.
_HOMES = {
    "read_station": "data.read",
    "read_stations": "data.read",
    "Station": "data.station",
    "adjust": "network.adjustment",
    "interpolate": "network.interpolation",
    "download": "data.download",
    "uk_series": "analysis.frames",
    "compare": "analysis.frames",
    "Estimate": "models.estimates",
    "fit_linear": "models.trends",
    "fit_quadratic": "models.trends",
    "fit_piecewise": "models.trends",
    "fit_seasons": "models.contrasts",
    "fit_level": "models.climate",
    "fit_frost": "models.frost",
    "fit_hot_days": "models.hot_days",
    "percent_of_normal": "models.series",
    "fit_warm_months": "models.warm_months",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ukwarming' has no attribute {name!r}")
    return getattr(import_module(f"ukwarming.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
