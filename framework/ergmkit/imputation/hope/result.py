"""Held-out scores, with intervals over the repeats."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ergmkit.checks import require_level
from ergmkit.errors import ModelError, listing
from ergmkit.imputation.hope.scores import ACCURACIES, BASELINES, MEASURES
from ergmkit.model.model import Model
from ergmkit.network.network import Network

SETTING = ["model", "hide_rows"]


def with_intervals(scores: pd.DataFrame, by: list[str], level: float = 0.95) -> pd.DataFrame:
    """For each group and measure, the mean over repeats with its standard error and t interval."""
    from scipy.special import stdtrit

    require_level(level)
    values = scores.set_index(by)[MEASURES].rename_axis(columns="measure").stack(future_stack=True)
    groups = values.groupby([*by, "measure"], sort=False)
    table = pd.DataFrame({"mean": groups.mean(), "se": groups.sem()})
    margin = stdtrit(groups.count().to_numpy(float) - 1, (1 + level) / 2) * table["se"]
    return table.assign(lower=table["mean"] - margin, upper=table["mean"] + margin)


def paired_differences(scores: pd.DataFrame, reference: str) -> pd.DataFrame:
    """Every other model's scores less the reference's on the same split."""
    if not (is_reference := scores["model"] == reference).any():
        raise ModelError(f"No model is named {reference!r}: {listing(scores['model'].unique())}.")
    split = [name for name in ("network", "hide_rows", "repeat") if name in scores]
    others = scores[~is_reference]
    base = others[split].merge(scores[is_reference], "left", split)
    return others.assign(**{name: others[name] - base[name].to_numpy() for name in MEASURES})


def interval_text(table: pd.DataFrame) -> pd.DataFrame:
    """`with_intervals` as "mean ± margin", with a column for each measure."""
    texts = [
        f"{mean:.3f}" + ("" if np.isnan(upper) else f" ± {upper - mean:.3f}")
        for mean, upper in zip(table["mean"], table["upper"], strict=True)
    ]
    rows = table.droplevel("measure").index.unique()
    return pd.DataFrame(np.reshape(texts, (len(rows), len(MEASURES))), rows, MEASURES)


@dataclass(frozen=True, eq=False, repr=False)
class Hope:
    """Each table has the columns model, hide_rows and repeat.

    Attributes:
        scores: The measures of each split, for the models and the baselines.
        predictions: Each scored cell: source, target, whether it is a tie, and its probability.
        refits: The estimate of each term after hiding, whether it was reached from the full fit's
            sample, and whether it converged.
        seed: Repeats this run, also if none was given.
        options: The other arguments of `hope` that the scores depend on.
    """

    scores: pd.DataFrame
    predictions: pd.DataFrame
    refits: pd.DataFrame
    models: Mapping[str, Model]
    net: Network
    seed: int
    options: Mapping[str, Any]

    @property
    def accuracy(self) -> pd.Series | pd.DataFrame:
        """The share of hidden ties, nulls and all cells that an imputation gets right.

        A Series; or, for several models or shares of hidden rows, a table with a row for each.
        """
        models = self.scores[~self.scores["model"].isin(BASELINES)]
        table = models.groupby(self._varying(models), sort=False)[ACCURACIES].mean()
        return table.iloc[0].rename("accuracy") if len(table) == 1 else table

    def summary(self, level: float = 0.95) -> pd.DataFrame:
        """Every measure of every model and baseline: mean, se, lower and upper."""
        return with_intervals(self.scores, self._varying(self.scores), level)

    def differences(self, reference: str, level: float = 0.95) -> pd.DataFrame:
        """Like `summary`, for the others' scores less this model's or baseline's on each split."""
        differences = paired_differences(self.scores, reference)
        return with_intervals(differences, self._varying(self.scores), level)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write this, with its models and network, to one file that `ergmkit.load` reads."""
        from ergmkit.storage.saving import save_hope

        save_hope(self, path)

    def __repr__(self) -> str:
        return f"{self._title}\n{interval_text(self.summary()).to_string()}"

    def _repr_html_(self) -> str:
        return f"<p>{self._title}</p>{interval_text(self.summary()).to_html()}"

    @property
    def _title(self) -> str:
        title = f"HOPE: means and 95% margins over {self.scores['repeat'].nunique()} splits"
        return title if self.refits["converged"].all() else f"{title}; some refits did not converge"

    @staticmethod
    def _varying(scores: pd.DataFrame) -> list[str]:
        return SETTING if scores["hide_rows"].nunique() > 1 else ["model"]
