"""Pajek networks (.net) and projects (.paj).

igraph's reader loses the arcs after a blank line, and their direction before an empty *Edges.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats, Ints
from ergmkit.errors import DataError
from ergmkit.network.columns import as_numbers, is_number, typed_column
from ergmkit.network.files.relations import Relation, chosen_relation
from ergmkit.network.graphs import Graph
from ergmkit.network.ids import texts, typed_ids
from ergmkit.network.limits import require_node_count
from ergmkit.network.network import Network
from ergmkit.network.notices import notify

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_LINKS = ("arcs", "edges", "arcslist", "edgeslist", "matrix")
_COLUMNS = ("partition", "vector")
Line = tuple[int, list[str]]


@dataclass
class _Section:
    keyword: str
    words: list[str]
    start: int
    lines: list[Line] = field(default_factory=list)


@dataclass
class _Relation:
    vertices: _Section
    links: list[_Section] = field(default_factory=list)


def read_pajek(text: str, relation: Relation, what: str) -> Graph:
    sections = _sections(text, what)
    relations = _relations(sections, what)
    chosen = list(relations.values())[chosen_relation(list(relations), relation, what)]
    nodes = _nodes(chosen.vertices, what)
    _add_columns(nodes, sections, what)
    first_mode = int((nodes["mode"] == 1).sum()) if len(chosen.vertices.words) > 1 else 0
    filled = [section for section in chosen.links if section.lines] or chosen.links[:1]
    directed = not first_mode and not (filled and all("edges" in s.keyword for s in filled))
    pairs: list[Ints] = [np.empty((0, 2), np.int64)]
    weights = [np.empty(0)]
    for section in filled:
        own, values = _links(section, len(nodes), first_mode, what)
        both_ways = directed and "edges" in section.keyword
        pairs += [own, own[:, ::-1]] if both_ways else [own]
        weights += [values] * (1 + both_ways)
    edges = pd.DataFrame({"weight": np.concatenate(weights)})
    return Graph(nodes, np.vstack(pairs), edges, directed, is_two_mode=bool(first_mode))


def _sections(text: str, what: str) -> list[_Section]:
    sections: list[_Section] = []
    for number, line in enumerate(text.split("\n"), 1):
        words = [a or b for a, b in _WORD.findall(line)] if '"' in line else line.split()
        if not words or words[0].startswith("%"):
            continue
        if words[0].startswith("*"):
            sections.append(_Section(words[0][1:].lower(), words[1:], number))
        elif sections:
            sections[-1].lines.append((number, words))
        else:
            raise DataError(
                f"{what}, line {number}: a Pajek file starts with *Vertices or *Network."
            )
    return sections


def _relations(sections: list[_Section], what: str) -> dict[str, _Relation]:
    networks: list[tuple[str, _Section, dict[str, list[_Section]]]] = []
    for before, section in zip([_Section("network", [], 0), *sections], sections, strict=False):
        if section.keyword == "vertices" and before.keyword in ("network", *_LINKS):
            networks.append((" ".join(before.words), section, {}))
        elif section.keyword in _LINKS and networks:
            number = "".join(section.words[:2]).removeprefix(":")
            number = re.match(r"\d*", number)[0]  # type: ignore[index]
            networks[-1][2].setdefault(number, []).append(section)
        elif section.keyword not in ("vertices", "network", *_COLUMNS):
            if not networks or section.keyword not in ("permutation", "cluster", "hierarchy"):
                raise DataError(
                    f"{what}, line {section.start}: *{section.keyword} is not expected here."
                )
            notify(f"{what}, line {section.start}: *{section.keyword} is not kept.")
    relations: dict[str, _Relation] = {}
    for title, vertices, groups in networks:
        used = [links for links in groups.values() if any(section.lines for section in links)]
        for links in used or list(groups.values())[:1] or [[]]:
            words = [w for s in links for w in s.words if not re.fullmatch(r":?\d*", w)]
            name = next(iter(words), title) or str(len(relations) + 1)
            name += f" ({len(relations) + 1})" if name in relations else ""
            relations[name] = _Relation(vertices, links)
    if not relations:
        raise DataError(f"{what} has no *Vertices, so it is not a Pajek network.")
    return relations


def _whole(word: str, most: int, line: int, what: str, least: int = 1) -> int:
    if not (word.isascii() and word.isdigit() and len(word) < 19 and least <= int(word) <= most):
        raise DataError(
            f"{what}, line {line}: expected a number from {least} to {most}, not {word!r}."
        )
    return int(word)


def _nodes(section: _Section, what: str) -> pd.DataFrame:
    n = _whole(next(iter(section.words), ""), 10**18, section.start, what)
    require_node_count(n)
    labels, seen = {}, set()
    for line, words in section.lines:
        if (number := _whole(words[0], n, line, what)) in seen:
            raise DataError(
                f"{what}, line {line}: vertex {number} is listed twice. Is *Arcs missing?"
            )
        seen.add(number)
        if len(words) > 1 and words[1].strip():
            labels[number] = words[1]
    nodes = pd.DataFrame(index=pd.RangeIndex(1, n + 1, name="id"))
    if len(labels) == n and (ids := typed_ids(labels[k] for k in nodes.index)).is_unique:
        nodes.index = ids.rename("id")
    elif labels:
        nodes["label"] = pd.Series(labels)
    if len(section.words) > 1:
        nodes["mode"] = 1 + (np.arange(n) >= _whole(section.words[1], n - 1, section.start, what))
    return nodes


def _add_columns(nodes: pd.DataFrame, sections: list[_Section], what: str) -> None:
    for title, section in pairwise(sections):
        if title.keyword in _COLUMNS:
            name = " ".join(title.words) or title.keyword
            cells = [word for _, words in section.lines for word in words]
            if len(cells) == len(nodes) and name not in nodes:
                nodes[name] = typed_column(pd.Series(cells, nodes.index, object, name))
            else:
                notify(
                    f"{what}, line {title.start}: {name} does not fit the nodes, and is not kept."
                )


def _links(section: _Section, n: int, first_mode: int, what: str) -> tuple[Ints, Floats]:
    if section.keyword == "matrix":
        shape = (first_mode or n, n - first_mode)
        words = np.array([word for _, words in section.lines for word in words], object)
        if len(words) != shape[0] * shape[1]:
            raise DataError(
                f"{what}, line {section.start}: the matrix has {len(words)} values, not "
                f"{shape[0]} × {shape[1]}. Is the file cut short?"
            )
        cells = as_numbers(words, what).reshape(shape)
        i, j = np.nonzero(cells)
        return np.column_stack([i, j + first_mode]), cells[i, j]
    pairs, weights = [], []
    for line, (tail, *rest) in section.lines:
        if section.keyword.endswith("list"):
            heads, weight = rest, "1"
        else:
            heads, weight = rest[:1] or [""], rest[1] if len(rest) > 1 else "1"
        if not is_number(weight) and not re.fullmatch(
            "[a-z]{1,3}[12]?", weight
        ):  # a drawing option
            raise DataError(f"{what}, line {line}: expected a weight, not {weight!r}. Correct it.")
        source = _whole(tail, n, line, what)
        pairs += [(source, _whole(head, n, line, what)) for head in heads]
        weights += [float(weight) if is_number(weight) else 1] * len(heads)
    return np.array(pairs, np.int64).reshape(-1, 2) - 1, np.array(weights, float)


def quoted_labels(net: Network) -> list[str]:
    """Ids as Pajek and UCINET can hold them: on one line, and without a quote inside."""
    return ['"' + " ".join(text.replace('"', "'").split()) + '"' for text in texts(net.ids)]


def pajek_text(net: Network) -> str:
    in_order = net.mode is not None and (np.diff(net.mode) >= 0).all() and np.ptp(net.mode)
    first_mode = f" {np.sum(net.mode == 0)}" if in_order else ""
    lines = [f"*Vertices {net.n}{first_mode}"]
    lines += [f"{k} {label}" for k, label in enumerate(quoted_labels(net), 1)]
    lines += ["*Arcs" if net.directed else "*Edges"]
    lines += [f"{i} {j}" for i, j in (net.ties + 1).tolist()]
    return "\n".join(lines) + "\n"
