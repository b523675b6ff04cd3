"""The report's contents, in order, as plain data for both the web page and the PDF."""

import tomllib
from pathlib import Path
from typing import Any

from ukwarming import __version__
from ukwarming.data.names import UK
from ukwarming.errors import CannotFit
from ukwarming.report import captions, findings, overview
from ukwarming.report import numbers as num
from ukwarming.report.findings import sentences
from ukwarming.tables import verdicts
from ukwarming.tables.results import Results
from ukwarming.tables.rows import Row, Tables

TEMPLATES = Path(__file__).with_name("templates")
Block = dict[str, Any]


def compose(results: Results, own: Tables, drawings: dict[str, str]) -> dict[str, Any]:
    """`own` has all the focus station's rows and charts; `drawings` has each figure's SVG."""
    method = tomllib.loads((TEMPLATES / "method.toml").read_text(encoding="utf-8"))
    (first, rate), (second, _), (third, _) = answers = overview.answers(results)
    joint = results.of[results.joint] if results.joint else None
    credit = overview.credit(results.stations)

    def figure(name: str, about: Tables | Results = own) -> Block | None:
        try:
            caption = getattr(captions, name)(about)
        except CannotFit:
            return None
        return {"kind": "figure", "svg": drawings[name], "alt": caption.alt, "text": caption.text}

    sections = {
        first: [
            _text(sentences(rate, findings.other_rates(own), _robustness(own))),
            figure("seasonal_fit"),
            _text(findings.seasons(own)),
            figure("seasons"),
        ],
        second: [
            _text(method["questions"]),
            _text(
                findings.acceleration_in_full(own, "record"), "Is the rate higher now than earlier?"
            ),
            _text(findings.acceleration_in_full(own, "common"), "Is it still rising?"),
            figure("models"),
            _models_table(own),
            figure("start_year"),
            _text(overview.acceleration_elsewhere(results), "Elsewhere."),
        ],
        third: [
            _text(sentences(joint and findings.rate(joint), overview.reference(results))),
            figure("joint_series", results),
            _text(sentences(method["comparison"], answers[2][1], overview.standouts(results))),
            figure("comparison", results),
            _text(sentences(overview.nations(results), overview.geography(results)), "Geography."),
            _text(sentences(*overview.left_out(results, "comparison", "UK series"))),
            figure("station_years", results),
        ],
        "Frost and very warm months": [
            _text(method["extremes"]),
            _text(sentences(findings.frost(own), joint and findings.frost(joint, "common"))),
            figure("frost"),
            _text(sentences(findings.warm_months(own), joint and findings.warm_months(joint))),
            figure("warm_months"),
        ],
        "The models": [
            _text(sentences(method["models"], _parameters(own, results.scope.harmonics))),
            *({"kind": "equation", **equation} for equation in method["equations"]),
            _text(method["noise"], "The weather."),
        ],
        "Checks and limits": [
            figure("residuals"),
            _text(overview.audit(results), "Station audit."),
            _text(sentences(*findings.audit(own)), f"{findings.name(own)}."),
            figure("neighbours", results),
            *(_text(text, lead) for lead, text in method["limits"].items()),
        ],
        "Data and licence": [
            _text(
                sentences(overview.recency(results), credit, "The coastline is from Natural Earth.")
            ),
            _text(sentences(*overview.left_out(results, "reading", "everything"))),
            _text(sentences(*overview.impossible_months(results)[:20])),
            _text(
                f"Made by ukwarming {__version__} (MIT licence). The folder of this report holds every "
                "number in tables/, and each input’s origin and hash in provenance.json."
            ),
        ],
    }
    return {
        "title": f"Warming at {findings.name(own)}" + " and across the UK" * (results.joint == UK),
        "recency": overview.recency(results),
        "warning": credit * (credit == overview.SIMULATED),
        "answers": answers,
        "briefing": figure("briefing"),
        "note": method["intervals"],
        "sections": [(title, list(filter(None, blocks))) for title, blocks in sections.items()],
        "stations": {
            "head": ["Station", "Record", "Rate", f"Since {results.scope.since}", "Difference"]
            + ["Change in rate", "Steps", "Estimated"],
            "rows": [_station_row(results.of[s.station]) for s in results.stations],
            "text": f"Mean temperature, {findings.PER_DECADE}. The difference is from "
            f"{results.name(results.joint) if results.joint else 'a joint series'} over the common "
            "period. The change in rate is over the whole record. Steps are those in the mean, "
            "and moves of site that made one. A dash means too few data.",
        },
    }


def _text(text: str, lead: str = "") -> Block | None:
    return {"kind": "text", "lead": lead, "text": text} if text else None


def _robustness(own: Tables) -> str:
    ends = own.all("sensitivity", varied="end")[-11:]
    flagged = [
        f"{num.decimal(row.rate)} without {flag} months"
        for flag in ("estimated", "provisional")
        if (row := own.find("sensitivity", varied=f"without_{flag}"))
        and getattr(own.one("trends", variable="tmean"), flag)
    ]
    if len(ends) > 1:
        rates = [row.rate for row in ends]
        span = f"{ends[0].year} to {ends[-1].year}"
        flagged.append(f"{num.interval(min(rates), max(rates), 2)} for end years from {span}")
    return f"The mean’s rate becomes {num.listing(flagged)}." * bool(flagged)


def _parameters(own: Tables, harmonics: int) -> str:
    if not (level := own.find("parameters", parameter="constant")):
        return ""
    return (
        f"For the linear model at {findings.name(own)}, the level is {num.estimate(level, 'estimate', '°C')} "
        f"at the start of {level.centre_year}, and the cycle has {num.count(harmonics, 'harmonic')}."
    )


def _models_table(own: Tables) -> Block | None:
    if not (rows := own.all("models", period="record")):
        return None
    least = {name: min(getattr(row, name) for row in rows) for name in ("aic", "bic")}
    return {
        "kind": "table",
        "head": ["Model", "Latest rate, °C a decade", "AIC", "BIC", "Forecast error, °C"],
        "rows": [
            [row.model.title(), num.estimate(row, "rate_now")]
            + [f"{getattr(row, name) - best:.1f}" for name, best in least.items()]
            + [f"{row.held_out_error:.2f}".replace("nan", "–")]
            for row in rows
        ],
        "text": "Lower is better. AIC and BIC weigh fit against the number of parameters, the knot "
        "among them, and are shown above the best model’s; gaps under 2 mean little. The forecast "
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
        num.years(station),
        *(
            cell(own.find("trends", variable="tmean", period=p), "rate")
            for p in ("record", "common")
        ),
        cell(own.find("comparison", variable="tmean"), "difference", signed=True),
        verdicts.headline(bend) if bend else "–",
        ", ".join(sorted({str(step.year) for step in steps})),
        f"{station.estimated_share:.0%}",
    ]
