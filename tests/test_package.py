"""The package as a whole: its installation, its docs, its dependencies and its layers."""

import ast
import os
import re
import shutil
import sys
import sysconfig
import tomllib
from importlib.metadata import packages_distributions

from support import MODULE_EXAMPLE, ROOT, contents, execute, write_stations
from ukwarming import __version__, cli
from ukwarming.results.tables import TABLES

LAYERS = [
    "errors",
    "variables",
    "defaults",
    "months",
    "names",
    "station",
    "geography",
    "simulate",
    "reading",
    "downloading",
    "settings",
    "models",
    "homogenise",
    "network",
    "results",
    "analysis",
    "figures",
    "report",
    "runtime",
    "jobs",
    "cli",
    "published",
]


def test_installed_it_runs_in_any_folder_unactivated_and_as_a_module(tmp_path, stations):
    environment, elsewhere = tmp_path / "environment", tmp_path / "any folder"
    # The dependencies are borrowed from this environment, so that the test needs no network.
    execute([sys.executable, "-m", "venv", "--without-pip", environment], tmp_path)
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    bare = {"env": {"PATH": os.defpath, "HOME": os.environ["HOME"]}}
    install = "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--ignore-installed"
    python = environment / "bin/python"
    execute([python, *install, ROOT], tmp_path, **bare)

    write_stations(tmp_path / "source", stations[:2])
    elsewhere.mkdir()
    program = environment / "bin/ukwarming"
    assert __version__ in execute([program, "--version"], elsewhere, **bare)
    assert str(packages) in execute([program, "--config", "source=../source"], elsewhere, **bare)
    assert (elsewhere / "results/report.pdf").exists() and contents(elsewhere / "results/figures")

    (elsewhere / "Snakefile").write_text(MODULE_EXAMPLE)
    (elsewhere / "results/tables/trends.csv").unlink()
    snakemake = [python, "-m", "snakemake", "--cores", "1", "--config", "source=../source"]
    said = execute(snakemake, elsewhere, **bare)
    assert "ukwarming_tabulate" in said and "simulated1" in (elsewhere / "fastest.csv").read_text()


def test_the_docs_examples_run(tmp_path, stations, monkeypatch, capsys):
    monkeypatch.chdir(write_stations(tmp_path, stations[:1]))
    shutil.copy("simulated1data.txt", "cambridgedata.txt")
    for page in ROOT / "README.md", *ROOT.glob("docs/*.md"):
        names = {}
        for example in re.findall(r"(?s)```python\n(.*?)```", page.read_text()):
            exec(example, names)
    assert "95% interval" in capsys.readouterr().out


def test_every_setting_and_table_is_documented():
    settings = re.findall(r"(?m)^(\w+):", (ROOT / "config/config.yaml").read_text())
    assert all(f"`{key}`" in (ROOT / "config/README.md").read_text() for key in settings)
    assert all(f"  {key} " in cli.HELP for key in settings)
    assert all(f"`{name}.csv`" in (ROOT / "docs/outputs.md").read_text() for name in TABLES)


def test_what_is_imported_is_declared_and_pinned():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    declared = {re.match(r"[\w-]+", requirement)[0] for requirement in declared}
    code = "".join(path.read_text() for path in (ROOT / "scripts").rglob("*.py"))
    modules = set(re.findall(r"(?m)^ *(?:import |from (?=\S+ import ))(\w+)", code))
    owners = packages_distributions()
    imported = {owners[m][0].lower() for m in modules - sys.stdlib_module_names - {"ukwarming"}}
    assert declared == imported | {"pygments"}  # which `snakemake --report` needs
    assert declared <= set(re.findall(r"(?m)^(\S+)==", (ROOT / "constraints.txt").read_text()))


def test_imports_run_one_way():
    package = ROOT / "scripts/ukwarming"
    for path in set(package.rglob("*.py")) - {package / "__init__.py"}:
        layer = LAYERS.index(path.relative_to(package).parts[0].removesuffix(".py"))
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("ukwarming"):
                for name in node.names:
                    part = f"{node.module}.{name.name}".split(".")[1]
                    assert part == "__version__" or LAYERS.index(part) <= layer, (path, part)
