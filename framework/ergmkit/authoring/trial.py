"""Trying a term on small graphs, and cutting a failure down to the smallest graph that shows it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.core.chain import Chain
from ergmkit.core.plan import Plan
from ergmkit.errors import listing
from ergmkit.model.definition import kind_of
from ergmkit.model.term import BoundTerm
from ergmkit.network.assembly import NO_PAIRS
from ergmkit.network.network import Network

TRIAL_NODES = 8


@dataclass(frozen=True)
class Fault:
    """What is wrong, and the dyad that shows it."""

    message: str
    dyad: Ints | None = None


@dataclass(frozen=True, eq=False)
class Case:
    """A graph, as ties in the order of their arrival, and the dyads to ask about."""

    ties: Ints
    dyads: Ints


class Subject:
    """One bound term, evaluated by its kernel and never from the engine's table."""

    def __init__(self, term: BoundTerm, net: Network) -> None:
        self.term, self.net = term, net
        self._plan = Plan([replace(term, node_types=None, closure=False)], net)

    def chain(self, ties: Ints) -> Chain:
        return Chain(self._plan, ties)

    @cached_property
    def blank(self) -> Chain:
        """A chain that stays on the empty graph."""
        return self.chain(NO_PAIRS)

    def contrast(
        self, first: Floats, second: Floats, summed: Floats | float = 0
    ) -> tuple[str, str] | None:
        """The first statistic in which two vectors differ, as text for each."""
        if not len(wrong := np.flatnonzero(differs(first, second, summed))):
            return None
        k = wrong[0]
        return f"{self.term.names[k]} = {first[k]:.10g}", f"{second[k]:.10g}"

    def compare(self, dyads: Ints, first: Floats, second: Floats, wording: str) -> Fault | None:
        """A fault at the first dyad whose two rows differ; `wording` has a place for each."""
        largest = np.abs(second).max(axis=0, initial=0)
        for row in np.flatnonzero(differs(first, second, largest).any(axis=1))[:1]:
            contrast = self.contrast(first[row], second[row], largest) or ()
            return Fault(wording.format(*contrast), dyads[row])
        return None


Check = Callable[[Subject, Case], Fault | None]


def differs(first: Floats, second: Floats, summed: Floats | float = 0) -> Bools:
    """Beyond rounding. `summed` is the size of what was added up, which may have cancelled."""
    slack = 1e-8 * (1 + np.maximum(np.abs(first), np.abs(second))) + 1e-12 * summed
    same: Bools = np.abs(first - second) <= np.where(np.isfinite(slack), slack, 0)
    return ~same


def random_cases(net: Network, densities: Iterable[float], seed: int) -> Iterator[Case]:
    """For each density, a random graph among a few of the network's nodes."""
    rng = np.random.default_rng(seed)
    for density in densities:
        nodes = some_nodes(net, TRIAL_NODES, rng)
        pairs = np.stack(np.meshgrid(nodes, nodes, indexing="ij"), axis=-1).reshape(-1, 2)
        sides = pairs if net.mode is None else net.mode[pairs]
        dyads = net.canonical(pairs[sides[:, 0] != sides[:, 1]])
        yield Case(rng.permutation(dyads)[: round(density * len(dyads))], dyads)


def observed_case(net: Network, seed: int) -> Case:
    """The network itself, with a sample of its ties and of all its dyads."""
    rng = np.random.default_rng(seed)
    ties = rng.permutation(net.ties)
    others = net.dyads.sample(40, rng) if net.dyads else NO_PAIRS
    return Case(ties, net.canonical(np.vstack([ties[:40], ties[:20, ::-1], others])))


def some_nodes(net: Network, count: int, rng: np.random.Generator) -> Ints:
    """Sorted random positions, half of them from each mode of a bipartite network."""
    if net.mode is None:
        return np.sort(rng.choice(net.n, min(count, net.n), replace=False))
    shares = ((count + 1) // 2, count // 2)
    parts = [rng.permutation(np.flatnonzero(net.mode == k))[: shares[k]] for k in (0, 1)]
    return np.sort(np.concatenate(parts))


def first_failure(subject: Subject, checks: Iterable[Check], cases: list[Case]) -> str | None:
    """A report of the first check that some case fails."""
    for check in checks:
        faults = ((case, check(subject, case)) for case in cases)
        if failed := [_shrink(check, subject, case, fault) for case, fault in faults if fault]:
            case, fault = min(failed, key=lambda pair: len(pair[0].ties))
            return _report(subject.net, case, fault)
    return None


def _shrink(check: Check, subject: Subject, case: Case, fault: Fault) -> tuple[Case, Fault]:
    """Drop runs of ties, ever shorter, for as long as the check still fails."""
    run = max(1, len(case.ties) // 2)
    while True:
        start, before = 0, len(case.ties)
        while start < len(case.ties):
            smaller = Case(np.delete(case.ties, slice(start, start + run), axis=0), case.dyads)
            if found := check(subject, smaller):
                case, fault = smaller, found
            else:
                start += run
        if run == 1 and len(case.ties) == before:
            return case, fault
        run = max(1, min(run, len(case.ties)) // 2)


def spell(net: Network, ties: Ints) -> str:
    """Ties by the ids of their nodes."""
    link = "->" if net.directed else "--"
    return listing((f"{net.ids[i]} {link} {net.ids[j]}" for i, j in ties), 40) or "no ties"


def _report(net: Network, case: Case, fault: Fault) -> str:
    graph = f"{spell(net, case.ties)} ({kind_of(net)}, {net.n:,} nodes)"
    lines = [fault.message, f"  Smallest graph: {graph}"]
    involved = case.ties
    if fault.dyad is not None:
        lines.append(f"  Dyad: {spell(net, fault.dyad[None])}")
        involved = np.vstack([involved, fault.dyad])
    if len(involved) and 0 < net.nodes.shape[1] <= 8:
        table = net.nodes.iloc[np.unique(involved)].to_string(max_rows=12)
        lines += [f"    {line}" for line in table.splitlines()]
    return "\n".join(lines)
