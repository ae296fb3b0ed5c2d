"""Terms on the one-mode projections of a bipartite network."""

from dataclasses import replace
from typing import Any

import numpy as np

from ergmkit.plugin import (
    BoundTerm,
    Floats,
    Formula,
    ModelError,
    Network,
    TermsLike,
    as_terms,
    define_term,
    in_mode,
)
from ergmkit_terms import LIBRARY
from ergmkit_terms.operators.parts import bind_parts, empty_values, prefixed, renamed
from ergmkit_terms.operators.valued import VALUED, weights_of

Weighted = list[tuple[BoundTerm, Floats]]


@define_term(networks=("bipartite",), examples=("Project(~nonzero + atmost(1), 2)",))
def Project(net: Network, formula: TermsLike, mode: int) -> list[BoundTerm]:
    """Terms on the network among one mode, in which a pair's value is its count of shared partners.

    The terms are `sum(pow)`, `nonzero`, `atleast`, `atmost`, `greaterthan`, `smallerthan`,
    `equalto` and `ininterval`; any dyad-independent term, weighted by the values or, with
    `form="nonzero"`, not; and `B(~terms, form)`, for any terms on the pairs that are "nonzero" or
    pass a test such as `~atleast(2)`.
    """
    if mode not in (1, 2):
        raise ModelError(f"`mode` is 1 or 2, not {mode!r}.")
    members = in_mode(net, mode - 1)
    shown = replace(net.with_ties([]).take(np.flatnonzero(members)), mode=None)
    counts = np.arange(net.n - shown.n + 1.0)
    projected = []
    for part, weight in (
        pair for term in _summands(formula) for pair in _read(term, shown, counts)
    ):
        kernel = LIBRARY.kernel(
            "on_projection",
            inner=part,
            independent=part.independent,
            side=mode - 1,
            n=shown.n,
            place=np.cumsum(members) - 1,
            weight=weight,
        )
        empty = empty_values(part) + weight[0] * shown.n * (shown.n - 1) / 2
        outer = replace(
            part, kernel=kernel, empty=empty, independent=False, node_types=None, recompute=None
        )
        projected.append(prefixed(outer, f"Proj{mode}"))
    return projected


@define_term(networks=("bipartite",), examples=("Proj1(~sum(2) + B(~gwesp(0.5), 'nonzero'))",))
def Proj1(net: Network, formula: TermsLike) -> list[BoundTerm]:
    """`Project` onto the first mode."""
    return list(Project.function(net, formula, 1))


@define_term(networks=("bipartite",), examples=("Proj2(~nodematch('flag'))",))
def Proj2(net: Network, formula: TermsLike) -> list[BoundTerm]:
    """`Project` onto the second mode."""
    return list(Project.function(net, formula, 2))


def _summands(formula: TermsLike) -> list[Formula]:
    if isinstance(formula, str | Formula):
        return (Formula(formula) if isinstance(formula, str) else formula).summands()
    return [Formula(t.name if t.name in VALUED else "x", {"x": t}) for t in as_terms(formula)]


def _read(term: Formula, shown: Network, counts: Floats) -> Weighted:
    if term.callee in VALUED:
        (pairs,) = bind_parts("edges", shown)
        return [(replace(pairs, names=(name,)), w) for name, w in weights_of(term, counts)]
    if term.callee == "B":
        args, kwargs = term.arguments()
        given = dict(zip(("formula", "form"), args, strict=False)) | kwargs
        if set(given) != {"formula", "form"} or len(args) + len(kwargs) != 2:
            raise ModelError("B takes a formula and a form, as in B(~triangle, 'nonzero').")
        name, weighted = _in_form(given["formula"], given["form"], shown, counts)
        return [(prefixed(part, f"B({name})"), weight) for part, weight in weighted]
    plain, form = term.without("form")
    name, weighted = _in_form(plain, "sum" if form is None else form, shown, counts)
    return [(renamed(part, lambda x: _with_form(x, name)), weight) for part, weight in weighted]


def _with_form(name: str, form: str) -> str:
    stem, dot, rest = name.partition(".")
    return f"{stem}.{form}{dot}{rest}"


def _in_form(terms: TermsLike, form: Any, shown: Network, counts: Floats) -> tuple[str, Weighted]:
    written = form if isinstance(form, Formula) else Formula(str(form))
    (_, weight), *others = weights_of(written, counts)
    if others or weight[0]:
        raise ModelError("The form must be one statistic, and leave out pairs of value zero.")
    parts = bind_parts(terms, shown)
    if written.callee == "sum" and not all(part.independent for part in parts):
        raise ModelError(
            "Only dyad-independent terms can be weighted by the values. Write others as "
            "B(~terms, 'nonzero')."
        )
    return written.label, [(part, weight) for part in parts]
