"""Puts the report, the cards and the map into one HTML file."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from ukwarming.figures.notation import with_article
from ukwarming.geography.gazetteer import Place, all_places
from ukwarming.names import file_stem
from ukwarming.report.blocks import Document, Picture
from ukwarming.report.page import directory, station_map
from ukwarming.report.page.cards import focus_card, series_card, series_charts
from ukwarming.report.page.directory import Entry
from ukwarming.report.page.packing import Room, parts, templates, to_json
from ukwarming.report.page.place_cards import PlaceCards, neighbours_together
from ukwarming.results.place_estimates import is_series_of
from ukwarming.results.whole_run import Results

CARDS_IN_A_BATCH = 50
"""Stations' cards are packed in batches, so that opening one unpacks little."""


def to_html(document: Document, results: Results) -> str:
    """The report as a web page of under 5 MB, which needs no other file.

    `results` are those that the document was composed from. They give every other card.
    """
    entries = directory.series_entries(results)
    places = all_places() if results.places and results.covers_uk else []
    blocks = [document.lead, *(block for section in document.sections for block in section.blocks)]
    pictures = [block for block in blocks if isinstance(block, Picture)]
    station_ids = [file_stem(id_) for id_ in results.stations]
    layout = station_map.lay_out(results)

    # These claim room in order of need. Only a run with thousands of stations fills the page.
    room = Room()
    packed: dict[str, str] = {"directory": room.pack(to_json(_directory(entries, places)))}
    table = room.fit(parts().table(document.stations, station_ids), "tables/trends.csv")
    map_ = room.fit(parts().map(layout), "tables/map.csv") if layout else None
    images = {
        picture.name: room.fit(parts().image(picture), f"figures/{picture.name}.svg")
        for picture in pictures
    }
    csv_files = {picture.name: room.pack(picture.csv) for picture in pictures}
    if places:
        packed |= _pack_place_cards(results, places, room)
    packed |= _pack_in_batches("cards", (vars(series_card(results, id_)) for id_ in entries), room)
    packed |= _pack_in_batches("charts", (series_charts(results, id_) for id_ in entries), room)

    return (
        templates()
        .get_template("report.html")
        .render(
            document=document,
            card=focus_card(results, document),
            focus=_focus(results, entries, places),
            focus_charts=series_charts(results, results.focus.id),
            has_places=bool(places),
            has_search=len(entries) > 1,
            station_table=table,
            map=map_,
            images=images,
            csv_files=csv_files,
            packed=packed,
        )
    )


def _directory(entries: dict[str, Entry], places: list[Place]) -> dict[str, Any]:
    return {
        "series": [entry._asdict() for entry in entries.values()],
        "cardsInABatch": CARDS_IN_A_BATCH,
        "places": directory.place_columns(places),
        "rules": directory.search_rules(),
    }


def _focus(results: Results, entries: dict[str, Entry], places: list[Place]) -> dict[str, Any]:
    """The focus's name, its entry in the directory if it has one, and its pin on the map."""
    info = results.subject.info
    focus: dict[str, Any] = {"name": info.name}
    if entry := entries.get(info.id):
        return focus | {"kind": entry.kind, "id": entry.id}
    place_id, _, _ = info.id.partition("_")  # A suffix is added if a station has the same id.
    for place in places:
        if place.id == place_id and is_series_of(info, place):
            focus |= {"kind": place.kind, "id": place.id}
    ((x, y),) = station_map.positions_of([info]).tolist()
    return focus | {"x": x, "y": y}


def _pack_place_cards(results: Results, places: list[Place], room: Room) -> dict[str, str]:
    cards = PlaceCards(results)
    order = neighbours_together(station_map.positions_of(places))
    data = cards.to_data() | {
        # Sorting the order inverts it, which tells the script where each place's numbers have gone.
        "rowOfNumbers": np.argsort(order).tolist(),
        "takesThe": [place.name for place in places if with_article(place.name) != place.name],
    }
    return {
        "place-cards": room.pack(to_json(data)),
        "place-numbers": room.pack(cards.chart_numbers(order)),
    }


def _pack_in_batches(name: str, items: Iterator[object], room: Room) -> dict[str, str]:
    """As many batches as there is room for. The page says so where it lacks one."""
    packed: dict[str, str] = {}
    while batch := list(islice(items, CARDS_IN_A_BATCH)):
        if not (text := room.pack(to_json(batch))):
            break
        packed[f"{name}-{len(packed)}"] = text
    return packed
