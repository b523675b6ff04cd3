"""Check a fresh run's rates against those in results/published, or republish them."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from ukwarming.cli import snakemake_arguments
from ukwarming.downloading.catalogue import STATION_DATA, is_address
from ukwarming.downloading.store import download
from ukwarming.errors import InputError
from ukwarming.names import JOINT_NAMES
from ukwarming.runtime.files import write
from ukwarming.settings import DEMO

UNTIL = 2024
"""The published rates end with this year, so that new months do not move them."""
KEY = ["station", "variable", "period"]
"""The columns that tell one row of a table from another."""

# How far a number may move, in its own units. Least squares gives the same answer on any machine.
# Intervals and adjusted rates come from iterative fits, which stop at slightly different points.
EXACT = 1e-7
OPTIMISED = 1e-4
P_VALUE = 1e-3
ADJUSTED_RATE = 1e-3
ADJUSTED_INTERVAL = 1e-2
CHECKED = {
    "trends.csv": {"n": 0, "rate": EXACT, "low": OPTIMISED, "high": OPTIMISED},
    "acceleration.csv": {
        "acceleration": EXACT,
        "knot": EXACT,
        "rate_before": EXACT,
        "rate_after": EXACT,
        "p_quadratic": P_VALUE,
        "p_piecewise": P_VALUE,
    },
    "adjusted/trends.csv": {
        "rate": ADJUSTED_RATE,
        "low": ADJUSTED_INTERVAL,
        "high": ADJUSTED_INTERVAL,
    },
}
"""The published tables, and how far each checked column may move."""
SHOWN = {
    "report.pdf": "report.pdf",
    "cambridge.png": "figures/lead.png",
    "maps.png": "figures/maps.png",
}
"""What is published besides the tables, and where each file is in a run."""
HASHES = "values_sha256.json"
"""The published hash of each station's values, which tells a change of data from one of code."""

# Exit codes.
MATCHED = 0
MOVED = 1
NOT_CHECKED = 2


def value_hashes(run: Path) -> dict[str, str]:
    """The hash of each station's values, from the provenance in a results folder."""
    inputs = json.loads((run / "provenance.json").read_text(encoding="utf-8"))["inputs"]
    return {station: entry.get("values_sha256") for station, entry in inputs.items()}


def differences(run: Path, published: Path) -> pd.DataFrame:
    """A row for each number that moved between a published folder and a results folder.

    The column `moved` gives the cause: "data" if the values behind the number changed too, and
    "code" if they did not.
    """
    moved = pd.concat(_moved_in_table(table, run, published) for table in CHECKED)
    moved = moved.reset_index().sort_values(KEY, kind="stable")

    old_hashes, new_hashes = json.loads((published / HASHES).read_text()), value_hashes(run)
    revised = {
        station
        for station in old_hashes | new_hashes
        if old_hashes.get(station) != new_hashes.get(station)
    }
    # A joint series, and every adjusted rate, depends on the data of all the stations.
    depends_on_all = moved["station"].isin(JOINT_NAMES) | moved["value"].str.startswith("adjusted")
    data_changed = moved["station"].isin(revised) | (depends_on_all & bool(revised))
    return moved.assign(
        difference=moved["new"] - moved["old"], moved=np.where(data_changed, "data", "code")
    )


def _moved_in_table(table: str, run: Path, published: Path) -> pd.DataFrame:
    old, new = _read_table(published / table).align(_read_table(run / "tables" / table))
    moved = []
    for column, tolerance in CHECKED[table].items():
        name = f"adjusted_{column}" if table.startswith("adjusted") else column
        both = pd.DataFrame({"value": name, "old": old[column], "new": new[column]})
        is_same = np.isclose(both["old"], both["new"], rtol=0, atol=tolerance, equal_nan=True)
        moved.append(both[~is_same])
    return pd.concat(moved)


