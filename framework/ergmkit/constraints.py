"""Every registered constraint, built-in or from a plugin, as an attribute of this module."""

from typing import Any

from ergmkit.model.registry import CONSTRAINTS


def __getattr__(name: str) -> Any:
    if name not in CONSTRAINTS:
        raise AttributeError(name)
    return CONSTRAINTS[name]


def __dir__() -> list[str]:
    return CONSTRAINTS.names()
