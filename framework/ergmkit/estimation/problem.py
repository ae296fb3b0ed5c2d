"""What every estimator is given, and what it returns."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.model.binding import BoundModel
from ergmkit.sampling.progress import Progress


@dataclass(frozen=True, eq=False)
class Problem:
    """A model on data.

    Attributes:
        fixed: For each coefficient, NaN if it is to be estimated, else its offset or ±inf.
        target: Statistics to match in place of the network's. `start_ties` is then a graph of the
            design whose statistics are close to them.
    """

    bound: BoundModel
    fixed: Floats
    target: Floats | None = None
    start_ties: Ints | None = None

    @cached_property
    def estimated(self) -> Bools:
        return np.isnan(self.fixed)

    @cached_property
    def lower(self) -> Floats:
        """The least value of each coefficient."""
        lower = np.full(len(self.fixed), -np.inf)
        for term, _, coefs in self.bound.layout():
            if term.curve is not None and term.curve.lower is not None:
                lower[coefs] = term.curve.lower
        return lower

    @cached_property
    def has_unknowns(self) -> bool:
        """Whether the observed statistics must be averaged over completions of the data."""
        if self.target is not None or not (self.bound.net.unknown or self.bound.is_noisy):
            return False
        return bool(self.bound.completions.free)

    @cached_property
    def origin(self) -> Floats:
        """The fixed values, with the other coefficients where they have no effect."""
        starts = [t.curve.start if t.curve else [0] * len(t.names) for t in self.bound.terms]
        return np.where(self.estimated, np.concatenate(starts), self.fixed)

    @cached_property
    def independent(self) -> Bools:
        """The coefficients of dyad-independent terms."""
        return np.array([t.independent for t in self.bound.terms for _ in t.coef_names], bool)

    @cached_property
    def is_shape(self) -> Bools:
        """The coefficients, such as decays, in which the weights are not linear."""
        is_shape = np.zeros(len(self.fixed), bool)
        for term, _, own in self.bound.layout():
            if term.curve is not None and self.estimated[own].all():
                here, slope = self.origin[own] + 0.25, term.curve.jacobian
                for k, step in enumerate(np.eye(len(here))):
                    is_shape[own][k] = not np.allclose(slope(here)[:, k], slope(here + step)[:, k])
        return is_shape

    @cached_property
    def linear(self) -> Problem:
        """This problem with its shapes held where they start."""
        return self.holding(self.is_shape, self.origin) if self.is_shape.any() else self

    def holding(self, which: Bools, values: Floats) -> Problem:
        """This problem with more coefficients fixed."""
        return replace(self, fixed=np.where(which & self.estimated, values, self.fixed))

    def names(self, which: Bools) -> list[str]:
        return [name for name, chosen in zip(self.bound.coef_names, which, strict=True) if chosen]

    def spread(self, of_estimated: Floats) -> Floats:
        """A value for every coefficient: zero for the fixed ones."""
        values = np.zeros(len(self.fixed))
        values[self.estimated] = of_estimated
        return values

    def jacobian(self, theta: Floats) -> Floats:
        """Statistics × estimated coefficients."""
        return self.bound.jacobian(theta)[:, self.estimated] if self.bound.curved else self._picks

    @cached_property
    def _picks(self) -> Floats:
        picks = np.eye(len(self.fixed))[:, self.estimated]
        picks.flags.writeable = False
        return picks

    def moved(self, theta: Floats, step: Floats) -> Floats:
        """All the coefficients, after a step in the estimated ones."""
        moved = theta.copy()
        moved[self.estimated] += step
        if self.bound.curved:
            np.maximum(moved, self.lower, out=moved, where=self.estimated)
        return moved


@dataclass(frozen=True, eq=False)
class Resources:
    """What one run of an estimator may use. `deadline` is a value of `time.monotonic`."""

    seed: np.random.SeedSequence
    workers: int = 1
    deadline: float = math.inf
    progress: Progress = field(default_factory=Progress)

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()


@dataclass(frozen=True, eq=False)
class Sample:
    """Statistics drawn at `theta`, as chains × draws × statistics, and where the chains stopped.

    `free` is from the design's space and `conditional` from the completions of the data; with
    nothing unknown that is the observed statistics alone, 1 × 1 × statistics. Draws of the free
    chains are `sweeps` apart.
    """

    theta: Floats
    free: Floats
    conditional: Floats
    sweeps: int
    free_ties: tuple[Ints, ...]
    conditional_ties: tuple[Ints, ...]


@dataclass(frozen=True, eq=False)
class Estimate:
    """`theta` has every coefficient; the other arrays cover only the estimated ones.

    Attributes:
        covariance: The sampling covariance, without the Monte Carlo error `mc_covariance`.
        notes: What the user must know, such as why it did not converge.
        sample: The largest sample near `theta`, for diagnostics and to continue from.
    """

    theta: Floats
    covariance: Floats
    mc_covariance: Floats
    t_ratios: Floats
    tconv_max: float
    converged: bool
    notes: tuple[str, ...] = ()
    sample: Sample | None = None

    def noting(self, *notes: str) -> Estimate:
        return replace(self, notes=(*self.notes, *notes))
