"""Every registered term, built-in or from a plugin, as an attribute of this module."""

from typing import Any

from ergmkit.model.registry import TERMS


def __getattr__(name: str) -> Any:
    if name not in TERMS:
        raise AttributeError(name)
    return TERMS[name]


def __dir__() -> list[str]:
    return TERMS.names()
