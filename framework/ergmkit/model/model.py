"""A model: terms and constraints, tied to no network."""

from __future__ import annotations

from dataclasses import dataclass

from ergmkit.errors import ModelError
from ergmkit.model.constraint import Constraint, Constraints
from ergmkit.model.term import Term, Terms


@dataclass(frozen=True, init=False)
class Model:
    """P(y) ∝ exp(θ·g(y)), with g given by `terms`, on the graphs that `constraints` allow."""

    terms: Terms
    constraints: Constraints

    def __init__(
        self, terms: Term | Terms, constraints: Constraint | Constraints | None = None
    ) -> None:
        object.__setattr__(self, "terms", Terms() + terms)
        object.__setattr__(self, "constraints", Constraints() + (constraints or Constraints()))
        if not self.terms:
            raise ModelError("A model needs at least one term.")

    def __add__(self, more: Term | Terms | Constraint | Constraints) -> Model:
        if isinstance(more, Constraint | Constraints):
            return Model(self.terms, self.constraints + more)
        return Model(self.terms + more, self.constraints)

    def __repr__(self) -> str:
        under = f", constraints={self.constraints!r}" if self.constraints else ""
        return f"Model({self.terms!r}{under})"


ModelLike = Model | Term | Terms


def as_model(model: ModelLike) -> Model:
    return model if isinstance(model, Model) else Model(model)
