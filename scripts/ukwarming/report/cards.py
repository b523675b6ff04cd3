"""What the web page says of each station and town that can be picked."""

from ukwarming.analysis.results import Results
from ukwarming.analysis.rows import Town
from ukwarming.figures import notation as num
from ukwarming.report import acceleration, findings
from ukwarming.report.blocks import Answer


def station_card(results: Results, station: str) -> list[Answer]:
    own = results.of[station]
    return [
        Answer("How fast?", "", findings.rate(own)),
        Answer("Has it sped up?", "", acceleration.in_brief(own)),
        Answer("Changes at the site", "", " ".join(findings.audit(own))),
    ]


def town_card(results: Results, town: Town) -> list[Answer]:
    return [
        Answer(
            "How much warmer?", f"About {town.level.value:.1f} °C warmer", num.estimate(town.level)
        ),
        Answer("How fast?", f"{town.rate.value:.2f} {num.PER_DECADE}", num.estimate(town.rate)),
    ]
