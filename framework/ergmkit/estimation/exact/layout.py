"""A space with bounds on one end of its ties, cut into blocks that are independent of each other.

The bounded end is called the sender. Its free dyads fall into *atoms*, within which every bound
counts all dyads or none. Atoms that the same binding bounds count form a *pool*, and pools that a
bound ties together form a *block*. Only the number of ties in each pool matters to the bounds.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ergmkit.arrays import Bools, Floats, Ints
from ergmkit.core.mix import has_veto
from ergmkit.estimation.cells import distinct, heads_by_class, row_traits
from ergmkit.model.constraint import Space
from ergmkit.network.bounds import DegreeBounds
from ergmkit.network.dyads import DyadSet
from ergmkit.network.network import Network


@dataclass(frozen=True, eq=False)
class Family:
    """Blocks of one shape. Without pools, it holds the dyads that no bound counts.

    Attributes:
        member: Pools × bounds: which bounds count each pool.
        kinds: The kind of sender that each block belongs to.
        pool_of: Blocks × atoms: the pool, or −1 for an atom outside the block.
        low, high: Blocks × bounds.
        most: Blocks × pools: the most ties that there is room for.
    """

    member: Bools
    kinds: Ints
    pool_of: Ints
    low: Floats
    high: Floats
    most: Floats

    @staticmethod
    def joined(families: list[Family]) -> Family:
        fields = zip(*((f.kinds, f.pool_of, f.low, f.high, f.most) for f in families), strict=True)
        return Family(families[0].member, *map(np.concatenate, fields))

    def __getitem__(self, some: slice) -> Family:
        fields = (self.kinds, self.pool_of, self.low, self.high, self.most)
        return Family(self.member, *(field[some] for field in fields))  # type: ignore[arg-type]


@dataclass(frozen=True, eq=False)
class Layout:
    """Atom `part × signatures + signature` is the heads of one signature within one of `parts`.

    Attributes:
        reverse: Senders are the second nodes of oriented pairs.
        kind_of: For each node; senders of one kind are interchangeable.
        examples: One sender of each kind.
        alike: How many senders each kind stands for.
    """

    reverse: bool
    fixed_ties: Ints
    parts: list[DyadSet]
    signature: Ints
    kind_of: Ints
    examples: Ints
    alike: Floats
    families: list[Family]


def lay_out(space: Space, net: Network, classes: Ints) -> Layout | None:
    """None if the space has vetoes, or bounds both ends of its ties."""
    free = space.free_dyads(net)
    fixed = net.ties[~free.contains(net.ties[:, 0], net.ties[:, 1])]
    binding, ends = _binding(space, net, free, fixed)
    if has_veto(space) or len(ends) > 1:
        return None
    reverse = ends == {1}
    if net.mode is not None:
        free &= DyadSet.block(net.mode == reverse)
    elif reverse:
        free = free.transposed()

    nothing = np.zeros((net.n, 0), bool)
    groups, low, high = (
        np.hstack([nothing, *(getattr(bounds, name) for bounds in binding)])
        for name in ("groups", "low", "high")
    )
    heads, signature = distinct(groups)
    parts, counted = _split_by_scope(free, binding)
    member = (counted[:, None] & groups[heads]).reshape(len(parts) * len(heads), groups.shape[1])
    traits = np.column_stack([classes, signature, low, high, *map(row_traits, parts)])
    examples, kind_of = distinct(traits)
    sizes = np.hstack([heads_by_class(part, examples, signature) for part in parts])
    shapes: dict[object, list[Family]] = {}
    for family in _families(member, sizes, low[examples] * 1.0, high[examples] * 1.0):
        shapes.setdefault((family.member.shape, family.member.tobytes()), []).append(family)
    # Without senders, an undirected dyad lies in the rows of both its nodes.
    alike = np.bincount(kind_of) / (1 if net.directed or net.is_bipartite else 2)
    families = [Family.joined(same) for same in shapes.values()]
    return Layout(reverse, fixed, parts, signature, kind_of, examples, alike, families)


def _binding(
    space: Space, net: Network, free: DyadSet, fixed: Ints
) -> tuple[list[DegreeBounds], set[int]]:
    """The bounds that can bite, less the fixed ties, and the ends of a tie at which they do."""
    binding, ends = [], set[int]()
    for bounds in space.bounds:
        taken = bounds.counts(fixed, net.directed)
        low, high = np.maximum(bounds.low - taken, 0), bounds.high - taken
        room = bounds.room(free)
        bites = (((low > 0) | (high < room)) & (room > 0)).any(axis=1)
        if bites.any():
            binding.append(replace(bounds, low=low, high=high))
            if net.mode is not None:
                ends.update(np.unique(net.mode[bites]).tolist())
            else:
                ends.update([int(bounds.side == "in")] if net.directed else [0, 1])
    return binding, ends


def _split_by_scope(free: DyadSet, binding: list[DegreeBounds]) -> tuple[list[DyadSet], Bools]:
    """Parts of the free dyads, and parts × groups: whether a part lies in the group's scope."""
    parts: list[tuple[DyadSet, list[bool]]] = [(free, [])]
    for bounds in binding:
        scope, width = bounds.scope, len(bounds.labels)
        parts = [
            (piece, marks + [inside] * width)
            for part, marks in parts
            for piece, inside in (
                [(part, True)] if scope is None else [(part & scope, True), (part - scope, False)]
            )
            if scope is None or piece
        ]
    return [part for part, _ in parts], np.array([marks for _, marks in parts], bool)


def _families(member: Bools, sizes: Floats, low: Floats, high: Floats) -> Iterator[Family]:
    """`member` is atoms × groups; the rest have a row for each kind of sender."""
    room = sizes @ member
    bites = ((low > 0) | (high < room)) & (room > 0)
    firsts, structure_of = distinct(np.hstack([bites, sizes > 0]))
    for structure, first in enumerate(firsts):
        kinds = np.flatnonzero(structure_of == structure)
        counted = member & bites[first] & (sizes[first, :, None] > 0)
        loose = ~counted.any(axis=1) & (sizes[first] > 0)
        if loose.any():
            none = np.zeros((len(kinds), 0))
            yield Family(member[:0, :0], kinds, np.tile(loose - 1, (len(kinds), 1)), *[none] * 3)
        for groups in _linked(counted):
            atoms = np.flatnonzero(counted[:, groups].any(axis=1))
            pools, pool_of = np.unique(counted[atoms][:, groups], axis=0, return_inverse=True)
            shape, bound_of = np.unique(pools, axis=1, return_inverse=True)
            same = bound_of.ravel() == np.arange(shape.shape[1])[:, None]
            lows = np.where(same, low[kinds][:, None, groups], 0).max(axis=2)
            highs = np.where(same, high[kinds][:, None, groups], np.inf).min(axis=2)
            held = sizes[kinds][:, atoms] @ np.eye(len(shape))[pool_of.ravel()]
            most = np.minimum(held, np.where(shape, highs[:, None], np.inf).min(axis=2))
            places = np.full((len(kinds), len(member)), -1)
            places[:, atoms] = pool_of.ravel()
            yield Family(shape, kinds, places, lows, highs, most)


def _linked(counted: Bools) -> Iterator[Bools]:
    """The sets of groups that share atoms, directly or through other groups."""
    left = counted.any(axis=0)
    while left.any():
        groups = np.arange(counted.shape[1]) == left.argmax()
        while ((more := counted[counted[:, groups].any(axis=1)].any(axis=0)) != groups).any():
            groups = more
        left &= ~groups
        yield groups
