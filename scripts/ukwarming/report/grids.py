"""The report's two tables, as rows of text."""

from ukwarming.analysis import rows as r
from ukwarming.analysis.results import Results
from ukwarming.analysis.tables import Tables
from ukwarming.figures import notation as num
from ukwarming.figures.notation import PER_DECADE
from ukwarming.report.blocks import Cell, Grid


def stations(results: Results) -> Grid:
    rates = ["Rate", f"Since {results.scope.since}", "Difference"]
    return Grid(
        ["Station", "Record", *rates, "Change in rate", "Steps", "Estimated"],
        [list(map(Cell, _station_row(results.of[s.station]))) for s in results.stations],
        f"Mean temperature, {PER_DECADE}. A dash means too few data.",
    )


def models(own: Tables) -> Grid | None:
    if not (rows := own.all(r.Model, "record")):
        return None
    aic, bic = min(row.aic for row in rows), min(row.bic for row in rows)
    lines = (
        [
            row.model.title(),
            num.estimate(row.rate_now),
            f"{row.aic - aic:.1f}",
            f"{row.bic - bic:.1f}",
            f"{row.held_out_error:.2f}".replace("nan", "–"),
        ]
        for row in rows
    )
    return Grid(
        ["Model", f"Latest rate, {PER_DECADE}", "AIC", "BIC", "Forecast error, °C"],
        [list(map(Cell, line)) for line in lines],
        "Lower is better. AIC and BIC weigh fit against the number of parameters, the knot "
        "among them, and are given less the best model’s; gaps under 2 mean little. The forecast "
        "error is for annual means in later decades that were held out of the fit.",
    )


def _station_row(own: Tables) -> list[str]:
    site, compared, bend = (
        own.all(r.Site)[0],
        own.find(r.Comparison),
        own.find(r.Acceleration, "record"),
    )
    trends = own.find(r.Trend, "record"), own.find(r.Trend, "common")
    steps = [
        s
        for s in own.all(r.Step, None, None)
        if num.sign(s.size) and (s.documented or s.variable == "tmean")
    ]
    return [
        site.name,
        f"{site.start[:4]}–{site.end[:4]}",
        *(num.estimate(trend.rate) if trend else "–" for trend in trends),
        num.estimate(compared.difference, signed=True) if compared else "–",
        bend.verdict.headline + (" (step)" if bend.step else "") if bend else "–",
        ", ".join(sorted({str(step.year) for step in steps})),
        f"{site.estimated_share:.0%}",
    ]
