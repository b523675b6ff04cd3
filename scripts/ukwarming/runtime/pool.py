"""Run jobs in worker processes that last for the whole run.

Importing numpy, pandas, scipy and Matplotlib takes longer than most jobs do. A worker pays for that
once, where Snakemake's `script:` would pay for it in every job.
"""

import gc
import os
import pkgutil
import signal
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from importlib import import_module
from pathlib import Path
from queue import LifoQueue
from threading import Thread
from typing import Any, NamedTuple

from ukwarming.runtime.files import announcing_writes, file_hash
from ukwarming.runtime.manifest import Outdir

MOST_WORKERS = 16
"""No stage of the workflow has more jobs than this to run at once, bar the stations' figures."""
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
"""The workers fill the cores, so linear algebra must not start threads of its own."""
REUSE_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(8 * 2**20), "MALLOC_TRIM_THRESHOLD_": str(32 * 2**20)}
"""By default glibc hands each freed array back to the system, which must then clear it again. That
would take a fifth of the adjustment's time. See mallopt(3); other systems ignore these."""
_JOBS_PACKAGE = "ukwarming.jobs"


class Job(NamedTuple):
    """One call of a function in `ukwarming.jobs`."""

    function: str
    """Its module and name, such as "fit.adjust"."""
    arguments: dict[str, Any]
    log: Path
    outputs: list[Path]
    outdir: Path | None
    """The results folder, whose journal lists the log and outputs. None if they lie outside it."""


def run_job(job: Job) -> list[str]:
    """Run a job in this process, and give its notes for the user.

    Whatever it prints as an error, and the traceback if it fails, goes to its log.
    """
    module, name = job.function.split(".")
    started, processor_started = time.perf_counter(), time.process_time()
    with _recording(job), job.log.open("w", encoding="utf-8") as log, redirect_stderr(log):
        try:
            function = getattr(import_module(f"{_JOBS_PACKAGE}.{module}"), name)
            notes = function(**job.arguments) or []
        except Exception:
            traceback.print_exc()
            raise
        elapsed, processor = time.perf_counter() - started, time.process_time() - processor_started
        timing = f"{name}: {elapsed:.2f} s, with {processor:.2f} s of processor time"
        print(*notes, timing, sep="\n", file=log)
    return notes


@contextmanager
def _recording(job: Job) -> Iterator[None]:
    """Enter each of the job's files in the journal before it appears, so a kill loses none."""
    if job.outdir is None:
        yield
        return
    outdir = Outdir(job.outdir)
    unrecorded = set()
    for path in job.log, *job.outputs:
        if outdir.is_intermediate(path):
            outdir.record(path)
        else:
            unrecorded.add(path)

    def record(path: Path, sha256: str) -> None:
        if path in job.outputs:
            outdir.record(path, sha256)
            unrecorded.discard(path)

    with announcing_writes(record):
        yield
    # What is left was written by some other means than `files.write`.
    for path in filter(Path.is_file, unrecorded):
        outdir.record(path, file_hash(path))


class Pool:
    """Worker processes, each of which takes one job at a time.

    The first worker starts on the first job at once, and imports only what each job needs.
    Meanwhile the others import every job's libraries, on cores that would otherwise be idle.
    """

    def __init__(self, cores: int) -> None:
        import loky  # Only a run that has work to do pays for this import.

        # The garbage collector would otherwise keep scanning Snakemake's many lasting objects.
        gc.freeze()
        self._workers = [
            loky.ProcessPoolExecutor(
                1,
                initializer=_prepare_worker,
                initargs=[os.getpid()],
                env=ONE_THREAD | REUSE_MEMORY,
            )
            for _ in range(min(cores, loky.cpu_count(), MOST_WORKERS))
        ]
        # The worker that has just finished takes the next job, and so reuses the memory it holds.
        self._idle: LifoQueue[Any] = LifoQueue()
        first, *others = self._workers
        self._idle.put(first)
        for worker in others:
            self._warm(worker)

    def __len__(self) -> int:
        return len(self._workers)

    def run(self, job: Job) -> list[str]:
        """Wait for a worker, run the job on it, and give the job's notes for the user."""
        worker = self._idle.get()
        try:
            return worker.submit(run_job, job).result()
        finally:
            self._idle.put(worker)

    def warm_idle(self) -> None:
        """Have the idle workers import whatever they have not needed yet."""
        idle = [self._idle.get() for _ in range(self._idle.qsize())]
        for worker in idle:
            self._warm(worker)

    def stop(self) -> None:
        """End the workers, without waiting for any that is still importing."""
        for worker in self._workers:
            worker.shutdown(kill_workers=True)

    def _warm(self, worker: Any) -> None:
        """Have a worker import every job's libraries, and count it as idle once it has."""
        worker.submit(_import_jobs).add_done_callback(lambda _: self._idle.put(worker))


def _prepare_worker(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Snakemake handles Ctrl-C.
    gc.set_threshold(100_000)  # Imports and figures make many objects, and little garbage.
    Thread(target=_end_with_parent, args=[parent], daemon=True).start()


def _end_with_parent(parent: int) -> None:
    """If Snakemake is killed, its workers must not go on writing into the next run."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def _import_jobs() -> None:
    for module in pkgutil.iter_modules(import_module(_JOBS_PACKAGE).__path__):
        # A run downloads at most once, at its start, so that module is not worth warming.
        if module.name != "download":
            import_module(f"{_JOBS_PACKAGE}.{module.name}")
