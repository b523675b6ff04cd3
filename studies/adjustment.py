"""Print the tables of docs/adjustment.md. Rates are in °C per decade.

python -m studies.adjustment SHARED_FOLDER [--trials N] [--first-seed N] [--parts PART ...]
"""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import ukwarming as uw
from ukwarming import simulate
from ukwarming.defaults import SINCE
from ukwarming.geography.coastline import positions_of
from ukwarming.homogenise.adjusted import AdjustedStation
from ukwarming.homogenise.adjustment import adjust
from ukwarming.models.series import Monthly
from ukwarming.network.comparison import pair_with_joint
from ukwarming.network.joint import join_region
from ukwarming.network.regions import find_regions
from ukwarming.network.roster import Roster
from ukwarming.reading.read import parse_reference
from ukwarming.station import Station, month_index
from ukwarming.variables import TEMPERATURES

Figures = dict[str, float]
Table = dict[str, Figures]
LAST_MONTH = pd.Period("2024-12", "M")
FIRST_SEED = 1000
"""The settings were chosen on seeds below this."""


def rms(values: object) -> float:
    return float(np.sqrt(np.mean(np.square(values))))


def mean_of(trials: Iterable[Figures]) -> Figures:
    return pd.DataFrame(list(trials)).mean().to_dict()


def rate(series: pd.Series, since: int = 0) -> float:
    """The least-squares rate of the anomalies."""
    monthly = Monthly.of(series).between(since)
    return 10 * np.polyfit(monthly.time, monthly.minus_by_month(monthly.normals()).values, 1)[0]


def error_of(station: Station, truth: Station) -> pd.Series:
    return station.monthly["tmean"] - truth.monthly["tmean"]


def rate_errors(stations: Iterable[Station], truths: list[Station], since: int) -> list[float]:
    return [rate(error_of(station, truth), since) for station, truth in zip(stations, truths)]


def widest_series(stations: list[Station]) -> tuple[Monthly, np.ndarray]:
    """The joint series of the largest region, and each station's weight in it."""
    roster = Roster.of(stations)
    region = find_regions(roster)[0][0]
    return join_region(roster.panel(), region).anomalies, region.weights


# Planting faults


def plus(station: Station, amounts: np.ndarray) -> Station:
    """The station with an amount added to all its temperatures in each month."""
    monthly = station.monthly.copy()
    monthly[list(TEMPERATURES)] += amounts[:, None]
    return replace(station, monthly=monthly)


def with_step(station: Station, month: pd.Period | str, size: float) -> Station:
    return plus(station, size * (station.monthly.index >= month))


def with_trend(station: Station, extra_rate: float, since: int = 0) -> Station:
    """The station warming faster from this year on, with its last year left about as it was."""
    years = station.monthly.index.year + (station.monthly.index.month - 0.5) / 12
    return plus(station, extra_rate * (years.to_numpy().clip(since) - LAST_MONTH.year) / 10)


def with_breaks(station: Station, rng: np.random.Generator) -> Station:
    """Steps of sd 0.5 °C every 20 years on average, half shared by tmax and tmin, that add up."""
    monthly = station.monthly.copy()
    happens = rng.random((len(monthly), 1)) < 1 / (12 * 20)
    shared, separate = rng.normal(size=(len(monthly), 1)), rng.normal(size=(len(monthly), 2))
    monthly[["tmax", "tmin"]] += (happens * 0.5 * (shared + separate) / np.sqrt(2)).cumsum(axis=0)
    monthly["tmean"] = (monthly["tmax"] + monthly["tmin"]) / 2
    return replace(station, monthly=monthly)


def with_rollout(
    stations: list[Station],
    rng: np.random.Generator,
    years: int,
    start: str = "1970-01",
    size: float = 0.6,
    unchanged: int = 1,
) -> list[Station]:
    """All but the first few stations step by about `size`, each in a random month of a window."""
    changed = [
        with_step(station, pd.Period(start) + rng.integers(12 * years), rng.normal(size, 0.15))
        for station in stations[unchanged:]
    ]
    return [*stations[:unchanged], *changed]


# The COST HOME benchmark


