"""Models as records: terms and constraints by name, with their arguments. No code is stored."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Mapping
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats
from ergmkit.errors import ErgmError, PluginError, listing
from ergmkit.model.constraint import Constraint, Constraints
from ergmkit.model.definition import Call, Definition
from ergmkit.model.formula.functions import AsIs
from ergmkit.model.formula.reading import Formula
from ergmkit.model.formula.syntax import python_name
from ergmkit.model.model import Model
from ergmkit.model.registry import CONSTRAINTS, TERMS, Registry
from ergmkit.model.term import Term, Terms
from ergmkit.network.assembly import NO_PAIRS
from ergmkit.network.attributes.categories import COLLAPSE_SMALLEST
from ergmkit.network.attributes.columns import Verbatim
from ergmkit.network.attributes.levels import ByFrequency
from ergmkit.network.dyads import DyadSet
from ergmkit.network.network import Network
from ergmkit.sampling.statistics import statistics
from ergmkit.storage.archive import Record, Unpacker
from ergmkit.storage.networks import network_record, read_network
from ergmkit.storage.values import ValueReader, ValueWriter

_KINDS: dict[str, tuple[Registry, type[Call]]] = {
    "term": (TERMS, Term),
    "constraint": (CONSTRAINTS, Constraint),
}


def _kind(definition: Definition[..., Any]) -> str:
    return "term" if issubclass(definition.call_type, Term) else "constraint"


def _statistics(model: Model, net: Network) -> pd.Series:
    with warnings.catch_warnings(action="ignore"):  # the user saw them when the model first ran
        return statistics(model, net)


class ModelWriter(ValueWriter):
    """`plugins` gathers the versions of the distributions that supplied what was written."""

    def __init__(self) -> None:
        super().__init__()
        self.plugins: dict[str, str] = {}
        self._external: dict[str, object] = {}

    def model(self, model: Model, net: Network) -> Record:
        check = _statistics(model, net)
        return {
            "text": repr(model),
            "terms": [self._call(term) for term in model.terms],
            "constraints": [self._call(constraint) for constraint in model.constraints],
            "check": {"names": list(check.index), "values": self.array(check.to_numpy(), float)},
        }

    def _call(self, call: Call) -> Record:
        kwargs = {name: self.value(value) for name, value in call.kwargs.items()}
        return self._definition(call.definition) | {
            "args": self.values(call.args),
            "kwargs": kwargs,
        }

    def _definition(self, definition: Definition[..., Any]) -> Record:
        registry = _KINDS[_kind(definition)][0]
        package = (definition.__module__ or "").partition(".")[0]
        for entry in registry.entries(python_name(definition.name)):
            if entry.package == package and registry.load(entry) is definition:
                if not entry.is_built_in:
                    self.plugins[entry.distribution] = entry.version
                return {"name": entry.point.name, "from": entry.distribution}
        return {"name": definition.name, "from": None}

    def other(self, value: Any) -> Record:
        match value:
            case Call():
                return {_kind(value.definition): self._call(value)}
            case Terms() | Constraints():
                return {type(value).__name__.lower(): [self._call(call) for call in value]}
            case Definition():
                return {f"{_kind(value)}_definition": self._definition(value)}
            case Formula():
                return {"formula": {"text": repr(value), "variables": self.value(value.variables)}}
            case Verbatim():
                return {"as_is": self.value(value.value)}
            case ByFrequency():
                return {"by_frequency": self.values([value.commonest, value.count, value.dropped])}
            case COLLAPSE_SMALLEST():
                return {"collapse_smallest": self.values([value.attr, value.n, value.into])}
            case Network():
                return {"network": network_record(self, value)}
            case DyadSet():
                nodes = pd.DataFrame(index=range(value.n))
                return {"dyads": network_record(self, Network(nodes, NO_PAIRS, True, value))}
            case np.ufunc(__name__=name) if vars(np).get(name) is value:
                return {"numpy": name}
        if isinstance(value, getattr(sys.modules.get("igraph"), "Graph", ())):
            return {"graph": self._graph(value)}
        return {"external": self._external_name(value)}

    def _graph(self, graph: Any) -> Record:
        vertices, edges = (
            {name: self.values(items[name]) for name in items.attributes()}
            for items in (graph.vs, graph.es)
        )
        return {
            "n": graph.vcount(),
            "directed": graph.is_directed(),
            "edges": self.array(np.array(graph.get_edgelist(), np.int32).reshape(-1, 2)),
            "vertex_attributes": vertices,
            "edge_attributes": edges,
        }

    def _external_name(self, value: object) -> str:
        stem = str(getattr(value, "__name__", type(value).__name__)).strip("<>")
        name, repeat = stem, 1
        while self._external.setdefault(name, value) is not value:
            repeat += 1
            name = f"{stem}_{repeat}"
        return name


class ModelReader(ValueReader):
    """`lacking` gathers what this process cannot supply; stand-ins take its place."""

    def __init__(self, unpacker: Unpacker, variables: Mapping[str, Any]) -> None:
        super().__init__(unpacker)
        self._variables, self._plugins = variables, unpacker.document["plugins"]
        self._inside: list[str] = []
        self.lacking: dict[str, None] = {}

    def model(self, saved: Record) -> Model:
        return Model(
            self.other("terms", saved["terms"]), self.other("constraints", saved["constraints"])
        )

    def other(self, tag: str, content: Any) -> Any:
        match tag:
            case "term" | "constraint":
                return self._call(tag, content)
            case "terms":
                return Terms(tuple(self._call("term", call) for call in content))
            case "constraints":
                return Constraints(tuple(self._call("constraint", call) for call in content))
            case "term_definition" | "constraint_definition":
                return self._definition(tag.removesuffix("_definition"), content)
            case "formula":
                return Formula(content["text"], self.value(content["variables"]))
            case "as_is":
                return AsIs(self.value(content))
            case "by_frequency":
                return ByFrequency(*self.value(content))
            case "collapse_smallest":
                return COLLAPSE_SMALLEST(*self.value(content))
            case "network":
                return read_network(self, content)
            case "dyads":
                return read_network(self, content).unknown
            case "numpy" if isinstance(getattr(np, content), np.ufunc):
                return getattr(np, content)
            case "graph":
                return self._graph(content)
            case "external":
                return self._supplied(content)
        return super().other(tag, content)

    def _graph(self, saved: Record) -> Any:
        import igraph

        vertices, edges = (
            {name: self.value(values) for name, values in saved[key].items()}
            for key in ("vertex_attributes", "edge_attributes")
        )
        pairs = self.array(saved["edges"], None, 2).tolist()
        return igraph.Graph(saved["n"], pairs, saved["directed"], {}, vertices, edges)

    def _call(self, kind: str, saved: Record) -> Any:
        definition = self._definition(kind, saved)
        self._inside.append(saved["name"])
        args = self.value(saved["args"])
        kwargs = {name: self.value(value) for name, value in saved["kwargs"].items()}
        self._inside.pop()
        try:
            return definition(*args, **kwargs)
        except ErgmError as error:
            reason = f"The {kind} has changed since it was saved. {error}"
            return self._stand_in(kind, saved["name"], reason)(*args, **kwargs)

    def _definition(self, kind: str, saved: Record) -> Definition[..., Any]:
        name, origin, registry = saved["name"], saved["from"], _KINDS[kind][0]
        given = self._variables.get(name)
        if isinstance(given, Definition):
            return given
        if origin is None:
            define = "" if registry.entries(name) else ", or run its definition before loading"
            reason = (
                f"The {kind} {name!r} was defined in a script, and code is not saved. Pass "
                f"variables={{{name!r}: ...}}{define}."
            )
            return registry.defined([name]).get(name) or self._stand_in(kind, name, reason)
        for entry in registry.entries(name):
            if entry.distribution == origin:
                try:
                    return registry.load(entry)
                except PluginError as error:
                    return self._stand_in(kind, name, str(error))
        supplier = f"{origin} {self._plugins.get(origin, '(a later release)')}"
        reason = f"The {kind} {name!r} is not installed. Install {supplier}, which supplied it."
        return self._stand_in(kind, name, reason)

    def _supplied(self, name: str) -> Any:
        if name in self._variables:
            return self._variables[name]
        where = f" of {self._inside[-1]}" if self._inside else ""
        return self._refusal(
            name,
            f"An argument{where} was a Python function or object, and code is not saved. Pass it "
            f"again as variables={{{name!r}: ...}}.",
        )

    def _stand_in(self, kind: str, name: str, reason: str) -> Definition[..., Any]:
        return Definition(self._refusal(name, reason), _KINDS[kind][1], name)

    def _refusal(self, name: str, reason: str) -> Any:
        def refuse(first: object = None, /, *args: object, **kwargs: object) -> NoReturn:
            raise PluginError(reason)

        self.lacking[reason], refuse.__name__ = None, name
        return refuse


def require_unchanged(model: Model, net: Network, names: list[str], values: Floats) -> None:
    """A term of the same name need not be the same term: compare what it computes."""
    now = _statistics(model, net)
    if list(now.index) != names:
        changed = sorted(set(names) ^ set(now.index)) or names
    else:
        changed = list(now.index[~np.isclose(now, values, rtol=1e-7, atol=1e-9)])
    if changed:
        raise PluginError(
            f"The model no longer computes what it did when it was saved: {listing(changed)} "
            "changed. Restore the definition or release that was used then, or fit again."
        )
