"""Rule `tabulate`: gather every fit into the tables, the provenance and the closing lines."""

import json
import platform
from dataclasses import asdict
from pathlib import Path

from ukwarming import __version__
from ukwarming.analysis import changes as changing
from ukwarming.analysis.columns import to_csv
from ukwarming.analysis.results import Results
from ukwarming.analysis.rows import TABLES, Trend
from ukwarming.analysis.subject import Scope
from ukwarming.analysis.tables import Tables
from ukwarming.analysis.verdicts import conclude
from ukwarming.jobs import plan as planning
from ukwarming.jobs.files import load, save, write
from ukwarming.report import summary as wording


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
    for path in *fits, focus, network, *audits:
        everything.extend(load(path))
    conclude(everything)
    scope = Scope(plan.settings.since, plan.settings.harmonics)
    gathered = Results(everything, found["focus"], found["newest"], scope)

    label = "simulated" if found["simulated"] else "observed"
    for kind, path in zip(TABLES.values(), tables):
        write(path, to_csv(kind, everything.rows[kind], found["simulated"]))
    write(provenance, json.dumps(_provenance(plan, found, label), indent=2, ensure_ascii=False))
    save(results, gathered)

    # Not an output of the rule, which Snakemake would delete before it could be compared.
    previous, now = Path(results).with_name("previous.pickle"), _snapshot(found, everything)
    changed = (
        changing.changes(changing.Snapshot(**load(previous)), now) if previous.exists() else []
    )
    write(changes, to_csv(changing.Change, changed, found["simulated"]))
    write(summary, "\n".join(wording.closing_lines(gathered, changed)))
    save(previous, vars(now))


def _snapshot(found: dict, everything: Tables) -> changing.Snapshot:
    stations = (load(path).station for path in found["records"].values())
    return changing.Snapshot(
        {station.id: changing.pack(station) for station in stations},
        {(row.station, row.variable, row.period): row.rate.value for row in everything.rows[Trend]},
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
