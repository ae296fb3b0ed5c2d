"""Exponential random graph models for networks with unknown ties.

Public names load on first use, so that importing the package and `ergmkit --help` stay quick.
`__init__.pyi` lists them, for type checkers and for the loader alike.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
