"""A fit in words and a table, for terminals and notebooks."""

from __future__ import annotations

import html
import math
import textwrap
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

if TYPE_CHECKING:
    from ergmkit.estimation.result import Fit

_TITLES = {
    "mle": "Monte Carlo maximum likelihood",
    "mple": "Maximum pseudo-likelihood",
    "penalized-mple": "Penalised maximum pseudo-likelihood",
    "robbins-monro": "Maximum likelihood by Robbins-Monro",
}


@dataclass(frozen=True, eq=False, repr=False)
class Summary:
    """`table` holds the numbers; `heading` and `footer` are the lines around it."""

    heading: tuple[str, ...]
    table: pd.DataFrame
    footer: tuple[str, ...]

    def __repr__(self) -> str:
        footer = (textwrap.fill(line, 100, subsequent_indent="  ") for line in self.footer)
        return "\n".join([*self.heading, "", self._cells().to_string(), "", *footer])

    def _repr_html_(self) -> str:
        heading, footer = ("<br>".join(map(html.escape, x)) for x in (self.heading, self.footer))
        return f"<div><p>{heading}</p>{self._cells().to_html(escape=True)}<p>{footer}</p></div>"

    def _cells(self) -> pd.DataFrame:
        cells = self.table.map(_number)
        cells["p"] = ["<0.0001" if p < 1e-4 else _number(round(p, 4)) for p in self.table["p"]]
        for column in cells.columns.intersection(["z", "t_ratio"]):
            cells[column] = ["" if math.isnan(x) else f"{x:.2f}" for x in self.table[column]]
        return cells


def _number(value: float) -> str:
    if math.isnan(value):
        return ""
    return f"{value:.3g}" if 0 < abs(value) < 1e-3 or abs(value) > 1e6 else f"{value:.4f}"


def summarize(fit: Fit) -> Summary:
    errors = np.where(fit.estimated, fit.se, np.nan)
    z = fit.estimate.theta / np.where(errors > 0, errors, np.nan)
    columns = {"coef": fit.estimate.theta, "se": errors, "z": z}
    columns["p"] = np.array([math.erfc(abs(value) / math.sqrt(2)) for value in z])
    if fit.sample is not None:
        columns["t_ratio"] = np.full(len(z), np.nan)
        columns["t_ratio"][fit.estimated] = fit.estimate.t_ratios
    title = "Exact maximum likelihood" if fit.exact else _TITLES.get(fit.method, fit.method)
    heading = (title, repr(fit.model), _data(fit))
    footer = (_convergence(fit), f"Standard errors: {fit.errors}.", *_likelihood(fit), *fit.notes)
    return Summary(heading, pd.DataFrame(columns, list(fit.names)), footer)


def _data(fit: Fit) -> str:
    net = fit.net
    if fit.target is not None:
        return f"{net.n:,} nodes, fitted to target statistics"
    unknown = net.count(net.unknown)
    return f"{net.n:,} nodes, {len(net.ties):,} ties" + f", {unknown:,} unknown dyads" * (
        unknown > 0
    )


def _likelihood(fit: Fit) -> list[str]:
    """A likelihood that needs simulation is shown only once it has been asked for."""
    if fit.pseudo_loglik is not None and not fit.exact:
        return [f"Log pseudo-likelihood {fit.pseudo_loglik:.2f}."]
    if fit.target is not None or not (fit.exact or "likelihood" in vars(fit)):
        return []
    kind = "Log-likelihood" if fit.likelihood.absolute else "Relative log-likelihood"
    error = f" (Monte Carlo error {fit.loglik_se:.2f})" if fit.loglik_se else ""
    return [f"{kind} {fit.loglik:.2f}{error}, AIC {fit.aic:.1f}, BIC {fit.bic:.1f}."]


def _convergence(fit: Fit) -> str:
    verdict = "Converged" if fit.converged else "NOT CONVERGED"
    if fit.sample is None:
        return f"{verdict}."
    largest = np.abs(fit.estimate.t_ratios).max(initial=0)
    return f"{verdict}: largest |t-ratio| {largest:.3f}, tconv.max {fit.tconv_max:.3f}."
