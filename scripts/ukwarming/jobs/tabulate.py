"""Rule `tabulate`: gather every fit into the tables, the provenance and the closing lines."""

import csv
import io
import json
import platform
from dataclasses import asdict
from pathlib import Path

from ukwarming import __version__
from ukwarming.jobs import plan as planning
from ukwarming.jobs.files import load, save, write
from ukwarming.report import summary as wording
from ukwarming.tables import changes as changing
from ukwarming.tables.columns import COLUMNS
from ukwarming.tables.results import Results
from ukwarming.tables.rows import Row, Tables
from ukwarming.tables.subject import Scope
from ukwarming.tables.verdicts import conclude
from ukwarming.variables import TEMPERATURES


def gather(
    plan: planning.Plan,
    inventory: str,
    fits: list[str],
    focus: str,
    network: str,
    audits: list[str],
    tables: list[str],
    provenance: str,
    changes: str,
    results: str,
    summary: str,
) -> None:
    found = planning.inventory(inventory)
    everything = Tables()
    for station, analysis, reason in found["left_out"]:
        everything.leave_out(station, analysis, reason)
    for path in *fits, focus:
        everything.extend(load(path))
    everything.extend(joint := load(network))
    everything.charts = joint.charts
    for variable, path in zip(TEMPERATURES, audits):
        everything.extend(audited := load(path))
        everything.charts[f"neighbours {variable}"] = audited.charts
    scope = Scope(plan.settings.since, plan.settings.harmonics)
    gathered = Results(everything, found["focus"], found["newest"], scope)
    for own in gathered.of.values():
        conclude(own)

    label = "simulated" if found["simulated"] else "observed"
    for name, path in zip(COLUMNS, tables):
        write(path, to_csv(everything.rows[name], COLUMNS[name], label))
    write(provenance, json.dumps(_provenance(plan, found, label), indent=2, ensure_ascii=False))
    save(results, gathered)

    # Not an output of the rule, which Snakemake would delete before it could be compared.
    previous, now = Path(results).with_name("previous.pickle"), _snapshot(found, everything)
    changed = (
        changing.changes(changing.Snapshot(**load(previous)), now) if previous.exists() else []
    )
    write(changes, to_csv(changed, changing.COLUMNS, label))
    write(summary, "\n".join(wording.closing_lines(gathered, changed)))
    save(previous, vars(now))


def to_csv(rows: list[Row], columns: str, label: str) -> str:
    text, names = io.StringIO(), columns.split()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*names, "data"])
    writer.writerows([*(_cell(getattr(row, name, None)) for name in names), label] for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):
        # A spreadsheet would run such text as a formula.
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return None if value != value else value


def _snapshot(found: dict, everything: Tables) -> changing.Snapshot:
    stations = (load(path).station for path in found["records"].values())
    return changing.Snapshot(
        {station.id: changing.pack(station) for station in stations},
        {(row.station, row.variable, row.period): row.rate for row in everything.rows["trends"]},
    )


def _provenance(plan: planning.Plan, found: dict, label: str) -> dict:
    reference = None
    if plan.reference and plan.reference.is_file():
        reference = {
            "origin": plan.settings.reference,
            "sha256": planning.file_hash(plan.reference),
        }
    versions = {"ukwarming": __version__, "python": platform.python_version()}
    return {
        "data": label,
        "configuration": asdict(plan.settings) | {"focus": found["focus"]},
        "versions": versions | planning.library_versions(),
        "code_hash": planning.code_hash(),
        "inputs": found["inputs"],
        "reference": reference,
    }
