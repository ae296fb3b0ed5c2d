"""Censuses that some nodes do not answer."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats
from ergmkit.checks import share
from ergmkit.designs.base import Design, Sample
from ergmkit.designs.selection import Bias, relative_chances
from ergmkit.errors import ModelError
from ergmkit.estimation.fit import fit_quietly
from ergmkit.estimation.result import Fit
from ergmkit.model.model import ModelLike
from ergmkit.network.dyads import DyadSet
from ergmkit.network.network import Network


@dataclass(frozen=True, eq=False, repr=False)
class PartialCensus(Sample):
    """`net` has every node, and is unknown wherever no respondent could report the tie."""

    net: Network
    nonrespondents: pd.Index

    def estimate(self, model: ModelLike, **options: Any) -> Fit:
        return fit_quietly(model, self.net, **options)

    def fit_naively(self, model: ModelLike, **options: Any) -> Fit:
        """Read every unknown dyad as no tie."""
        return fit_quietly(model, self.net.with_ties(self.net.ties), **options)

    def __repr__(self) -> str:
        return f"<Census of {self.net.n:,} nodes, {len(self.nonrespondents):,} not responding>"


@dataclass(frozen=True, repr=False)
class NonResponse(Design):
    """Each node fails to answer, independently of the others.

    A directed network loses the node's row. An undirected tie is seen if either node answers.

    Attributes:
        rate: The expected share of non-respondents.
        bias: Factors on the odds of not answering, such as `{"sex": {"M": 2}}`.
        degree: The change in the log-odds of not answering for each tie that the node has, in or
            out. Unless it is 0, non-response depends on unseen ties and every fit is biased.
    """

    rate: float
    bias: Bias = None
    degree: float = 0.0

    def __post_init__(self) -> None:
        share(self.rate, "rate")
        if not isinstance(self.degree, Real) or not np.isfinite(self.degree):
            raise ModelError(f"`degree` must be a number, such as -0.3, not {self.degree!r}.")

    def _draw(self, net: Network, rng: np.random.Generator) -> PartialCensus:
        degrees = np.bincount(net.ties.ravel(), minlength=net.n)
        tilt = np.log(relative_chances(net.nodes, self.bias)) + self.degree * degrees
        silent = rng.random(net.n) < _with_mean(tilt, self.rate)
        unseen = DyadSet.block(silent, None if net.directed else silent)
        return PartialCensus(net.hiding(unseen), net.ids[silent])


def _with_mean(log_odds: Floats, mean: float) -> Floats:
    """Probabilities with these log-odds, but for the shift that gives them this mean."""
    from scipy.optimize import brentq
    from scipy.special import expit, logit

    if not mean:
        return np.zeros(len(log_odds))
    low, high = logit(mean) - log_odds.max() - 1, logit(mean) - log_odds.min() + 1
    shift = brentq(lambda by: expit(log_odds + by).mean() - mean, low, high)
    probabilities: Floats = expit(log_odds + shift)
    return probabilities
