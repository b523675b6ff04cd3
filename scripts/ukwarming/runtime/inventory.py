"""What rule `read` found, in a form that Snakemake can load without importing pandas."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from ukwarming.downloading.catalogue import check_known
from ukwarming.names import file_stem

if TYPE_CHECKING:
    from ukwarming.geography.gazetteer import Place

BATCHES = 8
"""Stations are fitted in at most this many jobs, since each job has a cost."""
_ENDS_IN_REPEATS = re.compile(r"(.+)\1{19}$")


@dataclass(frozen=True)
class Inventory:
    """The stations of a run, its focus, and where they came from."""

    fingerprint: str
    """The hash of the data, settings and code that the stations were read with."""
    ids: list[str]
    copies: dict[str, str]
    """For each second record of a site, the id of the record that speaks for that site."""
    focus: str
    """The id of the station, joint series or place that the report is about."""
    place: "Place | None"
    """Where the focus is, if it is neither a station nor a joint series."""
    newest: str
    """The last month with a mean temperature anywhere, as 2024-12."""
    baseline: tuple[int, int]
    """The first and last years of the period that warming is measured from."""
    simulated: bool
    left_out: list[tuple[str, str, str]]
    """A file or station, what it was left out of, and why."""
    inputs: dict[str, dict[str, str]]
    """Each station's origin and hashes."""

    @cached_property
    def by_stem(self) -> dict[str, str]:
        """The id behind each value of the `station` wildcard."""
        return {station_wildcard(station): station for station in self.ids}

    def id_of(self, stem: str) -> str:
        """The id behind one value of that wildcard. Raises InputError if there is none."""
        if stem not in self.by_stem:
            check_known("the file asked for", [stem], self.by_stem)
        return self.by_stem[stem]

    @cached_property
    def batch_of(self) -> dict[str, int]:
        """The number of the batch that fits each station."""
        return {station: position % BATCHES for position, station in enumerate(self.ids)}

    @property
    def batches(self) -> range:
        """The numbers of the batches that hold any station."""
        return range(min(BATCHES, len(self.ids)))

    def batch(self, number: int) -> list[str]:
        """The ids of the stations in one batch."""
        return self.ids[number::BATCHES]


def station_wildcard(station: str) -> str:
    """The name of a station's image files.

    Snakemake takes a wildcard that ends in 20 repeats for a sign of endless recursion. Such a name
    gets a plus sign, which no other name can hold.
    """
    stem = file_stem(station)
    return f"{stem}+" if _ENDS_IN_REPEATS.search(stem) else stem
