"""The report's two tables, as rows of text."""

from typing import Any

from ukwarming.analysis import rows as r
from ukwarming.analysis.results import Results
from ukwarming.analysis.tables import Tables
from ukwarming.figures import notation as num
from ukwarming.figures.notation import PER_DECADE

Block = dict[str, Any]


def stations(results: Results) -> Block:
    joint = results.name(results.joint) if results.joint else "a joint series"
    rates = ["Rate", f"Since {results.scope.since}", "Difference"]
    return {
        "head": ["Station", "Record", *rates, "Change in rate", "Steps", "Estimated"],
        "rows": [_station_row(results.of[s.station]) for s in results.stations],
        "text": f"Mean temperature, {PER_DECADE}. The difference is from {joint} over the common "
        "period. The change in rate is over the whole record. Steps are those in the mean, and "
        "moves of site that made one. A dash means too few data.",
    }


def models(own: Tables) -> Block | None:
    if not (rows := own.all(r.Model, period="record")):
        return None
    least = {name: min(getattr(row, name) for row in rows) for name in ("aic", "bic")}
    return {
        "kind": "table",
        "head": ["Model", f"Latest rate, {PER_DECADE}", "AIC", "BIC", "Forecast error, °C"],
        "rows": [
            [row.model.title(), num.estimate(row.rate_now)]
            + [f"{getattr(row, name) - best:.1f}" for name, best in least.items()]
            + [f"{row.held_out_error:.2f}".replace("nan", "–")]
            for row in rows
        ],
        "text": "Lower is better. AIC and BIC weigh fit against the number of parameters, the knot "
        "among them, and are given less the best model’s; gaps under 2 mean little. The forecast "
        "error is for annual means in later decades that were held out of the fit.",
    }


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
