"""`check_constraint`: whether a chain under a constraint matches exact enumeration."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce
from itertools import product

import numpy as np

from ergmkit.arrays import Floats, Ints
from ergmkit.authoring.program import Program
from ergmkit.authoring.trial import spell
from ergmkit.core.chain import Chain
from ergmkit.core.plan import Plan
from ergmkit.errors import DataError, LimitError, ModelError
from ergmkit.model.constraint import Constraint, Space
from ergmkit.model.definition import NetworkKind, kind_of
from ergmkit.model.feasibility import require_completable
from ergmkit.model.term import BoundTerm
from ergmkit.network.dyads import DyadSet
from ergmkit.network.network import Network
from ergmkit.sampling.start import feasible_chain
from ergmkit.testing.enumeration import Graphs, graphs_of, log_weights
from ergmkit.testing.examples import Attributes, Checkable, Example, example_network, expand

Rule = Callable[[Network, Network], bool]

_SMALLEST = {"directed": 4, "undirected": 5, "bipartite": 6}
_ENOUGH_GRAPHS, _MOST_GRAPHS, _MOST_FOR_USERS = 12, 2**13, 2**16
_BATCHES = 40
# With 40 batches, a right chain passes both tests but about once in ten thousand seeds.
_MOST_MARGINAL_Z, _MOST_OVERALL_Z = 5.5, 14


def check_constraint(
    constraint: Checkable,
    net: Network | None = None,
    *,
    attributes: Attributes | None = None,
    allowed: Rule | None = None,
    draws: int = 20_000,
    seed: int = 0,
) -> None:
    """Raise an AssertionError, showing the smallest graph, if a constraint is wrong.

    Args:
        constraint: A constraint, a sum of them, formula text, or a definition, whose `examples`
            are used.
        net: A network that obeys the constraint; of one too large to enumerate, a few nodes are
            used. By default, an `example_network` of each kind that it suits.
        attributes: Further attributes for those, such as `{"grade": [7, 8]}`.
        allowed: Whether a graph should be allowed, given `(graph, net)`: a plain statement of the
            rule to test the constraint against.
        draws: More of them show a smaller error in a move's proposal ratio.
        seed: Chooses the networks and runs the chain.
    """
    __tracebackhide__ = True
    for example in expand(constraint, Constraint, net):
        if net is None:
            space, graphs = _roomiest(example, _generated(example.kind, attributes, seed))
        else:
            space, graphs = _on_network(example, net, seed)
        for report in _failures(space, graphs, allowed, draws, seed):
            start = graphs.net
            raise AssertionError(
                f"{example.calls!r} is wrong. {report}\n  The network: {spell(start, start.ties)} "
                f"({kind_of(start)}, {start.n} nodes)"
            )


def _space(example: Example, net: Network) -> Space:
    spaces = []
    for call in example.calls:
        if not isinstance(call, Constraint):
            raise ModelError(f"{call!r} is a term. Use check_term.")
        spaces.append(call.bind(net))
        require_completable(net, spaces[-1].bounds, repr(call))
    return reduce(Space.__and__, spaces, Space(net.dyads))


def _on_network(example: Example, net: Network, seed: int) -> tuple[Space, Graphs]:
    space = _space(example, net)
    try:
        return space, graphs_of(space, net, _MOST_FOR_USERS)
    except LimitError:
        return _roomiest(example, _parts(net, seed))


def _generated(kind: NetworkKind, attributes: Attributes | None, seed: int) -> Iterator[Network]:
    sizes = range(_SMALLEST[kind], _SMALLEST[kind] + 3)
    for n, hide, density in product(sizes, (False, True), (0.5, 0.35, 0.2, 0.7, 0.1, 1, 0)):
        net = example_network(kind, n, density=density, attributes=attributes, seed=seed)
        yield net.hiding(DyadSet.block(np.arange(n) < 2)) if hide else net


def _parts(net: Network, seed: int) -> Iterator[Network]:
    """Small parts of a network, each grown along its ties as far as they lead."""
    rng, smallest = np.random.default_rng(seed), _SMALLEST[kind_of(net)]
    for size in np.repeat(np.arange(smallest, min(smallest + 3, net.n)), 12):
        nodes = rng.integers(net.n, size=1)
        while len(nodes) < size:
            near = np.setdiff1d(net.ties[np.isin(net.ties, nodes).any(axis=1)], nodes)
            nodes = np.union1d(nodes, rng.choice(near) if len(near) else rng.integers(net.n))
        yield net.take(nodes)


def _roomiest(example: Example, candidates: Iterator[Network]) -> tuple[Space, Graphs]:
    """The first network that obeys the constraint and leaves it a fair number of graphs."""
    best: tuple[Space, Graphs] | None = None
    reason = "It allows one graph only."
    for net in candidates:
        try:
            space = _space(example, net)
            graphs = graphs_of(space, net, _MOST_GRAPHS)
        except (DataError, LimitError) as error:
            reason = str(error)
            continue
        if len(graphs) >= _ENOUGH_GRAPHS:
            return space, graphs
        if len(graphs) > (len(best[1]) if best else 1):
            best = space, graphs
    if best is None:
        raise ModelError(
            f"No small {example.kind} network suits {example.calls!r}. Pass one. {reason}"
        )
    return best


def _failures(
    space: Space, graphs: Graphs, allowed: Rule | None, draws: int, seed: int
) -> Iterator[str]:
    if not len(graphs):
        yield "It allows no graph at all."
    if allowed is not None:
        yield from _departures_from_rule(space, graphs, allowed)
    yield from _inconsistent_toggles(space, graphs, seed)
    yield from _sampling_failures(space, graphs, draws, seed)


def _show(graphs: Graphs, code: int) -> str:
    return f"\n  Smallest graph: {spell(graphs.net, graphs.ties(code))}"


def _by_size(codes: Ints) -> Ints:
    return codes[np.argsort(np.bitwise_count(codes), stable=True)]


def _departures_from_rule(space: Space, graphs: Graphs, allowed: Rule) -> Iterator[str]:
    net = graphs.net
    can_list_all = net.count(net.dyads) <= np.log2(_MOST_GRAPHS)
    candidates = graphs_of(Space() if can_list_all else replace(space, kernels=()), net)
    inside = {candidates.code(graphs.ties(code)) for code in graphs.codes}
    for code in _by_size(candidates.codes).tolist():
        if bool(allowed(net.with_ties(candidates.ties(code)), net)) != (code in inside):
            verdict = "allows a graph that" if code in inside else "refuses a graph that"
            other = "refuses" if code in inside else "allows"
            yield f"It {verdict} `allowed` {other}.{_show(candidates, code)}"


def _inconsistent_toggles(space: Space, graphs: Graphs, seed: int) -> Iterator[str]:
    """Whether a graph is allowed must not depend on the move that led to it."""
    chain, bits = Chain(Plan([], graphs.net, space)), 1 << np.arange(len(graphs.dyads))
    ordered = _by_size(graphs.codes)
    others = np.random.default_rng(seed).permutation(ordered[60:])[:60]
    for code in np.r_[ordered[:60], _by_size(others)].tolist():
        chain.move_to(graphs.ties(code))
        expected = np.isin(code ^ bits, graphs.codes, kind="sort")
        for k in np.flatnonzero(chain.allows(graphs.dyads) != expected):
            here, there = ("refuses", "allows") if expected[k] else ("allows", "refuses")
            yield (
                f"It {here} toggling this dyad, but {there} the same result when reached in one "
                f"move from the network. A veto must judge the graph, not the way to it."
                f"{_show(graphs, code)}\n  Dyad: {spell(graphs.net, graphs.dyads[k][None])}"
            )


def _sampling_failures(space: Space, graphs: Graphs, draws: int, seed: int) -> Iterator[str]:
    weights = np.random.default_rng(seed).normal(0, 0.5, len(graphs.dyads))
    exact = np.exp(graphs.cells @ weights + log_weights(space, graphs))
    exact /= exact.sum()
    codes = _draw_codes(space, graphs, weights, max(draws // _BATCHES, 50) * _BATCHES, seed)
    for code in _by_size(np.setdiff1d(codes, graphs.codes)):
        yield f"The chain reached a graph that it does not allow.{_show(graphs, code)}"
    batches = np.searchsorted(graphs.codes, codes).reshape(_BATCHES, -1)
    shares = np.array([np.bincount(b, minlength=len(graphs)) / len(b) for b in batches])
    if len(graphs) == 1 or not _is_biased(graphs, shares - exact, exact, len(codes)):
        return
    seen = shares.mean(axis=0)
    if exact[seen == 0].sum() > 0.01 + 2 * exact @ np.exp(-exact * len(codes) / 4):
        yield (
            f"The chain reached only {np.count_nonzero(seen):,} of the {len(graphs):,} graphs that "
            "it allows. Give it a move of its own that connects them; this one was never reached."
            + _show(graphs, _by_size(graphs.codes[seen == 0])[0])
        )
    errors = np.abs(seen - exact) / np.sqrt(exact)
    code = _by_size(graphs.codes[errors >= 0.7 * errors.max()])[0]
    k = np.searchsorted(graphs.codes, code)
    yield (
        f"The chain does not match enumeration: this graph has probability {exact[k]:.4g}, but a "
        f"share of {seen[k]:.4g} of the draws. Check the move's log proposal ratio."
        + _show(graphs, code)
    )


def _draw_codes(space: Space, graphs: Graphs, weights: Floats, draws: int, seed: int) -> Ints:
    """Run a model with a weight on each dyad, and a weightless statistic that is the code."""
    net, program = graphs.net, Program()
    nodes, ends = np.unique(graphs.dyads, return_inverse=True)
    places = np.full(net.n, len(nodes))
    places[nodes] = np.arange(len(nodes))
    tables = np.zeros((2, len(nodes) + 1, len(nodes) + 1))
    tables[:, ends[:, 0], ends[:, 1]] = weights, 2.0 ** np.arange(len(weights))
    if not net.directed:
        tables += tables.transpose(0, 2, 1)
    kernel = program.kernel([program.look_up(table, places) for table in tables])
    plan = Plan([BoundTerm(("weight", "code"), kernel)], net, space)
    chain = feasible_chain(plan, seed)
    chain.weigh(np.array([1.0, 0.0]))
    chain.tune(2000)
    return chain.run(draws, max(plan.n_senders, 1))[:, 1].astype(np.int64)


def _is_biased(graphs: Graphs, errors: Floats, exact: Floats, draws: int) -> bool:
    """Whether the batches' errors agree with each other, which autocorrelation cannot cause."""
    products = ((errors / exact) @ errors.T)[np.triu_indices(_BATCHES, 1)]
    if products.mean() * np.sqrt(len(products)) > _MOST_OVERALL_Z * products.std() + 1e-12:
        return True
    cells = graphs.cells
    features = np.column_stack([cells, cells.sum(axis=1)]).astype(float)
    variance = exact @ features**2 - (exact @ features) ** 2
    gaps = errors @ features
    noise = np.maximum(gaps.var(axis=0, ddof=1) / _BATCHES, variance / draws + 1e-12)
    return bool((gaps.mean(axis=0) ** 2 > _MOST_MARGINAL_Z**2 * noise).any())
