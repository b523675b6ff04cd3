"""The lines with which a run ends."""

from collections import Counter

from ukwarming.analysis import rows as r
from ukwarming.analysis.changes import Change
from ukwarming.analysis.results import Results
from ukwarming.figures import notation as num
from ukwarming.report import overview, sources


def closing_lines(results: Results, changes: list[Change]) -> list[str]:
    checked = results.tables.find(r.ReferenceCheck)
    return [
        *filter(None, [sources.warning(results.tables.all(r.About))]),
        sources.recency(results),
        *sources.left_out(results, "reading", "everything", "UK series"),
        *sources.impossible_months(results),
        *([] if checked else [overview.reference(results)]),
        *_changes(results, changes),
        *(line for pair in overview.answers(results) for line in ("", *pair)),
    ]


def _changes(results: Results, changes: list[Change]) -> list[str]:
    if not changes:
        return []
    counts = Counter(row.change for row in changes if row.change != "rate")
    kinds = num.listing(num.count(number, kind) for kind, number in counts.items())
    moved = [row for row in changes if row.change == "rate" and row.variable == "tmean"]
    moved = sorted((c for c in moved if abs(c.difference) > 0), key=lambda c: -abs(c.difference))
    shown = [row for n, row in enumerate(moved) if n < 3 or row.station == results.focus]
    return [
        f"Changed since the last run: {kinds or 'only rates'}. Every change is in changes.csv.",
        *(
            f"  {results.name(row.station)}, {row.when} rate: {row.old:.4f} to {row.new:.4f} "
            f"({row.difference:+.4f})"
            for row in shown
        ),
    ]
