"""`@term`: a change statistic as a plain Python function."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, overload

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.authoring.arguments import (
    Names,
    Parameters,
    computed,
    decorate,
    initial_state,
    kinds,
    stat_names,
)
from ergmkit.authoring.python_kernel import LEADING, Function, PythonKernel, wanted
from ergmkit.authoring.views import Graph
from ergmkit.core.chain import Chain
from ergmkit.core.native import lib
from ergmkit.core.plan import Plan
from ergmkit.errors import PluginError
from ergmkit.model.definition import Definition, NetworkKind
from ergmkit.model.term import BoundTerm, Term, define_term
from ergmkit.network.network import Network

TermDefinition = Definition[..., Term]


@overload
def term(function: Function, /, **options: Any) -> TermDefinition: ...
@overload
def term(**options: Any) -> Callable[[Function], TermDefinition]: ...
def term(function: Function | None = None, /, **options: Any) -> Any:
    """Make a term of `f(net, i, j, ...)`: the change in its statistic from adding the absent i → j.

    numba compiles the function. Further parameters are the term's own, and the name of a node
    attribute or covariate arrives as its array. Two names are special: `state`, and `out`, an
    array of zeros to add several changes to instead of returning them.

    Args:
        name: By default, the function's.
        directed: True or False if the term suits only such networks.
        networks: The same in full, among "directed", "undirected" and "bipartite".
        names: One for each statistic.
        empty: Their values on the graph without ties; zero by default.
        groups: Parameters whose attribute arrives as codes from 0, even if it holds numbers.
        state: An array, as it is for the graph without ties. Each chain has a copy.
        toggled: `f(net, i, j, added, state)` brings the state up to date after a toggle.
        statistic: `f(net)` computes the statistics in full, to check the changes against.
        independent: The change never depends on other ties, which allows exact fits.
        tie_may_exist: The function gives the same answer if i → j is already there; faster.
        compile: False runs the function as plain Python, for debugging.
        examples: Calls, as formula text, for `check_term` and `ergmkit terms`.

    `names`, `empty` and `state` may be functions of the `Network`. Every function may also take
    any of the term's parameters, by name.
    """
    return decorate(_define, function, options)


def _define(
    function: Function,
    *,
    name: str | None = None,
    directed: bool | None = None,
    networks: tuple[NetworkKind, ...] | None = None,
    names: Names = None,
    empty: float | Sequence[float] | Function | None = None,
    groups: Sequence[str] = (),
    state: Any = None,
    toggled: Function | None = None,
    statistic: Function | None = None,
    independent: bool = False,
    tie_may_exist: bool = False,
    compile: bool = True,
    examples: Sequence[str] = (),
) -> TermDefinition:
    parameters = Parameters.of(function, LEADING["change"], groups)
    name, stateful = name or function.__name__, ("state",) * (state is not None)
    parameters.require(function, LEADING["change"], (*stateful, "out"))
    parameters.require(toggled, LEADING["toggled"], stateful)
    for option in (names, empty, state, statistic):
        parameters.require(option, ("net",))
    functions = {"change": function, **({"toggled": toggled} if toggled else {})}
    flags = lib.EK_TIE_MAY_EXIST if tie_may_exist or independent else 0

    def bind(net: Network, given: dict[str, Any]) -> BoundTerm:
        labels = stat_names(parameters.stem(name, given) if names is None else names, net, given)
        values = parameters.values(net, given) | initial_state(state, net, given)
        if "out" in wanted(function, 3):
            values["out"] = np.zeros(len(labels))
        hooks = PythonKernel(name, functions, values, flags)
        return BoundTerm(
            labels,
            hooks.compiled() if compile else hooks.slow("it has compile=False"),
            empty=_empty_values(computed(empty, net, given), len(labels)),
            independent=independent,
            recompute=partial(_in_full, statistic, values) if statistic else None,
        )

    define = define_term(name, networks=kinds(directed, networks), examples=tuple(examples))
    return define(parameters.binder(bind))


def _empty_values(empty: Any, count: int) -> Floats:
    if np.size(empty) not in (1, count):
        raise PluginError(f"`empty` has {np.size(empty)} values for {count} names. Give one each.")
    return np.zeros(count) + (0 if empty is None else np.asarray(empty, float))


def _in_full(statistic: Function, values: dict[str, Any], net: Network) -> Floats:
    chain = Chain(Plan([], net))
    graph = Graph(lib.ek_chain_graph(chain.handle))
    return np.array(computed(statistic, graph, values), float, ndmin=1)
