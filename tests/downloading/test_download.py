"""Downloads, against a server on the loopback address."""

import json
import re
import shutil
import subprocess
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import pandas as pd
import pytest

from support import command, contents, run, shared, table, times, warmer
from ukwarming import InputError, simulate
from ukwarming.downloading import fetch
from ukwarming.downloading.catalogue import STATION_DATA, kept_folder
from ukwarming.downloading.store import download
from ukwarming.jobs.download import download as download_job
from ukwarming.runtime import sources
from ukwarming.settings import Settings
from ukwarming.simulate import as_met_office_file as to_text

OXFORD, VALLEY = (
    replace(s, id=name.lower(), name=f"{name} (simulated)", simulated=False)
    for s, name in zip(simulate.network(2, moved=0), ("Oxford", "Valley"))
)
GLOBE = simulate.as_hadcrut_file(simulate.globe()).encode()
BOTH = {"stations": "oxford,valley"}
REFRESH = ("--forcerun", "download")


def text(station):
    return to_text(station).encode()


def serve(server, *stations):
    server.files |= {f"{station.id}data.txt": text(station) for station in stations}


def endless(handler):
    handler.reply(200, Content_Length=None)
    with suppress(OSError):
        for _ in range(1000):
            handler.wfile.write(b" " * 2**16)


