"""Keep copies of downloaded files: fetch everything, check everything, and only then replace."""

import shutil
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import NamedTuple

from ukwarming.downloading import catalogue
from ukwarming.downloading.catalogue import STATION_DATA, kept_file, kept_folder
from ukwarming.downloading.fetch import fetch_all
from ukwarming.errors import InputError
from ukwarming.names import id_from_name
from ukwarming.reading.read import parse, read_station
from ukwarming.station import Station

TOLERATED_LOSS = 6
"""How many months a new copy may lack from inside a record, as a correction withdraws a few."""
YEARS_BEHIND_OTHERS = 10
"""An open station's file seems cut short if it ends longer than this before the newest file."""
YEARS_BEHIND_TODAY = 20
"""It also seems cut short if it ends longer ago than this."""


class Downloaded(NamedTuple):
    """How many station files were fetched, and how many of those were new or different."""

    fetched: int
    changed: int


def download(
    source: str = STATION_DATA, stations: str | Iterable[str] | None = None, refresh: bool = False
) -> Path:
    """Fetch the station files that are not kept yet, and give the folder that holds them.

    The workflow uses the same folder, so neither downloads a file that the other has.

    Parameters
    ----------
    source : str
        The address of a folder of station files. The default is the Met Office's.
    stations : str or iterable of str, optional
        Station ids, as a list or separated by commas. The default is all 37.
    refresh : bool
        Fetch the files again, even if they are kept.

    Returns
    -------
    Path
        A folder under ``downloads/``, to pass to `read_stations`.

    Raises
    ------
    InputError
        If any file cannot be fetched, or fails its checks. No kept copy is changed then.

    Examples
    --------
    >>> folder = download(stations="oxford,tiree")  # doctest: +SKIP
    >>> stations = read_stations(folder)  # doctest: +SKIP
    """
    if not catalogue.is_address(source):
        raise InputError(f"source ({source}) is not an address. Read files with read_stations")
    source = catalogue.tidy_address(source)
    if isinstance(stations, str):
        stations = stations.replace(",", " ").split()
    ids = list(catalogue.catalogue() if stations is None else stations)
    catalogue.check_known("stations", ids, catalogue.on_offer(ids))
    keep_stations(source, ids, refresh)
    return kept_folder(source)


def keep_stations(source: str, ids: Iterable[str], refresh: bool) -> Downloaded:
    """Fetch those of these stations that are not kept, or all of them on a refresh."""
    folder = kept_folder(source)
    paths = {station: kept_file(source, station) for station in ids}
    try:
        _install_checked(folder)  # An interrupted run may have left some files staged.
        wanted = {station: path for station, path in paths.items() if refresh or not path.exists()}
        fetched = fetch_all({station: f"{source}/{path.name}" for station, path in wanted.items()})
        changed = {
            path: fetched[station]
            for station, path in wanted.items()
            if not path.exists() or path.read_bytes() != fetched[station]
        }
        _check({path: _station_in(content, path) for path, content in changed.items()})
        if changed:
            _stage(folder, changed)
            _install_checked(folder)
    except InputError as error:
        raise InputError(f"could not download {error}") from None
    except OSError as error:
        raise InputError(f"cannot keep downloads in {folder}: {error.strerror}") from None
    return Downloaded(fetched=len(wanted), changed=len(changed))


def _station_in(content: bytes, path: Path) -> Station:
    station = parse(content, Path(path.name))[0]
    if station.monthly.empty:
        raise InputError(f"{path.name}: it has one value a year, and a station file has months")
    return station


def _stage(folder: Path, contents: dict[Path, bytes]) -> None:
    """Write the checked files to a subfolder, which takes the name .checked once it is complete."""
    staging = folder / ".staging"
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    for path, content in contents.items():
        (staging / path.name).write_bytes(content)
    staging.rename(folder / ".checked")


def _install_checked(folder: Path) -> None:
    """Move the staged files into place. This also finishes a move that was interrupted."""
    checked = folder / ".checked"
    if checked.exists():
        for path in checked.iterdir():
            path.replace(folder / path.name)
        checked.rmdir()


def _check(arrived: dict[Path, Station]) -> None:
    """Raise InputError unless each station may take the place of the copy at its path."""
    for path, new in arrived.items():
        try:
            old = read_station(path)
        except InputError:
            old = None  # The copy is absent or damaged, so there is nothing to lose.
        try:
            _check_title(new, old)
            if old is None:
                _check_reaches_recent_years(new, arrived.values())
            else:
                _check_nothing_lost(new, old)
        except InputError as error:
            advice = f"move {path} away" if old else f"save the file yourself as {path}"
            raise InputError(
                f"{path.name}: {error}. If that is right, {advice} and run again"
            ) from None


def _check_title(new: Station, old: Station | None) -> None:
    """Refuse a file that is headed with another station's name.

    A title need not match its file's name. One that does not is refused only if it differs from
    the kept copy's, or is that of another listed station.
    """
    title = id_from_name(new.name)
    if title.startswith(new.id):
        return
    is_renamed = old is not None and title != id_from_name(old.name)
    if is_renamed or title.startswith(tuple(catalogue.catalogue())):
        raise InputError(f"it is another station's file, headed {new.name!r}")


def _check_reaches_recent_years(new: Station, others: Iterable[Station]) -> None:
    """With no kept copy to compare, a file that was cut short shows only by how early it ends."""
    last = new.monthly.index[-1]
    newest_year = max(other.monthly.index[-1].year for other in others)
    expected = max(newest_year - YEARS_BEHIND_OTHERS, date.today().year - YEARS_BEHIND_TODAY)
    if last.year < expected and not new.closed:
        raise InputError(f"it stops at {last} and is not marked as closed, so seems cut short")


def _check_nothing_lost(new: Station, old: Station) -> None:
    lost = old.observed.difference(new.observed)
    if new.closed:
        # On closing a station, the Met Office withdraws the estimates that had continued it.
        lost = lost[~old.monthly.loc[lost, "estimated"].to_numpy()]
    lost_its_end = len(lost) > 0 and lost[-1] > new.monthly.index[-1]
    if lost_its_end or len(lost) > TOLERATED_LOSS:
        raise InputError(
            f"it has lost {len(lost)} months that the kept copy has, from {lost[0]} to {lost[-1]}"
        )
