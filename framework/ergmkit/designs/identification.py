"""Which terms a design can estimate, found by trying them, so that it holds for plugins too.

A fit to the sampled nodes alone is right if no unseen tie or node can alter a term's change
statistics on the dyads that the fit lets vary.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ergmkit.arrays import Floats, Ints
from ergmkit.core.chain import Chain
from ergmkit.core.plan import Plan
from ergmkit.designs.subgraphs import copies
from ergmkit.errors import DataError, ModelError
from ergmkit.model.definition import Call
from ergmkit.model.term import Term, Terms
from ergmkit.network.network import Network

SEEN, UNSEEN, ABSENT = range(3)
_TRIAL_NODES = 24
_TRIAL_DENSITIES = (0.06, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.8)


@dataclass(frozen=True)
class View:
    """`cells[a][b]` is what a design knows of dyads from role a to role b.

    The roles are: nodes whose dyads with each other vary, other sampled nodes, and the rest.
    """

    cells: tuple[tuple[int, int, int], ...]

    def unidentified(self, terms: Terms, net: Network) -> list[Term]:
        return [term for term in terms if not self._identifies(term, net)]

    def _identifies(self, term: Term, net: Network) -> bool:
        parts = term.bind(net)
        chain = Chain(Plan(parts, net), ())
        trials = list(self._trials(net))
        if not all(part.independent for part in parts):
            for varying, seen, unseen in trials:
                completed = _changes(chain, np.vstack([seen, unseen]), varying)
                if not np.allclose(_changes(chain, seen, varying), completed, 1e-9, 1e-12):
                    return False
        larger = copies(net, np.r_[np.arange(net.n), np.arange(net.n)[:_TRIAL_NODES]])
        try:
            among_more = Chain(Plan(term.bind(larger), larger), ())
        except (DataError, ModelError):  # its arguments describe these very nodes
            return True
        varying, seen, _ = trials[len(trials) // 2]
        here, there = (np.abs(_changes(c, seen, varying)).sum(axis=1) for c in (chain, among_more))
        return bool(np.allclose(here, there, 1e-9, 0))

    def _trials(self, net: Network) -> Iterator[tuple[Ints, Ints, Ints]]:
        """Random graphs on a few nodes: the dyads that vary, the seen ties and the unseen ties."""
        rng, size = np.random.default_rng(0), min(net.n, _TRIAL_NODES)
        places = np.argwhere(~np.eye(size, dtype=bool) if net.directed else np.tri(size, k=-1))
        roles = places % 3
        state = np.array(self.cells)[roles[:, 0], roles[:, 1]]
        for density in _TRIAL_DENSITIES:
            pairs = rng.choice(net.n, size, replace=False)[places]
            legal = net.dyads.contains(pairs[:, 0], pairs[:, 1])
            tied = legal & (rng.random(len(pairs)) < density)
            varying = pairs[legal & ~roles.any(axis=1)]
            yield varying, pairs[tied & (state == SEEN)], pairs[tied & (state == UNSEEN)]


def _changes(chain: Chain, ties: Ints, dyads: Ints) -> Floats:
    chain.move_to(ties)
    return chain.changes(dyads)


def refusal(terms: Sequence[Call], design: str, reason: str, remedy: str) -> ModelError:
    named, them = " and ".join(map(repr, terms)), "it" if len(terms) == 1 else "them"
    return ModelError(
        f"{named} cannot be estimated from {design}: {reason}. Remove {them}{remedy}."
    )
