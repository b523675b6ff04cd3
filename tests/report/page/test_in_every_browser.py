"""Searching, the map, Back and saving, in Chromium, Firefox and WebKit, on the demo's page."""

import io
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from selenium.webdriver import Keys

from ukwarming.figures.credits import SIMULATED
from ukwarming.geography.gazetteer import all_places, find_place
from ukwarming.names import file_stem
from ukwarming.report.document import compose
from ukwarming.report.page.station_map import positions_of
from ukwarming.runtime.files import load


@pytest.fixture(scope="module")
def results(demo):
    return load(demo / "work/results.pickle")


@pytest.fixture
def page(browser, demo):
    return browser.open(demo)


def test_search_opens_what_was_named_and_offers_the_rest(page):
    for typed, address, heading in [
        ("hay on wye", "#town=hayonwye", "Warming in Hay-on-Wye"),
        ("LS1 4AP", "#postcode=ls1", "Warming in LS1"),
        ("Isle of Wight", "#council=isleofwight", "Warming in the Isle of Wight"),
        ("UK", "#region=uk", "Warming in the UK"),
        ("Wales", "#region=wales", "Warming in Wales"),
        ("Stone", "#town=stone", "Warming in Stone"),
    ]:
        page.search(typed)
        page.press(Keys.ENTER)
        page.shows(heading)
        assert page.address == address
    assert page.driver.switch_to.active_element == page.one("h1")

    assert page.search("Leds")[0] == "Leeds West Yorkshire, England"
    page.press(Keys.ENTER)
    assert "Choose one" in page.text("#matches") and page.address == "#town=stone"
    page.press(Keys.ARROW_DOWN)
    assert page.one("#query").get_attribute("aria-activedescendant") == "match-0"
    page.press(Keys.ENTER)
    page.shows("Warming in Leeds")

    assert page.search("Newport")[1] == "Newport Council area, Wales"
    page.click("#match-1")
    page.shows("Warming in Newport")
    assert page.text("#about").startswith("Council area, Wales")


def test_a_click_on_the_map_opens_the_place_there(page):
    to_screen = """
        const point = new DOMPoint(...arguments).matrixTransform(
          document.querySelector("#map svg").getScreenCTM());
        return [point.x, point.y];
    """
    for name in "Manchester", "Plymouth", "Aberdeen":
        ((x, y),) = positions_of([find_place(name)]).tolist()
        page.click_at(*page.run(to_screen, x, y))
        page.shows(f"Warming in {name}")
        assert page.text("#pin") == name

    links = page.run("return [...document.querySelectorAll('#map a')].map((a) => a.href.baseVal)")
    dots = dict(zip(links, page.boxes("#map a circle"), strict=True))
    northmost, second = sorted(dots, key=lambda link: dots[link]["y"])[:2]
    box = dots[northmost]
    page.click_at(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.wait(lambda: page.all(f'#map .marked[href="{northmost}"]'))

    (tab_stop,) = page.all('#map a[tabindex="0"]')
    page.run("arguments[0].focus()", tab_stop)
    page.press(Keys.ARROW_DOWN, Keys.ENTER)
    page.wait(lambda: page.address == second)
    page.wait(lambda: page.text("#announcement").startswith("Showing"))


def test_the_address_alone_says_what_is_shown(page, results):
    opening, answers = page.text("h1"), page.text("#answers")
    station = list(results.stations.values())[3].info
    page.click(f'#stations a[href="#station={file_stem(station.id)}"]')
    page.shows(f"Warming at {station.name}")
    assert page.is_in_view("h1") and page.one("#whose").is_displayed()
    assert page.driver.title == page.text("h1")

    page.go_to("#town=leeds")
    page.shows("Warming in Leeds")
    page.driver.refresh()
    page.wait_until_ready()
    page.shows("Warming in Leeds")
    page.driver.back()
    page.shows(f"Warming at {station.name}")
    page.driver.back()
    page.shows(opening)
    assert page.text("#answers") == answers and not page.one("#whose").is_displayed()

    page.go_to("#town=Hay on Wye")
    page.shows("Warming in Hay-on-Wye")
    page.click('nav a[href="#stations"]')
    page.shows(opening)
    assert page.is_in_view("#stations h2")

    page.go_to("#station=atlantis")
    page.wait(lambda: page.text("#notice") == "This report has no station called “atlantis”.")
    assert page.is_in_view("#notice")


def test_a_cards_chart_is_saved_under_its_name_with_its_numbers(browser, demo, results):
    page = browser.open(demo, "#town=hayonwye")
    row = [place.id for place in all_places()].index("hayonwye")
    found = results.places.gazetteer

    name, content = page.save(".chart", "csv")
    table = pd.read_csv(io.BytesIO(content))
    assert name == "hay-on-wye-warming.csv"
    labels = table[["place", "unit", "data"]].drop_duplicates().to_numpy().tolist()
    assert labels == [["Hay-on-Wye", "°C from 1961–1990", "simulated"]]
    years, curve = (table[table["series"] == series] for series in ("annual mean", "climate"))
    known = np.isfinite(found.annual[row])
    assert years["year"].tolist() == found.years[known].tolist()
    assert years["value"].to_numpy() == pytest.approx(found.annual[row, known], abs=0.0051)
    assert curve[["value", "low", "high"]].to_numpy() == pytest.approx(found.curve[row], abs=0.0051)
    assert len(page.all(".stripes path")) == len(page.all(".bars path")) == len(years)

    name, content = page.save(".chart", "svg")
    words = " ".join(ElementTree.fromstring(content).itertext())
    assert name == "hay-on-wye-warming.svg" and "Hay-on-Wye" in words and SIMULATED in words

    name, content = page.save(".chart", "png")
    pixels = np.asarray(Image.open(io.BytesIO(content)).convert("RGBA")).astype(int)
    assert name == "hay-on-wye-warming.png" and pixels.shape[:2] == (1350, 2400)
    assert pixels[0, 0].tolist() == [255] * 4
    assert (pixels[..., 0] - pixels[..., 2] > 100).mean() > 0.02  # the red stripes and bars


def test_a_figure_of_the_report_is_saved_with_its_credit(page, results):
    stem = results.subject.info.name.lower().replace(" ", "-")
    figure = "#report .picture"
    figure_name = page.one(figure).get_attribute("data-name")
    stem += "-" + figure_name.replace("_", "-")
    sections = compose(results, {figure_name: ""}).sections
    (picture,) = (part for it in sections for part in it.blocks if part.kind == "picture")

    name, content = page.save(figure, "svg")
    assert name == f"{stem}.svg" and SIMULATED in content.decode()
    name, content = page.save(figure, "csv")
    assert name == f"{stem}.csv" and content.decode("utf-8-sig") == picture.csv
    name, content = page.save(figure, "png")
    pixels = np.asarray(Image.open(io.BytesIO(content)).convert("L"))
    assert name == f"{stem}.png" and pixels.shape[1] == 2400
    assert pixels[0, 0] == 255 and pixels[-70:].min() < 128  # the credit, along the bottom
