"""Bipartite stars, counted by the levels of their centres and leaves."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from ergmkit.plugin import (
    MOST_MIXING_LEVELS,
    Attribute,
    BoundTerm,
    Ints,
    Levels,
    LimitError,
    ModelError,
    Network,
    categories,
    define_term,
    require_few_levels,
)
from ergmkit_terms import LIBRARY
from ergmkit_terms.arguments import WholeNumbers, flag, levels_or_base, whole_number
from ergmkit_terms.cells import select_listed
from ergmkit_terms.sides import BIPARTITE, FIRST_MODE, SECOND_MODE, Side
from ergmkit_terms.steps import Steps


def level_stars(
    names: Sequence[str], side: Side, centre: Ints, leaf: Ints, stat: Ints, steps: Steps | None
) -> BoundTerm:
    """A function of each centre's neighbours in each level, added to `stat[centre, leaf]`.

    Without `steps`, each two-star adds 1 to `stat[centre, leaf, other leaf]`.
    """
    kernel = LIBRARY.kernel(
        "two_stars" if steps is None else "level_stars",
        ends=side.ends,
        n_leaf_levels=stat.shape[1],
        centre_level=centre,
        leaf_level=leaf,
        first=stat,
        **({} if steps is None else steps.inputs()),
    )
    return BoundTerm(tuple(names), kernel, closure=False)


def _starmix(
    net: Network, side: Side, k: int, attr: Attribute, base: WholeNumbers, diff: bool, na: object
) -> BoundTerm:
    size = whole_number("k", k, 1)
    centres, leaves = (categories(net, attr, None, na, m) for m in (side.mode, side.other_mode))
    for groups in (centres, leaves):
        require_few_levels(groups.name, len(groups.labels))
    endings = [f".{level}" for level in leaves.labels] if flag("diff", diff) else [""]
    shape = (len(centres.labels), len(endings))
    order: Literal["F", "C"] = "F" if side is FIRST_MODE else "C"  # first-mode levels vary fastest

    def name(cell: int) -> str:
        centre, leaf = np.unravel_index(cell, shape, order=order)
        return f"{side.prefix}starmix.{size}.{centres.name}.{centres.labels[centre]}{endings[leaf]}"

    stat, names = select_listed(levels_or_base(None, base, None), shape[0] * shape[1], name)
    stat = np.broadcast_to(stat.reshape(shape, order=order), (shape[0], len(leaves.labels)))
    steps = Steps.of_subsets(np.array([float(size)]), side.most_ties(net))
    return level_stars(names, side, centres.codes, leaves.codes, stat, steps)


def _twostar(
    net: Network,
    side: Side,
    attrs: tuple[Attribute | None, Attribute | None],
    levels: tuple[Levels, Levels],
    cells: Levels,
    na: object,
) -> BoundTerm:
    given = [attr for attr in attrs if attr is not None]
    if not given:
        raise ModelError("Give an attribute, as `b1attr` or `b2attr`.")
    by_mode = [categories(net, given[-mode], levels[mode], na, mode) for mode in (0, 1)]
    centres, leaves = by_mode if side is FIRST_MODE else by_mode[::-1]
    n_centres, n_leaves = len(centres.labels), len(leaves.labels)
    if n_centres * n_leaves**2 > MOST_MIXING_LEVELS**2:
        raise LimitError(
            f"{n_centres:,} levels of centres and {n_leaves:,} of leaves make a table of over "
            f"{MOST_MIXING_LEVELS**2:,} two-stars. Group the values into fewer categories."
        )
    second, first = np.tril_indices(n_leaves)

    def name(cell: int) -> str:
        pair, centre = divmod(cell, n_centres)
        ends = f"{leaves.name}.{leaves.labels[first[pair]]}.{leaves.labels[second[pair]]}"
        return f"{side.prefix}twostar.{centres.name}.{centres.labels[centre]}.{ends}"

    listed, names = select_listed(cells, n_centres * len(first), name)
    stat = np.empty((n_centres, n_leaves, n_leaves), np.int32)
    stat[:, first, second] = stat[:, second, first] = listed.reshape(len(first), n_centres).T
    return level_stars(names, side, centres.codes, leaves.codes, stat, None)


@define_term(networks=BIPARTITE, examples=("coincidence", "coincidence(levels=1:3)"))
def coincidence(net: Network, levels: Levels = None, active: int = 0) -> BoundTerm:
    """For each pair of second-mode nodes, numbered from 1, the first-mode nodes tied to both.

    `levels` selects pairs from the list 1.2, 1.3, ..., 2.3, ...; without it, `active` keeps those
    with at least that many partners among the known ties.

    Formula: Σ_i y_ij y_ik, for each j < k
    """
    events = SECOND_MODE.nodes(net)
    size, least = int(events.sum()), whole_number("active", active)
    if size > MOST_MIXING_LEVELS:
        raise LimitError(
            f"The second mode has {size:,} nodes, and a table of their pairs may have "
            f"{MOST_MIXING_LEVELS:,} a side. Use b2dsp or gwb2dsp."
        )
    place = np.where(events, events.cumsum() - 1, -1)
    first, second = np.triu_indices(size, 1)
    if levels is None and least:
        from scipy.sparse import csr_array

        tails, heads = net.ties.T
        ties = csr_array((np.ones(len(tails)), (tails, place[heads])), shape=(net.n, size))
        levels = (ties.T @ ties).toarray()[first, second] >= least
    listed, names = select_listed(
        levels, len(first), lambda k: f"coincidence.{first[k] + 1}.{second[k] + 1}"
    )
    stat = np.full((1, size, size), -1, np.int32)
    stat[0, first, second] = stat[0, second, first] = listed
    term = level_stars(names, FIRST_MODE, np.zeros(net.n, int), place, stat, None)
    return replace(term, by_position=True)


@define_term(
    networks=BIPARTITE, examples=('b1starmix(2, "team")', 'b1starmix(2, "team", diff=FALSE)')
)
def b1starmix(
    net: Network,
    k: int,
    attr: Attribute,
    base: WholeNumbers = None,
    diff: bool = True,
    *,
    na: object = None,
) -> BoundTerm:
    """The k-stars with a first-mode centre whose leaves all have the same level.

    There is a statistic for each level of the centre and, with `diff`, of the leaves.

    Formula: Σ_{c: x_c = a} C(neighbours of c in level b, k)
    """
    return _starmix(net, FIRST_MODE, k, attr, base, diff, na)


@define_term(networks=BIPARTITE, examples=('b1twostar("team", "team")',))
def b1twostar(
    net: Network,
    b1attr: Attribute | None = None,
    b2attr: Attribute | None = None,
    base: WholeNumbers = None,
    b1levels: Levels = None,
    b2levels: Levels = None,
    levels2: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """The two-stars with a first-mode centre, by its level and the levels of both leaves.

    `b1attr` and `b2attr` are the attributes of the two modes; either serves for both.

    Formula: Σ_{c: x_c = a} Σ_{u<v} y_cu y_cv [{x_u, x_v} = {b, b′}]
    """
    cells = levels_or_base(levels2, base, None)
    return _twostar(net, FIRST_MODE, (b1attr, b2attr), (b1levels, b2levels), cells, na)


@define_term(
    networks=BIPARTITE, examples=('b2starmix(2, "team")', 'b2starmix(2, "team", diff=FALSE)')
)
def b2starmix(
    net: Network,
    k: int,
    attr: Attribute,
    base: WholeNumbers = None,
    diff: bool = True,
    *,
    na: object = None,
) -> BoundTerm:
    """The k-stars with a second-mode centre whose leaves all have the same level.

    There is a statistic for each level of the centre and, with `diff`, of the leaves.

    Formula: Σ_{c: x_c = a} C(neighbours of c in level b, k)
    """
    return _starmix(net, SECOND_MODE, k, attr, base, diff, na)


@define_term(networks=BIPARTITE, examples=('b2twostar("team", "team")',))
def b2twostar(
    net: Network,
    b1attr: Attribute | None = None,
    b2attr: Attribute | None = None,
    base: WholeNumbers = None,
    b1levels: Levels = None,
    b2levels: Levels = None,
    levels2: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """The two-stars with a second-mode centre, by its level and the levels of both leaves.

    `b1attr` and `b2attr` are the attributes of the two modes; either serves for both.

    Formula: Σ_{c: x_c = a} Σ_{u<v} y_cu y_cv [{x_u, x_v} = {b, b′}]
    """
    cells = levels_or_base(levels2, base, None)
    return _twostar(net, SECOND_MODE, (b1attr, b2attr), (b1levels, b2levels), cells, na)