def read_benchmark(path: Path) -> list[Station]:
    """One network. A row has an id, the year, and twelve fields of hundredths of a degree."""
    lines = path.read_text().splitlines()
    stations = []
    for entry in path.with_suffix(".inv").read_text().splitlines():
        name, latitude, longitude, *_ = entry.split()
        rows = [line for line in lines if line.startswith(name)]
        values = np.array([int(row[at : at + 5]) for row in rows for at in range(19, 115, 8)])
        years = np.repeat([int(row[11:15]) for row in rows], 12)
        months = month_index(years, np.arange(len(years)) % 12 + 1)
        monthly = pd.DataFrame({"tmean": np.where(values == -9999, np.nan, values / 100)}, months)
        place = {"latitude": float(latitude), "longitude": float(longitude)}
        stations.append(Station(id=name, monthly=monthly, **place))
    return sorted(stations, key=lambda station: station.id)


def read_benchmarks(shared: Path, kind: str) -> list[list[Station]]:
    """`kind` is "inho" for the networks with faults, or "orig" for the truth."""
    paths = sorted((shared / "data/cost-home").glob(f"{kind}*.dat"))
    return [read_benchmark(path) for path in paths]


def benchmark(shared: Path, _: range) -> Table:
    """The errors left in COST HOME's faulty networks, and the harm done to its true ones."""
    faulty, true = read_benchmarks(shared, "inho"), read_benchmarks(shared, "orig")
    truths = [station for network in true for station in network]

    def errors(stations: Iterable[Station]) -> tuple[np.ndarray, float]:
        """Each station's error in its rate, and the mean centred RMS error of annual values."""
        monthly = map(error_of, stations, truths)
        annual = [Monthly.of(error).annual(1) for error in monthly]
        rates = [10 * np.polyfit(error.index, error, 1)[0] for error in annual]
        return np.array(rates), float(np.mean([error.std(ddof=0) for error in annual]))

    adjusted = [station for network in faulty for station in adjust(network)]
    series = [station.series("tmean") for station in adjusted]
    # Each column of errors has a rate, and the root of the sum of their squares is the rate's se.
    standard_errors = [np.linalg.norm(10 * np.polyfit(s.time, s.errors, 1)[0]) for s in series]
    rates_before, years_before = errors(station for network in faulty for station in network)
    rates_after, years_after = errors(adjusted)
    harm, _ = errors(station for network in true for station in adjust(network))
    return {
        "Recorded": {"Error in rates": rms(rates_before), "Error in years": years_before},
        "Adjusted": {
            "Error in rates": rms(rates_after),
            "Error in years": years_after,
            "Change to the true series' rates": rms(harm),
            "Errors within the draws' 95%": np.mean(abs(rates_after) / standard_errors < 1.96),
        },
    }


ROLLOUTS: dict[str, dict] = {
    "10 years": {"years": 10},
    "20 years": {"years": 20},
    "15 years, all change": {"years": 15, "unchanged": 0},
    "7 years from 1962, -0.9 °C": {"years": 7, "start": "1962-01", "size": -0.9, "unchanged": 2},
    "15 years, 0.3 °C": {"years": 15, "size": 0.3},
}


def rollouts(shared: Path, seeds: range) -> Table:
    """The share removed of the mean error in rates since 1955, on a fifth of the seeds."""
    faulty, true = read_benchmarks(shared, "inho"), read_benchmarks(shared, "orig")
    designs = [(name, true, design) for name, design in ROLLOUTS.items()]
    designs.append(("15 years, among other faults", faulty, {"years": 15}))
    table = {}
    for name, networks, design in designs:
        rows = []
        for seed in seeds[::5]:
            rng = np.random.default_rng(seed)
            for network, truth in zip(networks, true):
                recorded = with_rollout(network, rng, **design)
                before = rate_errors(recorded, truth, 1955)
                after = rate_errors(adjust(recorded), truth, 1955)
                rows += [(len(network) > 5, *errors) for errors in zip(before, after)]
        errors = pd.DataFrame(rows, columns=["large", "before", "after"])
        groups = {"All": errors, "5": errors[~errors.large], "9 or 15": errors[errors.large]}
        table[name] = {
            f"{label} stations": 1 - group["after"].mean() / group["before"].mean()
            for label, group in groups.items()
        }
    return table


