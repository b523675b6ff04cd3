"""The report's two tables, as rows of text."""

from typing import Any

from ukwarming.figures.notation import PER_DECADE, years_of
from ukwarming.report import numbers as num
from ukwarming.tables import verdicts
from ukwarming.tables.results import Results
from ukwarming.tables.rows import Row, Tables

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
    if not (rows := own.all("models", period="record")):
        return None
    least = {name: min(getattr(row, name) for row in rows) for name in ("aic", "bic")}
    return {
        "kind": "table",
        "head": ["Model", f"Latest rate, {PER_DECADE}", "AIC", "BIC", "Forecast error, °C"],
        "rows": [
            [row.model.title(), num.estimate(row, "rate_now")]
            + [f"{getattr(row, name) - best:.1f}" for name, best in least.items()]
            + [f"{row.held_out_error:.2f}".replace("nan", "–")]
            for row in rows
        ],
        "text": "Lower is better. AIC and BIC weigh fit against the number of parameters, the knot "
        "among them, and are given less the best model’s; gaps under 2 mean little. The forecast "
        "error is for annual means in later decades that were held out of the fit.",
    }


def _station_row(own: Tables) -> list[str]:
    def cell(row: Row | None, name: str, signed: bool = False) -> str:
        return num.estimate(row, name, signed=signed) if row else "–"

    station = own.one("stations")
    bend = own.find("acceleration", variable="tmean", period="record")
    steps = [r for r in own.all("steps") if num.sign(r) and (r.documented or r.variable == "tmean")]
    return [
        station.name,
        years_of(station),
        *(
            cell(own.find("trends", variable="tmean", period=p), "rate")
            for p in ("record", "common")
        ),
        cell(own.find("comparison", variable="tmean"), "difference", signed=True),
        verdicts.headline(bend) + (" (step)" if bend.step else "") if bend else "–",
        ", ".join(sorted({str(step.year) for step in steps})),
        f"{station.estimated_share:.0%}",
    ]
