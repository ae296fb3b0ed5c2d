"""The fields of each kind of result. `ergmkit.loading` reads them back."""

from __future__ import annotations

import platform
from importlib.metadata import version
from typing import TYPE_CHECKING

import numpy as np

from ergmkit.atomic import PathLike
from ergmkit.storage.archive import Record
from ergmkit.storage.models import ModelWriter
from ergmkit.storage.networks import graphs_record, network_record

if TYPE_CHECKING:
    from ergmkit.estimation.problem import Sample
    from ergmkit.estimation.result import Fit
    from ergmkit.imputation.hope.result import Hope
    from ergmkit.imputation.result import Imputation


def save_fit(fit: Fit, path: PathLike) -> None:
    out, estimate = ModelWriter(), fit.estimate
    fields = {
        "model": out.model(fit.model, fit.net),
        "method": fit.method,
        "exact": bool(fit.exact),
        "errors": fit.errors,
        "names": list(fit.names),
        "coefficients": out.values(estimate.theta),
        "estimated": fit.estimated.tolist(),
        "offset": fit.is_offset.tolist(),
        "covariance": out.array(estimate.covariance, float),
        "mc_covariance": out.array(estimate.mc_covariance, float),
        "t_ratios": out.values(estimate.t_ratios),
        "tconv_max": out.value(fit.tconv_max),
        "converged": fit.converged,
        "notes": list(fit.notes),
        "target": None if fit.target is None else out.array(fit.target, float),
        "start_ties": None if fit.start_ties is None else out.array(fit.start_ties, np.int32),
        "survey": {name: out.array(values, float) for name, values in fit.survey.items()},
        "pseudo_loglik": out.value(fit.pseudo_loglik),
        "loglik": _likelihood(out, fit),
        "sample": None if fit.sample is None else _sample(out, fit.sample),
    }
    _write(out, path, "fit", fit, fields)


def _likelihood(out: ModelWriter, fit: Fit) -> Record | None:
    """One that needs simulation is saved only if it has been computed."""
    if "likelihood" not in vars(fit) and not (fit.exact and fit.target is None):
        return None
    value, se = out.values([fit.likelihood.value, fit.likelihood.se])
    return {"value": value, "se": se, "absolute": bool(fit.likelihood.absolute), "n_obs": fit.n_obs}


def _sample(out: ModelWriter, sample: Sample) -> Record:
    return {
        "coefficients": out.values(sample.theta),
        "sweeps": out.value(sample.sweeps),
        "free": out.array(sample.free, float),
        "conditional": out.array(sample.conditional, float),
        "free_ends": graphs_record(out, sample.free_ties),
        "conditional_ends": graphs_record(out, sample.conditional_ties),
    }


def save_imputation(imputation: Imputation, path: PathLike) -> None:
    out = ModelWriter()
    fields = {
        "model": out.model(imputation.model, imputation.net),
        "draws": graphs_record(out, imputation.drawn_ties),
        "coefficients": out.table(imputation.coefficients),
        "mixing": out.series(imputation.mixing),
        "sweeps": out.value(imputation.sweeps),
    }
    _write(out, path, "imputation", imputation, fields)


def save_hope(hope: Hope, path: PathLike) -> None:
    out = ModelWriter()
    fields = {
        "models": {name: out.model(model, hope.net) for name, model in hope.models.items()},
        "options": {name: out.value(value) for name, value in hope.options.items()},
        "scores": out.table(hope.scores),
        "predictions": out.table(hope.predictions),
        "refits": out.table(hope.refits),
    }
    _write(out, path, "hope", hope, fields)


def _write(
    out: ModelWriter, path: PathLike, kind: str, result: Fit | Imputation | Hope, fields: Record
) -> None:
    packages = {name: version(name) for name in ("ergmkit", "numpy", "pandas")}
    document = {
        "kind": kind,
        "packages": packages | {"python": platform.python_version()},
        "plugins": out.plugins,
        "seed": int(result.seed),
        **fields,
        "network": network_record(out, result.net),
    }
    out.write(path, document)
