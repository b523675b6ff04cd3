"""Limits on input, each well above real use."""

from pathlib import Path

from ukwarming.errors import InputError

MAX_FILE_BYTES = 20_000_000
MAX_UNPACKED_BYTES = 100_000_000
MAX_DOWNLOAD_BYTES = 2_000_000
MAX_STATIONS = 5_000
MAX_NAME_LENGTH = 100
YEARS = range(1600, 2200)


def check_size(path: Path) -> None:
    if (size := path.stat().st_size) > MAX_FILE_BYTES:
        raise InputError(
            f"{path}: at {size / 1e6:,.1f} MB it is over the size limit of "
            f"{MAX_FILE_BYTES // 10**6} MB a file. Split it by station."
        )


def check_count(stations: int) -> None:
    if stations > MAX_STATIONS:
        raise InputError(f"there are more stations than the limit of {MAX_STATIONS:,}")
