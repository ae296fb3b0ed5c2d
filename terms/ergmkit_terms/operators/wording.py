"""Operators that change how terms are written or named, and not what they count."""

import math
from collections.abc import Iterable, Sequence
from itertools import islice, product
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.plugin import (
    BoundTerm,
    Formula,
    ModelError,
    Network,
    TermsLike,
    as_terms,
    define_term,
    listing,
    require_few_statistics,
)
from ergmkit_terms.operators.parts import bare_name, bind_parts, with_names

_PATTERNS = {"(": "{0}({1})", "prepend": "{0}{1}", "append": "{1}{0}", "replace": "{0}"}


@define_term(examples=("I(~edges + nodematch('team'))",))
def I(net: Network, formula: TermsLike) -> Sequence[BoundTerm]:  # noqa: E743
    """Terms that were written elsewhere: a formula, one or more strings, or term objects."""
    return bind_parts(formula, net)


@define_term(examples=("For(~absdiff(a, pow=k), k=1:2, a=c('score', 'rank'))",))
def For(net: Network, formula: Any, /, **ranges: Any) -> list[BoundTerm]:
    """A formula repeated for each value of some variables; the last variable changes fastest.

    Values are a sequence, a formula over the node attributes, or a function of the network. In
    Python, `formula` may also be a function that takes the variables and returns terms.
    """
    if not ranges:
        raise ModelError("Give a variable and its values, as in For(~cycle(k), k=3:5).")
    written = Formula(formula) if isinstance(formula, str) else formula
    make = written.terms if isinstance(written, Formula) else written
    if not callable(make):
        raise ModelError("Give a formula that uses the variables, or a function of them.")
    values = [_values(net, given) for given in ranges.values()]
    require_few_statistics(math.prod(map(len, values)))
    parts: list[BoundTerm] = []
    for chosen in product(*values):
        parts += as_terms(make(**dict(zip(ranges, chosen, strict=True)))).bind(net)
        require_few_statistics(len(parts))
    if not parts:
        raise ModelError("A variable has no values. Give it at least one.")
    return parts


def _values(net: Network, given: Any) -> list[Any]:
    if isinstance(given, Formula):
        given = given.evaluate(net.nodes)
    elif callable(given):
        given = given(net)
    if isinstance(given, np.ndarray | pd.Series):
        given = given.tolist()
    items = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    return [int(x) if isinstance(x, float) and x.is_integer() else x for x in items]


@define_term(examples=("Label(~edges + nodematch('team'), 'my.', 'prepend')",))
def Label(net: Network, formula: TermsLike, label: Any, pos: str = "(") -> list[BoundTerm]:
    """Terms under other names.

    `pos` puts the label around each name ("("), before it ("prepend"), after it ("append") or in
    its place ("replace"). `label` is one string, one for each name (NA keeps that name), a function
    of the list of names, or a formula in which `.` stands for them. A curved term's labels may be
    a list of two: for its coefficients, and for its statistics.
    """
    if not isinstance(pos, str) or pos not in _PATTERNS:
        raise ModelError(f"`pos` is one of {listing(map(repr, _PATTERNS))}, not {pos!r}.")
    parts = bind_parts(formula, net)
    coef_names = [bare_name(part, name) for part in parts for name in part.coef_names]
    names = [bare_name(part, name) for part in parts for name in part.names]
    for_coefs = for_stats = label
    if names != coef_names and _is_two_lists(label):
        for_coefs, for_stats = label
    elif names != coef_names and pos == "replace" and not _is_mapper(label):
        for_stats = None
    coefs, stats = iter(_relabel(coef_names, for_coefs, pos)), iter(_relabel(names, for_stats, pos))
    labelled = []
    for part in parts:
        own, own_coefs = [*islice(stats, len(part.names))], [*islice(coefs, len(part.coef_names))]
        labelled.append(with_names(part, own if part.curve else own_coefs, own_coefs))
    return labelled


def _is_two_lists(label: Any) -> bool:
    is_pair = isinstance(label, list | tuple) and len(label) == 2
    return is_pair and any(x is None or isinstance(x, list | tuple) for x in label)


def _is_mapper(label: Any) -> bool:
    return callable(label) or isinstance(label, Formula)


def _relabel(names: list[str], label: Any, pos: str) -> list[str]:
    if isinstance(label, Formula):
        label, pos = label.evaluate(pd.DataFrame({".": names, ".x": names})), "replace"
    elif callable(label):
        label, pos = label(names), "replace"
    given = np.ravel(np.asarray(label, object))
    is_shared = len(given) == 1 and (pos != "replace" or label is None)
    if len(given) != len(names) and not is_shared:
        raise ModelError(f"Give a label for each of {listing(names)}, not {len(given)} labels.")
    return [
        name if pd.isna(text) else _PATTERNS[pos].format(text, name)
        for text, name in zip(np.resize(given, len(names)), names, strict=True)
    ]
