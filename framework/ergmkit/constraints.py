"""Every registered constraint, built-in or from a plugin, as an attribute of this module."""

from typing import TYPE_CHECKING

from ergmkit.model.registry import CONSTRAINTS as _CONSTRAINTS

if TYPE_CHECKING:
    from ergmkit_constraints.catalog import *  # noqa: F403

__getattr__ = _CONSTRAINTS.attribute
__dir__ = _CONSTRAINTS.names