def trickle(handler):
    """Send a file slowly, so that the whole takes longer than SILENCE_SECONDS but no pause does."""
    handler.reply(200, Content_Length=len(body := text(VALLEY)))
    for start in range(0, len(body), step := len(body) // 15):
        handler.wfile.write(body[start : start + step])
        handler.server.closing.wait(0.1)


@pytest.fixture
def settings(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(fetch, "SILENCE_SECONDS", 1)
    monkeypatch.setattr(fetch, "PAUSE_SECONDS", 0)
    serve(server, OXFORD, VALLEY)
    return Settings.of(BOTH | {"source": server.address})


def stall(handler):
    handler.reply(200, text(VALLEY)[:999], Content_Length=9999)
    handler.server.closing.wait(30)


# What the server sends for a file, by the words that the error must then hold.
BAD = {
    "HTTP 403": lambda h: h.reply(403),
    "HTTP 404": lambda h: h.reply(404),
    "HTTP 500": lambda h: h.reply(500),
    "HTTP 429 Too Many Requests, with a request to wait 3600": lambda h: h.reply(
        429, Retry_After=3600
    ),
    "cut short": lambda h: h.reply(200, text(VALLEY)[:999], Content_Length=9999),
    "web page": b"<!doctype html><p>Down for maintenance",
    "no observations": b"\n".join(text(VALLEY).split(b"\n")[:4]),
    "one value a year": b"year,tmean\n2001,9.5\n",
    "size limit": endless,
    "lost": text(VALLEY.until(pd.Period("2024-11"))),
    "has lost": text(replace(VALLEY, monthly=VALLEY.monthly.loc["1990":])),
    "another station": text(OXFORD),
    "redirects to, is not valid": lambda h: h.reply(302, Location="/café"),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_download_replaces_nothing(server, settings, cause):
    download_job(settings, refresh=False)
    kept = contents(Path("downloads"))
    serve(server, warmer(OXFORD))
    server.files["valleydata.txt"] = BAD[cause]
    with pytest.raises(InputError, match=f"(?s)valley.*{cause}.*unchanged. Try again"):
        download_job(settings, refresh=True)
    assert contents(Path("downloads")) == kept


@pytest.mark.parametrize(
    "fault",
    [
        lambda h: h.reply(429, Retry_After=1),
        lambda h: h.reply(503, Retry_After="soon"),
        BAD["cut short"],
        stall,
    ],
)
def test_a_passing_fault_is_retried_politely(server, settings, fault):
    def once(handler):
        serve(server, VALLEY)
        fault(handler)

    server.files["valleydata.txt"] = once
    assert download_job(settings, refresh=False) == ["Downloaded 2 stations; 2 changed."]
    assert [r.headers["User-Agent"][:10] for r in server.requests] == ["ukwarming/"] * 3


def test_a_silent_server_is_tried_again_and_then_given_up(server, settings, monkeypatch):
    monkeypatch.setattr(fetch, "SILENCE_SECONDS", 0.2)
    server.files["valleydata.txt"] = lambda handler: handler.server.closing.wait(30)
    with pytest.raises(InputError, match=r"valley.*timed out"):
        download(server.address, "valley")
    assert len(server.requests) > 1


def test_a_slow_link_is_waited_for(server, settings):
    server.files["valleydata.txt"] = trickle
    assert (download(server.address, "valley") / "valleydata.txt").read_bytes() == text(VALLEY)
    assert len(server.requests) == 1


@pytest.mark.parametrize(("ids", "last"), [("valley", "1990-06"), ("oxford,valley", "2012-06")])
def test_a_first_download_that_stops_early_is_refused_unless_closed(server, settings, ids, last):
    serve(server, short := VALLEY.until(pd.Period(last)))
    with pytest.raises(InputError, match=f"valleydata.txt: it stops at {last}"):
        download(server.address, ids)
    assert not Path("downloads").exists()
    serve(server, replace(short, closed=True))
    assert (download(server.address, ids) / "valleydata.txt").exists()


def test_python_users_get_the_same_kept_folder(server, settings):
    serve(server, replace(VALLEY, id="newtown", name="New Town (simulated)"))
    folder = download(f"{server.address}/", ["oxford", "valley", "newtown"])
    assert download_job(settings, refresh=False) == [] and len(server.requests) == 3
    serve(server, warmer(OXFORD))
    assert download(server.address, "oxford", refresh=True) == folder
    assert (folder / "oxforddata.txt").read_bytes() == text(warmer(OXFORD))
    with pytest.raises(InputError, match="Did you mean 'oxford'"):
        download(server.address, "oxfrod")


def test_an_interrupted_installation_is_finished(server, settings):
    download_job(settings, refresh=False)
    (checked := kept_folder(server.address) / ".checked").mkdir()
    (checked / "valleydata.txt").write_bytes(text(warmer(VALLEY)))
    download_job(settings, refresh=False)
    assert (checked.parent / "valleydata.txt").read_bytes() == text(warmer(VALLEY))


def test_kept_copies_stay_where_released_versions_put_them():
    assert str(kept_folder(STATION_DATA)) == "downloads/www.metoffice.gov.uk-7aa31713"


def test_a_wrong_focus_is_refused_before_any_download(tmp_path, server):
    said = run(tmp_path, succeeds=False, source=server.address, focus="Shrewsburry")
    assert "Shrewsbury" in said and not server.requests


def test_a_folder_that_cannot_be_written_is_named(server, settings):
    Path("downloads").write_text("a file in the way")
    with pytest.raises(InputError, match="cannot keep downloads in downloads/"):
        download(server.address, "oxford")


def test_the_globe_is_kept_as_it_arrived_and_never_stops_a_run(server, settings):
    settings = settings._replace(globe=f"{server.address}/global.csv")
    assert (
        "without a new copy of global temperature: HTTP 404"
        in download_job(settings, refresh=False)[-1]
    )
    server.files["global.csv"] = whole = GLOBE.replace(b"\n", b"\r\n")
    assert download_job(settings, refresh=False) == []
    for bad in b"<html>Moved", b"\n".join(GLOBE.splitlines()[:-5]), BAD["HTTP 500"]:
        server.files["global.csv"] = bad
        assert download_job(settings, refresh=False) == []
        assert "Going on without" in download_job(settings, refresh=True)[-1]
        assert sources.globe(settings).read_bytes() == whole


def test_with_no_network_and_no_copy_one_message_gives_both_choices(tmp_path, server):
    server.shutdown()
    server.server_close()
    said = run(tmp_path, succeeds=False, source=server.address)
    assert said.count("source=demo") == said.count("source=FOLDER") == 1 and "refused" in said
    assert not (tmp_path / "results").exists()


def test_downloading_alone_fetches_again_only_when_forced(tmp_path, server):
    serve(server, OXFORD, VALLEY)
    config = {"source": server.address, **BOTH}
    assert "Downloaded 2" in run(tmp_path, "download", **config)
    assert not (tmp_path / "results").exists()
    assert "Nothing" in run(tmp_path, "--until", "download", **config)
    for option in "--force", "--forceall":
        assert "Downloaded 2 stations; 0 changed" in run(tmp_path, "download", option, **config)
    assert len(server.requests) == 6


def test_a_refresh_remakes_results_only_when_new_data_arrive_whole(tmp_path, server):
    config = {"source": server.address, "reference": f"{server.address}/UK.txt", **BOTH}
    results = tmp_path / "results"
    serve(server, OXFORD, VALLEY.until(pd.Period("2024-09")))
    assert re.search("Going on without .* --forcerun download", run(tmp_path, "tables", **config))
    before = times(results / "tables")
    server.requests.clear()
    assert "--forcerun download" in run(tmp_path, "tables", **config) and not server.requests
    assert "0 changed" in run(tmp_path, "tables", *REFRESH, **config)
    server.files["valleydata.txt"] = BAD["HTTP 403"]
    assert "HTTP 403" in run(tmp_path, "tables", *REFRESH, succeeds=False, **config)

    server.files["valleydata.txt"] = lambda _: job.kill()
    killed = command("tables", *REFRESH, **config)
    with subprocess.Popen(killed, cwd=tmp_path, stderr=subprocess.DEVNULL) as job:
        assert job.wait(60) < 0
    server.files.clear()
    shutil.rmtree(tmp_path / ".snakemake/locks")
    run(tmp_path, "tables", **config)
    assert times(results / "tables") == before

    serve(server, OXFORD, VALLEY)
    assert "3 new months" in run(tmp_path, "results/tables/trends.csv", *REFRESH, **config)


def test_a_refresh_that_changes_nothing_still_makes_what_is_missing(tmp_path, server):
    serve(server, OXFORD, VALLEY)
    server.files["global.csv"] = GLOBE
    config = {"source": server.address, "globe": f"{server.address}/global.csv", **BOTH}
    results = tmp_path / "results"
    run(tmp_path, **config)
    provenance = json.loads((results / "provenance.json").read_text())
    assert provenance["globe"] == {"origin": config["globe"], "sha256": sha256(GLOBE).hexdigest()}
    before = times(results / "figures"), times(results / "tables")
    assert "0 changed" in run(tmp_path, *REFRESH, **config)
    assert (times(results / "figures"), times(results / "tables")) == before

    (results / "tables/trends.csv").unlink()
    run(tmp_path, "tables", "station_figures", *REFRESH, **config)
    assert len(table(results, "trends")) and (results / "figures/stations/valley.png").exists()


def real_files(vintage):
    return {path.name: path.read_bytes() for path in shared(f"data/stations-{vintage}").iterdir()}


def test_every_real_file_passes_the_checks_of_a_refresh(server, settings):
    for files in real_files("2024-12"), real_files("2025-09"):
        server.files |= files
        folder = download(server.address, refresh=True)
        assert {path.name: path.read_bytes() for path in folder.iterdir()} == files


def test_a_real_refresh_equals_a_cold_run(tmp_path, server):
    refreshed, cold = tmp_path / "refreshed", tmp_path / "cold"
    config = {"source": server.address, "until": 2024, "reference": f"{server.address}/UK.txt"}
    server.files["UK.txt"] = shared("data/haduk-grid/Tmean/date/UK.txt").read_bytes()
    server.files |= real_files("2024-12")
    run(refreshed, "tables", stations="cambridge,paisley,whitby", **config)
    server.files |= real_files("2025-09")
    config["stations"] = "cambridge,lowestoft,paisley,whitby"
    said = run(refreshed, "tables", *REFRESH, **config)
    run(cold, "tables", **config)
    assert contents(refreshed / "results/tables") == contents(cold / "results/tables")
    changes = pd.read_csv(refreshed / "results/changes.csv")
    kinds = {"new station", "new month", "revised value", "withdrawn month", "rate"}
    assert set(changes.change) == kinds
    assert "Cambridge, record rate" in said
