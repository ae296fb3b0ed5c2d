"""A model on one network: its statistics, its coefficients and its two spaces."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ergmkit.arrays import Bools, Floats
from ergmkit.errors import DataError, ModelError, listing
from ergmkit.model.constraint import Space
from ergmkit.model.feasibility import require_completable
from ergmkit.model.model import Model, ModelLike, as_model
from ergmkit.model.term import BoundTerm
from ergmkit.network.network import Network

Coefficients = ArrayLike | Mapping[str, float] | pd.Series


@dataclass(frozen=True, eq=False)
class BoundModel:
    """Bind again, and don't pickle this: its kernels hold addresses in this process."""

    model: Model
    net: Network
    terms: tuple[BoundTerm, ...]

    @cached_property
    def _spaces(self) -> tuple[Space, ...]:
        spaces = []
        for constraint in self.model.constraints:
            spaces.append(constraint.bind(self.net))
            require_completable(self.net, spaces[-1].bounds, repr(constraint))
        return tuple(spaces)

    @cached_property
    def design(self) -> Space:
        """Every graph that the survey could have produced."""
        return self._intersect(*(space for space in self._spaces if not space.is_observation))

    @cached_property
    def completions(self) -> Space:
        """The graphs of the design that agree with the data."""
        require_completable(self.net, self.net.counts, "the counts of unidentified ties")
        for constraint, space in zip(self.model.constraints, self._spaces, strict=True):
            is_data = space.free is self.net.unknown and space.bounds is self.net.counts
            if space.is_observation and not space.log_weights and (space.kernels or not is_data):
                raise ModelError(
                    f"{constraint!r} is marked `is_observation`, but only `simulate` can apply it. "
                    "Put what was observed in the network, as `missing` or `unidentified`; or, if "
                    "it holds for every graph that could have been seen, drop the mark."
                )
        if noise := [space for space in self._spaces if space.log_weights]:
            return reduce(Space.__and__, noise, self.design)
        return self.design & Space.completions(self.net)

    @property
    def is_noisy(self) -> bool:
        """Whether a constraint says that known dyads may have been misreported."""
        return any(space.log_weights for space in self._spaces)

    def require_true_reports(self, what: str) -> None:
        if self.is_noisy:
            raise ModelError(
                f"{what} takes the known dyads as true, but the model says that they are noisy. "
                "Use the default fit, and draw true networks with simulate(model, net, fit.coef)."
            )

    @cached_property
    def sample_space(self) -> Space:
        """The graphs that all of the model's constraints allow, as `simulate` draws them."""
        return self._intersect(*self._spaces)

    def _intersect(self, *spaces: Space) -> Space:
        return reduce(Space.__and__, spaces, Space(self.net.changeable))

    @cached_property
    def stat_names(self) -> tuple[str, ...]:
        return tuple([name for term in self.terms for name in term.names])

    @cached_property
    def coef_names(self) -> tuple[str, ...]:
        return tuple(name for term in self.terms for name in term.coef_names)

    @cached_property
    def independent(self) -> bool:
        return all(term.independent for term in self.terms)

    @cached_property
    def curved(self) -> bool:
        return any(term.curve is not None for term in self.terms)

    @cached_property
    def is_offset(self) -> Bools:
        return np.array([term.offset for term in self.terms for _ in term.coef_names], bool)

    def layout(self) -> Iterator[tuple[BoundTerm, slice, slice]]:
        """Each term, with its places among the statistics and among the coefficients."""
        stat = coef = 0
        for term in self.terms:
            stats, coefs = len(term.names), len(term.coef_names)
            yield term, slice(stat, stat + stats), slice(coef, coef + coefs)
            stat, coef = stat + stats, coef + coefs

    def eta(self, theta: Floats) -> Floats:
        """The weight of each statistic under the coefficients `theta`."""
        if not self.curved:
            return theta
        return np.concatenate(
            [t.curve.eta(theta[own]) if t.curve else theta[own] for t, _, own in self.layout()]
        )

    def jacobian(self, theta: Floats) -> Floats:
        """The derivative of `eta`: statistics × coefficients."""
        matrix = np.zeros((len(self.stat_names), len(self.coef_names)))
        for term, stats, coefs in self.layout():
            curve = term.curve
            matrix[stats, coefs] = (
                curve.jacobian(theta[coefs]) if curve else np.eye(len(term.names))
            )
        return matrix

    def coefficients(self, coef: Coefficients) -> Floats:
        return in_order(coef, self.coef_names, "coefficients")


def in_order(values: Coefficients, names: tuple[str, ...], what: str) -> Floats:
    """One number for each name, from a sequence in that order or a mapping by name."""
    if isinstance(values, pd.Series) and (
        tuple(values.index) == names or pd.api.types.is_integer_dtype(values.index)
    ):
        values = values.to_numpy()
    if isinstance(values, Mapping | pd.Series):
        given = dict(values.items())
        if odd := [name for name in (*names, *given) if (name in given) != (name in names)]:
            raise ModelError(
                f"The {what} do not match the model in {listing(odd)}. Give one for each of "
                f"{listing(names, 30)}."
            )
        values = [given[name] for name in names]
    try:
        vector = np.array(values, float, ndmin=1)
    except (TypeError, ValueError):
        raise ModelError(f"The {what} must be numbers, not {values!r}.") from None
    if vector.shape != (len(names),):
        raise ModelError(
            f"The model needs {len(names)} {what} ({listing(names, 30)}), but got {vector.size}."
        )
    if np.isnan(vector).any():
        blank = listing(np.array(names)[np.isnan(vector)])
        raise ModelError(f"The {what} for {blank} are NaN. Give numbers.")
    return vector


def bind(model: ModelLike, net: Network) -> BoundModel:
    if not isinstance(net, Network):
        raise DataError(
            f"Expected a Network, not {type(net).__name__}. Convert it with Network.from_igraph, "
            "from_networkx, from_adjacency or from_tables."
        )
    model = as_model(model)
    return BoundModel(model, net, model.terms.bind(net))
