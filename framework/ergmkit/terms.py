"""Every registered term, built-in or from a plugin, as an attribute of this module."""

from typing import TYPE_CHECKING

from ergmkit.model.registry import TERMS as _TERMS

if TYPE_CHECKING:
    from ergmkit_terms.catalog import *  # noqa: F403

__getattr__ = _TERMS.attribute
__dir__ = _TERMS.names
