"""Warnings, attributed to the line of the user's code that led to them."""

import inspect
import warnings
from pathlib import Path

from ergmkit.errors import ErgmWarning

_PACKAGE = str(Path(__file__).parents[1])


def notify(message: str) -> None:
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_code.co_filename.startswith(_PACKAGE):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, ErgmWarning, stacklevel=level)
