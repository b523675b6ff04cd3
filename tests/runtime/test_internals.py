"""Each use of Snakemake's internals, tried in a tiny workflow. These fail if Snakemake changes."""

import json
import sys

import pytest

from support import ROOT, execute

PROBE = """
import json, sys
sys.path.insert(0, SCRIPTS)
from ukwarming.runtime import internals

class Explained(Exception):
    pass

def note(**answers):
    with open("answers.jsonl", "a") as file:
        print(json.dumps(answers), file=file)

def while_planning(wildcards):
    internals.is_download_forced(workflow, rules.download)
    if internals.is_main_process(workflow):
        note(unguarded=internals.changes_files_without_hooks(workflow, IS_MODULE))
        if config.get("stale"):
            internals.force(workflow, ["made.txt"])
    return []

IS_MODULE = internals.is_module(workflow)
internals.hide_traceback(logger, Explained)
if internals.is_main_process(workflow):
    note(is_module=IS_MODULE, origins=internals.config_origins(workflow, config))

rule download:
    input: while_planning
    output: touch("made.txt")
    run:
        note(
            in_main_process=internals.is_main_process(workflow),
            forced=internals.is_download_forced(workflow, rules.download),
            cores=internals.local_cores(workflow),
        )
        if config.get("fail"):
            raise Explained
""".replace("SCRIPTS", repr(str(ROOT / "scripts")))

PARENT = """
module probe:
    snakefile: "Snakefile"
    config: {"focus": "kept"}

use rule * from probe as probe_*
"""


@pytest.fixture
def ask(tmp_path):
    """Runs the tiny workflow with some options, and gives all that it noted."""
    (tmp_path / "Snakefile").write_text(PROBE)
    (tmp_path / "parent.smk").write_text(PARENT)

    def run(*options, succeeds=True):
        answers = tmp_path / "answers.jsonl"
        answers.unlink(missing_ok=True)
        snakemake = [sys.executable, "-m", "snakemake", "--scheduler", "greedy", "--cores", "3"]
        execute([*snakemake, *options], tmp_path, succeeds)
        lines = map(json.loads, answers.read_text().splitlines())
        return {key: value for line in lines for key, value in line.items()}

    return run


def test_a_plain_run_knows_where_its_settings_came_from_and_fails_with_no_traceback(ask, tmp_path):
    (tmp_path / "my.yaml").write_text("fail: true")
    settings = "--configfile", "my.yaml", "--config", "focus=03772"
    # `execute` itself asserts that no traceback was printed.
    answers = ask("--force-use-threads", *settings, succeeds=False)
    assert answers == {
        "is_module": False,
        "origins": [[str(tmp_path / "my.yaml")], ["focus=03772"]],
        "unguarded": False,
        "in_main_process": True,
        "forced": False,
        "cores": 3,
    }


def test_a_renamed_rule_of_a_module_knows_in_its_own_process_that_it_was_forced(ask):
    answers = ask("-s", "parent.smk", "--forcerun", "probe_download", "--config", "focus=other")
    assert answers["is_module"] and answers["unguarded"] and answers["origins"] == [[], []]
    assert answers["forced"] and not answers["in_main_process"]


def test_a_job_can_be_made_to_run_without_counting_as_forced_by_the_user(ask, tmp_path):
    (tmp_path / "made.txt").touch()
    assert ask("--config", "stale=True")["forced"] is False


@pytest.mark.parametrize(
    ("options", "unguarded"),
    [
        (["--delete-all"], True),
        (["--no-hooks", "--dry-run"], False),
        (["--summary"], False),
    ],
)
def test_which_options_change_files_without_hooks(ask, tmp_path, options, unguarded):
    """test_workflow.py tries --no-hooks and --delete-all-output on the workflow itself."""
    (tmp_path / "made.txt").touch()
    assert ask(*options)["unguarded"] is unguarded
