"""Every registered constraint, built-in or from a plugin, as an attribute of this module."""

from ergmkit.model.registry import CONSTRAINTS as _CONSTRAINTS

__getattr__ = _CONSTRAINTS.attribute
__dir__ = _CONSTRAINTS.names
