import json
import os
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace

import pandas as pd
import pytest
import yaml

import support
from support import ROOT, command, contents, execute, run, table, times, write_stations
from ukwarming import InputError, published
from ukwarming.jobs.plan import Plan

DEFAULTS = yaml.safe_load((ROOT / "config/config.yaml").read_text())


def warmer(station):
    monthly = station.monthly.copy()
    monthly.loc["2010":, ["tmax", "tmin"]] += 1
    return replace(station, monthly=monthly)


def test_the_demo_matches_its_published_rates_and_is_labelled(demo):
    assert published.differences(demo, ROOT / "results/published/demo").empty
    for path in demo.glob("tables/*.csv"):
        assert set(pd.read_csv(path)["data"]) <= {"simulated"}
    for path in *demo.rglob("*.svg"), demo / "report.html", demo.parents[1] / "terminal.txt":
        assert "Simulated data" in path.read_text()
    assert json.loads((demo / "provenance.json").read_text())["data"] == "simulated"


def test_the_check_fails_when_a_rate_moves_and_says_what_moved(tmp_path):
    kept = shutil.copytree(ROOT / "results/published/demo", tmp_path / "results/published/demo")
    rates = pd.read_csv(kept / "trends.csv")
    rates.loc[rates.drop_duplicates("station").index[:2], "rate"] += 1e-5
    rates.to_csv(kept / "trends.csv", index=False)
    hashes = json.loads((kept / published.HASHES).read_text())
    (kept / published.HASHES).write_text(json.dumps(hashes | {"simulated02": "other"}))
    tool = [sys.executable, "-m", "ukwarming.published", "--source", "demo"]
    check = [*tool, "check"]
    heading, first, second, _ = map(str.split, execute(check, tmp_path, False).splitlines())
    assert {"station", "old", "new", "difference"} <= set(heading)
    assert (first[0], first[-1], second[0], second[-1]) == (
        "simulated01",
        "code",
        "simulated02",
        "data",
    )
    execute([*tool, "publish"], tmp_path)
    assert "matches" in execute(check, tmp_path)


def test_tables_do_not_depend_on_the_cores(tmp_path, demo):
    run(tmp_path, "tables", cores=1, source="demo")
    assert contents(tmp_path / "results/demo/tables") == contents(demo / "tables")
    assert not (tmp_path / "results/demo/figures").exists()


@pytest.mark.skipif(" " in sys.executable, reason="Snakemake's job scripts do not quote Python")
def test_a_cluster_executor_gives_the_same_tables(tmp_path, stations):
    source = write_stations(tmp_path / "source", stations[:2])
    (submit := tmp_path / "submit").write_text(
        '#!/bin/sh\necho >>submitted\nsh "$1" >>log 2>&1 &\necho $!'
    )
    submit.chmod(0o755)
    cluster = "--executor", "cluster-generic", "--cluster-generic-submit-cmd", str(submit)
    run(tmp_path, *cluster, "--jobs", "4", "--seconds-between-status-checks", "1", source=source)
    run(tmp_path / "local", "tables", source=source)
    assert contents(tmp_path / "results/tables") == contents(tmp_path / "local/results/tables")
    assert "Nothing to be done" in run(tmp_path, source=source)
    assert (
        len((tmp_path / "submitted").read_text())
        < len(list(tmp_path.glob("results/logs/**/*.log"))) - 8
    )


def test_only_what_changed_is_rerun_and_nothing_stale_is_left(tmp_path, stations):
    source, results = write_stations(tmp_path / "source", stations[:3]), tmp_path / "results"
    run(tmp_path, source=source)
    before, rates = times(results), table(results, "trends")
    (source / "simulated1data.txt").touch()
    assert "Nothing to be done" in run(tmp_path, source=source)

    write_stations(source, [warmer(stations[1])])
    os.utime(source / "simulated2data.txt", (0, 0))
    shutil.rmtree(tmp_path / ".snakemake")  # nor may it rest on Snakemake's own records
    files = contents(source)
    assert "revised values" in run(tmp_path, source=source)
    redone = {name for name, time in times(results).items() if before.get(name) != time}
    assert {"figures/stations/simulated2.png", "report.pdf", "tables/trends.csv"} <= redone
    assert not [name for name in redone if "simulated1" in name or "simulated3" in name]
    moved = table(results, "trends").rate != rates.rate
    assert set(rates.station[moved]) == {"simulated2", "station_average"}
    assert contents(source) == files

    run(tmp_path, "tables", source=source, exclude="simulated3", since=1990)
    assert set(table(results, "trends").query("period == 'common'").start) == {"1990-01"}
    assert not [*results.glob("report.*"), *results.rglob("*.png"), *results.rglob("*simulated3*")]


