"""The workflow, loaded as a module by a user's own Snakefile as docs/reuse.md describes.

These tests load it from the checkout. test_package.py loads it from the installed package.
"""

import os
import shutil
import sys

import pandas as pd

from support import MODULE_EXAMPLE, ROOT, execute, table, warmer, write_stations

FROM_CHECKOUT = MODULE_EXAMPLE.replace(
    "from ukwarming.cli import SNAKEFILE", f"SNAKEFILE = {str(ROOT / 'Snakefile')!r}"
)


def run_parent(folder, *options, succeeds=True, **config):
    settings = [f"{key}={value}" for key, value in ({"source": "source"} | config).items()]
    command = [sys.executable, "-m", "snakemake", "--cores", "1", *options, "--config", *settings]
    return execute(command, folder, succeeds, env=os.environ | {"PYTHONPATH": ""})


def test_the_example_runs_with_no_profile_and_follows_new_data(tmp_path, finished, stations):
    (tmp_path / "Snakefile").write_text(FROM_CHECKOUT)
    (tmp_path / "fastest.csv").write_text("from the earlier results")
    (notes := finished / "tables/notes.csv").write_text("mine")
    before = table(finished, "trends").query("station == 'simulated1'")
    write_stations(tmp_path / "source", [warmer(stations[1])])
    os.utime(tmp_path / "source/simulated2data.txt", (0, 0))
    shutil.rmtree(tmp_path / ".snakemake")  # Only the fingerprint is left to show the change.

    # With no profile each job starts a Snakemake of its own. That is slow, so only `read` does so.
    run_parent(tmp_path, "results/work/records.zip")
    assert not (finished / "tables/trends.csv").exists()
    run_parent(tmp_path, "--force-use-threads", how_many=1)
    after, fastest = table(finished, "trends"), pd.read_csv(tmp_path / "fastest.csv")
    assert list(fastest.station) == ["simulated2"] and after.rate.eq(fastest.rate[0]).any()
    assert after.query("station == 'simulated1'").equals(before)
    assert notes.read_text() == "mine"
    said = run_parent(tmp_path, how_many=1, sinse=1990)
    assert "Nothing to be done" in said and "Did you mean 'since'" in said


def test_a_module_spares_the_user_s_files_though_it_has_no_hooks(tmp_path, finished):
    (tmp_path / "Snakefile").write_text(FROM_CHECKOUT)
    (mine := finished / "tables/trends.csv").write_text("mine")
    assert "tables/trends.csv. Move" in run_parent(tmp_path, succeeds=False, since=1990)
    assert mine.read_text() == "mine"


def test_a_prefix_is_refused_since_the_files_under_it_would_be_unguarded(tmp_path):
    prefixed = FROM_CHECKOUT.replace("    config:\n", '    prefix: "other"\n    config:\n')
    (tmp_path / "Snakefile").write_text(prefixed)
    said = run_parent(tmp_path, "ukwarming_tables", succeeds=False, source="demo")
    assert "Set outdir instead" in said
