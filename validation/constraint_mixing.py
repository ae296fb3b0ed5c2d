"""Effective draws per CPU second under each constraint, with and without its own moves.

python validation/constraint_mixing.py
"""

import time
from dataclasses import replace

import numpy as np

import ergmkit as ek
from ergmkit.core.mix import Mix
from ergmkit.core.plan import Plan
from ergmkit.model.binding import bind
from ergmkit.sampling.autocorrelation import effective_sizes
from ergmkit.sampling.start import feasible_chain

TERMS, COEF = "nodematch('grade') + mutual + gwesp(0.25)", np.array([1.2, 2.0, 0.9])
CONSTRAINTS = ("odegrees", "idegrees", "degrees", "edges", "degreedist", "odegreedist")
SECONDS = 4


def rate(plan: Plan) -> float:
    """Of the slowest statistic."""
    chain = feasible_chain(plan, 1)
    chain.weigh(COEF)
    chain.tune(50 * plan.n_senders)
    started, draws = time.process_time(), []
    while (spent := time.process_time() - started) < SECONDS:
        draws.append(chain.run(20, plan.n_senders))
    return float(effective_sizes(np.vstack(draws)[None]).min() / spent)


def main() -> None:
    net = ek.datasets.school(200, complete=True)
    print("| Constraint | Effective draws a second | With the engine's general moves alone |")
    print("|---|---|---|")
    for constraint in CONSTRAINTS:
        bound = bind(ek.Model(TERMS, constraint), net)
        space = bound.sample_space
        general = replace(Mix.suited_to(replace(space, has_toggles=True), True), own_moves=0)
        rates = (rate(Plan(bound.terms, net, space, mix)) for mix in (None, general))
        print(f"| `{constraint}` | {' | '.join(f'{value:.0f}' for value in rates)} |")


if __name__ == "__main__":
    main()
