"""Writing a file or folder so that a reader finds the old one or the new, never a part."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ergmkit.errors import DataError

PathLike = str | os.PathLike[str]


@contextmanager
def atomic_path(path: PathLike, *, replace_folder: bool = False) -> Iterator[Path]:
    """A scratch path of the same name, which takes the place of `path` if the block succeeds.

    The block may make a file or a folder there. A folder replaces only an empty one, unless
    `replace_folder` is true.
    """
    target = Path(path).expanduser().resolve()
    if target.exists() and not (target.is_file() or target.is_dir()):
        raise DataError(f"Cannot write {path}: it is not an ordinary file. Choose another path.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as folder:
            scratch = Path(folder, target.name)
            yield scratch
            if scratch.is_file():
                with scratch.open("rb+") as file:
                    os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, scratch)
            if replace_folder and scratch.is_dir() and target.is_dir():
                target.replace(Path(folder, f"old-{target.name}"))
            scratch.replace(target)
    except OSError as error:
        raise DataError(f"Cannot write {path}: {error.strerror or error}.") from error


def write_text(path: PathLike, text: str) -> None:
    with atomic_path(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")
