"""Everything that the author of a term or constraint needs. The built-ins use nothing else."""

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.errors import DataError, ErgmWarning, LimitError, ModelError, listing
from ergmkit.model.constraint import Constraint, Constraints, Space, define_constraint
from ergmkit.model.kernel import CLibrary, Kernel
from ergmkit.model.term import BoundTerm, Curve, Term, Terms, define_term
from ergmkit.network.bounds import UNBOUNDED, DegreeBounds
from ergmkit.network.dyads import DyadSet
from ergmkit.network.network import Network

__all__ = [
    "UNBOUNDED",
    "Bools",
    "BoundTerm",
    "CLibrary",
    "Constraint",
    "Constraints",
    "Curve",
    "DataError",
    "DegreeBounds",
    "DyadSet",
    "ErgmWarning",
    "Floats",
    "Ints",
    "Kernel",
    "LimitError",
    "ModelError",
    "Network",
    "Space",
    "Term",
    "Terms",
    "define_constraint",
    "define_term",
    "listing",
]
