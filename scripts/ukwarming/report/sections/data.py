"""Where the data came from, what was not used, and what to cite."""

from ukwarming import __version__
from ukwarming.analysis import rows
from ukwarming.analysis.results import Results
from ukwarming.figures import notation as num
from ukwarming.report import sources
from ukwarming.report.blocks import (
    METHOD,
    Part,
    paragraph,
)


def parts(results: Results) -> list[Part]:
    cited = {
        "always": True,
        "reference": results.tables.find(rows.ReferenceCheck),
        "adjustment": results.tables.find(rows.Adjustment),
        "comparison": results.compared,
    }
    published = not results.own.about.simulated and any(results.own.about.credits)
    references = sorted(
        text for topic, used in cited.items() if used for text in METHOD["references"][topic]
    )
    return [
        paragraph(METHOD["files"]),
        paragraph(*sources.left_out(results, "reading", "everything")),
        paragraph(*sources.impossible_months(results)[:20]),
        paragraph(
            f"“{sources.title(results)}”, made by ukwarming {__version__} from data to "
            f"{num.month(results.newest)}.",
            "Please credit the data’s publisher too." * published,
            lead="How to cite.",
        ),
        paragraph(*references, lead="References."),
    ]
