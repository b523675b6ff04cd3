"""Writing files whole or not at all, and the workflow's own intermediate files."""

import pickle
from pathlib import Path
from typing import Any


def write(path: str | Path, content: str | bytes) -> None:
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content.encode() if isinstance(content, str) else content)
    partial.replace(path)


def save(path: str | Path, value: object) -> None:
    write(path, pickle.dumps(value, pickle.HIGHEST_PROTOCOL))


def load(path: str | Path) -> Any:
    return pickle.loads(Path(path).read_bytes())
