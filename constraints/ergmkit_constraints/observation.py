"""The observation as a constraint, exact or noisy."""

from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from ergmkit.plugin import (
    Floats,
    ModelError,
    Network,
    Space,
    as_terms,
    define_constraint,
    dyadic_covariate,
)


@define_constraint(examples=("observed",))
def observed(net: Network) -> Space:
    """Only unknown dyads may change, and counts of unidentified ties must hold.

    `fit` and `impute` apply this by themselves; name it to `simulate` completions of the data.
    """
    return Space.completions(net)


@define_constraint(examples=("dyadnoise(0.1, 0.3)",))
def dyadnoise(net: Network, p01: Any, p10: Any) -> Space:
    """Any dyad may have been misreported, with known probabilities.

    A non-tie is reported as a tie with probability `p01`, and a tie as a non-tie with `p10`. Each
    is a number, a matrix or the name of a covariate. `simulate` then draws true networks given the
    reports, and `fit` maximises the likelihood of the reports.
    """
    if net.counts:
        raise ModelError("Counts of unidentified ties cannot be noisy. Mark those dyads unknown.")
    false, lost = _rates(net, p01, "p01"), _rates(net, p10, "p10")
    if_named, if_not = np.log((1 - lost) / false), np.log(lost / (1 - false))
    if np.ndim(if_named) == 0 and not net.unknown:  # without an n × n table
        parts = as_terms("edges + edgecov(x)", {"x": net}).bind(net)
        return Space(
            is_observation=True,
            log_weights=((parts[0], float(if_not)), (parts[1], float(if_named - if_not))),
        )
    known = (net.dyads - net.unknown).contains(np.arange(net.n)[:, None], np.arange(net.n))
    named = dyadic_covariate(net, net.with_ties(net.ties)).cells.toarray() == 1
    table = known * np.where(named, if_named, if_not)
    (term,) = as_terms("edgecov(x)", {"x": table}).bind(net)
    return Space(is_observation=True, log_weights=((replace(term, notable=net.ties), 1.0),))


def _rates(net: Network, given: Any, name: str) -> Floats:
    if isinstance(given, Real):
        rates = np.array(float(given))
    else:
        cells = dyadic_covariate(net, given, name=name).cells
        is_dyad = net.dyads.contains(np.arange(net.n)[:, None], np.arange(net.n))
        rates = np.where(is_dyad, cells if isinstance(cells, np.ndarray) else cells.toarray(), 0.5)
    if not ((rates > 0) & (rates < 1)).all():
        raise ModelError(f"`{name}` must lie strictly between 0 and 1. For 0, use 1e-9 or so.")
    return rates
