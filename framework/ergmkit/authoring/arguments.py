"""A Python term's arguments: from what its user writes to the numbers that its function reads."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial, update_wrapper
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats
from ergmkit.authoring.frame import PER_CHAIN
from ergmkit.authoring.python_kernel import Function, wanted
from ergmkit.errors import DataError, ModelError, PluginError, listing
from ergmkit.model.definition import ALL_KINDS, NetworkKind
from ergmkit.network.assembly import describe_pairs
from ergmkit.network.attributes.categories import categories
from ergmkit.network.attributes.columns import Expression, columns
from ergmkit.network.attributes.labels import label
from ergmkit.network.matrices import as_covariate
from ergmkit.network.network import Network

R = TypeVar("R")
Names = str | Iterable[str] | Callable[..., Iterable[str]] | None


@dataclass(frozen=True)
class Parameters:
    """What a function takes after its `leading` arguments, less what the chain supplies."""

    function: Function
    signature: inspect.Signature
    groups: tuple[str, ...]

    @staticmethod
    def of(function: Function, leading: tuple[str, ...], groups: Iterable[str] = ()) -> Parameters:
        if not inspect.isfunction(function):
            raise PluginError(
                f"{function!r} is not a plain function. Decorate one, and give options by keyword."
            )
        all_of = list(inspect.signature(function).parameters.values())
        if len(all_of) < len(leading) or any(p.kind > p.POSITIONAL_OR_KEYWORD for p in all_of):
            raise PluginError(
                f"{function.__name__} must take ({', '.join(leading)}) and then plain parameters, "
                "without * or **."
            )
        own = [p for p in all_of[len(leading) :] if p.name not in PER_CHAIN]
        groups = (groups,) if isinstance(groups, str) else tuple(groups)
        if odd := set(groups) - {p.name for p in own}:
            raise PluginError(f"`groups` names {listing(odd)}, which {function.__name__} lacks.")
        return Parameters(function, inspect.Signature(own), groups)

    def require(self, hook: object, leading: tuple[str, ...], also: Iterable[str] = ()) -> None:
        """Refuse a function that asks for a value that nobody supplies."""
        if not callable(hook):
            return
        known = [*self.signature.parameters, *also]
        odd = [name for name in wanted(hook, len(leading)) if name not in known]
        if odd or len(wanted(hook, 0)) < len(leading):
            hint = " To have a state, pass state=." if "state" in odd else ""
            raise PluginError(
                f"{getattr(hook, '__name__', hook)} must take ({', '.join(leading)}), and may "
                f"then take {listing(known) or 'nothing'}, but it takes "
                f"({', '.join(wanted(hook, 0))}).{hint}"
            )

    def binder(self, bind: Callable[[Network, dict[str, Any]], R]) -> Callable[..., R]:
        """A function of a network and these parameters, named and documented like the user's."""
        signature = self.signature

        def binder(net: Network, /, *args: Any, **kwargs: Any) -> R:
            given = signature.bind(*args, **kwargs)
            given.apply_defaults()
            return bind(net, dict(given.arguments))

        update_wrapper(binder, self.function, updated=())
        first = inspect.Parameter("_net", inspect.Parameter.POSITIONAL_ONLY)
        whole = inspect.Signature([first, *signature.parameters.values()])
        binder.__signature__ = whole  # type: ignore[attr-defined]
        return binder

    def values(self, net: Network, given: Mapping[str, Any]) -> dict[str, Any]:
        """Numbers and read-only arrays."""
        values = {}
        for name, value in given.items():
            parameter = self.signature.parameters[name]
            is_real = type(parameter.default) is float or parameter.annotation in (float, "float")
            if name in self.groups and value is not None:
                node_column(net, value)  # refuses missing values
                value = categories(net, value, na="never").codes
            elif is_real and isinstance(value, Integral):
                value = float(value)
            values[name] = _numbers(net, name, value)
        return values

    def stem(self, name: str, given: Mapping[str, Any]) -> str:
        """Such as `name.grade.0.5`: each number and word that is not a default."""
        parts = [name]
        for key, value in given.items():
            default = self.signature.parameters[key].default
            if isinstance(value, Expression):
                parts.append(value.label)
            elif isinstance(value, str | Real) and not (np.isscalar(default) and value == default):
                parts.append(label(value))
        return ".".join(parts)


