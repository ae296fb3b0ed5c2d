"""The notes that `write` keeps with a file: whatever the file's format cannot hold, as JSON.

They lie inside GraphML, GML, workbooks and folders, and beside any other file.
"""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from ergmkit.network.dyads import DyadSet
from ergmkit.network.files.typed_cells import json_value, plain_cells, typed_cells
from ergmkit.network.grid import checked_file, read_text
from ergmkit.network.ids import texts
from ergmkit.network.network import Network
from ergmkit.network.notices import notify
from ergmkit.network.record import checking, parsed, restored, to_record

IN_FOLDER = "ergmkit.json"


def beside(path: Path) -> Path:
    return path.with_name(f"{path.name}.{IN_FOLDER}")


def digest(path: Path) -> str:
    """The same whichever line ends the file has been given."""
    return hashlib.sha256(checked_file(path).read_bytes().replace(b"\r", b"")).hexdigest()


def notes_text(net: Network, layout: str, shows_unknown: bool, **more: Any) -> str:
    """What the file itself shows is left out, so that edits to it count."""
    cells, types = plain_cells(net.nodes)
    record = to_record(replace(net, unknown=DyadSet.none(net.n)) if shows_unknown else net) | {
        "format": layout,
        "directed": net.directed,
        "ids": texts(net.ids).tolist(),
        "text_ids": net.ids.dtype.kind not in "iu",
        "types": types,
        "covariates": dict(net.covariates),
    }
    if layout not in ("tables", "graphml", "gml"):
        record["attributes"] = cells.astype(object).where(cells.notna(), None).to_dict("list")
    return json.dumps(record | more, separators=(",", ":"), default=json_value)


@dataclass(frozen=True)
class Notes:
    record: dict[str, Any]
    what: str
    layout: str
    directed: bool

    @staticmethod
    def parse(text: Any, what: str) -> Notes:
        with parsed(text, what) as record:
            return Notes(record, what, str(record["format"]), bool(record["directed"]))

    @staticmethod
    def beside(path: Path) -> Notes | None:
        if not (companion := beside(path)).is_file():
            return None
        notes = Notes.parse(read_text(companion), f"file {companion}")
        if notes.record.get("sha256", digest(path)) != digest(path):
            notify(
                f"{path} has changed since {companion.name} was written. That still gives "
                "its nodes, attributes and unknown dyads: delete it if it is out of date."
            )
        return notes

    def ids(self) -> pd.Index:
        with checking(self.what):
            return texts(self.record["ids"])

    def nodes(self, ids: Any = None, cells: pd.DataFrame | None = None) -> pd.DataFrame:
        """The nodes that the notes hold, or else those that the file does."""
        record = self.record
        with checking(self.what):
            if cells is None:
                ids = record["ids"]
                cells = pd.DataFrame(record["attributes"], range(len(ids)), dtype=object)
            return typed_cells(ids, cells, record["types"], record["text_ids"])

    def complete(self, net: Network) -> Network:
        return restored(net, self.record, self.record.get("covariates"), self.what)
