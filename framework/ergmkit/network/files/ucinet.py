"""UCINET's DL files. igraph reads no stacked, two-mode or half matrices, nor a loose header."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats
from ergmkit.errors import DataError, listing
from ergmkit.network.columns import as_numbers, is_number
from ergmkit.network.files.pajek import quoted_labels
from ergmkit.network.files.relations import Relation, chosen_relation
from ergmkit.network.graphs import Graph
from ergmkit.network.grid import require_table_size
from ergmkit.network.ids import checked_ids, typed_ids
from ergmkit.network.limits import require_node_count
from ergmkit.network.matrices import adjacency
from ergmkit.network.matrix_cells import Matrix, axis_ids
from ergmkit.network.network import Network

_WORD = re.compile(r'"([^"]*)"|([^\s,]+)')
_LABELS = r"(?:(row|col|column|level|matrix)\s+)?labels"
_DATA = re.compile(r"(?im)(?:^|[\s,])data[ \t]*(?:[:;]|$)")
_LISTS = re.compile(rf"(?i)\b{_LABELS}[ \t]*:(?!\s*embedded)")
_SETTING = re.compile(
    rf"(?i)\b(?:(n[rcm]?)\s*=?\s*(\d{{1,18}})\b|(format|diagonal)\s*[=:]?\s*(\w+)|{_LABELS}\s*[:=]?\s*embedded:?)"
)
_SHORT = {"fm": "fullmatrix", "uh": "upperhalf", "lh": "lowerhalf"} | {
    f"{kind[0]}l{k}": f"{kind}list{k}" for kind in ("edge", "node") for k in (1, 2)
}
_MISSING = 1e37  # UCINET stores a missing value as 1e38
Line = tuple[int, list[str]]


@dataclass
class _Header:
    settings: dict[str, str] = field(default_factory=dict)
    labels: dict[str, list[str]] = field(default_factory=dict)
    embedded: set[str] = field(default_factory=set)

    def size(self, key: str, what: str) -> int:
        size = int(self.settings.get(key, self.settings.get("n", 0)))
        if not size:
            raise DataError(f"{what} does not state its number of nodes. Add N= after DL.")
        require_node_count(size)
        return size

    def axis(self, name: str, size: int, what: str) -> list[str] | None:
        labels = self.labels.get(name, self.labels.get(""))
        if labels is not None and len(labels) != size:
            raise DataError(
                f"{what} has {len(labels)} labels for {size} nodes. Quote any that hold spaces."
            )
        return labels


def _words(text: str) -> list[str]:
    return (
        [a or b for a, b in _WORD.findall(text)] if '"' in text else text.replace(",", " ").split()
    )


def read_dl(text: str, relation: Relation, what: str) -> Graph | Matrix:
    if not (opening := re.match(r"(?i)\s*dl\b", text)):
        raise DataError(f"{what} does not start with DL, so it is not a UCINET DL file.")
    masked = re.sub(r'"[^"\n]*"', lambda quote: "_" * len(quote[0]), text)
    data = _DATA.search(masked) or re.search(r"(?m)^(?=[ \t]*\d)", masked)
    end, start = data.span() if data else (len(text), len(text))
    header = _header(text[opening.end() : end], masked[opening.end() : end], what)
    numbered = enumerate(text[start:].split("\n"), 1 + text.count("\n", 0, start))
    lines = [(number, words) for number, line in numbered if (words := _words(line))]
    count = max(int(header.settings.get("nm", 1)), 1)
    require_table_size(100 * count, what)
    names = header.labels.get("level", [])
    place = chosen_relation(
        names if len(names) == count else [str(k + 1) for k in range(count)], relation, what
    )
    layout = _layout(header, lines, count, what)
    if "list" in layout:
        return _listed(header, layout, _part(lines, place, count, what), what)
    return _matrix(
        header, layout, [word for _, words in lines for word in words], place, count, what
    )


def _header(text: str, masked: str, what: str) -> _Header:
    header, marks = _Header(), list(_LISTS.finditer(masked))
    ends = [*(mark.start() for mark in marks), len(text)]
    plain = [text[: ends[0]]]
    for mark, end in zip(marks, ends[1:], strict=True):
        later = re.search(
            rf"(?im)^[ \t]*(?:{_LABELS}\s+embedded|format\s*=)", masked[mark.end() : end]
        )
        stop = mark.end() + later.start() if later else end
        axis = (mark[1] or "").lower().replace("column", "col").replace("matrix", "level")
        header.labels[axis] = _words(text[mark.end() : stop])
        plain.append(text[stop:end])
    for size, number, key, word, axis in _SETTING.findall(" ".join(plain)):
        if size or key:
            header.settings[(size or key).lower()] = number or word.lower()
        else:
            header.embedded |= {axis.lower()[:3]} if axis else {"row", "col"}
    if odd := _words(_SETTING.sub(" ", " ".join(plain))):
        raise DataError(f"{what} has {listing(odd, 5)} in its header, which is not understood.")
    return header


def _layout(header: _Header, lines: list[Line], count: int, what: str) -> str:
    if (stated := header.settings.get("format")) is not None:
        if (layout := _SHORT.get(stated, stated)) not in _SHORT.values():
            raise DataError(
                f"{what} has the format {stated}. Save it as {listing(_SHORT.values())}."
            )
        return layout
    size = header.size("nr", what) * header.size("nc", what) * count
    widths = [len(words) for _, words in lines]
    is_list = set(widths) <= {2, 3} and sum(widths) != size and header.size("nc", what) > 3
    return "edgelist1" if is_list and not header.embedded else "fullmatrix"


def _matrix(
    header: _Header, layout: str, words: list[str], place: int, count: int, what: str
) -> Matrix:
    height, width = header.size("nr", what), header.size("nc", what)
    rows, columns = header.axis("row", height, what), header.axis("col", width, what)
    require_table_size(height * width, what)
    skip = int(header.settings.get("diagonal") == "absent")
    if layout == "fullmatrix":
        given = ~np.eye(height, width, dtype=bool) if skip else np.ones((height, width), bool)
    elif height != width:
        raise DataError(f"{what} is half of a matrix, but is not square. Correct NR and NC.")
    else:
        given = np.tri(height, k=-skip, dtype=bool)
        given = given.T if layout == "upperhalf" else given
    by_row, by_column = "row" in header.embedded, "col" in header.embedded
    size = int(given.sum()) + height * by_row + width * by_column
    if len(words) != size * count:
        raise DataError(
            f"{what} has {len(words):,} values, but its header promises {size * count:,}. Is the "
            "file cut short, or its FORMAT wrong?"
        )
    own = np.array(words[place * size : (place + 1) * size], object)
    if by_column:
        columns, own = own[:width].tolist(), own[width:]
    if by_row:
        starts = np.r_[0, np.cumsum(given.sum(axis=1) + 1)[:-1]]
        rows, own = own[starts].tolist(), np.delete(own, starts)
    cells = np.zeros((height, width))
    cells[given] = _values(own, what)
    if layout != "fullmatrix":
        cells.T[given] = cells[given]
    two_mode = height != width or bool(rows and columns and set(rows).isdisjoint(columns))
    return Matrix(cells, axis_ids(rows), axis_ids(columns), layout != "fullmatrix", two_mode)


def _values(words: object, what: str) -> Floats:
    values = as_numbers(words, what)
    return np.where(values >= _MISSING, np.nan, values)


def _part(lines: list[Line], place: int, count: int, what: str) -> list[Line]:
    """The lines of one of several lists, which "!" separates."""
    parts: list[list[Line]] = [[]]
    for line in lines:
        if line[1][0] in ("!", "|"):
            parts.append([])
        else:
            parts[-1].append(line)
    if len(parts) < count or any(parts[count:]):
        raise DataError(
            f"{what} has {len(parts)} lists, but its header promises {count}. Correct NM."
        )
    return parts[place]


class _Axis:
    """The nodes of one mode, found by number or, if labels are embedded, by label."""

    def __init__(self, header: _Header, name: str, what: str) -> None:
        self.size, self.what = header.size(f"n{name[0]}", what), what
        self.embedded = name in header.embedded
        self.labels = list(header.axis(name, self.size, what) or [])
        self.places = {label.casefold(): k for k, label in enumerate(self.labels)}

    def place(self, word: str, line: int) -> int:
        if self.embedded:  # UCINET ignores case
            place = self.places.setdefault(word.casefold(), len(self.labels))
            self.labels += [word] * (place == len(self.labels))
        else:
            whole = is_number(word) and float(word).is_integer()
            place = int(float(word)) - 1 if whole else -1
        if not 0 <= place < self.size:
            raise DataError(
                f"{self.what}, line {line}: {word!r} is not one of the {self.size} nodes. Correct "
                "it or N, or add LABELS EMBEDDED."
            )
        return place

    def ids(self, first: int) -> list[object]:
        unnamed = range(first + len(self.labels), first + self.size)
        return [*self.labels, *(f"unnamed {k}" if self.labels else k for k in unnamed)]


def _listed(header: _Header, layout: str, lines: list[Line], what: str) -> Graph:
    two_mode, rows = layout.endswith("2"), _Axis(header, "row", what)
    columns = _Axis(header, "col", what) if two_mode else rows
    pairs, weights = [], []
    for line, (tail, *rest) in lines:
        heads, weight = (rest, ["1"]) if "node" in layout else (rest[:1], rest[1:] or ["1"])
        if len(weight) > 1:
            raise DataError(
                f"{what}, line {line}: an edge has two nodes and one value. Correct FORMAT."
            )
        source = rows.place(tail, line)
        pairs += [(source, columns.place(head, line) + rows.size * two_mode) for head in heads]
        weights += weight * len(heads)
    ids = rows.ids(1) + (columns.ids(rows.size + 1) if two_mode else [])
    nodes = pd.DataFrame(
        index=checked_ids(typed_ids(ids) if rows.labels or columns.labels else ids)
    )
    if two_mode:
        nodes["mode"] = 1 + (np.arange(len(ids)) >= rows.size)
    edges = pd.DataFrame({"value": _values(np.array(weights, object), what)})
    table = np.array(pairs, np.int64).reshape(-1, 2)
    return Graph(nodes, table, edges, not two_mode, is_two_mode=two_mode)


def dl_text(net: Network) -> str:
    """A full matrix if it is the only way to show unknown dyads, and else a list."""
    layout = "FULLMATRIX DIAGONAL PRESENT" if net.unknown or not net.directed else "EDGELIST1"
    if "MATRIX" in layout:
        require_table_size(net.n**2, "a DL matrix")
        rows = np.array(["0", "1", "1E38"])[np.nan_to_num(adjacency(net), nan=2).astype(int)]
    else:
        rows = (net.ties + 1).astype(str)
    head = [f"DL N={net.n}", f"FORMAT = {layout}", "LABELS:", *quoted_labels(net), "DATA:"]
    return "\n".join([*head, *map(" ".join, rows.tolist())]) + "\n"
