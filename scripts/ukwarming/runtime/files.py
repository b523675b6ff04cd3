"""How jobs write results, and pass objects to one another.

Every file is written under a temporary name and then renamed, so none is ever half written.
"""

import hashlib
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile

from ukwarming.errors import InputError

Listener = Callable[[Path, str], None]
"""A function that is told a file's path and its SHA-256."""
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def write(path: str | Path, content: str | bytes) -> None:
    """Write a file that people will open, such as a table. Text is saved as UTF-8."""
    data = content.encode() if isinstance(content, str) else content
    with open_atomically(Path(path)) as stream:
        stream.write(data)
        if listener := _listener.get():
            listener(Path(path), hashlib.sha256(data).hexdigest())


@contextmanager
def announcing_writes(listener: Listener) -> Iterator[None]:
    """Have `write` call the listener for each file, just before it is renamed into place.

    This is how a job's results get into the journal of `manifest.py`.
    """
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def save(path: str | Path, value: object) -> None:
    """Keep an object for a later job, which gets it back with `load`."""
    with open_atomically(Path(path)) as stream:
        pickle.dump(value, stream, pickle.HIGHEST_PROTOCOL)


def load(path: str | Path) -> Any:
    """The object that `save` kept. Raises InputError if the file is absent or damaged."""
    with _explaining_damage(path), Path(path).open("rb") as stream:
        return pickle.load(stream)


def save_each(path: str | Path, by_station: Iterable[tuple[str, object]]) -> None:
    """Keep an object for each station id, in one file from which a job can load just a few."""
    with open_atomically(Path(path)) as stream, ZipFile(stream, "w") as archive:
        for station, value in by_station:
            archive.writestr(station, pickle.dumps(value, pickle.HIGHEST_PROTOCOL))


def load_each(path: str | Path, stations: Iterable[str] | None = None) -> Iterator[Any]:
    """What `save_each` kept for each of these ids, or else for all of them, one at a time."""
    with _explaining_damage(path), ZipFile(path) as archive:
        for station in archive.namelist() if stations is None else stations:
            yield pickle.loads(archive.read(station))


def loader(path: str | Path) -> Callable[[str], Any]:
    """A function that gives what `save_each` kept for any one id. It keeps the file open."""
    with _explaining_damage(path):
        archive = ZipFile(path)

    def load_one(station: str) -> Any:
        with _explaining_damage(path):
            return pickle.loads(archive.read(station))

    return load_one


def file_hash(path: Path) -> str:
    """The SHA-256 of a file's contents, in hexadecimal."""
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


@contextmanager
def open_atomically(path: Path) -> Iterator[IO[bytes]]:
    """Open a temporary file, which is renamed to `path` if the block ends without an error."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as stream:
                yield stream
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def _explaining_damage(path: str | Path) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # A damaged pickle can raise anything.
        raise InputError(
            f"{path} is missing or damaged. Run with --forcerun read, or --forceall, to remake it"
        ) from error
