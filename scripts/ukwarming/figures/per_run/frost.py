"""Days of air frost each winter."""

from ukwarming.analysis.results import Results
from ukwarming.figures import style as st
from ukwarming.figures.counts import counts_plot, find_counts
from ukwarming.figures.plot import Plot


def plot(results: Results) -> Plot:
    days = find_counts(results.own, "frost_days", "frost")
    subtitle = "Days of air frost in each complete year, July to June"
    return counts_plot(results.own, days, "Frost days", subtitle, st.PALE_COOL)
