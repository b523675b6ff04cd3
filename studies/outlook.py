"""Print the figures of docs/world.md: python -m studies.outlook [SHARED_FOLDER]

The back-test fits a series up to some year, and predicts its mean 11 to 30 years later, given the
global temperature that really followed.
"""

import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

import ukwarming as uw
from ukwarming.models import per_degree, selection
from ukwarming.models.estimates import critical_t
from ukwarming.models.per_degree import (
    OUTLOOK_ALLOWANCE,
    OUTLOOK_MIN_YEARS,
    GlobalWarming,
    fit_per_degree,
)
from ukwarming.models.series import Monthly
from ukwarming.network.interpolation import Interpolator
from ukwarming.reading.globe import parse_globe

LAST_MONTH = pd.Period("2024-12", "M")
LAST_FITTED_YEARS = range(1950, 2001, 5)
SOONEST, LATEST = 11, 30
"""The years after the fit whose mean is predicted."""
MIN_PAST_YEARS, MIN_LATER_YEARS = 20, 10
SMALLER_ALLOWANCE = 0.12
"""°C. The least of the figures that `natural_spread` gives, which owe nothing to these cases."""
METHODS = [
    "Global temperature",
    "One for one with the globe",
    "The record's line",
    "The last 30 years' line",
    "No change",
]


def one_case(series: Monthly, globe: GlobalWarming, last_year: int) -> dict[str, float] | None:
    """Each method's error in °C, and the outlook's interval. None if the series is too short."""
    past = series.between(last=last_year)
    later = series.between(last_year + SOONEST, last_year + LATEST)
    baseline = (last_year - 29, last_year)
    too_short = len(past) < 12 * MIN_PAST_YEARS or len(later) < 12 * MIN_LATER_YEARS
    if too_short or past.baseline_part(baseline) is None:
        return None
    normals = past.baseline_normals(baseline)[later.month]
    truth = np.mean(later.values - normals)
    warming = globe.annual.between(later.year[0], later.year[-1]).values.mean()

    def extended_line(part: Monthly) -> float:
        return np.mean(uw.fit_linear(part).regression.predict(later.time) - normals)

    # The globe is smoothed as it could have been at the time.
    outlook = fit_per_degree(past, globe.until(last_year), baseline).at(warming)
    predictions = [
        outlook.value,
        warming - globe.annual.between(*baseline).values.mean(),
        extended_line(past),
        extended_line(past.between(*baseline)),
        0,
    ]
    errors = {method: value - truth for method, value in zip(METHODS, predictions)}
    fit_se = np.sqrt(outlook.se**2 - OUTLOOK_ALLOWANCE**2)
    about = {"year": last_year, "years fitted": len(np.unique(past.year))}
    return errors | about | {"covered": outlook.covers(truth), "fit se": fit_se}


def back_test(series: list[Monthly], globe: GlobalWarming) -> pd.DataFrame:
    """Every case, including those too short for an outlook, to show why they are refused."""
    with patch.object(per_degree, "OUTLOOK_MIN_YEARS", MIN_PAST_YEARS):
        cases = [one_case(one, globe, year) for one in series for year in LAST_FITTED_YEARS]
    return pd.DataFrame(case for case in cases if case)


def summary(cases: pd.DataFrame) -> dict[str, float]:
    errors = {method: selection.root_mean_square(list(cases[method])) for method in METHODS}

    def covered_with(allowance: float) -> float:
        margins = critical_t(np.inf) * np.hypot(cases["fit se"], allowance)
        return (cases[METHODS[0]].abs() < margins).mean()

    return {
        "Cases": len(cases),
        **errors,
        "Error as a share of the line's": errors[METHODS[0]] / errors["The record's line"],
        "Covered": cases["covered"].mean(),
        f"Covered with an allowance of {SMALLER_ALLOWANCE} °C": covered_with(SMALLER_ALLOWANCE),
        "Covered with no allowance": covered_with(0),
    }


