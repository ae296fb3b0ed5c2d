"""Rubin's rules."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence, Sized
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from ergmkit.arrays import Floats
from ergmkit.checks import require_level
from ergmkit.errors import ModelError, listing
from ergmkit.estimation.result import Fit
from ergmkit.sampling.graphs import GraphSequence

if TYPE_CHECKING:
    import igraph


class _Analysed(NamedTuple):
    estimates: pd.Series
    variances: Floats
    df: float


def pool(
    imputed: Sequence[igraph.Graph],
    analysis: Callable[[igraph.Graph], Any],
    *,
    level: float = 0.95,
    df: float | None = None,
) -> pd.DataFrame:
    """Run an analysis on every imputed graph, and combine the results by Rubin's rules.

    Args:
        imputed: From `ergmkit.impute`.
        analysis: Takes an igraph graph. It may return a measure of that network (a number, a list
            with one for each node, a dict or a Series), or estimates with their sampling variance
            (a statsmodels result, an ergmkit `Fit`, or the tuple `(estimates, variances)`).
        level: Of the intervals.
        df: The degrees of freedom that a complete network would give. By default, a statsmodels
            result's if it uses the t distribution, or else infinite.

    Returns:
        One row for each quantity: estimate, se, lower, upper, df (Barnard and Rubin's), p_value,
        within, between and missing_information.
    """
    require_level(level)
    if df is not None and not df > 0:
        raise ModelError(f"`df` must be positive, not {df!r}.")
    if not callable(analysis):
        raise ModelError(f"`analysis` must be a function of an igraph graph, not {analysis!r}.")
    if not isinstance(imputed, Sized):
        raise ModelError(
            f"`pool` needs the result of `ergmkit.impute`, not {type(imputed).__name__}."
        )
    if len(imputed) < 2:
        raise ModelError("Rubin's rules need at least two imputations. Raise `draws`.")
    ids = imputed.net.ids if isinstance(imputed, GraphSequence) else None
    results = [_analysed(analysis(graph), ids) for graph in imputed]
    names = results[0].estimates.index
    orders = [_order(result.estimates.index, names, k) for k, result in enumerate(results, 1)]
    pairs = list(zip(results, orders, strict=True))
    estimates = np.array([result.estimates.to_numpy()[order] for result, order in pairs])
    variances = np.array([result.variances[order] for result, order in pairs])
    complete_df = min(result.df for result in results) if df is None else df
    return pd.DataFrame(rubin(estimates, variances, complete_df, level), names)


def rubin(
    estimates: Floats, variances: Floats, complete_df: float, level: float
) -> dict[str, Floats]:
    """From draws × quantities. A quantity that is undefined in any draw comes out NaN."""
    from scipy.special import stdtr, stdtrit

    m = len(estimates)
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = estimates[0] + (estimates - estimates[0]).mean(axis=0)  # exact for a constant
        within, between = variances.mean(axis=0), (estimates - estimates[0]).var(axis=0, ddof=1)
        total = within + (1 + 1 / m) * between
        share = np.where(total == 0, 0, (1 + 1 / m) * between / total)
        df = (m - 1) / share**2
        if math.isfinite(complete_df):
            observed_df = (complete_df + 1) / (complete_df + 3) * complete_df * (1 - share)
            df = np.where(within > 0, 1 / (1 / df + 1 / observed_df), df)
        se = np.sqrt(total)
        margin = stdtrit(np.minimum(df, 1e12), (1 + level) / 2) * se
        return {
            "estimate": mean,
            "se": se,
            "lower": mean - margin,
            "upper": mean + margin,
            "df": df,
            "p_value": 2 * stdtr(np.minimum(df, 1e12), -np.abs(mean / se)),
            "within": within,
            "between": between,
            "missing_information": share + (1 - share) * 2 / (df + 3) * (share > 0),
        }


def _analysed(result: Any, ids: pd.Index | None) -> _Analysed:
    if isinstance(result, Fit):
        return _Analysed(result.coef, result.se.to_numpy() ** 2, math.inf)
    if hasattr(result, "params") and hasattr(result, "bse"):
        df = float(result.df_resid) if getattr(result, "use_t", False) else math.inf
        return _Analysed(_named(result.params, None), np.asarray(result.bse, float) ** 2, df)
    if not isinstance(result, tuple) or len(result) != 2:
        estimates = _named(result, ids)
        return _Analysed(estimates, np.zeros(len(estimates)), math.inf)
    estimates, spread = _named(result[0], ids), result[1]
    if isinstance(spread, pd.DataFrame):
        spread = pd.Series(np.diag(spread), spread.index[: spread.shape[1]])
    variances = _named(np.diag(spread) if np.ndim(spread) == 2 else spread, ids)
    if isinstance(spread, Mapping | pd.Series) and set(variances.index) == set(estimates.index):
        variances = (
            variances if variances.index.equals(estimates.index) else variances[estimates.index]
        )
    if len(variances) != len(estimates) or (variances < 0).any():
        raise ModelError(
            "A tuple from the analysis means (estimates, variances), with one variance of at least "
            "0 for each estimate. Return several measures as a dict."
        )
    return _Analysed(estimates, variances.to_numpy(), math.inf)


def _named(values: Any, ids: pd.Index | None) -> pd.Series:
    try:
        if isinstance(values, Mapping | pd.Series):
            return pd.Series(values, dtype=float)
        if np.ndim(values) == 0:
            return pd.Series([float(values)], ["value"])
        per_node = ids is not None and len(values) == len(ids)
        return pd.Series(np.asarray(values, float), ids if per_node else None)
    except (TypeError, ValueError):
        raise ModelError(
            f"The analysis returned a {type(values).__name__} that cannot be pooled. Return a "
            "number, a list, dict or Series of numbers, a statsmodels result, a Fit, or "
            "(estimates, variances)."
        ) from None


def _order(names: pd.Index, first: pd.Index, draw: int) -> Any:
    """Where the first draw's quantities are among another's."""
    if names.equals(first):
        return slice(None)
    odd = first.symmetric_difference(names, sort=False)
    if len(odd) or not (names.is_unique and first.is_unique):
        raise ModelError(
            f"The analysis gave other quantities for draw {draw} than for draw 1 ({listing(odd)}). "
            "Return the same ones every time, with 0 or NaN for those that a draw lacks."
        )
    return names.get_indexer(first)
