"""Syntax trees to values, terms and constraints. Nothing here is handed to Python's `eval`."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

import pandas as pd

from ergmkit.errors import ErgmError, FormulaError, LimitError, ModelError, listing
from ergmkit.model.constraint import Constraint, Constraints
from ergmkit.model.definition import Call, Definition, Sum, same
from ergmkit.model.formula import functions
from ergmkit.model.formula.calling import Variables, call_as_r, with_variable_names
from ergmkit.model.formula.functions import (
    CONSTANTS,
    FUNCTIONS,
    MOST_VALUES,
    AsIs,
    concatenate,
    plain,
    vector,
)
from ergmkit.model.formula.syntax import INFIX, Node, parse, pointing, python_name
from ergmkit.model.formula.writing import deparse
from ergmkit.model.registry import CONSTRAINTS, TERMS, Registry
from ergmkit.model.term import Term, Terms
from ergmkit.network.attributes.columns import Expression
from ergmkit.network.attributes.levels import ByFrequency

_CONTAINERS = ("c", "list", "I")


@dataclass(frozen=True, eq=False, init=False)
class Formula(Expression):
    """An argument written `~x` or `a ~ b`, left for its term to read as terms or as attributes.

    `str` gives it as R prints it, and `label` as R puts it in the name of a statistic.
    """

    left: Node | None
    right: Node
    variables: Variables

    def __init__(self, text: str | Node, variables: Variables | None = None) -> None:
        tree = parse(text) if isinstance(text, str) else text
        if tree.is_formula and len(tree.children) > 2:
            raise tree.error("A formula has one '~' at most. Put the inner one in parentheses.")
        *left, right = tree.children if tree.is_formula else (tree,)
        # Terms defined in this process travel with the formula, which a worker may read later.
        given = {**TERMS.defined(tree.names), **(variables or {})}
        used = {name: given[name] for name in tree.names if name in given} if given else {}
        object.__setattr__(self, "left", left[0] if left else None)
        object.__setattr__(self, "right", right)
        object.__setattr__(self, "variables", used)

    @property
    def lhs(self) -> Formula | None:
        """The left side as a one-sided formula, if there is one."""
        return None if self.left is None else Formula(self.left, self.variables)

    @property
    def rhs(self) -> Formula:
        return Formula(self.right, self.variables)

    @property
    def label(self) -> str:
        """The right side without spaces, such as `Grade>9`."""
        return deparse(self.right).replace(" ", "")

    @property
    def name(self) -> str | None:
        """The right side if it is a lone name, such as `sex` or `.`."""
        return str(self.right.value) if self.right.kind == "name" else None

    def evaluate(self, nodes: pd.DataFrame | None = None) -> Any:
        """The right side's value, in which names are columns of `nodes` or else variables.

        With `nodes`, vectors are arrays in which NaN marks what is missing, and `cbind` gives a
        DataFrame. Without, the result is a plain value such as any argument would be.
        """
        reader = _Reader(self.variables, nodes)
        return reader.argument(self.right) if nodes is None else reader.value(self.right)

    def terms(self, /, **variables: Any) -> Terms:
        """The right side as terms, with further variables."""
        return Terms(_calls(self.right, {**self.variables, **variables}, TERMS))

    def constraints(self) -> Constraints:
        return Constraints(_calls(self.right, self.variables, CONSTRAINTS))

    # The rest take the right side apart, for operators that read it in a way of their own.

    def summands(self) -> list[Formula]:
        node = self.right.bare
        if node.kind != "chain" or set(node.value) != {"+"}:
            return [Formula(node, self.variables)]
        return [x for child in node.children for x in Formula(child, self.variables).summands()]

    def operation(self) -> tuple[str | None, list[Formula]]:
        """The outermost operator, if there is just one, and its operands."""
        node = self.right.bare
        if node.kind not in ("prefix", "chain") or len(node.children) > 2:
            return None, []
        return node.value[0], [Formula(child, self.variables) for child in node.children]

    @property
    def callee(self) -> str | None:
        """The name in `name` or `name(...)`."""
        return str(self.right.value) if self.right.kind in ("name", "call") else None

    def arguments(self) -> tuple[list[Any], dict[str, Any]]:
        """The values of a call's arguments, by position and by keyword."""
        reader = _Reader(self.variables)
        return reader.arguments(self.right, reader.argument)

    def without(self, keyword: str) -> tuple[Formula, Any]:
        """A call less one keyword argument, and that argument's value or None."""
        node = self.right
        if keyword not in node.labels:
            return self, None
        k = node.labels.index(keyword)
        children, labels = ((*x[:k], *x[k + 1 :]) for x in (node.children, node.labels))
        rest = replace(node, children=children, labels=labels)
        return Formula(rest, self.variables), _Reader(self.variables).argument(node.children[k])

    def _text(self, exact: bool) -> str:
        left = "" if self.left is None else f"{deparse(self.left, exact)} "
        return f"{left}~{' ' * bool(left)}{deparse(self.right, exact)}"

    def __str__(self) -> str:
        return self._text(exact=False)

    def __repr__(self) -> str:
        return self._text(exact=True)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Term | Terms):
            try:
                return self.left is None and self.terms() == Terms() + other
            except ErgmError:
                return False
        if not isinstance(other, Formula):
            return NotImplemented
        alike = (self.left, self.right) == (other.left, other.right)
        return alike and same(self.variables, other.variables)

    def __hash__(self) -> int:
        return hash(self.right)


