"""Snakemake itself, run as a user would. Each run costs seconds, so each checks several things."""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import pandas as pd
import pytest
from snakemake.cli import get_argument_parser

import support
from support import ROOT, command, contents, execute, run, table, times, warmer, write_stations
from ukwarming import published

QUIET = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)


def test_the_demo_matches_its_published_rates_and_is_labelled(demo):
    assert published.differences(demo, ROOT / "results/published/demo").empty
    for path in demo.glob("tables/*.csv"):
        assert set(pd.read_csv(path)["data"]) <= {"simulated"}
    for path in *demo.rglob("*.svg"), demo / "report.html", demo.parents[1] / "terminal.txt":
        assert "Simulated data" in path.read_text()
    assert json.loads((demo / "provenance.json").read_text())["data"] == "simulated"


@pytest.mark.skipif(" " in sys.executable, reason="Snakemake's job scripts do not quote Python")
def test_a_cluster_executor_gives_the_same_results(tmp_path, finished):
    before = contents(finished / "tables")
    shutil.rmtree(finished)
    (submit := tmp_path / "submit").write_text(
        '#!/bin/sh\necho >>submitted\nsh "$1" >>log 2>&1 &\necho $!'
    )
    submit.chmod(0o755)
    cluster = "--executor", "cluster-generic", "--cluster-generic-submit-cmd", str(submit)
    config, results = {"source": "source", "outdir": "2025_01"}, tmp_path / "2025_01"
    options = "--jobs", "4", "--seconds-between-status-checks", "1"
    run(tmp_path, "2025_01/figures/lead.png", *cluster, *options, **config)
    assert contents(results / "tables") == before and (results / "figures/lead.png").exists()
    assert "Nothing to be done" in run(tmp_path, "tables", **config)
    # The two stations and the focus go in one submission, so eight jobs take six.
    assert len((tmp_path / "submitted").read_text()) == 6


def test_a_change_reruns_whatever_its_date_and_leaves_nothing_stale(tmp_path, finished, stations):
    source, rates = tmp_path / "source", table(finished, "trends")
    write_stations(source, [warmer(stations[1])])
    os.utime(source / "simulated2data.txt", (0, 0))
    shutil.rmtree(tmp_path / ".snakemake")  # The rerun must not rest on Snakemake's records.
    (finished / "figures/stations").mkdir()
    (mine := finished / "figures/stations/a.png").write_text("mine")
    said = run(tmp_path, "results/figures/stations/simulated2.png", source="source")
    left = {name for name in times(finished) if not name.startswith(("work", "logs", "."))}
    drawn = {"figures/stations/simulated2.png", "figures/stations/simulated2.svg"}
    assert left == {*drawn, "figures/stations/a.png"}
    assert "How fast" not in said and mine.read_text() == "mine"

    assert "revised values" in run(tmp_path, "tables", source="source")
    moved = table(finished, "trends").rate != rates.rate
    assert {"simulated1", "simulated2"} & set(rates.station[moved]) == {"simulated2"}


def test_an_earlier_version_s_folder_is_taken_over_and_compared_with(tmp_path, finished):
    names_a_class_that_has_moved = b"cukwarming.jobs.inventory\nInventory\n."
    for name in "inventory", "results":
        (finished / f"work/{name}.pickle").write_bytes(names_a_class_that_has_moved)
    run(tmp_path, "tables", source="source", exclude="simulated2", since=1990, until=2020)
    assert set(table(finished, "trends").query("period == 'common'").start) == {"1990-01"}
    assert set(pd.read_csv(finished / "changes.csv").change) == {"dropped station", "rate"}
    assert not (finished / "report.pdf").exists()


def test_a_deleted_result_is_made_again_but_a_touched_source_reruns_nothing(tmp_path, finished):
    figures, tables_made = contents(finished / "figures"), times(finished / "tables")
    (finished / "figures/lead.png").unlink()
    (tmp_path / "source/simulated1data.txt").touch()
    run(tmp_path, "all", source="source")
    assert contents(finished / "figures") == figures and times(finished / "tables") == tables_made

    (finished / "tables/trends.csv").unlink()
    plan = run(tmp_path, "--dry-run", source="source")
    assert re.search(r"(?m)^tabulate +1$", plan)