# The Met Office's stations


def read_real(shared: Path, last: pd.Period = LAST_MONTH) -> list[Station]:
    return [station.until(last) for station in uw.read_stations(shared / "data/stations-2025-09")]


def real_checks(shared: Path, stations: list[Station]) -> Figures:
    """The stations, adjusted or not, against the Met Office's gridded series."""
    folder = shared / "data/haduk-grid"
    tmean = {station.id: station.monthly["tmean"] for station in stations}
    districts = pd.read_csv(folder / "districts-tmean.csv")
    districts.index = month_index(districts["year"].to_numpy(), districts["month"].to_numpy())
    homes = pd.read_csv(folder / "station-districts.csv").to_numpy()
    less_district = [tmean[station] - districts[district] for station, district in homes]

    still_open = [station for station in stations if not station.closed]
    longitudes = [station.longitude for station in still_open]
    rates = [rate(tmean[station.id], SINCE) for station in still_open]

    grid = Monthly.of(parse_reference((folder / "Tmean/date/UK.txt").read_bytes()))
    grid = grid.minus_by_month(grid.baseline_normals())
    less_grid = widest_series(stations)[0].annual(12) - grid.annual(12)

    england = uw.read_station(shared / "data/cet/meantemp_monthly_totals.txt").monthly["tmean"]
    recorded = uw.read_station(shared / "data/stations-2025-09/armaghdata.txt").monthly["tmean"]
    bend = uw.fit_piecewise(tmean["armagh"])

    def early_warmth(other: pd.Series) -> float:
        """How much warmer Armagh was in 1865-1879 than in 1885-1910, against another series."""
        excess = tmean["armagh"] - other
        return excess["1865":"1879"].mean() - excess["1885":"1910"].mean()

    return {
        "Less districts, since 1980": rms([rate(series, SINCE) for series in less_district]),
        "Less districts, whole records": rms([rate(series) for series in less_district]),
        "Rate per degree east": np.polyfit(longitudes, rates, 1)[0],
        "UK less HadUK-Grid, sd since 1961": less_grid.loc[1961:].std(),
        "UK less HadUK-Grid, 1901-1930": less_grid.loc[1901:1930].mean(),
        "Armagh's offset, 1865-1879 less 1885-1910": early_warmth(recorded),
        "Armagh less Central England, the same": early_warmth(england),
        "Armagh's knot": bend.knot,
        "Armagh's p": bend.p,
        "Cambridge, whole record": rate(tmean["cambridge"]),
        "Cambridge, since 1980": rate(tmean["cambridge"], SINCE),
    }


def real(shared: Path, _: range) -> Table:
    """The checks on the real stations, and how far more months or copies move their rates."""
    stations = read_real(shared)
    adjusted = adjust(stations)

    def largest_change(others: list[AdjustedStation]) -> float:
        """In any temperature's rate since 1980, at any of the Met Office's stations."""
        return max(
            abs(rate(a.monthly[name], SINCE) - rate(b.until(LAST_MONTH).monthly[name], SINCE))
            for a, b in zip(adjusted, others)
            for name in TEMPERATURES
        )

    daily = uw.read_stations(shared / "data/daily")
    copies = [replace(station.until(LAST_MONTH), id=f"daily_{station.id}") for station in daily]
    stability = {
        "Most that nine more months move a rate": largest_change(
            adjust(read_real(shared, LAST_MONTH + 9))
        ),
        "Most that two copies move a rate": largest_change(adjust([*stations, *copies])),
    }
    return {
        "Recorded": real_checks(shared, stations),
        "Adjusted": real_checks(shared, adjusted) | stability,
    }


NEAR_CAMBRIDGE = [
    "oxford",
    "waddington",
    "suttonbonington",
    "heathrow",
    "lowestoft",
    "manston",
    "sheffield",
]


