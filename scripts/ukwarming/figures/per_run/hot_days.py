"""Hot days each year."""

from ukwarming.analysis.results import Results
from ukwarming.figures import style as st
from ukwarming.figures.counts import counts_plot, find_counts
from ukwarming.figures.plot import Plot


def plot(results: Results) -> Plot:
    days = find_counts(results.own, "hot_days", "hot days")
    subtitle = f"Days in each year that reached {results.scope.hot_day:g} °C"
    return counts_plot(results.own, days, "Hot days", subtitle, st.PALE_WARM)
