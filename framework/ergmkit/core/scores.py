"""Draws that come with control variates: the score of the pseudo-likelihood."""

import numpy as np

from ergmkit.arrays import Floats
from ergmkit.core.chain import Chain
from ergmkit.core.mix import has_veto
from ergmkit.core.native import lib, pointer
from ergmkit.core.pacing import Pacer

_SAMPLED_PER_TIE = 2
_FEW_PAIRS = 12  # for each tie or row: then a sweep costs more than scoring every dyad


def scored_draws(chain: Chain, draws: int, rows: int) -> tuple[Floats, Floats]:
    """The statistics after every `rows` row updates, and a score for each whose mean is zero.

    The scores are all zero in a space that has no cheap single flips.
    """
    plan = chain.plan
    if has_veto(plan.space) or not plan.mix.toggles:
        statistics = chain.run(draws, rows)
        return statistics, np.zeros_like(statistics)
    pairs = plan.n_senders * plan.net.n / (1 if plan.net.directed else 2)
    per_tie = np.inf if pairs <= _FEW_PAIRS * (chain.n_ties + plan.n_senders) else _SAMPLED_PER_TIE
    out, pacer = np.zeros((draws, 2, plan.struct.n_stats)), Pacer()
    for part in pacer.chunks(draws, max(rows, 1)):
        some = out[part]
        ahead = rows if len(some) == 1 else 0  # only a chunk of one draw can be too long
        chain.advance(ahead)
        chain.check(
            lib.ek_chain_run_scored(chain.handle, len(some), rows - ahead, per_tie, pointer(some))
        )
    return chain.finite(out[:, 0, : plan.n_stats]), chain.finite(out[:, 1, : plan.n_stats])