def test_only_figures_with_something_to_show_are_made(tmp_path, finished):
    assert (finished / "figures/lead.png").exists()
    assert not list(finished.glob("figures/hot_days.*"))  # It needs daily records.
    said = run(tmp_path, "results/figures/hot_days.png", succeeds=False, source="source")
    assert "hot_days.png would have nothing to show: " in said


def test_station_figures_are_one_target_away_whatever_the_files_names_and_dates(tmp_path, stations):
    source = write_stations(tmp_path / "source", [replace(stations[0], id="A" * 100), stations[1]])
    (source / "simulated2data.txt").rename(source / "{b}data.txt")
    tomorrow = time.time() + 86_400
    for path in source.iterdir():
        os.utime(path, (tomorrow, tomorrow))
    run(tmp_path, "station_figures", source="source")
    drawn = {path.name for path in tmp_path.glob("results/figures/stations/*.png")}
    assert drawn == {"A" * 50 + "+.png", "_b_.png"}
    said = run(tmp_path, "results/figures/stations/_b.png", succeeds=False, source="source")
    assert "Did you mean '_b_'" in said


def test_what_a_rule_reads_stands_in_its_input(tmp_path, stations):
    write_stations(tmp_path / "source", stations[:1])
    for name in "UK.txt", "globe.csv":
        (tmp_path / name).touch()
    config = {"source": "source", "reference": "UK.txt", "globe": "globe.csv"}
    plan = run(tmp_path, "--dry-run", "--workflow-profile", "none", **config)
    inputs = dict(re.findall(r"(?:rule|checkpoint) (\w+):\n +input: (.*)", plan))
    assert inputs["read"] == "source/simulated1data.txt"
    assert inputs["compare"].startswith("UK.txt, globe.csv, ")


def test_a_read_only_working_folder_is_one_plain_message(tmp_path):
    # Root may write anywhere, unless it gives that right up.
    as_ordinary_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    tmp_path.chmod(0o555)
    said = execute([*as_ordinary_user, *command(source="demo")], tmp_path, succeeds=False)
    assert "cannot write in the working folder" in said


def test_editing_the_package_reruns(tmp_path, finished, monkeypatch):
    for name in "scripts", "workflow", "config", "profiles":
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "Snakefile", tmp_path)
    monkeypatch.setattr(support, "ROOT", tmp_path)
    before = table(finished, "trends")
    module = tmp_path / "scripts/ukwarming/models/estimates.py"
    module.write_text(module.read_text().replace("LEVEL = 0.95", "LEVEL = 0.999"))
    os.utime(module, (0, 0))
    run(tmp_path, "tables", source="source")
    assert (table(finished, "trends").low < before.low).all()


@contextmanager
def paused_run(folder, once_made, then_send):
    """Start a run, pause it when a file like `once_made` appears, and end it after the block."""
    arguments = command(cores=2, source="source")
    # If a shell started the tests in the background, their children would ignore Ctrl-C.
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        arguments, cwd=folder, start_new_session=True, preexec_fn=heed_ctrl_c, **QUIET
    ) as job:
        while job.poll() is None and not any(folder.glob(once_made)):
            time.sleep(0.005)
        os.killpg(job.pid, signal.SIGSTOP)
        try:
            yield
        finally:
            os.killpg(job.pid, then_send)
            os.killpg(job.pid, signal.SIGCONT)
    assert job.returncode


