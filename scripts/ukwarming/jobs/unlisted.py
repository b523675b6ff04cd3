"""The files that version 0.1.0 made, in a results folder that therefore has no manifest."""

import json
from collections.abc import Iterator
from pathlib import Path

from ukwarming.data.names import file_stem

_HASH = "[0-9a-f]" * 16
_FIGURES = """seasonal_fit seasons models start_year frost warm_months residuals joint_series
    comparison station_years neighbours"""
_NAMES = {
    "{}": "report.html report.pdf provenance.json changes.csv work/summary.txt",
    "tables/{}.csv": """stations trends acceleration models parameters cycle contrasts sensitivity
        autocorrelation extremes uk_series weights reference reference_check comparison geography
        steps impossible_months left_out""",
    "work/{}.pickle": f"""focus network results previous audit_tmean audit_tmax audit_tmin
        parsed/{_HASH} records/{_HASH}""",
    "work/{}": f"records/{_HASH}.json simulated/simulated[01][0-9]data.txt",
    "logs/{}.log": f"""examine_focus compare tabulate page pdf audit_tmean audit_tmax audit_tmin
        read/{_HASH}""",
    **dict.fromkeys(("figures/{}.svg", "figures/{}.png"), _FIGURES),
    **dict.fromkeys(("logs/plot_focus/{}.log", "logs/plot_network/{}.log"), _FIGURES),
}
_FOR_EACH_STATION = """figures/stations/{}.svg figures/stations/{}.png work/stations/{}.pickle
    logs/fit_station/{}.log logs/plot_station/{}.log"""


def results(folder: Path) -> Iterator[Path]:
    """Nothing, unless a provenance or an inventory shows that ukwarming made the folder."""
    stems = set()
    for path in folder / "provenance.json", *folder.glob(f"work/records/{_HASH}.json"):
        try:
            record = json.loads(path.read_bytes())
            if "records" in record or "ukwarming" in record["versions"]:
                stems |= set(map(file_stem, record["inputs"]))
        except (OSError, ValueError, KeyError, TypeError):
            continue
    for pattern, names in _NAMES.items() if stems else ():
        for name in names.split():
            yield from folder.glob(pattern.format(name))
    for pattern in _FOR_EACH_STATION.split():
        yield from (folder / pattern.format(stem) for stem in stems)