def _read_table(path: Path) -> pd.DataFrame:
    """A table by its KEY. Station ids stay text, even those like 03772 and NA."""
    return pd.read_csv(path, converters={"station": str}).set_index(KEY)


def by_station(moved: pd.DataFrame) -> pd.DataFrame:
    """How many of each station's numbers moved, and the rate that moved most; largest first."""
    # A number that only one side has counts as the largest move of all.
    ranked = moved.assign(
        numbers=moved.groupby("station")["value"].transform("size"),
        is_rate=moved["value"] == "rate",
        size=moved["difference"].abs().fillna(np.inf),
    ).sort_values(["is_rate", "size"], ascending=False)
    return ranked.drop_duplicates("station").drop(columns=["is_rate", "size"])


def check(run: Path, published: Path, in_full: bool) -> int:
    """Print what moved, and give the exit code."""
    moved = differences(run, published)
    if moved.empty:
        print(f"Every rate matches {published}.")
        return MATCHED
    print(by_station(moved).to_string(index=False))
    if in_full:
        print(f"\n{moved.to_string(index=False)}")
    print(
        f"{len(moved)} numbers differ from {published}; `make check ARGS=--all` lists each. "
        "If that is right, run `make publish`."
    )
    return MOVED


def publish(run: Path, published: Path, with_report: bool) -> None:
    """Copy a run's files to the published folder, leaving any others there alone.

    Everything is read and checked before anything is replaced.
    """
    originals = {name: run / "tables" / name for name in CHECKED}
    if with_report:
        originals |= {name: run / path for name, path in SHOWN.items()}
    contents = {published / name: path.read_bytes() for name, path in originals.items()}
    in_the_way = [path for path in contents if path.exists()]
    if in_the_way and not (published / HASHES).exists():
        raise InputError(f"{in_the_way[0]} was not published by ukwarming. Move it away")
    write(published / HASHES, json.dumps(value_hashes(run), indent=1) + "\n")
    for path, content in contents.items():
        write(path, content)


def main() -> int:
    """Run the workflow into results/check, and then check or publish. Gives the exit code."""
    options = _parse_arguments()
    source = options.source or STATION_DATA
    try:
        if is_address(source):
            download(source)
    except InputError as error:
        print(f"The data could not be fetched, so no rate was checked: {error}", file=sys.stderr)
        return NOT_CHECKED

    subfolder = DEMO if source == DEMO else ""
    published, run = Path("results/published", subfolder), Path("results/check", subfolder)
    with_report = options.action == "publish" and source != DEMO
    config = {"source": source, "reference": options.reference, "globe": options.globe}
    workflow = _run_workflow("all" if with_report else "tables", config | {"outdir": str(run)})
    if workflow.returncode:
        print(f"{workflow.stderr}\nThe run failed, so no rate was checked.", file=sys.stderr)
        return NOT_CHECKED

    try:
        if options.action == "check":
            return check(run, published, options.all)
        publish(run, published, with_report)
    except (InputError, OSError) as error:
        print(f"Could not {options.action} the rates: {error}", file=sys.stderr)
        return NOT_CHECKED
    print(f"Published the rates to {UNTIL} in {published}.")
    return MATCHED


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m ukwarming.published", description=__doc__)
    parser.add_argument("action", choices=["check", "publish"])
    parser.add_argument("--source", help="as in the configuration; demo has its own rates")
    parser.add_argument("--reference", help="as in the configuration")
    parser.add_argument("--globe", help="as in the configuration")
    parser.add_argument("--all", action="store_true", help="list every number that moved")
    return parser.parse_args()


def _run_workflow(target: str, config: dict[str, str | None]) -> subprocess.CompletedProcess[str]:
    settings = [f"{key}={value}" for key, value in config.items() if value]
    snakemake = [sys.executable, "-m", "snakemake", *snakemake_arguments()]
    command = [*snakemake, target, "--config", f"until={UNTIL}", *settings]
    return subprocess.run(command, capture_output=True, text=True)


if __name__ == "__main__":
    sys.exit(main())
