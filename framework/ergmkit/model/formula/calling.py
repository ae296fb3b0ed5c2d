"""Calling a definition as R would, with the arguments that a formula gives it."""

import inspect
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ergmkit.model.definition import Call, Definition
from ergmkit.model.formula.syntax import Node

Variables = Mapping[str, Any]


def call_as_r(definition: Definition[..., Any], args: list[Any], kwargs: Variables) -> Any:
    """Keywords may be cut short, and the other arguments fill the places that they leave."""
    parameters = definition.__signature__.parameters
    kinds = {parameter.kind for parameter in parameters.values()}
    named = dict(kwargs)
    if inspect.Parameter.VAR_KEYWORD not in kinds:
        for key in (key for key in kwargs if key not in parameters):
            fitting = [name for name in parameters if name.startswith(key) and name not in named]
            if key and len(fitting) == 1:
                named[fitting[0]] = named.pop(key)
    places = [name for name in parameters if name not in named]
    if len(args) <= len(places) and named.keys() & list(parameters)[: len(args)]:
        return definition(**dict(zip(places, args, strict=False)), **named)
    return definition(*args, **named)


def with_variable_names(call: Call, node: Node, variables: Variables) -> Call:
    """A definition that takes `x` and `x_name` learns which variable was passed as `x`."""
    if not any(key.endswith("_name") for key in call.definition.__signature__.parameters):
        return call
    given = call.arguments
    passed = [c.value for c in node.children if c.kind == "name" and c.value in variables]
    names = {
        f"{key}_name": name
        for key, value in given.items()
        for name in passed
        if value is variables[name]
        and not isinstance(value, str)
        and given.get(f"{key}_name", "") is None
    }
    return replace(call, kwargs={**call.kwargs, **names})
