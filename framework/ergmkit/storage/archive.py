"""The container: a ZIP file of one JSON document and the arrays that it names."""

from __future__ import annotations

import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ergmkit.atomic import PathLike, atomic_path
from ergmkit.errors import DataError, ErgmError

FORMAT, VERSION = "ergmkit", 1
DOCUMENT = "ergmkit.json"

Record = dict[str, Any]

# What reading a cut, altered or malformed file can raise.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, MemoryError, RuntimeError),
    *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
)


class Packer:
    """Collects the arrays of a document. An array that is used twice is stored once."""

    def __init__(self) -> None:
        self._arrays: dict[int, tuple[str, NDArray[Any]]] = {}

    def array(self, values: ArrayLike, dtype: DTypeLike | None = None) -> str:
        array = np.asarray(values, dtype)
        entry = (f"arrays/{len(self._arrays)}.npy", array)
        return self._arrays.setdefault(id(array), entry)[0]

    def write(self, path: PathLike, document: Record) -> None:
        text = json.dumps({"format": FORMAT, "version": VERSION, **document}, allow_nan=False)
        with (
            atomic_path(path) as scratch,
            zipfile.ZipFile(scratch, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            with archive.open(DOCUMENT, "w", force_zip64=len(text) > 2**30) as member:
                member.write(text.encode("ascii"))
            for name, array in self._arrays.values():
                with archive.open(name, "w", force_zip64=array.nbytes > 2**30) as member:
                    np.lib.format.write_array(member, array, allow_pickle=False)


class Unpacker:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.document: Record = json.loads(archive.read(DOCUMENT))

    def array(self, name: str, *shape: int | None) -> NDArray[Any]:
        """With a `shape`, the array must have it; None stands for any length."""
        content = io.BytesIO(self._archive.read(name))  # reading it whole checks the CRC
        array: NDArray[Any] = np.lib.format.read_array(content, allow_pickle=False)
        sizes = zip(shape, array.shape, strict=False)
        if shape and (array.ndim != len(shape) or any(a not in (None, b) for a, b in sizes)):
            raise ValueError(f"{name} has the shape {array.shape}")
        return array


@contextmanager
def opened(path: PathLike) -> Iterator[Unpacker]:
    """Whatever goes wrong while a file's records are read is reported as damage to the file."""
    try:
        content = Path(path).expanduser().read_bytes()
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from None
    if DOCUMENT.encode() not in content and not b"PK\3\4".startswith(content[:4]):
        raise _foreign(path)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if DOCUMENT not in archive.namelist():
                raise _foreign(path)
            unpacker = Unpacker(archive)
            _require_readable(path, unpacker.document)
            yield unpacker
    except ErgmError:
        raise
    except _DAMAGE as error:
        raise DataError(
            f"{path} is truncated or damaged ({type(error).__name__}: {error}). Copy it again from "
            "its source, or save the result again."
        ) from error


def _foreign(path: PathLike) -> DataError:
    return DataError(
        f"{path} is not a result saved by ergmkit. To read a network, use `ergmkit.read`."
    )


def _require_readable(path: PathLike, document: Record) -> None:
    if document["format"] != FORMAT:
        raise _foreign(path)
    if document["version"] > VERSION:
        raise DataError(
            f"{path} has version {document['version']} of the saved format; this ergmkit reads up "
            f"to {VERSION}. Upgrade ergmkit to {document['packages']['ergmkit']} or later."
        )