def decorate(define: Function, function: Function | None, options: Mapping[str, Any]) -> Any:
    """Serve a decorator that is written with or without parentheses."""
    known = wanted(define, 1)
    if odd := set(options) - set(known):
        raise PluginError(f"There is no option {listing(odd)}. They are {listing(known, 20)}.")
    return partial(define, **options) if function is None else define(function, **options)


def kinds(
    directed: bool | None, networks: tuple[NetworkKind, ...] | None
) -> tuple[NetworkKind, ...]:
    chosen = (networks,) if isinstance(networks, str) else networks or ALL_KINDS
    suited = tuple(kind for kind in chosen if directed in (None, kind == "directed"))
    if not suited or not set(chosen) <= set(ALL_KINDS):
        raise PluginError(f"`networks` must be among {ALL_KINDS}, and agree with `directed`.")
    return suited


def computed(option: Any, first: object, values: Mapping[str, Any]) -> Any:
    """An option's value; if it is a function, what that makes of the values that it names."""
    if not callable(option):
        return option
    return option(first, **{name: values[name] for name in wanted(option, 1)})


def stat_names(names: Names, net: Network, given: Mapping[str, Any]) -> tuple[str, ...]:
    found = computed(names, net, given)
    return (found,) if isinstance(found, str) else tuple(map(str, found))


def initial_state(state: Any, net: Network, given: Mapping[str, Any]) -> dict[str, Any]:
    if state is None:
        return {}
    array = np.array(computed(state, net, given), order="C", ndmin=1)
    if array.dtype.kind not in "biuf":
        raise PluginError(f"Its state holds {array.dtype}. Make it one array of numbers.")
    return {"state": array}


def node_column(net: Network, attr: Any) -> pd.Series[Any]:
    """An attribute's values, which only a whole mode of a bipartite network may lack."""
    found = columns(net, attr)
    if len(found) != 1:
        raise ModelError(f"{attr!r} gives {len(found)} attributes. Pass them one by one.")
    (column,) = found
    absent = pd.isna(column.cells)
    if net.mode is None or not any(np.array_equal(absent, net.mode == k) for k in (0, 1)):
        column.require_present("a column in which these nodes have a value of your choice")
    return pd.Series(column.cells, net.ids, name=column.name)


def covariate(net: Network, matrix: Any) -> Floats:
    """A covariate by its name, or any matrix that `covariates=` would take."""
    name = matrix if isinstance(matrix, str) else "given"
    if isinstance(matrix, str) and matrix not in net.covariates:
        known = listing(net.covariates) or "none"
        raise ModelError(f"The network has no covariate {matrix!r}. It has {known}.")
    values = net.covariates[name] if isinstance(matrix, str) else as_covariate(net, matrix, name)
    blank = np.argwhere(np.isnan(values))
    if len(blank := blank[net.dyads.contains(blank[:, 0], blank[:, 1])]):
        dyads = describe_pairs(net, blank)
        raise DataError(f"The covariate {name!r} is missing for {dyads}. Fill it in.")
    return values


def _numbers(net: Network, name: str, value: Any) -> Any:
    if value is None or isinstance(value, bool | np.bool_):
        return None if value is None else bool(value)
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    if isinstance(value, str) and value in net.covariates and value not in net.nodes:
        array: Any = covariate(net, value)
    elif isinstance(value, pd.DataFrame):
        array = covariate(net, value)
    elif isinstance(value, str | Expression | pd.Series):
        array = _coded(net, value)
    else:
        array = np.asarray(value)
    if array.dtype.kind not in "biuf" or not array.ndim:
        raise ModelError(
            f"{name} is {value!r}. Give a number, an array of numbers, or the name of a node "
            "attribute or covariate."
        )
    view = np.ascontiguousarray(array, float if array.dtype.kind == "f" else np.int64).view()
    view.flags.writeable = False
    return view


def _coded(net: Network, attr: Any) -> Any:
    """Numbers as they are, categories as codes from 0, and sets as a nodes × levels matrix."""
    column = node_column(net, attr)
    if pd.api.types.is_numeric_dtype(column):
        is_whole = column.dtype.kind in "biu" and not column.hasnans
        return column.to_numpy(np.int64) if is_whole else column.to_numpy(float, na_value=np.nan)
    coded = categories(net, attr, na="never")
    has_sets = column.dtype == object and any(isinstance(x, set | frozenset) for x in column)
    return coded.matrix() if has_sets or coded.overlap else coded.codes
