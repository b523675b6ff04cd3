"""Functions from results to a matplotlib Figure. They fit nothing."""

from pathlib import Path

FONTS = Path(__file__).with_name("fonts")