def planted(shared: Path, _: range) -> Table:
    """Faults added to real stations, and what they do to a rate since 1980."""
    stations = {station.id: station for station in read_real(shared)}

    def adjusted_rate(id: str, network: Iterable[str], changed: dict[str, Station]) -> float:
        adjusted = adjust(changed.get(member, stations[member]) for member in network)
        return next(rate(s.monthly["tmean"], SINCE) for s in adjusted if s.id == id)

    def steps(years: Iterable[int]) -> dict[str, Station]:
        pairs = zip(NEAR_CAMBRIDGE, years)
        return {id: with_step(stations[id], f"{year}-01", 0.8) for id, year in pairs}

    def trend(id: str, since: int) -> dict[str, Station]:
        return {id: with_trend(stations[id], 0.15, since)}

    seven, two = steps(range(2000, 2007)), steps([2000, 2004])
    cases = {
        "Cambridge of 3, as two step": ("cambridge", ["cambridge", *two], two),
        "Cambridge of 8, as seven step": ("cambridge", ["cambridge", *seven], seven),
        "Cambridge of 37, as seven step": ("cambridge", stations, seven),
        "Sheffield, plus 0.15 throughout": ("sheffield", stations, trend("sheffield", 0)),
        "Sheffield, plus 0.15 since 1980": ("sheffield", stations, trend("sheffield", SINCE)),
        "Lerwick, plus 0.15 since 1980": ("lerwick", stations, trend("lerwick", SINCE)),
    }
    return {
        "Without": {
            name: adjusted_rate(id, network, {}) for name, (id, network, _) in cases.items()
        },
        "With": {name: adjusted_rate(*case) for name, case in cases.items()},
    }


# Simulated stations


def true_rates(stations: list[Station]) -> np.ndarray:
    return np.array([simulate.true_rate(station.longitude) for station in stations])


def large_trial(seed: int, size: int, broken: bool) -> Figures:
    """One network, whose stations warm steadily, and faster in the east."""
    rng = np.random.default_rng([seed, size])
    sound = list(simulate.network(size, seed, moved=0))
    recorded = [with_breaks(station, rng) for station in sound] if broken else sound
    adjusted, rates = adjust(recorded, seed), true_rates(sound)
    errors = rate_errors(adjusted, sound, SINCE)
    series = [station.series("tmean") for station in adjusted]
    joint, weights = widest_series(adjusted)
    differences = [pair_with_joint(one.between(SINCE), joint).rate for one in series]
    true_differences = rates - np.average(rates, weights=weights)

    def covered(stations: Iterable[Station]) -> float:
        """The share of intervals, over whole records and since 1980, that hold the true rate."""
        fits = (
            uw.fit_linear(station.monthly["tmean"].loc[start:]).rate.covers(true)
            for station, true in zip(stations, rates)
            for start in (None, str(SINCE))
        )
        return float(np.mean(list(fits)))

    return {
        "Error in rates since 1980, recorded": rms(rate_errors(recorded, sound, SINCE)),
        "The same, adjusted": rms(errors),
        # Were the gradient all lost, a station's error would fall as fast as its true rate rises.
        "Gradient kept": 1 + np.polyfit(rates, errors, 1)[0],
        "Rates covered, with no breaks or adjustment": covered(sound),
        "Rates covered": covered(adjusted),
        "Differences covered": np.mean(
            [d.covers(t) for d, t in zip(differences, true_differences)]
        ),
        "False acceleration": np.mean([uw.fit_piecewise(one).p < 0.05 for one in series]),
        "Breaks listed a station": np.mean([len(s.adjustments["tmean"].breaks) for s in adjusted]),
    }


def large(_: Path, seeds: range) -> Table:
    """Simulated networks of 7 to 37 stations, with one network of each kind for each seed."""
    cases = {"16 sound": (16, False)} | {f"{n} with breaks": (n, True) for n in (7, 16, 37)}
    return {name: mean_of(large_trial(s, *case) for s in seeds) for name, case in cases.items()}


