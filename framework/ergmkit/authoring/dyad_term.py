"""`@dyad_term`: a dyad-independent term as a vectorised numpy function."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, overload

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats, Ints
from ergmkit.authoring.arguments import (
    Names,
    Parameters,
    covariate,
    decorate,
    kinds,
    node_column,
    stat_names,
)
from ergmkit.authoring.program import Program
from ergmkit.authoring.python_kernel import Function, PythonKernel
from ergmkit.authoring.python_term import TermDefinition
from ergmkit.authoring.tracing import Traced
from ergmkit.authoring.trial import differs, spell
from ergmkit.authoring.views import Dyads, End
from ergmkit.core.native import lib
from ergmkit.errors import ModelError, PluginError
from ergmkit.model.definition import NetworkKind
from ergmkit.model.kernel import Kernel
from ergmkit.model.term import BoundTerm, define_term
from ergmkit.network.network import Network

MOST_TABLE_CELLS = 2**22
_SAMPLE = 64


@overload
def dyad_term(function: Function, /, **options: Any) -> TermDefinition: ...
@overload
def dyad_term(**options: Any) -> Callable[[Function], TermDefinition]: ...
def dyad_term(function: Function | None = None, /, **options: Any) -> Any:
    """Make a term of `f(dyad, ...)`, which gives what a tie on each of many `Dyads` would add.

    The function returns an array, or a tuple or dict of arrays for several statistics. Further
    parameters are the term's own. The options `name`, `directed`, `networks`, `names` and
    `examples` are those of `term`.
    """
    return decorate(_define, function, options)


def _define(
    function: Function,
    *,
    name: str | None = None,
    directed: bool | None = None,
    networks: tuple[NetworkKind, ...] | None = None,
    names: Names = None,
    examples: Sequence[str] = (),
) -> TermDefinition:
    parameters = Parameters.of(function, ("dyad",))
    parameters.require(function, ("dyad",))
    parameters.require(names, ("net",))
    name = name or function.__name__

    def bind(net: Network, given: dict[str, Any]) -> BoundTerm:
        reader = _Reader(net, partial(function, **given))
        keys = reader.try_out()
        stem = parameters.stem(name, given)
        labels = tuple(stem if key is None else f"{stem}.{key}" for key in keys)
        if names is not None and len(labels := stat_names(names, net, given)) != len(keys):
            raise PluginError(f"It returns {len(keys)} statistics for {len(labels)} names.")
        kernel = reader.kernel(name, len(keys))
        return BoundTerm(
            labels,
            kernel,
            independent=True,
            node_types=reader.node_types(),
            favors_alike=True,  # for all that we can tell
            recompute=lambda graph: reader.evaluate(graph.ties).sum(axis=0),
        )

    define = define_term(name, networks=kinds(directed, networks), examples=tuple(examples))
    return define(parameters.binder(bind))


def _statistics(result: Any) -> dict[Any, Any]:
    """A function's result by the suffixes of its names, with None for a lone statistic."""
    if isinstance(result, np.ndarray) and result.ndim == 2:
        result = tuple(result.T)
    if isinstance(result, tuple | list):
        return dict(enumerate(result, 1))
    return result if isinstance(result, dict) else {None: result}


