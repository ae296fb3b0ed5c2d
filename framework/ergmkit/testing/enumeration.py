"""Every graph of a small space, with its exact probability. No move of the sampler is used."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.core.chain import Chain
from ergmkit.core.native import ffi, lib, pointer
from ergmkit.core.plan import Plan
from ergmkit.errors import LimitError, ModelError
from ergmkit.model.binding import BoundModel, Coefficients, bind
from ergmkit.model.constraint import Space
from ergmkit.model.model import ModelLike
from ergmkit.network.dyads import dyad_keys
from ergmkit.network.network import Network

MOST_DYADS = 48  # a graph's code must be exact as a double
MOST_GRAPHS = 2**20


@dataclass(frozen=True, eq=False)
class Graphs:
    """Graphs that share the ties `fixed`. Bit k of a code says whether `dyads[k]` is a tie."""

    net: Network
    fixed: Ints
    dyads: Ints
    codes: Ints

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def cells(self) -> Bools:
        """Graphs × dyads: which are ties."""
        return self.unpack(self.codes)

    def unpack(self, codes: ArrayLike) -> Bools:
        return np.asarray(np.asarray(codes)[..., None] >> np.arange(len(self.dyads)) & 1, bool)

    def code(self, ties: ArrayLike) -> int:
        n = self.net.n
        present = np.isin(dyad_keys(n, self.dyads), dyad_keys(n, self.net.oriented(ties)))
        return int((1 << np.flatnonzero(present)).sum())

    def ties(self, code: int) -> Ints:
        return np.vstack([self.fixed, self.dyads[self.unpack(code)]])

    def network(self, index: int) -> Network:
        return self.net.with_ties(self.ties(self.codes[index]))

    def index(self, ties: ArrayLike) -> int:
        """The place of the graph with these ties, or −1 if it is not in the space."""
        code = self.code(ties)
        places = np.flatnonzero(self.codes == code)
        same = np.array_equal(self.net.canonical(self.ties(code)), self.net.canonical(ties))
        return int(places[0]) if same and len(places) else -1


@dataclass(frozen=True, eq=False)
class Enumeration(Graphs):
    """Graphs with their statistics and probabilities. `log_normalizer` is log Σ exp(θ·g(y))."""

    statistics: pd.DataFrame
    probabilities: Floats
    log_normalizer: float

    @property
    def mean(self) -> pd.Series:
        return pd.Series(self.probabilities @ self.statistics.to_numpy(), self.statistics.columns)

    @property
    def cov(self) -> pd.DataFrame:
        centred = self.statistics - self.mean
        return centred.T @ centred.mul(self.probabilities, axis=0)

    def tie_probabilities(self) -> pd.DataFrame:
        """For each free dyad: source, target, probability."""
        return self.net.dyad_table(self.dyads).assign(probability=self.probabilities @ self.cells)


def enumerate_graphs(
    model: ModelLike, net: Network, coef: Coefficients | None = None, *, given_data: bool = False
) -> Enumeration:
    """All graphs that the model's constraints allow on the nodes of `net`.

    `coef` defaults to equal probabilities. With `given_data`, only completions of the data count,
    so the log-likelihood is that `log_normalizer` less the one without. There may be at most 48
    free dyads, and about a million graphs within the degree bounds.
    """
    bound = bind(model, net)
    space = bound.completions if given_data else bound.sample_space
    graphs = graphs_of(space, net)
    if not len(graphs):
        raise ModelError("No graph meets all the constraints. Loosen them.")
    statistics = _statistics(bound, graphs)
    eta = np.zeros(statistics.shape[1]) if coef is None else bound.eta(bound.coefficients(coef))
    finite = np.isfinite(eta)
    scores = statistics[:, finite] @ eta[finite] + log_weights(space, graphs)
    extreme = statistics[:, ~finite] @ np.sign(eta[~finite])
    scores[extreme < extreme.max() - 1e-9] = -np.inf
    log_normalizer = float(np.logaddexp.reduce(scores))
    return Enumeration(
        net,
        graphs.fixed,
        graphs.dyads,
        graphs.codes,
        pd.DataFrame(statistics, columns=list(bound.stat_names)),
        np.exp(scores - log_normalizer),
        log_normalizer,
    )


def log_weights(space: Space, graphs: Graphs) -> Floats:
    """What a noisy observation adds to each graph's log probability."""
    if not space.log_weights:
        return np.zeros(len(graphs))
    chain = Chain(Plan([term for term, _ in space.log_weights], graphs.net))
    of_ties = chain.changes(graphs.dyads) @ np.array([w for _, w in space.log_weights], float)
    return np.asarray(graphs.cells @ of_ties)


