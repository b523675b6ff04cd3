"""`make check` and `make publish`."""

import json
import shutil
import sys

import pandas as pd
import pytest

from support import contents
from ukwarming import InputError, published
from ukwarming.runtime.files import write


def test_the_check_leads_with_each_station_s_largest_move_and_its_cause(demo, tmp_path, capsys):
    published.publish(demo, tmp_path, with_report=False)
    assert published.check(demo, tmp_path, in_full=False) == 0
    assert "Every rate matches" in capsys.readouterr().out

    rates = pd.read_csv(tmp_path / "trends.csv")
    for station, shift in ("simulated01", 1e-5), ("simulated02", -1e-2):
        rates.loc[rates.station == station, "rate"] += shift
    rates.to_csv(tmp_path / "trends.csv", index=False)
    hashes = json.loads((tmp_path / published.HASHES).read_text())
    (tmp_path / published.HASHES).write_text(json.dumps(hashes | {"simulated02": "other"}))
    assert published.check(demo, tmp_path, in_full=False) == published.MOVED
    heading, *rows, _ = map(str.split, capsys.readouterr().out.splitlines())
    lines = pd.DataFrame(rows, columns=heading)
    assert list(lines.station) == ["simulated02", "simulated01"]
    assert list(lines.moved) == ["data", "code"]
    assert int(lines.numbers[0]) == (rates.station == "simulated02").sum()


def test_a_number_that_is_blank_on_both_sides_has_not_moved(demo, tmp_path):
    run = shutil.copytree(demo, tmp_path / "run")
    path = run / "tables/acceleration.csv"
    pd.read_csv(path).assign(knot=None).to_csv(path, index=False)
    published.publish(run, tmp_path / "published", with_report=False)
    assert published.differences(run, tmp_path / "published").empty
    assert set(published.differences(demo, tmp_path / "published")["value"]) == {"knot"}


def test_a_station_with_a_number_for_its_id_is_still_matched_with_its_data(demo, tmp_path):
    run = tmp_path / "run"
    for name in published.CHECKED:
        rows = pd.read_csv(demo / "tables" / name).query("station == 'simulated01'")
        write(run / "tables" / name, rows.assign(station="03772").to_csv(index=False))
    write(run / "provenance.json", json.dumps({"inputs": {"03772": {"values_sha256": "old"}}}))
    published.publish(run, tmp_path, with_report=False)

    write(run / "provenance.json", json.dumps({"inputs": {"03772": {"values_sha256": "new"}}}))
    rates = pd.read_csv(run / "tables/trends.csv", dtype={"station": str})
    rates.assign(rate=rates.rate + 1).to_csv(run / "tables/trends.csv", index=False)
    moved = published.differences(run, tmp_path)
    assert set(zip(moved.station, moved.moved)) == {("03772", "data")}


def test_publishing_that_cannot_finish_replaces_nothing(demo, tmp_path):
    (tmp_path / "trends.csv").write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"trends\.csv was not published by ukwarming"):
        published.publish(demo, tmp_path, with_report=False)
    assert contents(tmp_path) == before


def test_the_lead_figure_is_published_and_other_pictures_are_left(demo, tmp_path):
    run = shutil.copytree(demo, tmp_path / "run")
    (folder := tmp_path / "published").mkdir()
    (folder / "page.png").write_text("a picture of the page")
    published.publish(run, folder, with_report=True)
    assert (folder / "cambridge.png").read_bytes() == (run / "figures/lead.png").read_bytes()
    assert (folder / "page.png").read_text() == "a picture of the page"

    before = contents(folder)
    (run / "tables/trends.csv").write_text("other rates")
    (run / "figures/maps.png").unlink()
    with pytest.raises(FileNotFoundError, match="maps"):
        published.publish(run, folder, with_report=True)
    assert contents(folder) == before


def test_a_failed_download_is_not_a_moved_rate(server, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["published", "check", "--source", server.address])
    assert published.main() == published.NOT_CHECKED
    assert "could not be fetched, so no rate was checked" in capsys.readouterr().err