def test_a_run_recovers_from_ctrl_c_and_a_kill_on_any_number_of_cores(tmp_path, finished):
    before = contents(finished / "tables")
    shutil.rmtree(finished)
    with paused_run(tmp_path, "results/work/fits/*", then_send=signal.SIGINT):
        # Snakemake's own lock misses this spelling of outdir, so ukwarming's must catch it.
        assert "locked" in run(tmp_path, succeeds=False, source="source", outdir=finished)
    with paused_run(tmp_path, "results/tables/*", then_send=signal.SIGKILL):
        pass

    run(tmp_path, "--unlock", source="source")
    (mine := finished / "report.pdf").write_text("saved since the kill")
    assert ": results/report.pdf. Move" in run(tmp_path, succeeds=False, source="source")
    assert mine.read_text() == "saved since the kill"
    mine.unlink()
    run(tmp_path, "tables", source="source")
    assert contents(finished / "tables") == before


def test_a_bad_file_stops_the_run_and_loses_nothing(tmp_path, finished):
    before = contents(finished / "tables"), (finished / "report.pdf").read_bytes()
    (tmp_path / "source/brokendata.txt").write_text("<html>")
    assert "brokendata.txt: it is a web page" in run(tmp_path, succeeds=False, source="source")
    assert (contents(finished / "tables"), (finished / "report.pdf").read_bytes()) == before


def test_damaged_intermediate_files_are_named_and_then_mended(tmp_path, finished):
    before = contents(finished / "tables")
    (finished / "work/results.pickle").write_text("damaged")
    said = run(tmp_path, "results/report.pdf", succeeds=False, source="source")
    assert "work/results.pickle is missing or damaged" in said
    for path in (finished / "work").rglob("*.*"):
        path.write_text("damaged")
    run(tmp_path, "tables", "--forceall", source="source")
    assert contents(finished / "tables") == before


def test_a_user_s_files_are_named_and_left_alone(tmp_path, stations):
    write_stations(tmp_path / "007", stations[:1])
    (elsewhere := tmp_path / "elsewhere/stations").mkdir(parents=True)
    (results := tmp_path / "2025_01").mkdir()
    (results / "figures").symlink_to(elsewhere.parent)
    config = {"succeeds": False, "source": "007", "outdir": "2025_01"}
    for names in ("report.pdf", "figures/comparison.png"), ("figures/stations/simulated1.png",):
        for name in names:
            (results / name).write_text("mine")
        said = run(tmp_path, "tables", **config)
        for name in names:
            assert f"2025_01/{name}" in said and (results / name).read_text() == "mine"
            (results / name).unlink()
    assert not (results / "tables").exists()


def test_options_that_skip_snakemake_s_hooks_spare_a_user_s_file_too(tmp_path, finished):
    (mine := finished / "report.pdf").write_text("mine")
    one_rule = ["results/report.pdf", "--force", "--allowed-rules", "reports"]
    for options in ["--delete-all-output"], ["--no-hooks", "--forcerun", "reports"], one_rule:
        assert "report.pdf. Move" in run(tmp_path, *options, succeeds=False, source="source")
    assert mine.read_text() == "mine"


def make_command(*arguments):
    """The words of the command that `make` would run."""
    make = ["make", "--dry-run", "--no-print-directory", "--old-file=.venv/runtime", *arguments]
    return shlex.split(execute(make, ROOT))


@pytest.mark.parametrize("more", ["download", "--config focus=leeds"])
def test_make_keeps_both_the_source_and_other_arguments(more):
    _, *arguments = make_command("run", "SOURCE=St John's, 1990", f"ARGS={more}")
    given = get_argument_parser().parse_args(arguments)
    assert {"source=St John's, 1990", more.split()[-1]} == {*given.config, *given.targets}


def test_make_passes_the_globe_to_the_check():
    assert make_command("check", "SOURCE=demo", "GLOBE=a b's")[-2:] == ["--globe", "a b's"]


def test_snakemake_s_linter_finds_nothing(tmp_path):
    assert "good condition" in run(tmp_path, "--lint", "text", source="demo")


def test_snakemake_s_own_report_has_captions(tmp_path, demo):
    run(demo.parents[1], "--report", str(tmp_path / "own.html"), source="demo")
    assert "The title states the finding" in (tmp_path / "own.html").read_text()
