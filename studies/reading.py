"""Time the readers against pandas, and measure their memory on the worst files within the limits.

python -m studies.reading [speed] [network] [memory]
"""

import io
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd

from ukwarming import InputError, simulate
from ukwarming.months import MONTH_NAMES
from ukwarming.reading import limits
from ukwarming.reading.read import read_files

STATIONS, DAYS = 37, pd.date_range("1914-01-01", "2024-12-31")
HEADINGS = b"station,date,tmax,tmin\n"


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def daily_layouts() -> Iterator[tuple[str, list[pd.DataFrame]]]:
    """1.5 million simulated days, as the files of each layout."""
    rng, size = np.random.default_rng(1), STATIONS * len(DAYS)
    tmin = rng.normal(6, 4, size)
    exact = pd.DataFrame({"tmax": tmin + rng.uniform(1, 9, size), "tmin": tmin})
    values = exact.round(1).assign(rain=rng.exponential(2, size).round(1))
    number = np.arange(STATIONS).repeat(len(DAYS))
    ids = np.array([f"ZZ{n:09}" for n in range(STATIONS)])[number]

    def dates(pattern: str) -> np.ndarray:
        return np.tile(DAYS.strftime(pattern), STATIONS)

    iso, british = dates("%Y-%m-%d"), dates("%d/%m/%Y")
    parts = {part: np.tile(getattr(DAYS, part), STATIONS) for part in ("year", "month", "day")}
    tenths = (values * 10).round().astype(int)
    ecad = {"STAID": number + 1, "SOUID": 1, "DATE": dates("%Y%m%d"), "TG": tenths.tmin, "Q_TG": 0}
    noaa = {"STATION": ids, "DATE": iso, "TMAX": tenths.tmax, "TMIN": tenths.tmin}
    for name, table in {
        "ISO dates": values.assign(station=ids, date=iso),
        "ISO dates with times": values.assign(station=ids, date=dates("%Y-%m-%d 09:00")),
        "day/month/year": values.assign(station=ids, date=british),
        "year, month, day": values.assign(station=ids, **parts),
        "unrounded values": exact.assign(station=ids, date=iso),
        "NOAA": pd.DataFrame(noaa),
        "ECA&D": pd.DataFrame(ecad),
    }.items():
        yield f"{name}, one table", [table]
        yield f"{name}, {STATIONS} files", [part for _, part in table.groupby(number)]


def against_pandas(paths: list[Path]) -> tuple[float, ...]:
    """The best of three for each, taken in turn."""
    readers = read_files, lambda files: list(map(pd.read_csv, files))
    return tuple(np.min([[seconds(read, paths) for read in readers] for _ in range(3)], axis=0))


def time_and_memory(paths: list[Path]) -> str:
    """The processor time and peak memory of reading some files, and what came of it."""
    start = time.process_time()
    try:
        outcome = f"{len(read_files(paths).stations)} stations"
    except InputError as error:
        outcome = str(error).partition(": ")[2][:60]
    elapsed = time.process_time() - start
    status = Path("/proc/self/status")
    if status.exists():  # On Linux, getrusage would count the parent's peak too.
        mebibytes = int(status.read_text().split("VmHWM:")[1].split()[0]) / 1024
    else:
        mebibytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    return f"{elapsed:5.2f} s {mebibytes:5.0f} MiB  {outcome}"


def in_new_process(work: Callable[[list[Path]], Any], paths: list[Path]) -> Any:
    """A new process has a peak of memory of its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, paths).result()


def workbook(row: bytes, times: int) -> bytes:
    """A workbook with a line of headings, and then one row's XML many times over."""
    pd.DataFrame(columns=["year", "month", "tmean"]).to_excel(empty := io.BytesIO(), index=False)
    with ZipFile(empty) as parts, ZipFile(full := io.BytesIO(), "w", ZIP_DEFLATED) as book:
        for name in parts.namelist():
            book.writestr(name, parts.read(name).replace(b"</row>", b"</row>" + row * times))
    return full.getvalue()