def test_asking_for_one_file_brings_it_up_to_date(tmp_path, stations):
    source = write_stations(tmp_path / "source", stations[:1])
    run(tmp_path, "results/tables/trends.csv", source=source)
    before = table(tmp_path / "results", "trends")
    write_stations(source, [warmer(stations[0])])
    run(tmp_path, "results/tables/trends.csv", source=source)
    assert (table(tmp_path / "results", "trends").rate > before.rate).all()


def test_asking_for_one_figure_leaves_no_stale_answer(tmp_path, stations):
    source, results = write_stations(tmp_path / "source", stations[:3]), tmp_path / "results"
    assert "How fast" in run(tmp_path, source=source)
    write_stations(source, map(warmer, stations[:2]))
    assert "How fast" not in run(tmp_path, "results/figures/stations/simulated2.png", source=source)
    left = {name for name in times(results) if not name.startswith(("work", "logs"))}
    assert left == {f"figures/stations/simulated{n}.{s}" for n in (2, 3) for s in ("png", "svg")}
    assert "revised values" in run(tmp_path, source=source)


def test_editing_the_package_reruns(tmp_path, stations, monkeypatch):
    for name in "scripts", "workflow", "config", "profiles":
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "Snakefile", tmp_path)
    monkeypatch.setattr(support, "ROOT", tmp_path)
    source = write_stations(tmp_path / "source", stations[:1])
    run(tmp_path, "tables", source=source)
    before = table(tmp_path / "results", "trends")
    module = tmp_path / "scripts/ukwarming/models/estimates.py"
    module.write_text(module.read_text().replace("LEVEL = 0.95", "LEVEL = 0.999"))
    os.utime(module, (0, 0))
    run(tmp_path, "tables", source=source)
    assert (table(tmp_path / "results", "trends").low < before.low).all()


@pytest.mark.parametrize(
    ("how", "once"),
    [
        (signal.SIGKILL, "work/records/*"),
        (signal.SIGKILL, "tables/*"),
        (signal.SIGINT, "work/stations/*"),
    ],
)
def test_an_interrupted_run_recovers(tmp_path, demo, how, once):
    quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    with subprocess.Popen(
        command(source="demo"), cwd=tmp_path, start_new_session=True, **quiet
    ) as job:
        while job.poll() is None and not any(tmp_path.glob(f"results/demo/{once}")):
            time.sleep(0.005)
        os.killpg(job.pid, how)
    assert job.returncode
    if how == signal.SIGKILL:
        run(tmp_path, "--unlock", source="demo")
    run(tmp_path, "tables", source="demo")
    assert contents(tmp_path / "results/demo/tables") == contents(demo / "tables")


def test_a_bad_file_stops_the_run_and_loses_nothing(tmp_path, stations):
    source = write_stations(tmp_path / "source", stations[:1])
    (source / "notes.txt").write_text("Collected on the roof.")
    (source / "old.xls").write_text("")
    said = run(tmp_path, "tables", source=source)
    assert "Not read: notes.txt" in said and "Not read: old.xls" in said
    before = contents(tmp_path / "results/tables")
    (source / "brokendata.txt").write_text("<html>")
    assert "brokendata.txt: it is a web page" in run(tmp_path, succeeds=False, source=source)
    assert contents(tmp_path / "results/tables") == before


@pytest.mark.parametrize("other", ["UKdata.txt", "Northern Ireland.txt", "Simulated1.txt"])
def test_colliding_ids_are_refused(tmp_path, stations, other):
    source = write_stations(tmp_path / "source", stations[:1])
    shutil.copy(source / "simulated1data.txt", source / other)
    assert "collides" in run(tmp_path, succeeds=False, source=source)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"snice": 1990}, "Did you mean 'since'"),
        ({"harmonics": 7}, "from 1 to 6"),
        ({"until": "2024-13"}, "until cannot be"),
        ({"until": 1970}, "before since"),
        ({"source": "no/such/folder"}, "does not exist"),
        ({"source": "http://127.0.0.1:1", "focus": "Cambrige"}, "Did you mean 'cambridge'"),
        ({"source": "http://me:secret@127.0.0.1:1"}, "use ~/.netrc"),
        ({"source": "."}, "only ever read"),
    ],
)
def test_impossible_settings_are_refused(setting, message):
    with pytest.raises(InputError, match=message):
        Plan.of(DEFAULTS | {"source": "demo"} | setting, ROOT)


def test_a_refused_setting_is_one_plain_message(tmp_path):
    assert "no setting 'sinse'" in run(tmp_path, succeeds=False, source="demo", sinse=1990)


def test_lint(tmp_path):
    assert "good condition" in run(tmp_path, "--lint", "text", source="demo")


def test_snakemake_s_own_report_has_captions(tmp_path, demo):
    run(demo.parents[1], "--report", str(tmp_path / "own.html"), source="demo")
    assert "The title states the finding" in (tmp_path / "own.html").read_text()
