"""Do the intervals of the pseudo-likelihood cover, and are log-likelihoods' errors honest?

python validation/estimators.py [REPEATS]

Both use `edges + mutual`, whose pairs are independent, so the true log-likelihood has a formula.
"""

import sys

import numpy as np

import ergmkit as ek

MODEL = "edges + mutual"


def drawn(n, coef, absent, seed):
    nodes = ek.Network.from_tables([], range(n))
    ties = ek.simulate(MODEL, nodes, coef, seed=seed, workers=1).network(0).ties
    return ek.Network.from_tables(
        ties[ties[:, 0] >= absent].tolist(), range(n), nonrespondents=range(absent)
    )


def coverage(absent, repeats):
    truth, hits = np.array([-2.0, 2.0]), {"naive": [], "sandwich": []}
    for seed in range(repeats):
        net = drawn(25, truth, absent, seed)
        for errors, record in hits.items():
            fit = ek.fit(MODEL, net, method="mple", errors=errors, seed=seed, workers=1)
            interval = fit.conf_int()
            record.append((interval.lower <= truth) & (truth <= interval.upper))
    for errors, record in hits.items():
        print(f"{absent} unknown rows, {errors}: {np.mean(record, axis=0).round(3)}")


def true_loglik(net, coef):
    cells = net.to_adjacency().to_numpy(float)
    upper = np.triu_indices(net.n, 1)
    one, other = cells[upper], cells.T[upper]
    states = [(0, 0), (0, 1), (1, 0), (1, 1)]
    weights = np.exp([coef[0] * (a + b) + coef[1] * a * b for a, b in states])
    agrees = np.array([(one != 1 - a) & (other != 1 - b) for a, b in states])
    return np.log(weights @ agrees / weights.sum()).sum()


def calibration(n, coef, absent, repeats):
    net = drawn(n, coef, absent, 0)
    fit = ek.fit(MODEL, net, seed=0, workers=1)
    found = [ek.log_likelihood(fit, seed=seed, workers=1) for seed in range(repeats)]
    gaps = np.array([result.value for result in found]) - true_loglik(net, fit.coef.to_numpy())
    errors = np.array([result.se for result in found])
    print(
        f"{n} nodes, {absent} unknown rows: bias {gaps.mean():+.3f} ± "
        f"{gaps.std() / np.sqrt(repeats):.3f}, spread {gaps.std(ddof=1):.3f}, stated "
        f"{errors.mean():.3f}, within two errors {np.mean(np.abs(gaps) < 2 * errors):.0%}"
    )


if __name__ == "__main__":
    repeats = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    for absent in (0, 6):
        coverage(absent, repeats)
    calibration(30, [-2.5, 2.5], 0, repeats)
    calibration(200, [-4.5, 4.0], 40, repeats // 2)
