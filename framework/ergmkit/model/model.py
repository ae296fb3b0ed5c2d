"""A model: terms and constraints, tied to no network."""

from __future__ import annotations

from dataclasses import dataclass

from ergmkit.errors import ModelError
from ergmkit.model.constraint import Constraint, Constraints
from ergmkit.model.formula.calling import Variables
from ergmkit.model.formula.reading import (
    ConstraintsLike,
    TermsLike,
    as_constraints,
    as_terms,
)
from ergmkit.model.term import Terms


@dataclass(frozen=True, init=False)
class Model:
    """P(y) ∝ exp(θ·g(y)), with g given by `terms`, on the graphs that `constraints` allow.

    Either may be objects joined by `+` or an R-style formula. `variables` gives the values of the
    names that the formulas use, such as matrices, functions and unregistered terms.
    """

    terms: Terms
    constraints: Constraints

    def __init__(
        self,
        terms: TermsLike,
        constraints: ConstraintsLike | None = None,
        *,
        variables: Variables | None = None,
    ) -> None:
        object.__setattr__(self, "terms", as_terms(terms, variables))
        object.__setattr__(self, "constraints", as_constraints(constraints, variables))
        if not self.terms:
            raise ModelError("A model needs at least one term.")

    def __add__(self, more: TermsLike | Constraint | Constraints) -> Model:
        if isinstance(more, Constraint | Constraints):
            return Model(self.terms, self.constraints + more)
        return Model(self.terms + as_terms(more), self.constraints)

    def __repr__(self) -> str:
        under = f", constraints={repr(self.constraints)!r}" if self.constraints else ""
        return f"Model({repr(self.terms)!r}{under})"


ModelLike = Model | TermsLike


def as_model(model: ModelLike) -> Model:
    return model if isinstance(model, Model) else Model(model)
