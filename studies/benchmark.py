"""Print the table of docs/performance.md: python -m studies.benchmark FOLDER_OF_37_STATIONS"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import piecewise_regression
import psutil
import pwlf
from tabulate import tabulate
from threadpoolctl import threadpool_limits

import ukwarming
from ukwarming.data import metoffice, simulate
from ukwarming.models.series import Monthly

HERE = Path(__file__).resolve().parent
OURS, BASELINE = HERE.parent / "Snakefile", HERE / "baseline/Snakefile"
REPEATS = 3
SIZES = 37, 370, 3700


def run(snakefile: Path, folder: Path, source: Path, *targets: str) -> tuple[float, float]:
    """Seconds, and the most memory in GiB that the run's processes held together."""
    folder.mkdir(exist_ok=True)
    command = [sys.executable, "-m", "snakemake", *targets, "-s", snakefile, "--cores", "4"]
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
    started, peak = time.perf_counter(), 0
    process = psutil.Popen(
        [*command, "--config", f"source={source}"], cwd=folder, env=environment, **quiet
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
            process.wait(0.25)
    if process.returncode:
        sys.exit(f"The run in {folder} failed")
    return time.perf_counter() - started, peak / 2**30


def workflow(source: Path, scratch: Path) -> list[tuple]:
    times = []
    for n in range(REPEATS):
        jobs = [(BASELINE, scratch / f"baseline{n}"), (OURS, scratch / f"ours{n}")]
        times.append([run(*job, source)[0] for job in jobs * 2])
    base_cold, cold, base_idle, idle = map(statistics.median, zip(*times))
    return [
        ("Cold run, against the baseline's", cold, base_cold, f"{base_cold / cold:.1f}× faster"),
        ("Nothing to do, against the baseline's", idle, base_idle, f"{idle / base_idle:.2f}×"),
    ]


def piecewise(stations: Path) -> list[tuple]:
    def best(call: Callable[[], object], repeat: int) -> float:
        return min(timeit.repeat(call, number=1, repeat=repeat))

    series = ukwarming.read_station(stations / "oxforddata.txt").monthly["tmean"]
    monthly = Monthly.of(series)
    x, y = monthly.time, monthly.less(monthly.normals()).values
    with threadpool_limits(1):
        ours = best(lambda: ukwarming.fit_piecewise(series), 10)
        rivals = {
            "pwlf": best(lambda: pwlf.PiecewiseLinFit(x, y, seed=1).fit(2), 10),
            "piecewise-regression": best(
                lambda: piecewise_regression.Fit(x, y, n_breakpoints=1), 2
            ),
        }
    return [
        (f"`fit_piecewise` on Oxford, against {name}", ours, theirs, f"{theirs / ours:.1f}× faster")
        for name, theirs in rivals.items()
    ]


def scaling(scratch: Path) -> list[tuple]:
    rows, previous = [], None
    for size in SIZES:
        (source := scratch / f"simulated{size}").mkdir()
        for station in simulate.network(size, seed=size, moved=size // 10):
            (source / f"{station.id}data.txt").write_text(metoffice.to_text(station))
        seconds, memory = run(OURS, scratch / f"tables{size}", source, "tables")
        ratio = f"{seconds / previous:.1f}×, " if previous else ""
        rows.append(
            (f"`tables`, {size:,} simulated", seconds, previous, f"{ratio}{memory:.2f} GiB")
        )
        previous = seconds
    return rows


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    if not (folder / "oxforddata.txt").exists():
        sys.exit("Give the folder of the 37 station files: make benchmark SOURCE=downloads/...")
    with tempfile.TemporaryDirectory() as temporary:
        rows = [*workflow(folder, Path(temporary)), *piecewise(folder), *scaling(Path(temporary))]
    print(tabulate(rows, ["Measure", "Ours, s", "Other, s", "Ratio"], "github", floatfmt=".3g"))
