"""Real data, simulated files and a way to run the workflow, for all the tests."""

import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

from ukwarming import simulate

ROOT = Path(__file__).resolve().parents[1]
SHARED = Path(os.environ.get("UKWARMING_SHARED", ROOT.parent / "shared"))
(MODULE_EXAMPLE,) = re.findall(r"(?s)```snakemake\n(.*?)```", (ROOT / "docs/reuse.md").read_text())
"""A user's Snakefile that loads the installed workflow."""


def require(present, reason):
    if not present:
        (pytest.fail if os.environ.get("UKWARMING_REQUIRE_ALL") else pytest.skip)(reason)


def shared(name):
    require((SHARED / name).exists(), f"needs the real data in {SHARED / name}")
    return SHARED / name


def command(*options, cores=1, **config):
    """`source` is required, since the default would contact the Met Office.

    One core is quickest for a few stations, since each worker imports the libraries.
    """
    assert "source" in config
    settings = [f"{key}={value}" for key, value in config.items()]
    snakemake = [sys.executable, "-m", "snakemake", "-s", str(ROOT / "Snakefile")]
    return [*snakemake, "--cores", str(cores), *options, "--config", *settings]


def execute(arguments, folder, succeeds=True, **more):
    """All that a program printed. It must succeed or fail as expected, and with no traceback."""
    one_stream = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    done = subprocess.run(arguments, cwd=folder, timeout=200, **one_stream, **more)
    assert (done.returncode == 0) == succeeds, done.stdout
    assert not re.search(r'Traceback|File "|UserWarning', done.stdout), done.stdout
    return done.stdout


def run(folder, *options, succeeds=True, **config):
    folder.mkdir(exist_ok=True)
    return execute(command(*options, **config), folder, succeeds)


def table(results, name):
    return pd.read_csv(results / f"tables/{name}.csv")


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def times(folder):
    """When each file in the folder was last changed."""
    return {str(p.relative_to(folder)): p.stat().st_mtime_ns for p in folder.rglob("*.*")}


def warmer(station):
    """The station, 1 °C warmer from 2010."""
    monthly = station.monthly.copy()
    monthly.loc["2010":, ["tmax", "tmin"]] += 1
    return replace(station, monthly=monthly)


def write_stations(folder, stations):
    folder.mkdir(parents=True, exist_ok=True)
    for station in stations:
        (folder / f"{station.id}data.txt").write_text(simulate.as_met_office_file(station))
    return folder