class _Reader:
    """Runs a function on a network's values, and notes which of them it reads."""

    def __init__(self, net: Network, function: Callable[[Dyads], Any]) -> None:
        self.net, self.function = net, function
        self._columns: dict[Any, Any] = {}
        self._covariates: dict[Any, Floats] = {}

    def _cached(self, cache: dict[Any, Any], what: Any, read: Callable[[], Any]) -> Any:
        key = what if isinstance(what, str) else id(what)
        if key not in cache:
            cache[key] = (what, read())  # holding `what` keeps its id from being used again
        return cache[key][1]

    def _column(self, attr: Any) -> Any:
        return self._cached(self._columns, attr, lambda: node_column(self.net, attr).to_numpy())

    def _covariate(self, matrix: Any) -> Any:
        return self._cached(self._covariates, matrix, lambda: covariate(self.net, matrix))

    def _result(self, pairs: Ints) -> dict[Any, Any]:
        tails, heads = pairs.T
        dyads = Dyads(
            lambda matrix: self._covariate(matrix)[tails, heads],
            End(lambda attr: self._column(attr)[tails]),
            End(lambda attr: self._column(attr)[heads]),
        )
        with np.errstate(all="ignore"):  # np.where computes both branches; the engine refuses NaN
            return _statistics(self.function(dyads))

    def evaluate(self, pairs: Ints) -> Floats:
        """Dyads × statistics."""
        found = list(self._result(pairs).values())
        if not found or any(x is None or np.shape(x) not in ((), (len(pairs),)) for x in found):
            raise PluginError("It must return one number for each dyad, for each statistic.")
        return np.column_stack([np.broadcast_to(np.asarray(x, float), len(pairs)) for x in found])

    def try_out(self) -> list[Any]:
        """Refuse a function that is no dyadic statistic, and return the keys of its result."""
        net = self.net
        if not net.dyads:
            raise ModelError("The network has no dyads. Give it more nodes.")
        pairs = net.oriented(net.dyads.sample(_SAMPLE, np.random.default_rng(0)))
        values = np.nan_to_num(self.evaluate(pairs))
        few = np.nan_to_num(self.evaluate(pairs[3:0:-1]))
        if few.shape[1] != values.shape[1] or differs(few, values[3:0:-1]).any():
            raise PluginError(
                "Its value for a dyad depends on the other dyads that it is given, as with a mean "
                "or a list of levels. Compute those beforehand, from the network's nodes."
            )
        if not net.directed and not net.is_bipartite:
            uneven = differs(np.nan_to_num(self.evaluate(pairs[:, ::-1])), values).any(axis=1)
            if uneven.any():
                raise ModelError(
                    f"It gives the undirected tie {spell(net, pairs[uneven][:1])} another value "
                    "when its ends are exchanged. Make it symmetric in `tail` and `head`."
                )
        return list(self._result(pairs))

    def node_types(self) -> Ints | None:
        if self._covariates:
            return None
        types = np.zeros(self.net.n, np.int64) if self.net.mode is None else self.net.mode
        for _, column in self._columns.values():
            codes = pd.factorize(column, use_na_sentinel=False)[0]
            types = pd.factorize(types.astype(np.int64) * self.net.n + codes)[0]
        return types

    def kernel(self, name: str, count: int) -> Kernel:
        """A traced program; failing that, a small table; failing that, a callback."""
        try:
            return self._traced()
        except Exception as error:  # it ran on real arrays, so only the stand-ins are at fault
            reason = str(error) if isinstance(error, NotImplementedError) else repr(error)
        types = self.node_types()
        types = np.arange(self.net.n) if types is None else types
        if (int(types.max()) + 1) ** 2 * count <= MOST_TABLE_CELLS:
            return self._tabled(types)
        hooks = {"change": lambda _, i, j: self.evaluate(np.array([[i, j]]))[0]}
        return PythonKernel(name, hooks, {}, lib.EK_TIE_MAY_EXIST).slow(
            f"its values are too many for a table, and cannot be computed in C: {reason}. Use "
            "numpy's arithmetic, comparisons and np.where, or write it with @ergmkit.term"
        )

    def _traced(self) -> Kernel:
        program = Program()
        blank = Traced(program, np.empty(0))
        dyads = Dyads(
            lambda x: Traced(program, np.empty(0), register=program.look_up(self._covariate(x))),
            End(lambda attr: Traced(program, self._column(attr), "tail")),
            End(lambda attr: Traced(program, self._column(attr), "head")),
        )
        with np.errstate(all="ignore"):
            results = _statistics(self.function(dyads)).values()
        return program.kernel([blank.register_of(result) for result in results])

    def _tabled(self, types: Ints) -> Kernel:
        examples = np.unique(types, return_index=True)[1]
        pairs = np.stack(np.meshgrid(examples, examples, indexing="ij"), axis=-1).reshape(-1, 2)
        mode = self.net.mode
        real = np.ones(len(pairs), bool) if mode is None else mode[pairs[:, 0]] < mode[pairs[:, 1]]
        values = self.evaluate(pairs[real])
        tables = np.zeros((values.shape[1], len(pairs)))
        tables[:, real] = values.T
        program, shape = Program(), (len(examples), len(examples))
        return program.kernel([program.look_up(table.reshape(shape), types) for table in tables])