def by_year(cases: pd.DataFrame) -> pd.DataFrame:
    years = cases.groupby("year")
    return pd.DataFrame(
        {
            "Mean error": years[METHODS[0]].mean(),
            "The line's mean error": years["The record's line"].mean(),
            "Covered": years["covered"].mean(),
        }
    )


def natural_spread(central_england: Monthly) -> pd.Series:
    """The spread of 20-year means before 1850, in years that no case of the back-test uses."""
    spreads = {}
    for first in 1659, 1700, 1772:
        years = central_england.between(first, 1849).annual(min_months=12)
        spreads[f"{first}–1849"] = years.rolling(20).mean().std()
    return pd.Series(spreads, name="Standard deviation, °C")


def todays_fits(series: dict[str, Monthly], globe: GlobalWarming) -> pd.DataFrame:
    rows = {}
    for name, one in series.items():
        fit = fit_per_degree(one, globe)
        rows[name] = {
            "From": fit.start[:4],
            "Per degree": fit.per_degree,
            "At 1.5 °C": fit.at(1.5),
            "At 2 °C": fit.at(2.0),
            "Bend's p alone": f"{uw.fit_piecewise(one).p:.2g}",
            "Beside the globe": f"{fit.bend.p:.2g} ({fit.bend.knot}, {fit.bend.change.value:+.2f})",
        }
    return pd.DataFrame(rows).T


def four_models(series: Monthly, globe: GlobalWarming) -> pd.DataFrame:
    world = fit_per_degree(series, globe)
    fits = {
        "linear": uw.fit_linear(series),
        "quadratic": uw.fit_quadratic(series),
        "piecewise": uw.fit_piecewise(series),
        "globe": world,
    }
    aic = pd.Series({name: selection.criteria(fit.regression).aic for name, fit in fits.items()})
    held_out = selection.held_out_errors(series, world.harmonics)
    held_out["globe"] = world.held_out_error()
    return pd.DataFrame({"AIC, less the best": aic - aic.min(), "Held-out error, °C": held_out})


def main(shared: str = "../shared") -> None:
    data = Path(shared, "data")
    globe = GlobalWarming.of(parse_globe(next(data.glob("hadcrut/*annual.csv")).read_bytes()))
    files = sorted(data.glob("stations-2025-09/*data.txt"))
    stations = uw.adjust(uw.read_station(path).until(LAST_MONTH) for path in files)
    interpolator = Interpolator(stations)
    areas = {s.id: interpolator.series("tmean", s.latitude, s.longitude) for s in stations}
    uk = Monthly.of(uw.uk_series(stations)["tmean"])
    central_england = Monthly.of(uw.read_station(next(data.glob("cet/*"))).monthly["tmean"])

    area_cases = back_test(list(areas.values()), globe)
    record_cases = back_test([station.series("tmean") for station in stations], globe)
    cases = {
        "Long areas": area_cases[area_cases["years fitted"] >= OUTLOOK_MIN_YEARS],
        "All areas": area_cases,
        "Long records": record_cases[record_cases["years fitted"] >= OUTLOOK_MIN_YEARS],
        "Short records": record_cases[record_cases["years fitted"] < OUTLOOK_MIN_YEARS],
        "The UK": back_test([uk], globe),
        "Central England": back_test([central_england], globe),
    }
    examples = {"The UK": uk, "The UK from 1961": uk.between(1961)}
    examples |= {f"Area of {name}": areas[name] for name in ("tiree", "shawbury", "cambridge")}
    tables = {
        f"Fits, with the globe at {globe.now:.2f} °C": todays_fits(examples, globe),
        "The UK's four models": four_models(uk, globe),
        "Back-test": pd.DataFrame({name: summary(some) for name, some in cases.items()}),
        "The long areas, by the last year fitted": by_year(cases["Long areas"]),
        "Central England's 20-year means": natural_spread(central_england),
    }
    for title, table in tables.items():
        print(f"## {title}\n\n{table.to_markdown(floatfmt='.4g')}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
