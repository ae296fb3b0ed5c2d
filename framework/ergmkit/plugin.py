"""Everything that the author of a term or constraint needs. The built-ins use nothing else."""

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.errors import DataError, ErgmWarning, LimitError, ModelError, listing
from ergmkit.model.constraint import Constraint, Constraints, Space, define_constraint
from ergmkit.model.formula.functions import AsIs
from ergmkit.model.formula.reading import Formula, TermsLike, as_terms
from ergmkit.model.kernel import CLibrary, Kernel
from ergmkit.model.term import BoundTerm, Curve, Term, Terms, define_term
from ergmkit.network.bounds import UNBOUNDED, DegreeBounds
from ergmkit.network.dyads import DyadSet
from ergmkit.network.network import Network

__all__ = [
    "UNBOUNDED",
    "AsIs",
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
    "Formula",
    "Ints",
    "Kernel",
    "LimitError",
    "ModelError",
    "Network",
    "Space",
    "Term",
    "Terms",
    "TermsLike",
    "as_terms",
    "define_constraint",
    "define_term",
    "listing",
]
