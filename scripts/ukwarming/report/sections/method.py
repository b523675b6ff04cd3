"""The models that this report used, their checks and their limits."""

from ukwarming.analysis import rows
from ukwarming.analysis.results import Results
from ukwarming.report.blocks import (
    METHOD,
    Drawing,
    Equation,
    Part,
    paragraph,
)


def parts(results: Results) -> list[Part]:
    own = results.own
    if not own.find(rows.AdjustedTrend):
        return []
    used = {
        "Linear": True,
        "Quadratic": own.find(rows.Acceleration),
        "Piecewise": own.find(rows.Acceleration),
        "Joint series": results.joint,
        "Counts": own.find(rows.Extreme),
    }
    return [
        paragraph(METHOD["models"]),
        *(Equation(**equation) for equation in METHOD["equations"] if used[equation["name"]]),
        paragraph(METHOD["level"], lead="Warming so far."),
        paragraph(
            METHOD["kriging"] if own.about.kind == "estimate" or own.find(rows.Area) else "",
            lead="Between stations.",
        ),
        Drawing("seasonal_fit"),
        paragraph(METHOD["noise"], lead="The ranges."),
        Drawing("residuals"),
        *(paragraph(text, lead=lead) for lead, text in METHOD["limits"].items()),
    ]
