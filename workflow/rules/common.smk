# The glue between Snakemake and the package. It holds no rules.

import atexit
import sys
from contextlib import suppress
from datetime import date
from functools import cache
from pathlib import Path

from snakemake.exceptions import IncompleteCheckpointException

ROOT = Path(workflow.basedir)
sys.path.insert(0, str(ROOT / "scripts"))

from ukwarming.data.names import file_stem
from ukwarming.variables import TEMPERATURES
from ukwarming.errors import UkwarmingError
from ukwarming.jobs import plan as planning, pool, terminal
from ukwarming.jobs.outputs import FORMATS, remove_stale
from ukwarming.analysis.rows import TABLES
from ukwarming.figures import PER_RUN

try:
    PLAN = planning.Plan.of(config, ROOT)
except (UkwarmingError, OSError) as error:
    sys.exit(f"Error: {error}")

OUT = Path(PLAN.settings.outdir)
WORK, LOGS, FIGURES = OUT / "work", OUT / "logs", OUT / "figures"


wildcard_constraints:
    station=r"[^/.]+",


@cache
def inventory():
    """Raises, as checkpoints do, until the data are downloaded and read."""
    if PLAN.downloads:
        checkpoints.download.get()
    path = str(checkpoints.read.get(fingerprint=PLAN.fingerprint).output.inventory)
    # At exit, so that a run with nothing to do says it too.
    warning = terminal.age_warning(planning.inventory(path), PLAN.settings, date.today())
    if warning and workflow.is_main_process:
        atexit.register(print, warning, file=sys.stderr)
    return path


def inventory_file(wildcards):
    return inventory()


def records():
    return planning.inventory(inventory())["records"]


def focus():
    return file_stem(planning.inventory(inventory())["focus"])


def per_station(pattern):
    return lambda wildcards: expand(pattern, station=records())


def every_figure(wildcards):
    names = [*PER_RUN, *(f"stations/{stem}" for stem in records())]
    return expand(FIGURES / "{name}.{suffix}", name=names, suffix=FORMATS)


def once_read(*groups):
    """Targets wait for the checkpoints; otherwise a refresh would rerun every station."""

    def files(wildcards):
        inventory()
        return [
            path for group in groups for path in (group(wildcards) if callable(group) else group)
        ]

    return files


def figure_files(name, category, **labels):
    """The SVG, and the PNG that `snakemake --report` shows."""
    png = report(FIGURES / f"{name}.png", "../captions/figure.rst", category, labels=labels)
    return [FIGURES / f"{name}.svg", png]


def call(job, log, *named, **more):
    """Run a function from ukwarming.jobs, with the rule's named inputs, outputs or wildcards."""
    plain = lambda value: list(map(str, value)) if isinstance(value, list) else str(value)
    arguments = {name: plain(value) for group in named for name, value in group.items()}
    try:
        notes = pool.call(job, log[0], arguments | more)
    except UkwarmingError as error:
        logger.error(f"\nError: {error}\n")
        raise AlreadyExplained from None
    for note in notes:
        logger.warning(note)


class AlreadyExplained(Exception):
    pass


def worth_showing(record):
    """Drop the traceback of an error that has been explained, and the scheduler's chatter."""
    message = str(record.msg)
    chatter = ("Select jobs", "Execute ", "Finished jobid")
    return not (message.startswith(chatter) or "AlreadyExplained in file" in message)


def refreshing():
    return "download" in workflow.dag_settings.forcerun


def start():
    if workflow.local_exec:
        # The limit is there to spare a cluster, and its timer holds up the exit for a second.
        workflow.scheduler.job_rate_limiter = None
        pool.start(workflow.cores)


def finish():
    pool.stop()
    with suppress(IncompleteCheckpointException):  # a run that only downloads has no results
        remove_stale(OUT, inventory())
        atexit.register(print, terminal.closing(OUT), flush=True)


logger.addFilter(worth_showing)
