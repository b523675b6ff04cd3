from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from ukwarming import fit_linear
from ukwarming.analysis.audit import audit
from ukwarming.analysis.rows import Acceleration, Step
from ukwarming.analysis.station import analyse
from ukwarming.analysis.subject import Scope, Subject
from ukwarming.analysis.verdicts import conclude
from ukwarming.data import land, simulate
from ukwarming.models import levels
from ukwarming.network.joint import join, linked, two_way
from ukwarming.network.panel import Panel
from ukwarming.network.regions import find_regions
from ukwarming.variables import TEMPERATURES

NETWORK = list(simulate.network(12, moved=0))


def regions(stations):
    found, left_out = find_regions(Panel.of(stations, ["tmean"]))
    return [region.id for region in found], dict(left_out)


def test_stations_joining_and_leaving_make_no_trend():
    steady = [
        replace(s, monthly=s.monthly.assign(tmean=5 * n + s.monthly.index.month % (n + 2)))
        for n, s in enumerate(NETWORK)
    ]
    joint = join(Panel.of(steady, ["tmean"]), "tmean", np.arange(1.0, 13), enough=5)
    assert abs(joint.anomalies.values).max() < 1e-6 and joint.stations.min() == 5


@pytest.mark.parametrize("shape", [(9, 4), (4, 9)])
def test_two_way_is_weighted_least_squares(shape):
    rng = np.random.default_rng(0)
    values, weights = rng.normal(size=shape), rng.random(shape) * (rng.random(shape) > 0.2)
    rows, columns = two_way(values, weights)
    left = weights * (values - rows[:, None] - columns)
    assert abs(np.r_[left.sum(axis=0), left.sum(axis=1)]).max() < 1e-8


def test_stations_that_never_overlap_are_not_joined():
    present = np.array([[1, 0], [1, 0], [0, 1], [0, 1], [0, 1]], dtype=bool)
    assert list(linked(present)) == [False, False, True, True, True]


@pytest.mark.parametrize("island", [(-1.18, 60.14), (-2.96, 58.98), (-6.6, 58.2), (-7.3, 57.3)])
def test_shetland_orkney_and_the_hebrides_are_there(island):
    assert np.hypot(*(land.project(land.cells()) - land.project(np.array([island]))).T).min() < 15


def test_only_a_network_that_covers_the_uk_is_called_the_uk():
    paris, nowhere = (
        replace(NETWORK[0], latitude=48.9, longitude=2.3),
        replace(NETWORK[1], latitude=None),
    )
    ids, left_out = regions([paris, nowhere, *NETWORK[2:]])
    assert ids[0] == "uk" and "outside" in left_out[paris.id] and "position" in left_out[nowhere.id]
    huddled = [replace(s, latitude=52 + n / 20, longitude=0) for n, s in enumerate(NETWORK)]
    for stations in huddled, NETWORK[:3], [replace(s, latitude=None) for s in NETWORK]:
        ids, left_out = regions(stations)
        assert ids == ["station_average"] and "uk" in left_out
    assert regions(NETWORK[:1])[0] == []


def test_a_knot_that_a_step_explains_is_not_acceleration():
    monthly, scope = NETWORK[0].monthly.copy(), Scope(1980, 2)
    monthly.loc["2012":, list(TEMPERATURES)] += 2
    stepped = replace(NETWORK[0], monthly=monthly)
    panel = Panel.of([stepped, *NETWORK[1:]], ["tmean"])
    tables = analyse(Subject.of(stepped, scope, panel.newest))
    tables.extend(audit(panel, "tmean", scope))
    conclude(tables)
    bend, (step,) = tables.find(Acceleration, "record"), tables.all(Step)
    assert bend.p_piecewise < 0.01 and "established; a step in 2012" in bend.verdict.text
    assert step.size.covers(2) and step.rate_without_step < step.rate - 0.1


def test_taking_out_every_step_gives_back_the_rate():
    monthly = NETWORK[0].monthly.copy()
    monthly.loc["1975":, "tmean"] += 1.5
    monthly.loc["2005":, "tmean"] -= 1
    stations = [replace(NETWORK[0], monthly=monthly), *NETWORK[1:]]
    up, down = audit(Panel.of(stations, ["tmean"]), "tmean", Scope(1980, 2)).all(Step)
    true = fit_linear(NETWORK[0].monthly["tmean"]).rate.value
    assert (up.year, down.year) == (1975, 2005)
    assert up.rate_without_step < true - 0.1 and down.rate_without_step > true + 0.1
    assert up.rate_without_any_step == pytest.approx(true, abs=0.03)


@pytest.mark.parametrize("seed", range(12))
def test_the_cuts_are_the_best_of_all_that_are_allowed(seed):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=120) + np.repeat(rng.normal(0, 2, 12), 10)
    fixed = [55] * (seed % 2)
    allowed = [at for at in range(10, 120, 10) if not fixed or abs(at - 55) > 10]
    penalty = levels.PENALTY * np.mean(np.diff(values) ** 2) / 2

    def cost(cuts):
        stretches = np.split(values, sorted([*cuts, *fixed]))
        return sum(s.var() * len(s) for s in stretches) + penalty * len(cuts)

    every = (c for count in range(levels.MOST_CUTS + 1) for c in combinations(allowed, count))
    best = min((cuts for cuts in every if (np.diff(cuts) >= 20).all()), key=cost)
    assert tuple(levels.best_cuts(values, np.array(allowed), np.array(fixed, int), 20)) == best
