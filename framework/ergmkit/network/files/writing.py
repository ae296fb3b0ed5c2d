"""Writing a network to a file or folder of any format."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import pandas as pd

from ergmkit.atomic import PathLike, atomic_path, write_text
from ergmkit.errors import DataError, listing
from ergmkit.network import workbooks
from ergmkit.network.files import bundles, layouts, markup
from ergmkit.network.files.notes import beside, digest, notes_text
from ergmkit.network.files.pajek import pajek_text
from ergmkit.network.files.siena import siena_text
from ergmkit.network.files.typed_cells import plain_cells
from ergmkit.network.files.ucinet import dl_text
from ergmkit.network.grid import require_table_size, write_table
from ergmkit.network.missingness import unknown_rows
from ergmkit.network.network import Network
from ergmkit.network.notices import notify

_BY_SUFFIX = layouts.BY_SUFFIX | {
    "": "tables",
    ".xlsx": "tables",
    ".csv": "edges",
    ".tsv": "edges",
    ".dat": "siena",
}
_TEXTS = {"pajek": pajek_text, "dl": dl_text, "siena": siena_text}


def write(net: Network, path: PathLike, *, format: str | None = None, notes: bool = True) -> Path:
    """Write a network so that `read` returns it whole. Returns the path.

    Args:
        net: The network.
        path: A path without a suffix is a folder of CSV tables.
        format: As for `read`. By default the suffix tells.
        notes: Whether to keep what the format cannot hold: within a folder, a workbook, GraphML or
            GML, and otherwise in the file PATH.ergmkit.json. If not, a network whose unknown
            dyads would be lost is refused.
    """
    if not isinstance(net, Network):
        raise DataError(f"`write` takes a Network and then a path, not {type(net).__name__} first.")
    target = Path(path).expanduser()
    layout = _layout(target, format)
    shown = _shows_unknown(net, layout)
    _mention_losses(net, target, layout, shown, notes)
    with atomic_path(target, replace_folder=True) as scratch:
        is_inside = layout in ("tables", "graphml", "gml") or workbooks.is_workbook(target)
        _write_file(
            net, scratch, layout, notes_text(net, layout, shown) if notes and is_inside else None
        )
        if notes and not is_inside:  # first, so that the checksum shows if the file never followed
            write_text(beside(target), notes_text(net, layout, shown, sha256=digest(scratch)))
    if not notes or is_inside:
        beside(target.resolve()).unlink(missing_ok=True)
    return target


def _layout(target: Path, stated: str | None) -> str:
    suffix = target.suffix.lower()
    if stated is None and suffix not in _BY_SUFFIX:
        raise DataError(
            f"The suffix of {target} names no format. Pass format=, or use one of "
            f"{listing(filter(None, _BY_SUFFIX))}."
        )
    layout = _BY_SUFFIX[suffix] if stated is None else layouts.require_format(stated)
    is_workbook = workbooks.is_workbook(target)
    if is_workbook and layout not in ("tables", "edges", "matrix", "nominations"):
        raise DataError(f"A workbook cannot hold the format {layout!r}. Change the suffix.")
    is_folder = layout == "tables" and not is_workbook
    if target.is_dir() and (not is_folder or not bundles.is_replaceable(target)):
        raise DataError(f"{target} is a folder that holds other files. Choose another name.")
    return layout


def _shows_unknown(net: Network, layout: str) -> bool:
    if layout == "nominations":
        return not bundles.scattered_unknowns(net)
    return not net.unknown or layout in ("tables", "matrix", "dl", "siena")


def _mention_losses(net: Network, target: Path, layout: str, shown: bool, notes: bool) -> None:
    if not notes and (net.counts or not shown):
        lost = "counts of unidentified ties" if shown else "unknown dyads"
        raise DataError(f"The format {layout!r} cannot hold the network's {lost}. Keep the notes.")
    if not shown and layout not in ("graphml", "gml"):
        notify(
            f"The format {layout!r} cannot show unknown dyads, so other programs will take them as "
            f"absent in {target.name}. `read` restores them from the notes."
        )


def _write_file(net: Network, file: Path, layout: str, notes: str | None) -> None:
    if layout in _TEXTS:
        file.write_text(_TEXTS[layout](net), encoding="utf-8", newline="")
    elif layout in ("graphml", "gml"):
        markup.write_markup(net, plain_cells(net.nodes)[0], notes, file, layout)
    elif workbooks.is_workbook(file):
        sheets = bundles.bundle_tables(net) if layout == "tables" else {layout: _table(net, layout)}
        if notes is not None:
            sheets[workbooks.NOTES_SHEET] = bundles.notes_sheet(notes)
        workbooks.write_sheets(sheets, file)
    elif layout == "tables":
        bundles.write_folder(bundles.bundle_tables(net), notes, file)
    else:
        write_table(_table(net, layout), file)


def _table(net: Network, layout: str) -> pd.DataFrame:
    if layout == "edges":
        return net.tie_table()
    if layout == "nominations":
        return _nomination_sheet(net)
    require_table_size(net.n**2, "a matrix")
    codes = np.nan_to_num(net.to_adjacency().to_numpy(), nan=2).astype(int)
    table = pd.DataFrame(np.array([0, 1, "NA"], object)[codes], columns=net.ids.tolist())
    table.insert(0, "", net.ids.tolist())
    return table


def _nomination_sheet(net: Network) -> pd.DataFrame:
    """Non-respondents have no row."""
    if not net.directed:
        raise DataError('Nominations are directed. Write this network with format="edges".')
    tails, heads = net.ties.T
    places = np.arange(len(tails)) - np.searchsorted(tails, tails)
    width = places.max(initial=0) + 1
    require_table_size(net.n * int(width), "a sheet of nominations")
    cells = np.full((net.n, width), "", object)
    cells[tails, places] = net.ids.to_numpy(object)[heads]
    table = pd.DataFrame(cells, columns=[f"nomination{k + 1}" for k in range(width)])
    table.insert(0, "id", net.ids.tolist())
    answered: pd.DataFrame = table[~unknown_rows(net)]
    return answered
