"""The report's contents, in order, as plain data for both the web page and the PDF."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ukwarming import __version__
from ukwarming.analysis import rows as r
from ukwarming.analysis.results import Results
from ukwarming.analysis.tables import Tables
from ukwarming.data.names import UK
from ukwarming.errors import CannotFit
from ukwarming.figures.plot import plan
from ukwarming.report import acceleration, findings, grids, overview, sources
from ukwarming.report.blocks import Answer, Block, Document, Equation, Picture, Section, Text

TEMPLATES = Path(__file__).with_name("templates")
METHOD = tomllib.loads((TEMPLATES / "method.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Drawing:
    """A place in the report for a figure, to be filled if there is one."""

    name: str
    about: Tables | Results


def compose(results: Results, svgs: dict[str, str]) -> Document:
    def block(item: Block | Drawing | None) -> Any:
        if not isinstance(item, Drawing):
            return item
        try:
            plot = plan(item.name, item.about)
        except CannotFit:
            return None
        return Picture(item.name, svgs[item.name], plot.alt, plot.caption, plot.rows)

    own, about = results.own, results.tables.all(r.About)
    return Document(
        f"Warming at {own.about.name}{' and across the UK' if results.joint == UK else ''}",
        sources.recency(results),
        sources.warning(about),
        [Answer(question, "", text) for question, text in overview.answers(results)],
        block(Drawing("stations", own)),
        METHOD["intervals"],
        [
            Section(title, list(filter(None, map(block, items))))
            for title, items in _sections(results, own).items()
        ],
        grids.stations(results),
        sources.credit(about),
    )


def _sections(results: Results, own: Tables) -> dict[str, list[Block | Drawing | None]]:
    (how_fast, rate), (how_steady, _), (how_usual, comparison) = overview.answers(results)
    joint = [results.of[results.joint]] if results.joint else []
    return {
        how_fast: [
            _text(rate, findings.other_rates(own), findings.robustness(own)),
            Drawing("seasonal_fit", results),
            _text(findings.seasons(own)),
            Drawing("seasons", results),
        ],
        how_steady: [
            _text(METHOD["questions"]),
            _text(acceleration.in_full(own, "record"), lead="Is the rate higher now than before?"),
            _text(acceleration.in_full(own, "common"), lead="Is it still rising?"),
            Drawing("models", results),
            grids.models(own),
            Drawing("start_year", results),
            _text(acceleration.elsewhere(results), lead="Elsewhere."),
        ],
        how_usual: [
            _text(*map(findings.rate, joint), overview.reference(results)),
            Drawing("joint_series", results),
            _text(METHOD["comparison"], comparison, overview.standouts(results)),
            Drawing("comparison", results),
            _text(overview.nations(results), overview.geography(results), lead="Geography."),
            _text(*sources.left_out(results, "comparison", "UK series", "national series")),
            Drawing("station_years", results),
        ],
        "Frost and very warm months": [
            _text(METHOD["extremes"]),
            _text(findings.frost(own), *(findings.frost(series, "common") for series in joint)),
            Drawing("frost", results),
            _text(*map(findings.warm_months, [own, *joint])),
            Drawing("warm_months", results),
        ],
        "The models": [
            _text(METHOD["models"]),
            *(Equation(**equation) for equation in METHOD["equations"]),
            _text(METHOD["noise"], lead="The weather."),
        ],
        "Checks and limits": [
            Drawing("residuals", results),
            _text(overview.audit(results), lead="Station audit."),
            _text(*findings.audit(own), lead=f"{own.about.name}."),
            Drawing("neighbours", results),
            *(_text(text, lead=lead) for lead, text in METHOD["limits"].items()),
        ],
        "Data and licence": [
            _text(sources.recency(results), sources.credit(results.tables.all(r.About))),
            _text(*sources.left_out(results, "reading", "everything")),
            _text(*sources.impossible_months(results)[:20]),
            _text(f"Made by ukwarming {__version__} (MIT licence).", METHOD["files"]),
        ],
    }


def _text(*sentences: str, lead: str = "") -> Block | None:
    text = findings.sentences(*sentences)
    return Text(text, lead) if text else None
