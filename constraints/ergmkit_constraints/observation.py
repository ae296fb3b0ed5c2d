"""The observation as a constraint."""

from typing import Any

import numpy as np

from ergmkit.plugin import ModelError, Network, Space, define_constraint


@define_constraint(examples=("observed",))
def observed(net: Network) -> Space:
    """Only unknown dyads may change, and counts of unidentified ties must hold.

    `fit` and `impute` apply this by themselves; name it to `simulate` completions of the data.
    """
    return Space.completions(net)


@define_constraint()
def dyadnoise(net: Network, p01: Any, p10: Any) -> Space:
    """Not supported: it rules no graph out, but says that any dyad may have been misreported.

    Estimation and imputation here take known dyads as true. The error gives the offset that
    simulates the true network from one with false ties at the rate `p01` and lost ones at `p10`.
    """
    weights = "c((a + b) / 2, (b - a) / 2), a = log((1 - p10) / p01), b = log(p10 / (1 - p01))"
    if all(isinstance(p, float) and 0 < p < 1 for p in (p01, p10)):
        tie, gap = np.log([(1 - p10) / p01, p10 / (1 - p01)])
        weights = f"c({(tie + gap) / 2:.8g}, {(gap - tie) / 2:.8g})"
    raise ModelError(
        "ergmkit takes known dyads as true, so it cannot fit under noise. Mark doubtful dyads as "
        "unknown. To simulate the true network given this one, add to the terms "
        f"Offset(~edges + hamming, {weights})."
    )