TermsLike = str | Formula | Term | Terms
ConstraintsLike = str | Formula | Constraint | Constraints


def as_terms(terms: TermsLike, variables: Variables | None = None) -> Terms:
    """Terms from any of their spellings. A formula's left side, such as `net ~`, is ignored."""
    if isinstance(terms, str):
        terms = Formula(terms, variables)
    if isinstance(terms, list | tuple):
        return Terms(tuple(term for part in terms for term in as_terms(part, variables)))
    return terms.terms() if isinstance(terms, Formula) else Terms() + terms


def as_constraints(
    given: ConstraintsLike | None, variables: Variables | None = None
) -> Constraints:
    if given is None or (isinstance(given, str) and not given.strip()):
        return Constraints()
    if isinstance(given, str):
        given = Formula(given, variables)
    if isinstance(given, list | tuple):
        return Constraints(tuple(c for part in given for c in as_constraints(part, variables)))
    return given.constraints() if isinstance(given, Formula) else Constraints() + given


def _calls(node: Node, variables: Variables, registry: Registry) -> tuple[Any, ...]:
    """Text is read once, if it needs nothing but the registries and gives nothing mutable."""
    if not variables:
        calls, is_immutable = _read(node, node.source, registry, TERMS.revision, registry.revision)
        if is_immutable:
            return calls
    return tuple(_Reader(variables).calls(node, registry))


@lru_cache(maxsize=256)
def _read(
    node: Node, _source: str, registry: Registry, *_revisions: int
) -> tuple[tuple[Any, ...], bool]:
    calls = tuple(_Reader({}).calls(node, registry))
    return calls, _is_immutable(calls)


def _is_immutable(value: object) -> bool:
    if isinstance(value, Call):
        return _is_immutable((*value.args, *value.kwargs.values()))
    if isinstance(value, tuple | Sum):
        return all(map(_is_immutable, value))
    if isinstance(value, AsIs):
        return _is_immutable(value.value)
    return value is None or isinstance(value, str | int | float | Formula | ByFrequency)


