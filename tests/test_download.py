"""Downloads, against a server on the loopback address."""

import shutil
import subprocess
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path

import pandas as pd
import pytest

from support import ROOT, command, contents, run, shared, table, times
from test_workflow import DEFAULTS, warmer
from ukwarming import InputError
from ukwarming.data import download, simulate
from ukwarming.data.metoffice import to_text
from ukwarming.jobs import terminal
from ukwarming.jobs.download import fetch
from ukwarming.jobs.plan import Plan
from ukwarming.jobs.settings import kept_folder

OXFORD, VALLEY = (
    replace(s, id=name.lower(), name=f"{name} (simulated)", simulated=False)
    for s, name in zip(simulate.network(2, moved=0), ("Oxford", "Valley"))
)
BOTH, REFRESH = {"stations": "oxford,valley"}, ("--forcerun", "download")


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
    handler.reply(200, Content_Length=None)
    with suppress(OSError):
        while not handler.server.closing.wait(0.1):
            handler.wfile.write(b" ")


@pytest.fixture
def plan(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    serve(server, OXFORD, VALLEY)
    return Plan.of(DEFAULTS | BOTH | {"source": server.address}, ROOT)


BAD = {
    "HTTP 403": lambda h: h.reply(403),
    "HTTP 404": lambda h: h.reply(404),
    "HTTP 500": lambda h: h.reply(500),
    "HTTP 429, with a request to wait 3600": lambda h: h.reply(429, Retry_After=3600),
    "timed out": lambda h: h.server.closing.wait(30),
    "timed out after": trickle,
    "cut short": lambda h: h.reply(200, text(VALLEY)[:999], Content_Length=9999),
    "web page": b"<!doctype html><p>Down for maintenance",
    "no observations": b"\n".join(text(VALLEY).split(b"\n")[:4]),
    "size limit": endless,
    "lost": text(VALLEY.until(pd.Period("2024-11"))),
    "has lost": text(replace(VALLEY, monthly=VALLEY.monthly.loc["1990":])),
    "another station": text(OXFORD),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_download_replaces_nothing(server, plan, monkeypatch, cause):
    monkeypatch.setattr(download, "DEADLINE_SECONDS", 2.5)
    fetch(plan, False, "marker")
    kept = contents(Path("downloads"))
    serve(server, warmer(OXFORD))
    server.files["valleydata.txt"] = BAD[cause]
    with pytest.raises(InputError, match=f"(?s)valley.*{cause}.*unchanged. Try again"):
        fetch(plan, True, "marker")
    assert contents(Path("downloads")) == kept


def test_a_passing_fault_is_retried_politely(server, plan):
    def busy(handler):
        serve(server, VALLEY)
        handler.reply(429, Retry_After=1)

    server.files["valleydata.txt"] = busy
    assert fetch(plan, False, "marker") == ["Downloaded 2 stations; 2 changed."]
    assert [r.headers["User-Agent"][:10] for r in server.requests] == ["ukwarming/"] * 3


def test_a_station_that_is_not_listed_can_be_asked_for(server, plan):
    serve(server, replace(VALLEY, id="newtown", name="New Town (simulated)"))
    asked = Plan.of(DEFAULTS | {"source": server.address, "stations": "newtown,oxford"}, ROOT)
    assert fetch(asked, False, "marker") == ["Downloaded 2 stations; 2 changed."]


def test_an_interrupted_installation_is_finished(server, plan):
    fetch(plan, False, "marker")
    (checked := kept_folder(server.address) / ".checked").mkdir()
    (checked / "valleydata.txt").write_bytes(text(warmer(VALLEY)))
    fetch(plan, False, "marker")
    assert (checked.parent / "valleydata.txt").read_bytes() == text(warmer(VALLEY))


def test_kept_copies_stay_where_released_versions_put_them():
    assert (
        str(kept_folder(DEFAULTS["source"].rstrip("/")))
        == "downloads/www.metoffice.gov.uk-7aa31713"
    )


def test_with_no_network_and_no_copy_one_message_gives_both_choices(tmp_path, server):
    server.shutdown()
    server.server_close()
    said = run(tmp_path, succeeds=False, source=server.address)
    assert said.count("source=demo") == said.count("source=FOLDER") == 1 and "refused" in said
    assert not (tmp_path / "results").exists()


def test_downloading_alone_and_then_running_offline(tmp_path, server):
    serve(server, OXFORD, VALLEY)
    assert "Downloaded 2" in run(tmp_path, "download", source=server.address, **BOTH)
    assert not (tmp_path / "results").exists()
    server.requests.clear()
    assert "Nothing" in run(tmp_path, "--until", "download", source=server.address, **BOTH)
    assert "How fast" in run(tmp_path, "tables", source=server.address, **BOTH)
    assert not server.requests


def test_refreshing(tmp_path, server):
    config = {"source": server.address, "reference": f"{server.address}/UK.txt", **BOTH}
    results = tmp_path / "results"
    serve(server, OXFORD, VALLEY.until(pd.Period("2024-09")))
    assert "was not made" in run(tmp_path, "tables", **config)
    before, _ = times(results), server.requests.clear()
    assert "--forcerun download" in run(tmp_path, "tables", **config) and not server.requests
    assert "0 changed" in run(tmp_path, "tables", *REFRESH, **config)
    assert times(results) == before

    server.files["valleydata.txt"] = BAD["HTTP 403"]
    assert "HTTP 403" in run(tmp_path, "tables", *REFRESH, succeeds=False, **config)
    run(tmp_path, "tables", **config)
    assert times(results) == before

    serve(server, VALLEY)
    assert "3 new months" in run(tmp_path, "tables", *REFRESH, **config)
    redone = [name for name, time in times(results).items() if before.get(name) != time]
    assert "work/stations/valley.pickle" in redone and "work/stations/oxford.pickle" not in redone


def test_a_killed_refresh_leaves_the_kept_data_usable_offline(tmp_path, server):
    serve(server, OXFORD, VALLEY)
    run(tmp_path, "tables", source=server.address, **BOTH)
    before = contents(tmp_path / "results/tables")
    serve(server, warmer(OXFORD))
    refresh = command("tables", *REFRESH, source=server.address, **BOTH)
    server.files["valleydata.txt"] = lambda _: job.kill()
    with subprocess.Popen(refresh, cwd=tmp_path, stderr=subprocess.DEVNULL) as job:
        assert job.wait(60) < 0
    server.files.clear()
    run(tmp_path, "--unlock", source=server.address, **BOTH)
    shutil.rmtree(tmp_path / "results")
    run(tmp_path, "tables", source=server.address, **BOTH)
    assert contents(tmp_path / "results/tables") == before


def test_a_real_refresh_equals_a_cold_run(tmp_path, server, real):
    config = {"source": server.address, "until": 2024, "reference": f"{server.address}/UK.txt"}
    server.files["UK.txt"] = shared("data/haduk-grid/Tmean/date/UK.txt").read_bytes()
    for vintage, options in ("2024-12", ()), ("2025-09", REFRESH):
        server.files |= {
            p.name: p.read_bytes() for p in shared(f"data/stations-{vintage}").iterdir()
        }
        said = run(tmp_path, "tables", *options, **config)
    for name in (
        "trends",
        "acceleration",
        "comparison",
        "steps",
        "uk_series",
        "extremes",
        "reference",
    ):
        pd.testing.assert_frame_equal(table(tmp_path / "results", name), table(real, name))
    changes = pd.read_csv(tmp_path / "results/changes.csv")
    assert {"new month", "revised value", "withdrawn month", "rate"} == set(changes.change)
    assert "Cambridge, record rate" in said


@pytest.mark.parametrize(("today", "warns"), [("2025-11-30", False), ("2025-12-01", True)])
def test_old_data_are_pointed_out(plan, today, warns):
    found = {"newest": "2025-09", "simulated": False}
    assert bool(terminal.age_warning(found, plan.settings, date.fromisoformat(today))) == warns
