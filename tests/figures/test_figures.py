"""Every figure, on ordinary and odd runs: legible, true to its numbers, and credited."""

import io
from dataclasses import replace
from itertools import combinations

import matplotlib as mpl
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from pipeline import analyse, as_table
from support import write_stations
from ukwarming.errors import CannotFit
from ukwarming.figures import PER_RUN, PER_STATION, credits, style
from ukwarming.figures.plot import drawable, plan, render
from ukwarming.runtime.files import load
from ukwarming.simulate import monthly_series

AWKWARD_NAMES = ["=1+1", "$x$ <b> \\ and a name far too long for any margin"]


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    """A constant record and a lone year, under names that are not plain text elsewhere."""
    constant, lone_year = monthly_series(0) * 0 + 10, monthly_series(1)["2024":]
    text = as_table(**dict(zip(AWKWARD_NAMES, (constant, lone_year))))
    return analyse(tmp_path_factory.mktemp("odd"), text).results


@pytest.fixture(params=["demo", "real", "odd"])
def results(request):
    run = request.getfixturevalue(request.param)
    return run if request.param == "odd" else load(run / "work/results.pickle")


def numbers_of(name, about):
    return pd.read_csv(io.StringIO(plan(name, about).csv()))


def assert_legible(plot):
    """No text leaves the figure or touches other text."""
    with mpl.rc_context(style.STYLE):
        figure = plot.draw()
        style.finish(figure, plot.title, plot.subtitle, plot.credit)
        renderer = FigureCanvasAgg(figure).get_renderer()
        texts = [*figure.texts, *(text for axes in figure.axes for text in axes.texts)]
        boxes = [
            (text.get_text(), text.get_window_extent(renderer).padded(-1.4))
            for text in texts
            if text.get_text()
        ]
    assert not [text for text, box in boxes if box.x0 < 0 or box.x1 > figure.bbox.x1]
    assert not [(a, b) for (a, one), (b, two) in combinations(boxes, 2) if one.overlaps(two)]


def test_every_figure_is_legible(results):
    for name in drawable(results):
        assert_legible(plan(name, results))


def test_each_figure_has_one_tidy_table_with_units(results):
    for name in drawable(results):
        table = numbers_of(name, results)
        assert list(table)[-5:] == ["value", "low", "high", "unit", "data"]
        assert table.value.dtype.kind in "if" and table[["value", "unit"]].notna().all(axis=None)
        assert (set(table.data) == {"simulated"}) == results.subject.info.simulated


def test_the_demo_draws_all_but_hot_days(demo):
    results = load(demo / "work/results.pickle")
    assert set(PER_RUN) - set(drawable(results)) == {"hot_days"}
    with pytest.raises(CannotFit, match="daily"):
        plan("hot_days", results)
    for name in PER_STATION:
        assert credits.SIMULATED.encode() in render(name, results.stations["simulated02"])["svg"]


def test_names_stay_text(odd):
    by_name = {station.info.name: station for station in odd.stations.values()}
    assert set(numbers_of("stations", by_name["=1+1"]).series) == {"'=1+1"}
    assert b"$x$ &lt;b&gt; \\" in render("stations", by_name[AWKWARD_NAMES[1]])["svg"]


def test_the_comparison_s_title_counts_what_is_drawn(real):
    results = load(real / "work/results.pickle")
    plot, drawn = plan("comparison", results), numbers_of("comparison", results)
    standing_out = drawn[drawn.stands_out.eq(True)]
    recorded = (standing_out.quantity == "difference as recorded").sum()
    assert plot.title.startswith(f"As recorded, {recorded} of the 30 stations differ")
    assert (standing_out.low * standing_out.high > 0).all()
    others = drawn[drawn.stands_out.eq(False)]
    assert ("will miss zero" in plot.caption) == (others.low * others.high > 0).any()


def test_rain_s_bars_cover_the_years_of_its_title(real):
    results = load(real / "work/results.pickle")
    lerwick = replace(results, focus=replace(results.focus, id="lerwick"))
    first, last = map(int, plan("rain", lerwick).title[-9:].split("–"))
    assert numbers_of("rain", lerwick).year.between(first, last).all()


def test_a_closed_station_s_chart_says_so(real):
    stations = load(real / "work/results.pickle").stations
    assert "ended in 2004" in plan("stations", stations["ringway"]).subtitle
    assert "ended" not in plan("stations", stations["oxford"]).subtitle


def test_a_title_gives_both_rates_where_the_adjustment_matters(real):
    oxford = load(real / "work/results.pickle").stations["oxford"]
    moved = replace(oxford, headline_rate=replace(oxford.headline_rate, recorded=0.72))
    assert plan("stations", moved).title.endswith("(+0.72 as recorded)")
    assert "recorded" not in plan("stations", oxford).title


def test_a_straight_line_that_the_data_reject_is_said_to_miss_the_latest_rate(real):
    results = load(real / "work/results.pickle")
    oxford = replace(results, focus=replace(results.focus, id="oxford"))
    assert "may miss the latest rate" in plan("models", oxford).caption
    assert "may miss" not in plan("models", results).caption


def test_a_place_is_called_an_estimate_and_credits_its_own_sources(tmp_path, stations):
    results = analyse(tmp_path, write_stations(tmp_path / "in", stations), focus="leeds").results
    for name in drawable(results):
        plot = plan(name, results)
        is_of_leeds = "Leeds" in set(numbers_of(name, results).series)
        assert plot.subtitle.endswith("Estimated between stations") == is_of_leeds
        assert ("GeoNames" in plot.credit) == is_of_leeds
        assert ("Natural Earth" in plot.credit) == (name == "maps")
        assert_legible(plot)