class _Reader:
    def __init__(self, variables: Variables, nodes: pd.DataFrame | None = None) -> None:
        self.variables, self.nodes = variables, nodes
        self.allowance = 3 * MOST_VALUES + (0 if nodes is None else 200 * len(nodes))

    def terms(self, node: Node) -> Terms:
        return Terms(tuple(self.calls(node, TERMS)))

    def calls(self, node: Node, registry: Registry) -> list[Any]:
        if node.is_parenthesized or (node.kind, node.value) == ("prefix", "+"):
            return self.calls(node.children[0], registry)
        if node.kind == "chain" and set(node.value) == {"+"}:
            return [call for child in node.children for call in self.calls(child, registry)]
        if node.kind == "chain" and set(node.value) <= set(INFIX) and registry is TERMS:
            return [TERMS[INFIX[node.value[0]]](*map(self.terms, node.children))]
        if node.kind not in ("name", "call"):
            raise node.error(f"Expected a {registry.kind} here. Join {registry.kind}s with '+'.")
        if node.value == "." and registry is CONSTRAINTS:
            return []
        try:
            found = self._called(node, registry)
        except ModelError as error:
            if isinstance(error, FormulaError):
                raise
            raise node.error(str(error)) from None
        return list((Terms() if registry is TERMS else Constraints()) + found)

    def _called(self, node: Node, registry: Registry) -> Any:
        name = python_name(node.value)
        given = self.variables.get(node.value, self.variables.get(name))
        if isinstance(given, Call | Sum) and node.kind == "name":
            return given
        definition = given if isinstance(given, Definition) else registry[name]
        args, kwargs = self.arguments(node, self.argument)
        return with_variable_names(call_as_r(definition, args, kwargs), node, self.variables)

    def arguments(
        self, node: Node, read: Callable[[Node], Any]
    ) -> tuple[list[Any], dict[str, Any]]:
        args, kwargs = [], {}
        for label, child in zip(node.labels, node.children, strict=True):
            if label is None:
                args.append(read(child))
            elif python_name(label) in kwargs:
                raise child.error(f"{label} is given twice. Remove one.")
            else:
                kwargs[python_name(label)] = read(child)
        return args, kwargs

    def argument(self, node: Node) -> Any:
        if self._names_a_term(node):
            terms = self.terms(node)
            return terms[0] if len(terms) == 1 else terms
        value = self.value(node)
        return value if node.kind == "name" else plain(value)

    def _names_a_term(self, node: Node) -> bool:
        while node.is_parenthesized or (node.kind == "chain" and not node.is_formula):
            node = node.children[0]
        if node.kind not in ("name", "call") or self._is_column(node.value):
            return False
        if node.value in self.variables:
            return isinstance(self.variables[node.value], Call | Sum | Definition)
        taken = CONSTANTS if node.kind == "name" else (*FUNCTIONS, *_CONTAINERS)
        return node.value not in taken and python_name(node.value) in TERMS

    def _is_column(self, name: str) -> bool:
        return self.nodes is not None and name in self.nodes

    def value(self, node: Node) -> Any:
        if node.is_formula:
            return Formula(node, self.variables)
        match node.kind:
            case "number":
                return plain(float(node.value.rstrip("L")))
            case "string":
                return node.value
            case "name":
                return self._named(node)
            case "prefix":
                return self._apply(node, functions.PREFIX[node.value], self.value(*node.children))
            case "chain":
                result = self.value(node.children[0])
                for symbol, child in zip(node.value, node.children[1:], strict=True):
                    result = self._apply(node, functions.BINARY[symbol], result, self.value(child))
                return result
            case "index" if len(node.children) != 2:
                raise node.error("Give one index. Slice tables in Python and use `variables=`.")
            case "index":
                return self._apply(node, functions.subset, *map(self.value, node.children))
            case "brackets" if node.is_parenthesized:
                return self.value(node.children[0])
        return self._function(node)

    def _named(self, node: Node) -> Any:
        if self.nodes is not None and node.value in self.nodes:
            return self._apply(node, vector, self.nodes[node.value])
        for scope in (self.variables, CONSTANTS):
            for name in (node.value, python_name(node.value)):
                if name in scope:
                    return self._by_id(scope[name])
        if self.nodes is not None:
            have = listing(self.nodes.columns, 20) or "none"
            raise node.error(f"There is no attribute {node.value!r}. The network has {have}.")
        raise node.error(
            f"{node.value!r} has no value. Put it in quotes if it names an attribute, or pass it "
            f"as variables={{{node.value!r}: ...}}."
        )

    def _by_id(self, value: Any) -> Any:
        """A Series that is indexed by the nodes' ids follows them, in whatever order it is."""
        if self.nodes is None or not isinstance(value, pd.Series | pd.DataFrame):
            return value
        ids = self.nodes.index
        return value.loc[ids] if value.index.is_unique and ids.isin(value.index).all() else value

    def _function(self, node: Node) -> Any:
        if node.kind == "brackets" or node.value in _CONTAINERS:
            return self._container(node)
        if node.value == "cbind" and self.nodes is not None:
            return self._table(node, self.nodes.index)
        given = self.variables.get(node.value)
        function = given if callable(given) else FUNCTIONS.get(node.value)
        if function is None:
            close = get_close_matches(node.value[:40], FUNCTIONS, 1)
            hint = f"Did you mean {close[0]}?" if close else "Pass one in `variables=`."
            raise node.error(f"Formulas have no function {node.value!r}. {hint}")
        args, kwargs = self.arguments(node, self.value)
        return self._apply(node, lambda: function(*args, **kwargs))

    def _container(self, node: Node) -> Any:
        items = [self.argument(child) for child in node.children]
        if node.value == "I":
            if len(items) != 1:
                raise node.error("I() takes one value. Join several with c().")
            return AsIs(items[0])
        if any(label is not None for label in node.labels):
            if None in node.labels or len(set(node.labels)) < len(items):
                raise node.error("Give every item a name of its own, or none a name.")
            return dict(zip(node.labels, items, strict=True))
        return self._apply(node, concatenate, items) if node.value == "c" else tuple(items)

    def _table(self, node: Node, ids: pd.Index) -> Any:
        """Columns named as in R: by keyword, by attribute, or else not at all."""
        columns = [self.value(child) for child in node.children]
        matrix = self._apply(node, FUNCTIONS["cbind"], *columns)
        names = [
            label or (child.value if child.kind == "name" else "")
            for label, child in zip(node.labels, node.children, strict=True)
        ]
        rows, width = matrix.shape
        return pd.DataFrame(
            matrix, ids if rows == len(ids) else None, names if len(names) == width else None
        )

    def _apply(self, node: Node, function: Callable[..., Any], *args: Any) -> Any:
        try:
            with warnings.catch_warnings(action="ignore"):
                result = function(*args)
        except LimitError as error:
            raise LimitError(pointing(node.source, node.position, str(error))) from None
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            reason = str(error).split("\n")[0][:120]
            raise node.error(f"This cannot be computed ({reason}). Check its values.") from None
        self.allowance -= sum(map(_length, (result, *args)))
        if self.allowance < 0:
            problem = "This formula computes too many values. Pass long vectors in `variables=`."
            raise LimitError(pointing(node.source, node.position, problem))
        return plain(result) if getattr(result, "shape", None) == () else result


def _length(value: Any) -> int:
    return len(value) if isinstance(value, tuple) else int(getattr(value, "size", 1))