def worst_files() -> Iterator[tuple[str, bytes]]:
    """Files built to cost the most that the limits allow, each in a different way."""
    size, rows = limits.MAX_FILE_BYTES - 1000, limits.MAX_ROWS - 10
    days = [day.encode() for day in DAYS.strftime("%Y%m%d")]
    yield "blank lines", HEADINGS + b"\n" * size + b"a,20000101,9,1\n"
    yield "wide, with short rows", b"year,month,tmean" + b",x" * 197 + b"\n2000,1,5" * 249_000
    yield "one line", HEADINGS + b"ab," * (size // 3)
    yield "all different", HEADINGS + b"".join(b"a,2000-01,%xq,%xz\n" % (n, n) for n in range(rows))
    many = (
        b"%d,%b,15.5,5.%d,1.5,2.5" % (n // len(days), days[n % len(days)], n // len(days))
        for n in range(rows)
    )
    many_days = b"station,date,tmax,tmin,rain,sun\n" + b"\n".join(many) + b"\n"
    yield "most days", many_days
    yield "most days, not ASCII", "Orléans 🌡\n".encode() + many_days
    yield "most days, uneven", many_days.replace(b",2.5\n", b",2,x\n")
    months = (
        b"%d,%d,%d,15,5.%d" % (n % 5000, 1960 + n // 60000, n // 5000 % 12 + 1, n % 5000)
        for n in range(rows)
    )
    yield "most months", b"station,year,month,tmax,tmin\n" + b"\n".join(months) + b"\n"
    years = (
        b"%d,%d" % (n // 500, 1600 + n % 400) + b",5.%d" % (n // 500) * 12
        for n in range(rows // 12)
    )
    yield (
        "most years",
        f"Temperature\nsite,year,{','.join(MONTH_NAMES)}\n".encode() + b"\n".join(years),
    )
    yield "workbook", workbook(b"<row>" + b"<c><v>1999</v></c>" * 3 + b"</row>", 1_000_000)
    yield "workbook, long rows", workbook(b"<row>" + b"<c/>" * 990_000 + b"</row>", 3)
    yield "most days, two spellings", many_days.replace(b"\n1,", b"\n1.,", 1)
    line = b"ZZ%09d%d%02d%b"
    dly = (
        line % (n // 2400, 1900 + n // 24 % 100, n // 2 % 12 + 1, [b"TMAX", b"TMIN"][n % 2])
        + b"%5d  E" % (n // 2400 + 99 - n % 2 * 90) * 31
        for n in range(2 * rows // 31)
    )
    yield "GHCN-Daily", b"\n".join(dly)


def speed(folder: Path) -> None:
    """Daily tables in each layout, against pandas.read_csv."""
    for name, tables in daily_layouts():
        paths = [folder / f"{n}.csv" for n in range(len(tables))]
        for table, path in zip(tables, paths):
            table.to_csv(path, index=False)
        ours, theirs = in_new_process(against_pandas, paths)
        print(f"{name:35} {ours:5.2f} s, {ours / theirs:.1f} times read_csv", flush=True)


def network(folder: Path) -> None:
    """Ever more station files in the Met Office's layout."""
    paths = []
    for station in simulate.network(100 * STATIONS):
        paths.append(folder / f"{station.id}data.txt")
        paths[-1].write_text(simulate.as_met_office_file(station))
    for count in STATIONS, 10 * STATIONS, 100 * STATIONS:
        print(in_new_process(time_and_memory, paths[:count]), flush=True)


def memory(folder: Path) -> None:
    """The worst files within the limits."""
    path = folder / "worst.csv"
    for name, content in worst_files():
        path.write_bytes(content)
        measured = in_new_process(time_and_memory, [path])
        print(f"{name:22} {len(content) / 1e6:4.0f} MB {measured}", flush=True)


if __name__ == "__main__":
    parts = {"speed": speed, "network": network, "memory": memory}
    with tempfile.TemporaryDirectory() as scratch:
        for part in sys.argv[1:] or parts:
            parts[part](Path(scratch))
