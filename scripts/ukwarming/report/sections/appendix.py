"""The end of the report: its data, its methods, and the checks of its models."""

from ukwarming import __version__
from ukwarming.figures import notation
from ukwarming.report import notices
from ukwarming.report.blocks import METHOD, Drawing, Equation, Part, paragraph
from ukwarming.report.sections.across_stations import not_compared
from ukwarming.report.sections.pace import model_scores
from ukwarming.results.whole_run import Results


def data_and_references(results: Results) -> list[Part]:
    info, network = results.subject.info, results.network
    is_cited = {
        "always": True,
        "reference": network.reference,
        "globe": network.globe and not info.simulated,
        "adjustment": any(each.site_changes["tmean"] for each in results.stations.values()),
        "comparison": results.compared,
    }
    references = [METHOD["references"][topic] for topic, cited in is_cited.items() if cited]
    is_published = not info.simulated and any(info.credits)
    return [
        paragraph(METHOD["files"], *notices.copies(results)),
        paragraph(*notices.left_out(results, results.unread)),
        paragraph(*notices.set_aside(results)),
        None if results.focus.place else paragraph(*not_compared(results)),
        paragraph(
            f"“{notices.title(results)}”, made by ukwarming {__version__} from data to "
            f"{notices.newest(results)}.",
            "Please credit the data’s publisher too." if is_published else "",
            lead="How to cite.",
        ),
        paragraph(*sorted(references), lead="References."),
    ]


def methods(results: Results) -> list[Part]:
    subject, focus = results.subject, results.focus
    if not (record := subject.tmean.record):
        return []
    is_used = {
        "Linear": True,
        "Quadratic": record.acceleration,
        "Piecewise": record.acceleration,
        "Globe": focus.world,
        "Joint series": results.comparison_series,
        "Counts": subject.frost["record"] or subject.warm_months["record"],
    }
    kriging = METHOD["kriging"] if focus.place or focus.area else ""
    return [
        paragraph(METHOD["yearly_models" if subject.info.yearly else "models"]),
        *(Equation(**equation) for equation in METHOD["equations"] if is_used[equation["name"]]),
        paragraph(METHOD["level"], lead="Warming so far."),
        paragraph(kriging, *_stations_behind_a_place(results), lead="Between stations."),
        paragraph(METHOD["yearly_noise" if subject.info.yearly else "noise"], lead="The ranges."),
        paragraph(METHOD["limits"], lead="Limits."),
    ]


def _stations_behind_a_place(results: Results) -> list[str]:
    if not (early := results.focus.early_support):
        return []
    lately = notation.listing(
        f"{results.name(row.station)} ({row.weight:.0%})"
        for row in results.focus.weights[: notices.MOST_NAMED]
    )
    at_first = notation.listing(
        f"{source.name} ({source.weight:.0%}, {source.km:.0f} km away)" for source in early.stations
    )
    return [
        f"The stations that now count most for {notation.name(results.subject.info)} are {lately}.",
        f"In {early.first_year}–{early.last_year} they were {at_first}.",
    ]


def diagnostics(results: Results) -> list[Part]:
    """These all concern the report's own subject."""
    return [
        Drawing("models"),
        model_scores(results.subject),
        Drawing("start_year"),
        Drawing("seasonal_fit"),
        Drawing("residuals"),
    ]
