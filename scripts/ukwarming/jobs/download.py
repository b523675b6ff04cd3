"""Rule `download`: fetch everything, check everything, and only then replace what changed."""

import shutil
from pathlib import Path

from ukwarming.data.download import fetch_all
from ukwarming.data.names import id_from_path
from ukwarming.data.read import parse, read_station
from ukwarming.data.reference import parse_reference
from ukwarming.data.replacement import check_replacement
from ukwarming.errors import InputError
from ukwarming.jobs.files import write
from ukwarming.jobs.plan import Plan
from ukwarming.jobs.settings import is_address, kept_folder


def fetch(plan: Plan, refresh: bool, marker: str) -> list[str]:
    """Kept copies are fetched again only on a refresh, so other runs need no network."""
    notes = _fetch_stations(plan, refresh) if plan.addresses else []
    address, kept = plan.settings.reference, plan.reference
    if address and kept and is_address(address) and (refresh or not kept.exists()):
        try:
            content = fetch_all({"reference": address})["reference"]
            months = len(parse_reference(content))
            if kept.exists() and months < len(parse_reference(kept.read_bytes())):
                raise InputError("it has fewer months than the kept copy")
            write(kept, content)
        except InputError as error:
            notes.append(f"Going on without a new copy of the Met Office's UK series: {error}.")
    write(marker, "")
    return notes


def _fetch_stations(plan: Plan, refresh: bool) -> list[str]:
    folder = kept_folder(plan.settings.source)
    _install(folder)
    wanted = {id_from_path(path): path for path in plan.addresses if refresh or not path.exists()}
    try:
        contents = fetch_all({station: plan.addresses[path] for station, path in wanted.items()})
        changed = {
            path: contents[station]
            for station, path in wanted.items()
            if not path.exists() or path.read_bytes() != contents[station]
        }
        for path, content in changed.items():
            _check(path, content, plan)
    except InputError as error:
        raise InputError(f"could not download {error}.\n{_way_forward(plan)}") from None
    if changed:
        shutil.rmtree(folder / ".staging", ignore_errors=True)
        for path, content in changed.items():
            write(folder / ".staging" / path.name, content)
        (folder / ".staging").rename(folder / ".checked")
        _install(folder)
    return [f"Downloaded {len(wanted)} stations; {len(changed)} changed."] if wanted else []


def _check(path: Path, content: bytes, plan: Plan) -> None:
    new, *_ = parse(content, Path(path.name))
    try:
        old = read_station(path)
    except InputError:
        old = None  # absent or damaged, so there is nothing to lose
    try:
        check_replacement(new, old, plan.catalogue)
    except InputError as error:
        advice = f". If that is right, move {path} away and run again" if old else ""
        raise InputError(f"{path.name}: {error}{advice}") from None


def _install(folder: Path) -> None:
    """Move checked files into place. This also finishes a move that was interrupted."""
    if (checked := folder / ".checked").exists():
        for path in checked.iterdir():
            path.replace(folder / path.name)
        checked.rmdir()


def _way_forward(plan: Plan) -> str:
    if all(path.exists() for path in plan.addresses):
        return (
            "The kept data and the results are unchanged. Try again later, or run without "
            "--forcerun download to use them."
        )
    return (
        "Nothing was changed. Try again later, leave a station out with --config exclude=ID, or "
        "work offline: --config source=FOLDER reads station files that you have, and "
        "--config source=demo runs on simulated data."
    )
