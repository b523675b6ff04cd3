"""Figures, which fit nothing. The Snakefile imports this file, so it stays light.

The registry is the two folders: each module there is a figure of that name, whose `plot` gives
its caption, its numbers and its drawing together.
"""

from pathlib import Path

_HERE = Path(__file__).parent
FONTS = _HERE / "fonts"
PER_STATION, PER_RUN = (
    sorted(path.stem for path in (_HERE / folder).glob("[a-z]*.py"))
    for folder in ("per_station", "per_run")
)
