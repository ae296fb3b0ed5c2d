"""Syntax trees and plain values as formula text."""

import math
from collections.abc import Iterable, Mapping

import numpy as np

from ergmkit.model.formula.syntax import NAME, Node
from ergmkit.network.attributes.labels import label

MOST_SHOWN = 200
_TIGHT = {":", "^", "/", "%%", "%/%"}
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t", "\r": "\\r"})


def quoted(text: str) -> str:
    return f'"{text.translate(_ESCAPES)}"'


def deparse(node: Node, exact: bool = False) -> str:
    """The text that R gives an expression. With `exact`, numbers keep all their digits."""
    parts = [deparse(child, exact) for child in node.children]
    match node.kind:
        case "number" if exact or node.value.endswith("L"):
            return str(node.value)
        case "number":
            return label(float(node.value))
        case "string":
            return quoted(node.value)
        case "name":
            return _name(node.value)
        case "prefix":
            return f"{node.value}{parts[0]}"
        case "chain":
            joints = ["", *(s if s in _TIGHT else f" {s} " for s in node.value)]
            return "".join(joint + part for joint, part in zip(joints, parts, strict=True))
        case "index":
            return f"{parts[0]}[{', '.join(parts[1:])}]"
    inside = _labelled(zip(node.labels, parts, strict=True), " = ")
    if node.kind == "call":
        return f"{_name(node.value)}({inside})"
    return f"({inside})" if node.is_parenthesized else f"[{inside}]"


def call_text(name: str, args: Iterable[object], kwargs: Mapping[str, object]) -> str:
    items = [*((None, value) for value in args), *kwargs.items()]
    return f"{name}({_labelled(((k, value_text(value)) for k, value in items), '=')})"


def value_text(value: object) -> str:
    """Text that reads back as the value. Large tables and foreign objects are only described."""
    if as_argument := getattr(type(value), "as_argument", None):
        return str(as_argument(value))
    if isinstance(value, np.generic):
        value = value.item()
    match value:
        case None:
            return "NULL"
        case bool():
            return label(value)
        case str():
            return quoted(value)
        case float() if not math.isfinite(value):
            return "NA" if math.isnan(value) else label(value)
        case tuple() | list() | range():
            return _sequence_text(value)
        case Mapping():
            return call_text("list", (), {str(key): item for key, item in value.items()})
        case np.ndarray() if value.ndim < 2:
            return value_text(value.tolist())
        case np.ndarray() if value.ndim == 2 and 0 < value.size <= MOST_SHOWN:
            return call_text("matrix", (value.ravel("F"), *value.shape), {})
    if shape := getattr(value, "shape", ()):
        return f"<{'×'.join(map(str, shape))} array>"
    return f"<function {value.__name__}>" if hasattr(value, "__name__") else repr(value)


def _sequence_text(items: tuple[object, ...] | list[object] | range) -> str:
    whole = [item for item in items if type(item) is int]
    if len(whole) == len(items) > 2 and whole == list(range(whole[0], whole[0] + len(whole))):
        return f"{whole[0]}:{whole[-1]}"
    if len(items) > MOST_SHOWN:
        return f"<{len(items)} values>"
    kinds = {float if type(item) is int else type(item) for item in items}
    return call_text("c" if kinds in ({float}, {str}, {bool}) else "list", items, {})


def _name(name: str) -> str:
    return name if NAME.fullmatch(name) else f"`{name}`"


def _labelled(items: Iterable[tuple[str | None, str]], equals: str) -> str:
    return ", ".join(
        text if key is None else f"{key if NAME.fullmatch(key) else quoted(key)}{equals}{text}"
        for key, text in items
    )
