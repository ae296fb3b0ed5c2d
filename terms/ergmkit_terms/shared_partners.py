"""Shared-partner terms."""

import numpy as np

from ergmkit.plugin import BoundTerm, Network, define_term
from ergmkit_terms import LIBRARY

_OUT, _IN, _BOTH = 1, 2, 3
_LEGS = {
    "OTP": (_OUT, _IN),
    "ITP": (_IN, _OUT),
    "RTP": (_BOTH, _BOTH),
    "OSP": (_OUT, _OUT),
    "ISP": (_IN, _IN),
}


@define_term(examples=("gwesp(0.5)",))
def gwesp(net: Network, decay: float, fixed: bool = True, type: str = "OTP") -> BoundTerm:
    """Geometrically weighted edgewise shared partners."""
    first, second = _LEGS[type] if net.directed else (_BOTH, _BOTH)
    weight = np.r_[0, np.cumsum((-np.expm1(-decay)) ** np.arange(net.n))]
    kernel = LIBRARY.kernel(
        "shared_partners",
        first_leg=first,
        second_leg=second,
        tied=1,
        untied=0,
        size=len(weight),
        is_histogram=False,
        weight=weight,
        stat_of=[],
    )
    return BoundTerm((f"gwesp{f'.{type}' * net.directed}.fixed.{decay:g}",), kernel)
