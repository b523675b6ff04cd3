"""The report as one web page that needs no other file."""

import gzip
from base64 import b64encode
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from matplotlib.colors import to_hex

from ukwarming.analysis import rows as r
from ukwarming.analysis.results import Results
from ukwarming.data import land
from ukwarming.data.names import UK, file_stem
from ukwarming.figures.per_run.comparison import rate_colours
from ukwarming.report.blocks import Document
from ukwarming.report.cards import station_card
from ukwarming.report.document import TEMPLATES


def to_html(document: Document, results: Results, charts: dict[str, str]) -> str:
    """`charts` has each station's SVG, by file stem."""
    jinja = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    jinja.filters["base64"] = lambda text: b64encode(text.encode()).decode()
    cards = {file_stem(s.station): _card(results, s, charts) for s in results.stations}
    return jinja.get_template("report.html").render(
        **vars(document), cards=cards, focus=file_stem(results.focus), map=_map(results)
    )


def _card(results: Results, station: r.Site, charts: dict[str, str]) -> dict[str, Any]:
    topics = [[a.question, a.text] for a in station_card(results, station.station)]
    # Packed, so that hundreds of charts still make a small page.
    chart = b64encode(
        gzip.compress(charts[file_stem(station.station)].encode(), 6, mtime=0)
    ).decode()
    return {"name": station.name, "topics": [t for t in topics if t[1]], "chart": chart}


def _map(results: Results) -> dict[str, Any] | None:
    if results.joint != UK:
        return None

    def place(points: np.ndarray) -> np.ndarray:
        return (land.project(points) * [1, -1]).round().astype(int)

    rates = {row.station: row.rate for row in results.compared}
    colours = dict(zip(rates, map(to_hex, rate_colours(list(rates.values()))))) if rates else {}
    shown = [s for s in results.stations if results.of[s.station].find(r.Weight)]
    points = place(np.array([(s.longitude, s.latitude) for s in shown]))
    coast = list(map(place, land.coast()))
    corner, size = np.vstack(coast).min(axis=0) - 25, np.ptp(np.vstack(coast), axis=0) + 50
    return {
        "box": " ".join(map(str, [*corner, *size])),
        "coast": "".join(f"M{' '.join(map(str, ring.ravel()))}z" for ring in coast),
        "radius": round(17 * min(1, (40 / len(shown)) ** 0.35)),
        "dots": [
            (file_stem(s.station), s.name, x, y, colours.get(s.station, "#fff"))
            for s, (x, y) in zip(shown, points)
        ],
    }
