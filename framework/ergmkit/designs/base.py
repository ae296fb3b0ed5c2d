"""What all designs and samples share."""

from __future__ import annotations

import warnings
from abc import ABC, abstractmethod
from dataclasses import fields, replace
from typing import Any

import numpy as np

from ergmkit.errors import DataError, ErgmWarning
from ergmkit.estimation.result import Fit
from ergmkit.model.model import ModelLike
from ergmkit.network.network import Network
from ergmkit.sampling.options import Seed, seed_sequence


class Sample(ABC):
    """Part of a network, with what is known of how it was drawn. Pass it to `ergmkit.fit`."""

    def estimate(self, model: ModelLike, **options: Any) -> Fit:
        """Fit with the estimator that suits the design. The options are those of `ergmkit.fit`."""
        fit = self.fit_quietly(model, **options)
        if not fit.converged:
            warnings.warn(" ".join(["The fit did not converge.", *fit.notes]), ErgmWarning, 3)
        return fit

    @abstractmethod
    def fit_quietly(self, model: ModelLike, **options: Any) -> Fit:
        """`estimate` without its warning."""

    @abstractmethod
    def fit_naively(self, model: ModelLike, **options: Any) -> Fit:
        """Fit as though the sample were the whole network, to see how wrong that is."""


class Design(ABC):
    """A way to sample a network. Subclasses are dataclasses."""

    def draw(self, net: Network, seed: Seed = None) -> Sample:
        """Sample a fully observed network. The sample holds no tie that goes unseen."""
        if not isinstance(net, Network):
            raise DataError(f"A design samples a Network, not {type(net).__name__}. Convert it.")
        if net.unknown:
            raise DataError(
                "A design samples a fully observed network, but this one has unknown dyads. "
                "Sample a simulated or imputed network."
            )
        return self._draw(net, np.random.default_rng(seed_sequence(seed)))

    @abstractmethod
    def _draw(self, net: Network, rng: np.random.Generator) -> Sample: ...

    def __repr__(self) -> str:
        values = ((f, getattr(self, f.name)) for f in fields(self))  # type: ignore[arg-type]
        given = ", ".join(f"{f.name}={value!r}" for f, value in values if value != f.default)
        return f"{type(self).__name__}({given})"


def with_notes(fit: Fit, *notes: str) -> Fit:
    return replace(fit, estimate=replace(fit.estimate, notes=(*fit.notes, *notes)))
