"""Results as the tables and JSON objects that the commands give out."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pandas as pd

if TYPE_CHECKING:
    import ergmkit as ek


def coefficients(fit: ek.Fit) -> pd.DataFrame:
    table = fit.summary().table.reindex(columns=["coef", "se", "z", "p", "t_ratio"])
    return table.rename_axis("term").reset_index()


def network(net: ek.Network) -> dict[str, Any]:
    return {"nodes": net.n, "ties": len(net.ties), "unknown_dyads": net.count(net.unknown)}


def _model(model: ek.Model) -> dict[str, Any]:
    return {"model": repr(model.terms), "constraints": repr(model.constraints)}


def fit(result: ek.Fit) -> dict[str, Any]:
    return {
        **_model(result.model),
        **network(result.net),
        "method": result.method,
        "seed": result.seed,
        "converged": result.converged,
        "tconv_max": result.tconv_max,
        "coefficients": coefficients(result),
        "notes": result.notes,
    }


def imputation(result: ek.Imputation) -> dict[str, Any]:
    return {
        **_model(result.model),
        **network(result.net),
        "seed": result.seed,
        "draws": len(result),
        "imputed_ties": [len(ties) for ties in result.drawn_ties],
    }


def hope(result: ek.Hope) -> dict[str, Any]:
    return {
        "models": {name: _model(model) for name, model in result.models.items()},
        **network(result.net),
        "seed": result.seed,
        "converged": result.refits["converged"].all(),
        "summary": result.summary().reset_index(),
    }
