"""Saved results, read back. `ergmkit.storage.saving` writes the same fields."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.atomic import PathLike
from ergmkit.errors import DataError, ErgmError, PluginError
from ergmkit.estimation.likelihood.paths import Likelihood
from ergmkit.estimation.problem import Estimate, Sample
from ergmkit.estimation.result import Fit
from ergmkit.imputation.hope.result import Hope
from ergmkit.imputation.result import Imputation
from ergmkit.network.network import Network
from ergmkit.storage.archive import Record, opened
from ergmkit.storage.models import ModelReader, require_unchanged
from ergmkit.storage.networks import read_graphs, read_network, read_ties


def load(
    path: PathLike, *, variables: Mapping[str, Any] | None = None, check_model: bool = True
) -> Fit | Imputation | Hope:
    """Read what a result's `save` wrote. Nothing in the file is run as code.

    Args:
        path: The file.
        variables: By name, what the file cannot hold: terms and constraints from a script, unless
            they are defined already, and functions that were their arguments.
        check_model: Require the model's terms to be available and to compute what they did. Pass
            False to read the numbers without them.
    """
    with opened(path) as unpacker:
        saved, source = unpacker.document, ModelReader(unpacker, variables or {})
        if (reader := _READERS.get(saved["kind"])) is None:
            raise DataError(f"{path} holds a {saved['kind']!r}. Upgrade ergmkit to read it.")
        result = reader(source, saved, read_network(source, saved["network"]))
        if isinstance(result, Hope):
            models = [(result.models[name], record) for name, record in saved["models"].items()]
        else:
            models = [(result.model, saved["model"])]
        checks = [
            (model, record["check"]["names"], source.array(record["check"]["values"], None))
            for model, record in models
        ]
    if check_model:
        try:
            if source.lacking:
                raise PluginError(" ".join(source.lacking))
            for model, names, values in checks:
                require_unchanged(model, result.net, names, values)
        except ErgmError as error:
            hint = "To read the numbers alone, pass check_model=False to `load`."
            raise PluginError(f"{path}: {error} {hint}") from error
    return result


def _numbers(source: ModelReader, saved: list[Any], size: int) -> Floats:
    return np.array(source.value(saved), float).reshape(size)


def _fit(source: ModelReader, saved: Record, net: Network) -> Fit:
    size, width = len(saved["names"]), len(saved["model"]["check"]["names"])
    theta = _numbers(source, saved["coefficients"], size)
    estimated, offset = (
        np.array(saved[key], bool).reshape(size) for key in ("estimated", "offset")
    )
    free = int(estimated.sum())
    estimate = Estimate(
        theta=theta,
        covariance=source.array(saved["covariance"], free, free),
        mc_covariance=source.array(saved["mc_covariance"], free, free),
        t_ratios=_numbers(source, saved["t_ratios"], free),
        tconv_max=float(source.value(saved["tconv_max"])),
        converged=saved["converged"],
        notes=tuple(saved["notes"]),
        sample=saved["sample"] and _sample(source, saved["sample"], size, width, net.n),
    )
    fit = Fit(
        model=source.model(saved["model"]),
        net=net,
        estimate=estimate,
        method=saved["method"],
        seed=saved["seed"],
        names=tuple(saved["names"]),
        fixed=np.where(estimated, np.nan, theta),
        is_offset=offset,
        pseudo_loglik=source.value(saved["pseudo_loglik"]),
        exact=saved["exact"],
        errors=saved["errors"],
        target=saved["target"] and source.array(saved["target"], width),
        start_ties=saved["start_ties"] and read_ties(source, saved["start_ties"], net.n),
        survey={name: source.array(part, None, None) for name, part in saved["survey"].items()},
    )
    if found := saved["loglik"]:
        value, se = source.value([found["value"], found["se"]])
        vars(fit).update(likelihood=Likelihood(value, se, found["absolute"]), n_obs=found["n_obs"])
    return fit


def _sample(source: ModelReader, saved: Record, size: int, width: int, n: int) -> Sample:
    return Sample(
        theta=_numbers(source, saved["coefficients"], size),
        free=source.array(saved["free"], None, None, width),
        conditional=source.array(saved["conditional"], None, None, width),
        sweeps=saved["sweeps"],
        free_ties=read_graphs(source, saved["free_ends"], n),
        conditional_ties=read_graphs(source, saved["conditional_ends"], n),
    )


def _imputation(source: ModelReader, saved: Record, net: Network) -> Imputation:
    return Imputation(
        net=net,
        common_ties=net.ties,
        drawn_ties=read_graphs(source, saved["draws"], net.n),
        model=source.model(saved["model"]),
        coefficients=source.table(saved["coefficients"]),
        mixing=source.series(saved["mixing"]),
        sweeps=saved["sweeps"],
        seed=saved["seed"],
    )


def _hope(source: ModelReader, saved: Record, net: Network) -> Hope:
    return Hope(
        scores=source.table(saved["scores"]),
        predictions=source.table(saved["predictions"]),
        refits=source.table(saved["refits"]),
        models={name: source.model(model) for name, model in saved["models"].items()},
        net=net,
        seed=saved["seed"],
        options={name: source.value(value) for name, value in saved["options"].items()},
    )


_READERS: dict[str, Callable[[ModelReader, Record, Network], Fit | Imputation | Hope]] = {
    "fit": _fit,
    "imputation": _imputation,
    "hope": _hope,
}
