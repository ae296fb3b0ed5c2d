"""Everything that the author of a term or constraint needs. The built-ins use nothing else."""

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.authoring.views import Dyads, Graph, Move, Rng
from ergmkit.errors import DataError, ErgmWarning, LimitError, ModelError, listing
from ergmkit.model.constraint import Constraint, Constraints, Space, define_constraint
from ergmkit.model.feasibility import describe_cells
from ergmkit.model.formula.functions import AsIs
from ergmkit.model.formula.reading import (
    ConstraintsLike,
    Formula,
    TermsLike,
    as_constraints,
    as_terms,
)
from ergmkit.model.kernel import CLibrary, Kernel
from ergmkit.model.term import BoundTerm, Curve, Term, Terms, define_term
from ergmkit.network.attributes.categories import COLLAPSE_SMALLEST, Categories, categories
from ergmkit.network.attributes.columns import Attribute, in_mode
from ergmkit.network.attributes.dyadic import Covariate, DyadicCovariate, dyadic_covariate
from ergmkit.network.attributes.labels import MISSING_LABEL, label
from ergmkit.network.attributes.levels import LARGEST, SMALLEST, Levels, as_array, positions, select
from ergmkit.network.attributes.limits import (
    MOST_CELLS_OF_IDS,
    MOST_CYCLE_LENGTH,
    MOST_MIXING_LEVELS,
    MOST_TABLE_ENTRIES,
    require_few_levels,
    require_few_statistics,
)
from ergmkit.network.attributes.quantities import Quantity, quantities, quantity
from ergmkit.network.bounds import UNBOUNDED, DegreeBounds
from ergmkit.network.dyads import DyadSet
from ergmkit.network.integers import joint_ranks
from ergmkit.network.network import Network
from ergmkit.sampling.queries import changes_from_empty

__all__ = [
    "COLLAPSE_SMALLEST",
    "LARGEST",
    "MISSING_LABEL",
    "MOST_CELLS_OF_IDS",
    "MOST_CYCLE_LENGTH",
    "MOST_MIXING_LEVELS",
    "MOST_TABLE_ENTRIES",
    "SMALLEST",
    "UNBOUNDED",
    "AsIs",
    "Attribute",
    "Bools",
    "BoundTerm",
    "CLibrary",
    "Categories",
    "Constraint",
    "Constraints",
    "ConstraintsLike",
    "Covariate",
    "Curve",
    "DataError",
    "DegreeBounds",
    "DyadSet",
    "DyadicCovariate",
    "Dyads",
    "ErgmWarning",
    "Floats",
    "Formula",
    "Graph",
    "Ints",
    "Kernel",
    "Levels",
    "LimitError",
    "ModelError",
    "Move",
    "Network",
    "Quantity",
    "Rng",
    "Space",
    "Term",
    "Terms",
    "TermsLike",
    "as_array",
    "as_constraints",
    "as_terms",
    "categories",
    "changes_from_empty",
    "define_constraint",
    "define_term",
    "describe_cells",
    "dyadic_covariate",
    "in_mode",
    "joint_ranks",
    "label",
    "listing",
    "positions",
    "quantities",
    "quantity",
    "require_few_levels",
    "require_few_statistics",
    "select",
]
