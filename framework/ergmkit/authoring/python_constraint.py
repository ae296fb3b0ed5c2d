"""`@constraint`: a veto, and perhaps a move, as plain Python functions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, overload

import numpy as np

from ergmkit.authoring.arguments import Parameters, computed, decorate, initial_state, kinds
from ergmkit.authoring.python_kernel import LEADING, Function, PythonKernel
from ergmkit.authoring.trial import spell
from ergmkit.core.chain import Chain
from ergmkit.core.native import lib
from ergmkit.core.plan import Plan
from ergmkit.errors import DataError
from ergmkit.model.constraint import Constraint, Space, define_constraint
from ergmkit.model.definition import Definition, NetworkKind
from ergmkit.network.network import Network

ConstraintDefinition = Definition[..., Constraint]


@overload
def constraint(function: Function, /, **options: Any) -> ConstraintDefinition: ...
@overload
def constraint(**options: Any) -> Callable[[Function], ConstraintDefinition]: ...
def constraint(function: Function | None = None, /, **options: Any) -> Any:
    """Make a constraint of `f(net, i, j, ...)`: whether the graph is still allowed.

    The function sees the graph after a whole move, and is asked about each dyad (i, j) that the
    move toggled. The graph before the move was allowed. Parameters are as for `term`.

    Args:
        name: By default, the function's.
        directed: True or False if the constraint suits only such networks.
        networks: The same in full, among "directed", "undirected" and "bipartite".
        propose: `f(net, rng, move)` calls `move.toggle(i, j)` for each dyad of a move, and returns
            log q(back) − log q(there), or nothing if that is 0.
        space: A function of the `Network` that gives a `Space`: free dyads and degree bounds.
        groups: Parameters whose attribute arrives as codes from 0, even if it holds numbers.
        state: An array, as it is for the graph without ties, or a function of the `Network`.
        toggled: `f(net, i, j, added, state)` brings the state up to date after a toggle.
        compile: False runs the functions as plain Python, for debugging.
        examples: Calls, as formula text, for `check_constraint` and `ergmkit constraints`.
    """
    return decorate(_define, function, options)


def _define(
    function: Function,
    *,
    name: str | None = None,
    directed: bool | None = None,
    networks: tuple[NetworkKind, ...] | None = None,
    propose: Function | None = None,
    space: Function | None = None,
    groups: Sequence[str] = (),
    state: Any = None,
    toggled: Function | None = None,
    compile: bool = True,
    examples: Sequence[str] = (),
) -> ConstraintDefinition:
    parameters = Parameters.of(function, LEADING["veto"], groups)
    name = name or function.__name__
    offered = {"veto": function, "propose": propose, "toggled": toggled}
    functions = {role: hook for role, hook in offered.items() if hook}
    for role, hook in functions.items():
        parameters.require(hook, LEADING[role], ("state",) * (state is not None))
    for option in (space, state):
        parameters.require(option, ("net",))

    def bind(net: Network, given: dict[str, Any]) -> Space:
        values = parameters.values(net, given) | initial_state(state, net, given)
        hooks = PythonKernel(name, functions, values)
        rule = Space(kernels=(hooks.compiled() if compile else hooks.slow("it has compile=False"),))
        _require_allowed(net, rule)
        data = computed(space, net, given) if space else Space()
        return replace(rule & data, is_observation=data.is_observation)

    define = define_constraint(name, networks=kinds(directed, networks), examples=tuple(examples))
    return define(parameters.binder(bind))


def _require_allowed(net: Network, rule: Space) -> None:
    """A veto only keeps a chain inside its space, so the chain must start there.

    Each tie is put to it, and a dyad at either end of each node, for rules that demand ties.
    """
    nodes = np.arange(net.n)
    if net.mode is None:
        around = np.column_stack([nodes, np.roll(nodes, -1)])
    else:
        around = np.column_stack(
            [nodes, np.array([net.mode.argmax(), net.mode.argmin()])[net.mode]]
        )
    dyads = np.vstack([net.ties, net.oriented(around[net.dyads.contains(*around.T)])])
    chain = Chain(Plan([], net, rule))
    for start in range(0, len(dyads), lib.EK_MAX_TOGGLES):
        if chain.refuses(batch := dyads[start : start + lib.EK_MAX_TOGGLES]):
            refused = np.array([dyad for dyad in batch if chain.refuses(dyad[None])])
            counting = ", with unknown dyads taken as empty," if net.unknown else ""
            raise DataError(
                f"The network{counting} breaks this constraint at {spell(net, refused[:5])}. A "
                "chain must start from an allowed graph: correct the data or loosen the constraint."
            )
