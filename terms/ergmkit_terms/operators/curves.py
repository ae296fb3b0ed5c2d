"""Terms with coefficients of the user's own devising."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ergmkit import plugin
from ergmkit.plugin import BoundTerm, Floats, ModelError, Network, TermsLike, define_term
from ergmkit_terms.operators.parts import bind_parts, joined, joint_curve

Function = Callable[[Floats], Floats]


@define_term(examples=("Curve(~nodefactor('team'), 'shared', 'rep')",))
def Curve(
    net: Network,
    formula: TermsLike,
    params: Any,
    map: Any,
    gradient: Any = None,
    minpar: Any = -np.inf,
    maxpar: Any = np.inf,
    cov: Any = None,
) -> BoundTerm:
    """Terms whose coefficients are a function of new ones. `Parametrize` is another name for it.

    `params` names the new coefficients; as a dict, it also gives their starting values. `map` is
    "rep", which repeats them, fixed numbers, or a function `map(x)` or `map(x, n)` that returns the
    n coefficients of the terms. `gradient` is a matrix of new × old coefficients or a function that
    returns one; by default it is found numerically. `cov` is passed to both functions by name.
    """
    parts = bind_parts(formula, net)
    if any(part.offset for part in parts):
        raise ModelError("The map sets every coefficient, so drop offset() and fix it in the map.")
    inner = joint_curve(parts)
    names, start, lower = _parameters(params, minpar, maxpar)
    size = len(inner.names)
    eta = _mapping(map, size, len(names), cov)
    slopes = _gradient(gradient, eta, (len(names), size), lower, cov)
    if not np.isfinite(eta(start)).all() or not np.isfinite(slopes(start)).all():
        raise ModelError(f"The map is not finite at {start}. Start elsewhere: params={{name: 1}}.")
    curve = plugin.Curve(
        names,
        lambda theta: inner.eta(eta(theta)),
        lambda theta: inner.jacobian(eta(theta)) @ slopes(theta).T,
        tuple(start),
        tuple(lower),
    )
    return replace(joined(parts), curve=curve)


def _parameters(params: Any, minpar: Any, maxpar: Any) -> tuple[tuple[str, ...], Floats, Floats]:
    given = params if isinstance(params, Mapping) else dict.fromkeys(np.ravel(params).tolist())
    if not given or not all(isinstance(name, str) for name in given):
        raise ModelError(f"`params` must name the coefficients, not be {params!r}.")
    start = _numbers([0 if x is None else x for x in given.values()], (len(given),), "params")
    lower, upper = (
        _numbers(np.resize(limit, len(given)), start.shape, name)
        for limit, name in ((minpar, "minpar"), (maxpar, "maxpar"))
    )
    if (upper < np.inf).any():
        raise ModelError(
            "Estimation keeps to lower limits only. Build `maxpar` into the map, such as by a "
            "logistic function."
        )
    return tuple(given), np.maximum(start, lower), lower


def _numbers(values: Any, shape: tuple[int, ...], what: str) -> Floats:
    given = np.asarray(values)
    if given.dtype.kind not in "biuf" or given.squeeze().shape != np.empty(shape).squeeze().shape:
        raise ModelError(f"`{what}` must give {' × '.join(map(str, shape))} numbers.")
    return given.astype(float).reshape(shape)


def _called(
    function: Callable[..., Any], size: int, shape: tuple[int, ...], what: str, cov: Any
) -> Function:
    options = {} if cov is None else {"cov": cov}
    parameters = {} if isinstance(function, np.ufunc) else inspect.signature(function).parameters
    more = (size,) if list(parameters)[1:2] not in ([], ["cov"]) else ()
    return lambda theta: _numbers(function(theta.copy(), *more, **options), shape, what)


def _mapping(given: Any, size: int, n_params: int, cov: Any) -> Function:
    if callable(given):
        return _called(given, size, (size,), "map", cov)
    if isinstance(given, str):
        if given != "rep" or n_params > size:
            raise ModelError(f"The one named map is 'rep', for at most {size} coefficients here.")
        return lambda theta: np.resize(theta, size)
    fixed = _numbers(np.resize(given, size) if np.size(given) == 1 else given, (size,), "map")
    return lambda _: fixed


def _gradient(
    given: Any, eta: Function, shape: tuple[int, int], lower: Floats, cov: Any
) -> Function:
    if callable(given):
        return _called(given, shape[1], shape, "gradient", cov)
    if given is not None and not (isinstance(given, str) and given == "linear"):
        fixed = _numbers(given, shape, "gradient")
        return lambda _: fixed

    def differences(theta: Floats) -> Floats:
        steps = np.diag(1e-6 * np.maximum(np.abs(theta), 1))
        ends = [
            (theta + step, np.maximum(theta - step, np.minimum(lower, theta))) for step in steps
        ]
        return np.array([(eta(high) - eta(low)) / (high - low).sum() for high, low in ends])

    return differences
