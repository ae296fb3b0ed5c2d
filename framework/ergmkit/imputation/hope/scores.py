"""How well probabilities predict the hidden dyads, and the two rules that people use instead."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.imputation.hope.splits import Split, has_ties
from ergmkit.network.network import Network

ACCURACIES = ["ties", "nulls", "overall"]
LOSSES = ["brier", "log_score", "degree_error"]
MEASURES = [*ACCURACIES, "brier", "log_score", "auc", "degree_error"]
BASELINES = ABSENT, RECIPROCATE = "unknown as absent", "reciprocate"
_LEAST_PROBABILITY = 1e-6  # keeps the log score of a certain, wrong guess finite


@dataclass(frozen=True, eq=False)
class Prediction:
    """For each scored cell the chance that an imputation has it, and the ties of some draws."""

    probabilities: Floats
    draws: list[Ints]


def baselines(hidden: Network, split: Split) -> dict[str, Prediction]:
    found = {ABSENT: Prediction(np.zeros(len(split.cells)), [hidden.ties[:0]])}
    if hidden.directed:
        named_back = has_ties(hidden, split.cells[:, ::-1])
        found[RECIPROCATE] = Prediction(named_back.astype(float), [hidden.ties[:, ::-1]])
    return found


def measure(net: Network, split: Split, prediction: Prediction) -> dict[str, float]:
    """`net` is the network before hiding. A measure that has no cells to go on is NaN."""
    truth, p = split.truth, prediction.probabilities
    right = np.where(truth, p, 1 - p)
    return {
        "ties": _mean(right[truth]),
        "nulls": _mean(right[~truth]),
        "overall": _mean(right),
        "brier": _mean((1 - right) ** 2),
        "log_score": _mean(-np.log(np.maximum(right, _LEAST_PROBABILITY))),
        "auc": _area_under_curve(p, truth),
        "degree_error": _degree_error(net, split, prediction.draws),
    }


def _mean(values: Floats) -> float:
    return float(values.mean()) if len(values) else np.nan


def _area_under_curve(p: Floats, truth: Bools) -> float:
    ties, nulls = int(truth.sum()), int((~truth).sum())
    if not ties or not nulls:
        return np.nan
    ranks = pd.Series(p).rank().to_numpy()
    return float((ranks[truth].sum() - ties * (ties + 1) / 2) / (ties * nulls))


def _degree_error(net: Network, split: Split, draws: list[Ints]) -> float:
    """A draw's mean absolute error in the (out-)degrees of the nodes with hidden cells."""

    def degrees(ties: Ints) -> Ints:
        ties = ties[split.hidden.contains(ties[:, 0], ties[:, 1])]
        return np.bincount(ties[:, 0] if net.directed else ties.ravel(), minlength=net.n)

    true, senders = degrees(net.ties), np.count_nonzero(split.hidden.row_sizes())
    return float(np.mean([np.abs(degrees(ties) - true).sum() for ties in draws]) / senders)
