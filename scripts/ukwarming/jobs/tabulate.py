"""Rule `tabulate`: gather every fit into the tables, the provenance and the closing lines."""

import json
import os
import platform
from pathlib import Path

from ukwarming import __version__
from ukwarming.analysis.changes import Snapshot, pack
from ukwarming.analysis.changes import changes as changes_between
from ukwarming.analysis.places import agree_with_focus
from ukwarming.errors import InputError
from ukwarming.jobs.fit import analysis_settings
from ukwarming.report import summary as wording
from ukwarming.results.csv_text import every_table, to_csv
from ukwarming.results.tables import Change, LeftOut
from ukwarming.results.whole_run import Results
from ukwarming.runtime import sources
from ukwarming.runtime.files import file_hash, load, load_each, save, write
from ukwarming.runtime.inventory import Inventory
from ukwarming.settings import Settings


def tabulate(
    settings: Settings,
    inventory: str,
    records: str,
    fits: list[str],
    focus: str,
    network: str,
    places: str,
    tables: list[str],
    provenance: str,
    changes: str,
    results: str,
    summary: str,
    snapshot: str,
) -> None:
    """Save the results as one object for the figures and reports, and write them out as text."""
    found = load(inventory)
    by_station = {station.info.id: station for path in fits for station in load_each(path)}
    examined = load(focus)
    gathered = Results(
        settings=analysis_settings(settings, found),
        unread=[LeftOut(name, stage, "", "", reason) for name, stage, reason in found.left_out],
        stations={id_: by_station[id_] for id_ in found.ids},
        focus=examined,
        network=load(network),
        places=agree_with_focus(load(places), examined),
    )
    save(results, gathered)
    for path, text in zip(tables, every_table(gathered)):
        write(path, text)
    write(provenance, _provenance(settings, found))
    changed = _changes_since_last_run(snapshot, records, gathered, settings.until)
    write(changes, to_csv(Change, changed, gathered.subject.info))
    write(summary, "\n".join(wording.closing_lines(gathered, changed)))


def _provenance(settings: Settings, found: Inventory) -> str:
    """The text of provenance.json: the settings, versions and hashes that would repeat the run."""
    versions = {"ukwarming": __version__, "python": platform.python_version()}
    record = {
        "data": "simulated" if found.simulated else "observed",
        "configuration": settings._asdict() | {"focus": found.focus},
        "versions": versions | sources.library_versions(),
        "code_hash": sources.code_hash(),
        "inputs": found.inputs,
        "reference": _origin_and_hash(settings.reference, sources.reference(settings)),
        "globe": _origin_and_hash(settings.globe, sources.globe(settings)),
    }
    return json.dumps(record, indent=2, ensure_ascii=False)


def _origin_and_hash(origin: str | None, path: Path | None) -> dict[str, str | None] | None:
    if path is None or not path.is_file() or not os.access(path, os.R_OK):
        return None
    return {"origin": origin, "sha256": file_hash(path)}


def _changes_since_last_run(
    snapshot: str, records: str, results: Results, until: str | None
) -> list[Change]:
    """Compare with the snapshot of the last run, and replace it with one of this run."""
    now = Snapshot(
        monthly={station.id: pack(station) for station in load_each(records)},
        rates=_recorded_rates(results),
    )
    # The file holds a plain dict, which names no class, so that later versions can still load it.
    saved = {"monthly": now.monthly, "rates": now.rates, "until": until}
    try:
        before = load(snapshot)
    except InputError:
        before = saved  # It is absent or damaged, so there is nothing to compare with.
    save(snapshot, saved)
    rows = changes_between(Snapshot(before["monthly"], before["rates"]), now)
    # A month that either run was told to ignore is neither new nor withdrawn.
    cut_offs = [month for month in (until, before.get("until")) if month]

    def was_read_by_both(row: Change) -> bool:
        last_month = f"{row.when}-12" if len(row.when) == len("2024") else row.when
        return all(last_month <= cut_off for cut_off in cut_offs)

    return [row for row in rows if row.change == "rate" or was_read_by_both(row)]


def _recorded_rates(results: Results) -> dict[tuple[str, str, str], float]:
    """Each rate of trends.csv, by its station, variable and period."""
    trends = (
        fits.recorded
        for series in results.series.values()
        for variable in series.variables.values()
        for fits in variable.periods.values()
    )
    return {(row.station, row.variable, row.period): row.rate.value for row in trends}
