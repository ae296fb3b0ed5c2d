"""What all designs and samples share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import fields, replace
from typing import Any

import numpy as np

from ergmkit.errors import DataError
from ergmkit.estimation.result import Fit
from ergmkit.model.model import ModelLike
from ergmkit.network.network import Network
from ergmkit.sampling.options import Seed, seed_sequence


class Sample(ABC):
    """Part of a network, with what is known of how it was drawn. Pass it to `ergmkit.fit`."""

    @abstractmethod
    def estimate(self, model: ModelLike, **options: Any) -> Fit:
        """Fit with the estimator that suits the design: `ergmkit.fit`, without its warnings."""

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
    return replace(fit, estimate=fit.estimate.noting(*notes))
