"""Four checks of the noise model against the residuals."""

import numpy as np
from matplotlib.figure import Figure

from ukwarming.data.dates import MONTH_NAMES
from ukwarming.figures import style as st
from ukwarming.tables.rows import Tables


def residuals(own: Tables) -> Figure:
    fit, figure = own.charts["residuals"], st.canvas(3.8)
    series, errors = fit.observed, fit.observed.values - fit.fitted
    over_time, by_month, by_lag, quantiles = (
        st.panel(figure, left, left + 2.8, top, bottom, ticks=4)
        for top, bottom in ((0.82, 2.05), (2.35, 0.48))
        for left in (0.45, 3.85)
    )
    dots: dict = {"marker": "o", "linestyle": "", "markersize": 1.5, "markeredgewidth": 0}

    over_time.set_title("Over time, °C")
    over_time.plot(series.time, errors, color=st.GREY, **dots)
    over_time.axhline(0, color=st.WARM, linewidth=1.2)

    by_month.set_title("By month, °C, with the model’s 95% range")
    by_month.plot(series.month + np.linspace(-0.3, 0.3, len(series)), errors, color=st.GREY, **dots)
    months, first = np.unique(series.month, return_index=True)
    by_month.plot(months, np.outer(fit.scales[first], [-1.96, 1.96]), color=st.WARM, linewidth=1.2)
    by_month.set_xticks(range(0, 12, 2), [name[:3] for name in MONTH_NAMES[::2]])

    by_lag.set_title("Correlation by months apart, with the model’s")
    lags, found, modelled = np.array(
        [(row.lag, row.residuals, row.noise_model) for row in own.all("autocorrelation")]
    ).T
    st.boxes(by_lag, lags, 0, 0.7, found, st.GREY)
    by_lag.plot(lags, modelled, color=st.WARM, linewidth=1.2)
    by_lag.set_xticks([1, 6, 12, 18, 24])

    quantiles.set_title("Standardised, against normal quantiles")
    quantiles.plot(*fit.quantiles, color=st.MUTED, **dots)
    quantiles.axline((0, 0), slope=1, color=st.WARM, linewidth=1.2)
    return figure
