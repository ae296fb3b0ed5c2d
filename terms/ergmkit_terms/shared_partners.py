"""Shared partners of ties, of non-ties and of all pairs."""

from dataclasses import dataclass, replace

import numpy as np

from ergmkit.plugin import BoundTerm, Floats, Ints, Network, define_term, label
from ergmkit_terms import LIBRARY
from ergmkit_terms.arguments import WholeNumbers, choice, distinct_numbers
from ergmkit_terms.geometric import (
    CUTOFF,
    curved,
    fixed_if_given,
    fixed_value,
    gains,
    geometric_curve,
)
from ergmkit_terms.sides import BOTH, IN, OUT

# How a partner stands to the first and to the second node of a pair.
_LEGS = {
    "OTP": (OUT, IN),
    "ITP": (IN, OUT),
    "RTP": (BOTH, BOTH),
    "OSP": (OUT, OUT),
    "ISP": (IN, IN),
}


@dataclass(frozen=True)
class Pairs:
    """The pairs whose partners a term counts. None has more than `most`."""

    stem: str
    most: int
    count: int  # on the graph without ties
    tied: bool = True
    untied: bool = True
    legs: tuple[int, int] = (BOTH, BOTH)

    def term(
        self, names: tuple[str, ...], weight: Floats | None = None, stat_of: Ints | None = None
    ) -> BoundTerm:
        """By number of partners, a pair's weight or statistic; the last stands for any more."""
        table = stat_of if weight is None else weight
        assert table is not None
        kernel = LIBRARY.kernel(
            "shared_partners",
            first_leg=self.legs[0],
            second_leg=self.legs[1],
            tied=self.tied,
            untied=self.untied,
            size=len(table),
            is_histogram=weight is None,
            weight=[] if weight is None else weight,
            stat_of=[] if stat_of is None else stat_of,
        )
        counts_lone_ties = table[0] != 0 if weight is not None else table[0] >= 0
        return BoundTerm(names, kernel.local(not (self.untied or counts_lone_ties)))

    def histogram(self, d: WholeNumbers) -> BoundTerm:
        wanted = distinct_numbers("d", d).tolist()
        possible = {int(count): k for k, count in enumerate(wanted) if count <= self.most}
        stat_of = np.full(max(possible, default=0) + 2, -1)
        stat_of[list(possible)] = list(possible.values())
        term = self.term(tuple(f"{self.stem}{k:.0f}" for k in wanted), stat_of=stat_of)
        if 0 not in possible:
            return term
        return replace(term, empty=[float(self.count) * (k == 0) for k in wanted])

    def geometric(self, decay: float | None, fixed: bool | None, cutoff: int) -> BoundTerm:
        if (value := fixed_value("decay", decay, fixed)) is not None:
            weight = np.concatenate([[0.0], gains(value, self.most)[:-1].cumsum()])
            return self.term((f"gw{self.stem}.fixed.{label(value)}",), weight)
        return curved(
            self.stem,
            lambda names: self.term(names, stat_of=np.arange(-1, len(names) + 1)),
            self.most,
            cutoff,
            geometric_curve(f"gw{self.stem}", decay),
        )


def pairs(net: Network, kind: str, type: str) -> Pairs:
    """The pairs of "esp", "nsp" or "dsp": ties, non-ties or both."""
    legs = choice("type", type.upper() if isinstance(type, str) else type, _LEGS)
    return Pairs(
        stem=f"{kind}.{type.upper()}" if net.directed else kind,
        most=max(net.n - 2, 0),
        count=0 if kind == "esp" else net.n * (net.n - 1) // (1 if net.directed else 2),
        tied=kind != "nsp",
        untied=kind != "esp",
        legs=legs if net.directed else (BOTH, BOTH),
    )


@define_term(examples=("esp(0:2)", 'esp(1:2, type="RTP")'))
def esp(net: Network, d: WholeNumbers, type: str = "OTP") -> BoundTerm:
    """For each number in `d`, the ties with just that many shared partners.

    In a directed network, pairs are ordered and `type` says who is a partner k of (i, j): "OTP"
    i → k → j, "ITP" j → k → i, "RTP" i ↔ k ↔ j, "OSP" i → k ← j, or "ISP" i ← k → j.

    Formula: Σ y_ij [s_ij = d]
    """
    return pairs(net, "esp", type).histogram(d)


@define_term(
    examples=("gwesp(0.5)", 'gwesp(0.5, type="OSP")', "gwesp(fixed=FALSE)"), implied=fixed_if_given
)
def gwesp(
    net: Network,
    decay: float | None = None,
    fixed: bool | None = None,
    cutoff: int = CUTOFF,
    type: str = "OTP",
) -> BoundTerm:
    """Geometrically weighted edgewise shared partners: closure, with diminishing returns.

    A tie's first shared partner adds 1, and each further one 1 − e^−decay times as much as the
    last. `gwesp(0.5)` fixes the decay; `gwesp()` and `fixed=FALSE` estimate it. `type` is as for
    `esp`.

    Formula: Σ y_ij e^decay (1 − (1 − e^−decay)^s_ij)
    """
    return pairs(net, "esp", type).geometric(decay, fixed, cutoff)


@define_term(examples=("dsp(0:2)", 'dsp(1:2, type="RTP")'))
def dsp(net: Network, d: WholeNumbers, type: str = "OTP") -> BoundTerm:
    """For each number in `d`, the pairs of nodes, tied or not, with just that many shared partners.

    `type` is as for `esp`.

    Formula: Σ [s_ij = d]
    """
    return pairs(net, "dsp", type).histogram(d)


@define_term(
    examples=("gwdsp(0.5)", 'gwdsp(0.5, type="OSP")', "gwdsp(fixed=FALSE)"), implied=fixed_if_given
)
def gwdsp(
    net: Network,
    decay: float | None = None,
    fixed: bool | None = None,
    cutoff: int = CUTOFF,
    type: str = "OTP",
) -> BoundTerm:
    """Geometrically weighted shared partners of all pairs, with the options of `gwesp`.

    Formula: Σ e^decay (1 − (1 − e^−decay)^s_ij)
    """
    return pairs(net, "dsp", type).geometric(decay, fixed, cutoff)


@define_term(examples=("nsp(0:2)", 'nsp(1:2, type="RTP")'))
def nsp(net: Network, d: WholeNumbers, type: str = "OTP") -> BoundTerm:
    """For each number in `d`, the pairs without a tie with just that many shared partners.

    `type` is as for `esp`.

    Formula: Σ (1 − y_ij) [s_ij = d]
    """
    return pairs(net, "nsp", type).histogram(d)


@define_term(
    examples=("gwnsp(0.5)", 'gwnsp(0.5, type="OSP")', "gwnsp(fixed=FALSE)"), implied=fixed_if_given
)
def gwnsp(
    net: Network,
    decay: float | None = None,
    fixed: bool | None = None,
    cutoff: int = CUTOFF,
    type: str = "OTP",
) -> BoundTerm:
    """Geometrically weighted shared partners of pairs without a tie, with the options of `gwesp`.

    Formula: Σ (1 − y_ij) e^decay (1 − (1 − e^−decay)^s_ij)
    """
    return pairs(net, "nsp", type).geometric(decay, fixed, cutoff)
