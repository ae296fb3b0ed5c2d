"""Sums over the subsets of a given size: elementary symmetric polynomials, with their moments.

Polynomials are multiplied in pairs, up a binary tree, and in logarithms. Nothing is subtracted, so
weights may differ by any amount. The covariance follows from the law of total variance: each
product adds the variance that comes from how its ties split between its two factors.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ergmkit.arrays import Floats

IMPOSSIBLE = -1e30  # a logarithm of zero that can be subtracted from itself


@dataclass(frozen=True)
class Mixture:
    """Alternatives along the first axis: their shares of the total, and gaps from its mean."""

    log_total: Floats
    mean: Floats
    shares: Floats
    gaps: Floats

    @staticmethod
    def of(logs: Floats, means: Floats) -> Mixture:
        top = logs.max(axis=0)
        shares = np.exp(logs - top)
        total = shares.sum(axis=0)
        shares /= total
        mean = np.einsum("i...,i...p->...p", shares, means)
        return Mixture(top + np.log(total), mean, shares, means - mean)

    def covariance(self, weights: Floats) -> Floats:
        """The sum of the gaps' outer products, each with its weight."""
        rows = (self.gaps * np.sqrt(weights)[..., None]).reshape(weights.size, self.mean.shape[-1])
        return rows.T @ rows


class Subsets:
    """Pools of dyads, each made of items: `copies` dyads with the same log odds and changes.

    The arguments are items × pools. For each number of ties up to `most` and each pool, `logs` is
    the logarithm of the sum of the odds, and `means` the expected sum of the changes.
    """

    def __init__(self, log_odds: Floats, copies: Floats, changes: Floats, most: int) -> None:
        sizes = np.arange(min(most, int(copies.max())) + 1.0)[:, None, None]
        logs = np.zeros((len(sizes), *copies.shape))
        ratios = (copies - sizes[:-1]).clip(1e-300) / sizes[1:]
        np.cumsum(np.log(ratios) + log_odds, axis=0, out=logs[1:])
        logs[sizes > copies] = IMPOSSIBLE
        means = sizes[..., None] * changes
        self._levels: list[tuple[int, int, list[Mixture]]] = []
        while (items := logs.shape[1]) > 1:
            if items % 2:
                padding = [(0, 0), (0, 1), (0, 0)]
                logs = np.pad(logs, padding, constant_values=IMPOSSIBLE)
                logs[0, -1], means = 0, np.pad(means, [*padding, (0, 0)])
            products = _multiply(logs, means, most)
            self._levels.append((len(logs), items, products))
            logs = np.stack([product.log_total for product in products])
            means = np.stack([product.mean for product in products])
        self.logs, self.means = logs[:, 0], means[:, 0]

    def within(self, weights: Floats) -> tuple[Floats, Floats]:
        """The covariance that the pools' sizes leave, and the expected ties of each item.

        `weights` is shaped like `logs`: the probability of each number of ties in each pool.
        """
        covariance, weights = np.zeros((self.means.shape[-1],) * 2), weights[:, None]
        for width, items, products in reversed(self._levels):
            half = weights.shape[1]
            below = np.zeros((width, 2 * half, weights.shape[2]))
            for size, product in enumerate(products):
                joint, own = product.shares * weights[size], _splits(size, width)
                below[own, :half] += joint
                below[own, half:] += joint[::-1]
                if len(joint) > 1:
                    covariance += product.covariance(joint)
            weights = below[:, :items]
        return covariance, np.tensordot(np.arange(len(weights)), weights, 1)


def _splits(size: int, width: int) -> slice:
    """How many of `size` ties one factor may hold. The other holds the same, in reverse."""
    return slice(max(0, size - width + 1), min(size, width - 1) + 1)


def _multiply(logs: Floats, means: Floats, most: int) -> list[Mixture]:
    """The first half of the items times the second, coefficient by coefficient."""
    half, products = logs.shape[1] // 2, []
    for size in range(min(most, 2 * len(logs) - 2) + 1):
        own = _splits(size, len(logs))
        sums = (values[own, :half] + values[own, half:][::-1] for values in (logs, means))
        products.append(Mixture.of(*sums))
    return products