StepYears = Callable[[int], list[int]]
SMALL_DESIGNS: dict[str, tuple[StepYears, bool]] = {
    "No steps": (lambda size: [], True),
    "One steps": (lambda size: [2000], True),
    "Two step, four years apart": (lambda size: [2000, 2004], True),
    "Half step at once": (lambda size: [2000] * (size // 2), True),
    "All but one step, a year apart": (lambda size: list(range(2000, 1999 + size)), True),
    "No positions": (lambda size: [], False),
    "No positions, one steps": (lambda size: [2000], False),
    "No positions, two step": (lambda size: [2000, 2004], False),
}
"""Each design is a pair. The first takes the number of stations, and gives a year for each one that
steps by 0.8 °C. The second says whether the stations have positions. Where they have none, their
true rates run from 0.3 to 0.9."""


def small_trial(seed: int, step_years: StepYears, has_positions: bool) -> Figures:
    """One network of three to eight stations. Its first station never steps."""
    size = 3 + seed % 6
    sound = list(simulate.network(size, seed, moved=0))
    rates = true_rates(sound)
    if not has_positions:
        wanted = np.random.default_rng(seed).permutation(np.linspace(0.3, 0.9, size))
        sound = [
            replace(with_trend(station, extra), latitude=None, longitude=None)
            for station, extra in zip(sound, wanted - rates)
        ]
        rates = wanted
    recorded, years = list(sound), step_years(size)
    for n, year in enumerate(years, start=1):
        recorded[n] = with_step(sound[n], f"{year}-01", 0.8)
    is_sound = np.array([a is b for a, b in zip(recorded, sound)])

    def fit(stations: Iterable[Station]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each rate's error, whether its interval covers the truth, and its standard error."""
        fits = [uw.fit_linear(s.monthly["tmean"].loc[str(SINCE) :]).rate for s in stations]
        covered = np.array([found.covers(true) for found, true in zip(fits, rates)])
        return np.array([f.value for f in fits]) - rates, covered, np.array([f.se for f in fits])

    errors_before, covered_before, se_before = fit(recorded)
    errors_after, covered_after, se_after = fit(adjust(recorded, seed))
    return {
        "Error, recorded": rms(errors_before),
        "Error, adjusted": rms(errors_after),
        "Sound covered, recorded": covered_before[is_sound].mean(),
        "Sound covered, adjusted": covered_after[is_sound].mean(),
        "All covered, adjusted": covered_after.mean(),
        "Sound intervals widened by": (se_after / se_before)[is_sound].mean(),
    }


def small_real(shared: Path, seeds: range) -> Table:
    """Three to eight nearby real stations, adjusted alone, against their rates among all 37."""
    stations = read_real(shared)
    best = {station.id: station for station in adjust(stations)}
    positions = positions_of(stations)
    table = {}
    for name in ("As they are", "With a roll-out"):
        rows = []
        for seed in seeds:
            rng = np.random.default_rng(seed)
            nearby = np.linalg.norm(positions - rng.choice(positions), axis=1).argsort()[:12]
            network = [stations[n] for n in rng.permutation(nearby)[: 3 + seed % 6]]
            if name == "With a roll-out":
                network = with_rollout(network, rng, years=10, start="1992-01")
            truths = [best[station.id] for station in network]
            rows += zip(*(rate_errors(some, truths, SINCE) for some in (network, adjust(network))))
        before, after = np.transpose(rows)
        table[name] = {"Error, recorded": rms(before), "Error, adjusted": rms(after)}
    return table


def small(_: Path, seeds: range) -> Table:
    """These networks are quick to adjust, so they get three times as many seeds."""
    seeds = range(seeds.start, seeds.start + 3 * len(seeds))
    rows = {
        name: mean_of(small_trial(seed, *design) for seed in seeds)
        for name, design in SMALL_DESIGNS.items()
    }
    return pd.DataFrame(rows).T.to_dict()


PARTS = {
    part.__name__: part for part in (benchmark, rollouts, real, planted, large, small, small_real)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/")
    parser.add_argument("--trials", type=int, default=50)
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.trials)
    for name in options.parts:
        table = pd.DataFrame(PARTS[name](options.shared, seeds))
        text = table.map("{:.4g}".format, na_action="ignore").fillna("")
        print(name, text.to_markdown(disable_numparse=True), sep="\n", end="\n\n", flush=True)


if __name__ == "__main__":
    main()
