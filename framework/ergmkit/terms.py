"""Every registered term, built-in or from a plugin, as an attribute of this module."""

from ergmkit.model.registry import TERMS as _TERMS

__getattr__ = _TERMS.attribute
__dir__ = _TERMS.names
