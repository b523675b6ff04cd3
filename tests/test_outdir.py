"""A run overwrites or deletes only what ukwarming made."""

import json
import os
from pathlib import Path

import pytest

from support import contents
from ukwarming import InputError
from ukwarming.jobs import files
from ukwarming.jobs.outdir import MANIFEST, Outdir

PRODUCTS = ["report.pdf", "changes.csv", "tables/trends.csv", "work/results.pickle"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def products(stations):
    names = [*PRODUCTS, *(f"figures/stations/{station}.png" for station in stations)]
    return map(Path, filter(os.path.lexists, names))


def put(*names, text="mine"):
    for name in names:
        files.write(name, text)


def start(*stations, inputs=()):
    outdir = Outdir(Path(), products)
    outdir.open(map(Path, inputs))
    outdir.claim(stations)
    outdir.clear([])
    return outdir


def make(*names, stations=()):
    outdir = start(*stations)
    put(*names, text="made")
    outdir.close()


def left():
    return set(map(str, contents(Path()))) - {MANIFEST}


def test_earlier_results_go_and_other_files_stay():
    put(*(mine := {"work/records/notes.xlsx", "figures/stations/mine.png", "tables/mine.csv"}))
    make(*PRODUCTS, "figures/stations/dropped.png", stations=["dropped"])
    make("changes.csv")
    assert left() == mine | {"changes.csv"}


@pytest.mark.parametrize("name", PRODUCTS)
def test_a_file_in_the_way_stops_the_run_before_it_writes(name):
    make(*(other for other in PRODUCTS if other != name))
    put(name)
    before = contents(Path())
    with pytest.raises(InputError, match=f"did not make.*: {name}. Move"):
        start()
    assert contents(Path()) == before


def test_an_edited_result_is_the_user_s_but_a_damaged_intermediate_is_ours():
    make(*PRODUCTS)
    put("work/results.pickle", "tables/trends.csv")
    with pytest.raises(InputError, match=r": tables/trends.csv\. Move"):
        start()


def test_a_link_is_never_replaced():
    make("report.pdf")
    Path("report.pdf").rename("moved.pdf")
    Path("report.pdf").symlink_to("moved.pdf")
    with pytest.raises(InputError, match=r"report\.pdf"):
        start()


def test_an_input_is_never_overwritten_even_if_we_made_it():
    make("changes.csv")
    Path("link.csv").symlink_to("changes.csv")
    with pytest.raises(InputError, match=r"changes\.csv is an input"):
        start(inputs=["link.csv"])


def test_what_a_killed_run_wrote_is_ours():
    killed = start("oxford")
    put("report.pdf", "figures/stations/oxford.png")
    with pytest.raises(InputError, match="locked by another run"):
        start()
    os.close(killed.lock)
    make()
    assert not left()


def test_a_folder_from_before_the_manifest_is_ours_but_not_all_that_is_in_it():
    put(*PRODUCTS, "work/parsed/0123456789abcdef.pickle", "figures/stations/oxford.png")
    put(*(mine := {"work/records/notes.xlsx", "figures/stations/mine.png", "tables/annual.csv"}))
    provenance = {"versions": {"ukwarming": "0.1.0"}, "inputs": {"oxford": {}}}
    put("provenance.json", text=json.dumps(provenance))
    make()
    assert left() == mine


def test_a_manifest_cannot_reach_outside_its_folder(monkeypatch):
    put("mine.txt", "out/work/any")
    listed = {"running": False, "stations": [], "files": {"work/../../mine.txt": ""}}
    put(f"out/{MANIFEST}", text=json.dumps(listed))
    monkeypatch.chdir("out")
    make()
    assert Path("../mine.txt").exists()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_named_and_loses_nothing():
    put("report.pdf")
    Path(".report.pdf.partial").symlink_to("/dev/full")
    with pytest.raises(InputError, match=r"cannot write report\.pdf: No space left"):
        files.write("report.pdf", "new")
    assert contents(Path()) == {Path("report.pdf"): b"mine"}
