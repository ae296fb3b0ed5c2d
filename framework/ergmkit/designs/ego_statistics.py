"""Each ego's share of a model's statistics, from the terms' own kernels.

A share is a weighted sum of the statistics of small pieces of the ego's network. Two rules serve:

- Stars, for sums over nodes and their neighbours (counts of ties, attributes, degrees):
  the ego's star, less half of each of its ties alone, since an undirected tie has two ends.
- Books, for sums over ties and their shared partners (triangles, edgewise shared partners):
  half of each tie's book, less two thirds of each triangle, which three books hold as a page.

A term follows a rule if, on trial graphs, the shares of all nodes add up to its statistics.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np
import pandas as pd

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.core.chain import Chain
from ergmkit.core.plan import Plan
from ergmkit.designs.ego_networks import EgoNetworks
from ergmkit.designs.identification import refusal
from ergmkit.designs.subgraphs import Contacts, copies, ranks
from ergmkit.errors import DataError, ModelError, listing
from ergmkit.model.term import BoundTerm, Term, Terms
from ergmkit.network.assembly import empty_network
from ergmkit.network.network import Network

_TRIAL_GRAPHS = ((60, 0.03), (30, 0.15), (20, 0.35), (14, 0.6), (12, 0.9))  # nodes, density
_LARGEST_EGOS_TRIED = 3


@dataclass(frozen=True, eq=False)
class Pieces:
    """Small graphs on rows of `people`. Tie k is in `piece[k]`; piece p belongs to `ego[p]`."""

    ego: Ints
    piece: Ints
    ties: Ints

    @staticmethod
    def stars(local: EgoNetworks) -> Pieces:
        return Pieces(np.arange(local.n_egos), local.ego_of, local.spokes)

    @staticmethod
    def lone_ties(local: EgoNetworks) -> Pieces:
        return Pieces(local.ego_of, np.arange(local.n_alters), local.spokes)

    @staticmethod
    def triangles(local: EgoNetworks) -> Pieces:
        rims, spokes = local.known_alter_ties, local.spokes
        ties = np.vstack([spokes[rims[:, 0]], spokes[rims[:, 1]], rims + local.n_egos])
        return Pieces(local.ego_of[rims[:, 0]], np.tile(np.arange(len(rims)), 3), ties)

    @staticmethod
    def books(local: EgoNetworks) -> Pieces:
        alters, spokes = np.arange(local.n_alters), local.spokes
        book, page = Contacts(local.n_alters, local.known_alter_ties, False).of(alters)
        ties = np.vstack([spokes, spokes[page], np.column_stack([book, page]) + local.n_egos])
        return Pieces(local.ego_of, np.r_[alters, book, book], ties)


@dataclass(frozen=True, eq=False)
class Evaluator:
    """The statistics that `terms` have on `population`, for pieces of ego networks."""

    terms: Terms
    population: Network
    local: EgoNetworks

    @cached_property
    def names(self) -> list[tuple[str, ...]]:
        return [_names(term.bind(self.population)) for term in self.terms]

    @cached_property
    def term_of(self) -> Ints:
        return np.repeat(np.arange(len(self.terms)), [len(names) for names in self.names])

    @cached_property
    def stars(self) -> Floats:
        return self._statistics(Pieces.stars(self.local))

    @cached_property
    def lone_ties(self) -> Floats:
        return self._statistics(Pieces.lone_ties(self.local))

    @cached_property
    def triangles(self) -> Floats:
        return self._statistics(Pieces.triangles(self.local))

    def by_stars(self) -> Floats:
        if self.population.directed:
            return self.stars
        return self.stars - self._for_egos(self.local.ego_of, self.lone_ties) / 2

    def by_books(self) -> Floats:
        books = self._for_egos(self.local.ego_of, self._statistics(Pieces.books(self.local)))
        pages = self._for_egos(Pieces.triangles(self.local).ego, self.triangles)
        return books / 2 - pages * 2 / 3

    def of_whole(self, net: Network) -> Floats:
        chain, columns = self._chain(net.nodes)
        chain.toggle(net.ties + self.population.n)
        return _select(chain.statistics - chain.plan.empty, columns)

    def _for_egos(self, ego: Ints, values: Floats) -> Floats:
        totals = np.zeros((self.local.n_egos, values.shape[1]))
        np.add.at(totals, ego, values)
        return totals

    def _statistics(self, pieces: Pieces) -> Floats:
        """Pieces × statistics. Each has nodes of its own in one graph, and all grow together."""
        people = self.local.people
        keys = pieces.piece[:, None].astype(np.int64) * len(people) + pieces.ties
        copies, places = np.unique(keys, return_inverse=True)
        ties = places.reshape(-1, 2) + self.population.n
        chain, columns = self._chain(people.take(copies % len(people)))
        by_piece = np.argsort(pieces.piece, kind="stable")
        turn = ranks(np.bincount(pieces.piece))
        in_turn = by_piece[np.argsort(turn, kind="stable")]
        values = np.zeros((len(pieces.ego), chain.plan.n_stats))
        for added in np.split(in_turn, np.bincount(turn).cumsum()[:-1]):
            values[pieces.piece[added]] += chain.changes(ties[added])
            chain.toggle(ties[added])
        return _select(values, columns)

    def _chain(self, nodes: pd.DataFrame) -> tuple[Chain, Ints]:
        """A chain on the population and then these nodes, so that it has all of their levels."""
        table = pd.concat([self.population.nodes, nodes], ignore_index=True)
        net, columns = empty_network(table, self.population.directed), []
        bound: tuple[BoundTerm, ...] = ()
        for term, wanted in zip(self.terms, self.names, strict=True):
            parts = term.bind(net)
            places = {name: k for k, name in enumerate(_names(parts), len(_names(bound)))}
            columns += [places.get(name, -1) for name in wanted]
            bound += parts
        return Chain(Plan(bound, net)), np.array(columns, int)


def _names(parts: tuple[BoundTerm, ...]) -> tuple[str, ...]:
    return tuple(name for part in parts for name in part.names)


def _select(values: Floats, columns: Ints) -> Floats:
    return np.where(columns >= 0, values[..., columns], np.nan)


def ego_shares(evaluator: Evaluator) -> Floats:
    """Egos × statistics. Over a census they add up to the statistics less those without ties."""
    terms, local = evaluator.terms, evaluator.local
    _require_same_statistics(evaluator)
    graphs = _trial_graphs(local, evaluator.population.directed)
    census = EgoNetworks.around(graphs, np.arange(graphs.n), True).sharing(local.ego_only)
    trial = replace(evaluator, local=census)
    whole = trial.of_whole(graphs)

    def follows(shares: Floats) -> Bools:
        wrong = ~np.isclose(shares.sum(axis=0), whole, 1e-9, 1e-9)
        return ~np.isin(np.arange(len(terms)), trial.term_of[wrong])

    by_stars = follows(trial.by_stars())
    if by_stars.all():
        return evaluator.by_stars()
    by_books = by_stars if graphs.directed else by_stars | follows(trial.by_books())
    if not by_books.all():
        raise _unseen(list(compress(terms, ~by_books)), local)
    if local.alter_ties is None:
        lacking = list(compress(terms, ~by_stars))
        reason = "it does not say which alters are tied to each other"
        raise refusal(lacking, "this egocentric sample", reason, ", or give `alter_ties`")
    return np.where(by_stars[evaluator.term_of], evaluator.by_stars(), evaluator.by_books())


def _unseen(terms: list[Term], local: EgoNetworks) -> Exception:
    reason = "that needs more than each ego's own ties and the partners shared with each alter"
    if local.ego_only:
        reason += f", or an attribute that only the egos have ({listing(local.ego_only)})"
    return refusal(terms, "an egocentric sample", reason, "")


def _require_same_statistics(evaluator: Evaluator) -> None:
    """Refuse terms with statistics for particular nodes, or for levels that no ego has."""
    population, local = evaluator.population, evaluator.local
    larger = copies(population, np.r_[np.arange(population.n), 0])
    everyone = empty_network(local.people, population.directed)
    for term in evaluator.terms:
        try:
            with_alters, own, among_more = (
                [name for part in term.bind(net) for name in part.coef_names]
                for net in (everyone, population, larger)
            )
        except (DataError, ModelError) as error:
            error.args = (
                f"{error} (An egocentric sample has node attributes only, and its alters go by "
                "their egos' ids. Dyadic covariates cannot be estimated from it.)",
            )
            raise
        if own != among_more:
            raise _unseen([term], local)
        if extra := [name for name in with_alters if name not in own]:
            raise DataError(
                f"{term!r}: the alters have levels that no ego stands for, which give "
                f"{listing(extra)}. Check their spelling, or merge rare levels."
            )


def _trial_graphs(local: EgoNetworks, directed: bool) -> Network:
    """Random graphs on copies of the egos, and the densest of the ego networks themselves."""
    rng, ties = np.random.default_rng(0), []
    rows = np.empty(0, int)
    for size, density in _TRIAL_GRAPHS:
        pairs = np.argwhere((rng.random((size, size)) < density) & ~np.eye(size, dtype=bool))
        ties.append(pairs[directed | (pairs[:, 0] < pairs[:, 1])] + len(rows))
        rows = np.r_[rows, rng.integers(local.n_egos, size=size)]
    rims = local.known_alter_ties
    sizes = np.bincount(np.r_[local.ego_of, local.ego_of[rims[:, 0]]], minlength=local.n_egos)
    own = np.vstack([local.spokes, rims + local.n_egos])
    owner = np.r_[np.arange(local.n_egos), local.ego_of]
    real = np.flatnonzero(np.isin(owner, np.argsort(sizes)[-_LARGEST_EGOS_TRIED:]))
    ties.append(np.searchsorted(real, own[np.isin(own[:, 0], real)]) + len(rows))
    nodes = local.people.take(np.r_[rows, real]).reset_index(drop=True)
    return empty_network(nodes, directed).with_ties(np.vstack(ties))
