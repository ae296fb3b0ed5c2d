"""Information criteria and likelihood-ratio tests."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats
from ergmkit.core.chain import Chain
from ergmkit.core.plan import Plan
from ergmkit.errors import ModelError
from ergmkit.estimation.likelihood.absolute import gain
from ergmkit.estimation.likelihood.paths import Likelihood
from ergmkit.estimation.newton import Local, ascend
from ergmkit.estimation.problem import Problem
from ergmkit.estimation.result import Fit
from ergmkit.estimation.rows import Table, sampled_table
from ergmkit.estimation.sameness import same_observations, same_space
from ergmkit.model.binding import bind

_TEST = ["against", "lr_statistic", "lr_se", "lr_df", "p"]


def compare(*fits: Fit | Sequence[Fit] | Mapping[str, Fit]) -> pd.DataFrame:
    """One row for each fit: `df`, `loglik`, `loglik_se`, `aic` and `bic`, and a test if nested.

    `delta_aic` is the excess over the best fit. Like the tests, it is measured directly between
    two fits, so its Monte Carlo error `delta_se` is far smaller than that of their own `aic`.

    Each fit is tested against the largest of the others that is a special case of it. That one is
    named in `against`; `lr_statistic` is twice the gain in log-likelihood, `lr_se` its Monte Carlo
    error, and `p` comes from the chi-squared distribution with `lr_df` degrees of freedom.

    Args:
        fits: Converged maximum likelihood fits to the same data under the same constraints: one
            after another, in a list, or in a dict that names them.
    """
    named = _named(fits)
    _require_comparable(named)
    rows, best, measured = {}, min(named.values(), key=lambda fit: fit.aic), cache(gain)
    for name, fit in named.items():
        row: dict[str, object] = {
            key: getattr(fit, key) for key in ("df", "loglik", "loglik_se", "aic", "bic")
        }
        behind = measured(fit, best)
        row |= {"delta_aic": 2 * (fit.df - best.df + behind.value), "delta_se": 2 * behind.se}
        smaller = sorted((k for k in named if named[k].df < fit.df), key=lambda k: -named[k].df)
        if (null := next((k for k in smaller if _is_nested(named[k], fit)), None)) is not None:
            test = _test(measured(named[null], fit), fit.df - named[null].df)
            row |= zip(_TEST, (null, *test), strict=True)
        rows[name] = dict.fromkeys([*row, *_TEST], math.nan) | row
    table = pd.DataFrame.from_dict(rows, orient="index")
    return table.assign(delta_aic=table["delta_aic"] - table["delta_aic"].min())


def _named(given: Sequence[object]) -> dict[str, Fit]:
    fits = given[0] if len(given) == 1 and isinstance(given[0], list | tuple | Mapping) else given
    if not isinstance(fits, Mapping):
        fits = {f"Model {k}": fit for k, fit in enumerate(fits, 1)}
    if len(fits) < 2 or not all(isinstance(fit, Fit) for fit in fits.values()):
        raise ModelError("`compare` takes two or more results of `ergmkit.fit`.")
    return dict(fits)


def _require_comparable(named: Mapping[str, Fit]) -> None:
    first_name, first = next(iter(named.items()))
    design = bind(first.model, first.net).design
    for name, fit in named.items():
        if fit.target is not None:
            raise ModelError(f"{name} was fitted to target statistics, so it has no likelihood.")
        if not same_observations(first.net, fit.net):
            raise ModelError(
                f"{first_name} and {name} were fitted to different data (nodes, ties or unknown "
                "dyads), so their likelihoods cannot be compared. Fit both to one network."
            )
        if not same_space(design, bind(fit.model, fit.net).design):
            raise ModelError(
                f"{first_name} and {name} have different constraints, and so different sample "
                "spaces: their likelihoods cannot be compared. Give both the same constraints."
            )
        if fit.method.endswith("mple") and not fit.exact:
            raise ModelError(
                f"{name} maximises a pseudo-likelihood, for which these criteria and tests do not "
                "hold. Fit it with method='mle'."
            )
        if not fit.converged:
            raise ModelError(f"{name} has not converged. Pass it to `fit` as `init` to continue.")


def _test(ratio: Likelihood, df: int) -> tuple[float, float, int, float]:
    from scipy.special import chdtrc

    statistic = max(2 * ratio.value, 0)  # only Monte Carlo error can make it negative
    return statistic, 2 * ratio.se, df, float(chdtrc(df, statistic))


def _is_nested(small: Fit, large: Fit) -> bool:
    """Whether the large model can match every log odds of the small one at random coefficients.

    Names would not do: `nodematch` is a special case of `nodemix`, and a fixed decay of a free one.
    """
    inner, outer = (
        Problem(bind(fit.model, fit.net), np.where(fit.is_offset, fit.fixed, np.nan))
        for fit in (small, large)
    )
    terms, width = inner.bound.terms + outer.bound.terms, len(inner.bound.stat_names)
    (rows,) = sampled_table(Chain(Plan(terms, large.net, outer.bound.design)))
    mine, theirs = np.hsplit(rows.changes, [width])
    table = Table([rows], rows.changes.shape[1])
    scale = 1 / np.abs(mine @ inner.jacobian(inner.origin + 1)).max(axis=0).clip(1e-9)
    theta = inner.moved(inner.origin, np.random.default_rng(0).uniform(0.5, 1, len(scale)) * scale)

    def misfit(problem: Problem, at: Floats) -> Local:
        eta = table.finite(np.r_[-inner.bound.eta(theta), outer.bound.eta(at)])
        residual, x = rows.changes @ eta, theirs @ problem.jacobian(at)
        return Local(-float(residual @ residual) / 2, -residual @ x, x.T @ x)

    at = outer.origin
    for problem in (outer.linear, outer):
        units = np.abs(theirs @ problem.jacobian(at)).max(axis=0, initial=0).clip(1e-9)
        at = ascend(problem, lambda x, p=problem: misfit(p, x), at, units, enough=1e-18).theta  # type: ignore[misc]
    return -misfit(outer, at).value < 1e-12 * len(rows.count)