def graphs_of(space: Space, net: Network, most: int = MOST_GRAPHS) -> Graphs:
    """The graphs of a space, in the order of their codes. Vetoes judge moves from `net`."""
    free = space.free_dyads(net)
    if net.count(free) > MOST_DYADS:
        raise LimitError(
            f"{net.count(free):,} dyads are free, but enumeration takes at most {MOST_DYADS}. Use "
            "fewer nodes."
        )
    fixed = net.ties[~free.contains(net.ties[:, 0], net.ties[:, 1])]
    dyads = net.canonical(free.pairs())
    graphs = Graphs(net, fixed, dyads, _codes_within_bounds(space, net, fixed, dyads, most))
    if not space.kernels:
        return graphs
    chain = Chain(Plan([], net, space))
    moves = graphs.unpack(graphs.codes ^ graphs.code(net.ties))
    allowed = [not chain.refuses(dyads[moves[k]]) for k in _visit(chain, graphs)]
    return replace(graphs, codes=graphs.codes[np.array(allowed, bool)])


def _codes_within_bounds(space: Space, net: Network, fixed: Ints, dyads: Ints, most: int) -> Ints:
    """Decide one dyad at a time, dropping each choice that no later one could make good."""

    def counts(ties: Ints) -> Ints:
        return _flat([bounds.counts(ties, net.directed) for bounds in space.bounds])

    base = counts(fixed)
    low = _flat([bounds.low for bounds in space.bounds]) - base
    high = _flat([bounds.high for bounds in space.bounds]) - base
    room = counts(dyads)
    binding = (low > 0) | (high < room)
    low, high, room = low[binding], high[binding], room[binding]
    codes = np.zeros(int(((low <= room) & (high >= 0)).all()), np.int64)
    have = np.zeros((len(codes), len(low)), np.int8)
    for k, dyad in enumerate(dyads):
        step = counts(dyad[None])[binding].astype(np.int8)
        room = room - step
        codes, have = np.r_[codes, codes | 1 << k], np.vstack([have, have + step])
        viable = ((have <= high) & (have >= low - room)).all(axis=1)
        codes, have = codes[viable], have[viable]
        if len(codes) > most:
            raise LimitError(
                f"The space has too many graphs to list (over {most:,}). Use fewer nodes."
            )
    return codes


def _flat(tables: list[Ints]) -> Ints:
    return np.concatenate([np.empty(0, np.int64), *(table.ravel() for table in tables)])


def _visit(chain: Chain, graphs: Graphs) -> Iterator[int]:
    """Take a chain from the network's ties through each graph, and yield its place."""
    before = np.r_[graphs.code(graphs.net.ties), graphs.codes[:-1]]
    places, flipped = np.nonzero(graphs.unpack(graphs.codes ^ before))
    pairs = np.ascontiguousarray(graphs.dyads[flipped], np.int32)
    cursor = ffi.cast("ek_node *", pointer(pairs))
    for place, count in enumerate(np.bincount(places, minlength=len(graphs)).tolist()):
        chain.check(lib.ek_chain_toggle(chain.handle, count, cursor))
        cursor += 2 * count
        yield place


def _statistics(bound: BoundModel, graphs: Graphs) -> Floats:
    chain = Chain(Plan([replace(term, node_types=None) for term in bound.terms], graphs.net))
    return np.array([chain.statistics for _ in _visit(chain, graphs)])
