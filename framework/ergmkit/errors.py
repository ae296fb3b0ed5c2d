"""Every error and warning that ergmkit raises."""

from collections.abc import Iterable


class ErgmError(Exception):
    """The base of all of ergmkit's errors."""


class DataError(ErgmError, ValueError):
    """A network, table or file cannot be used as given."""


class ModelError(ErgmError, ValueError):
    """A term, constraint or argument is wrong, or does not suit the network."""


class FormulaError(ModelError):
    """A formula cannot be parsed."""


class LimitError(ErgmError, ValueError):
    """The input is past a stated size limit."""


class PluginError(ErgmError):
    """A plugin cannot be loaded, or breaks its contract."""


class SamplingError(ErgmError, RuntimeError):
    """A chain has no feasible start or cannot move."""


class EstimationError(ErgmError, RuntimeError):
    """A model has no estimate, or none was found."""


class DegeneracyError(EstimationError):
    """The model puts its weight on graphs that are nothing like the data."""


class ErgmWarning(UserWarning):
    """Something that the user should know about a valid result."""


def listing(items: Iterable[object], most: int = 10) -> str:
    """The first few items, for a message."""
    names = [str(item) for item in items]
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
