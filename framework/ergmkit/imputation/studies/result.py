"""What a study found."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ergmkit.atomic import write_text
from ergmkit.checks import require_choice
from ergmkit.errors import DataError, listing
from ergmkit.imputation.hope.result import paired_differences, with_intervals
from ergmkit.imputation.hope.scores import ACCURACIES, MEASURES
from ergmkit.imputation.studies import figures
from ergmkit.imputation.studies.report import page
from ergmkit.model.model import Model

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_GROUPS = ["network", "model", "hide_rows"]


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """Tables by model use the least share of hidden rows, unless given another.

    Attributes:
        scores: HOPE's measures for each network, model or baseline, share and repeat.
        networks: The size, density and response of each.
        failures: The pieces that have no scores, and why.
        models: By name.
        settings: What was hidden, and how many draws were made.
    """

    scores: pd.DataFrame
    networks: pd.DataFrame
    failures: pd.DataFrame
    models: dict[str, Model]
    settings: dict[str, Any]

    def summary(self, level: float = 0.95) -> pd.DataFrame:
        """Every measure by network, model and share: mean, se, lower and upper."""
        return with_intervals(self._scored, _GROUPS, level)

    def differences(self, reference: str, level: float = 0.95) -> pd.DataFrame:
        """Like `summary`, for the others' scores less this model's or baseline's on each split."""
        return with_intervals(paired_differences(self._scored, reference), _GROUPS, level)

    def accuracy(self, measure: str = "overall", hide_rows: float | None = None) -> pd.DataFrame:
        """The mean of one measure: networks × models and baselines."""
        require_choice(measure, MEASURES, "measure")
        scores = self._scored
        share = scores["hide_rows"].min() if hide_rows is None else hide_rows
        require_choice(share, scores["hide_rows"].unique().tolist(), "hide_rows")
        chosen = scores[scores["hide_rows"] == share]
        means = chosen.pivot_table(measure, "network", "model", sort=False, dropna=False)
        baselines = [name for name in means.columns if name not in self.models]
        return means.reindex(index=self.networks.index, columns=[*self.models, *baselines])

    def by_missing(self, model: str | None = None) -> pd.DataFrame:
        """One model's accuracy (by default the last's) against the share of `missing_actors`.

        Those are the non-respondents and the respondents whose rows were hidden.
        """
        model = list(self.models)[-1] if model is None else model
        scores = self._scored
        require_choice(model, [*dict.fromkeys([*self.models, *scores["model"]])], "model")
        own = scores[scores["model"] == model]
        table = own.groupby(["network", "hide_rows"], sort=False)[ACCURACIES].mean().reset_index()
        sizes = self.networks.loc[table["network"]].reset_index()
        hidden = (table["hide_rows"] * sizes["complete_respondents"]).round()
        table.insert(2, "missing_actors", (sizes["nonrespondents"] + hidden) / sizes["nodes"])
        return table.set_index(["network", "hide_rows"])

    def regression(self, measure: str = "overall", hide_rows: float | None = None) -> pd.DataFrame:
        """For each model, least squares of the networks' mean scores on their size and density.

        Models that score the same on every network, or were scored on under four, are left out.
        """
        from scipy.special import stdtr

        predictors = pd.DataFrame(
            {"intercept": 1, "nodes / 1000": self.networks["nodes"] / 1000}
        ).assign(density=self.networks["density"])
        tables = {}
        for model, means in self.accuracy(measure, hide_rows)[list(self.models)].items():
            y, x = means.dropna().to_numpy(), predictors[means.notna()].to_numpy()
            if len(y) < 4 or np.linalg.matrix_rank(x) < 3 or np.ptp(y) < 1e-9:
                continue
            estimate = np.linalg.lstsq(x, y)[0]
            residual, df = np.sum((y - x @ estimate) ** 2), len(y) - 3
            se = np.sqrt(np.diag(np.linalg.inv(x.T @ x)) * residual / df)
            columns = {
                "estimate": estimate,
                "se": se,
                "p_value": 2 * stdtr(df, -abs(estimate / se)),
            }
            fit = {"r_squared": 1 - residual / (len(y) * y.var()), "networks": len(y)}
            tables[model] = pd.DataFrame(columns | fit, predictors.columns)
        if not tables:
            raise DataError(
                "A regression needs four networks that differ in size, density and score."
            )
        return pd.concat(tables, names=["model", "predictor"])

    def plot_models(self, hide_rows: float | None = None) -> Figure:
        """Accuracy on ties, nulls and overall, by model and network."""
        return figures.by_model(self, hide_rows)

    def plot_missing(self, model: str | None = None) -> Figure:
        """One model's accuracy (by default the last's) against the share of missing actors."""
        return figures.by_missing(self, model)

    def plot_size(self, model: str | None = None) -> Figure:
        """One model's overall accuracy against the networks' size and density."""
        model = list(self.models)[-1] if model is None else model
        require_choice(model, list(self.accuracy()), "model")
        return figures.by_size(self, model)

    def to_html(self, path: str | os.PathLike[str] | None = None, title: str = "HOPE study") -> str:
        """One self-contained page with every table and figure, written to `path` if given."""
        text = page(self, title)
        if path is not None:
            write_text(path, text)
        return text

    def __repr__(self) -> str:
        parts = [f"Study of {len(self.networks)} networks and {len(self.models)} models"]
        if len(self.scores):
            table = self.accuracy().to_string(float_format="{:.3f}".format, index_names=False)
            parts.append(f"Overall accuracy\n{table}")
            if not self.scores["converged"].all():
                parts.append("Some refits did not converge: see `scores`.")
        for (network, reason), pieces in self.failures.groupby(["network", "reason"], sort=False):
            parts.append(f"Failed: {network}, {listing(pieces['model'].unique())}. {reason}")
        return "\n\n".join(parts)

    @property
    def _scored(self) -> pd.DataFrame:
        if self.scores.empty:
            raise DataError(f"Every piece failed. The first: {self.failures['reason'].iloc[0]}")
        return self.scores
