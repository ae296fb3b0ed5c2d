"""Ties that are, or are not, returned."""

from ergmkit.plugin import (
    Attribute,
    BoundTerm,
    Levels,
    ModelError,
    Network,
    categories,
    define_term,
)
from ergmkit_terms import LIBRARY
from ergmkit_terms.activity import level_counts
from ergmkit_terms.arguments import levels_or_keep, without_attribute
from ergmkit_terms.density import tie_count
from ergmkit_terms.homophily import matches
from ergmkit_terms.sides import DIRECTED, EITHER


def pairs_weighted_by(term: BoundTerm, *, mutual: float, asymmetric: float) -> BoundTerm:
    """Sum a symmetric dyad-independent term over pairs, with a weight for each state of a pair."""
    kernel = LIBRARY.kernel(
        "weighted_pairs", term=term, returned=mutual - asymmetric, alone=asymmetric
    )
    return BoundTerm(term.names, kernel.local(asymmetric == 0), closure=False)


@define_term(
    networks=DIRECTED,
    examples=("mutual", 'mutual(same="team", diff=TRUE)', 'mutual(by="team")'),
)
def mutual(
    net: Network,
    same: Attribute | None = None,
    by: Attribute | None = None,
    diff: bool = False,
    keep: Levels = None,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """The number of pairs with a tie in each direction.

    `same` counts only pairs that match on an attribute, level by level with `diff`. `by` counts,
    for each level, how often its members are in such a pair.

    Formula: Σ_{i<j} y_ij y_ji
    """
    levels = levels_or_keep(levels, keep)
    if same is not None and by is not None:
        raise ModelError("`same` and `by` exclude each other. Add a term for each.")
    if same is not None:
        term = matches("mutual.same" if diff else "mutual", categories(net, same, levels, na), diff)
    elif by is not None:
        groups = categories(net, by, levels, na)
        term = level_counts(f"mutual.by.{groups.name}.", EITHER, groups)
    else:
        without_attribute("same", diff=diff, levels=levels, na=na)
        return BoundTerm(("mutual",), LIBRARY.kernel("mutual_pairs").local(), closure=False)
    return pairs_weighted_by(term, mutual=1, asymmetric=0)


@define_term(networks=DIRECTED, examples=("asymmetric", 'asymmetric("team", diff=TRUE)'))
def asymmetric(
    net: Network,
    attr: Attribute | None = None,
    diff: bool = False,
    keep: Levels = None,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """The number of pairs with a tie in just one direction.

    `attr` counts only pairs that match on an attribute, level by level with `diff`.

    Formula: Σ_{i<j} [y_ij ≠ y_ji]
    """
    levels = levels_or_keep(levels, keep)
    if attr is None:
        without_attribute("attr", diff=diff, levels=levels, na=na)
        term = tie_count(net, "asymmetric", 1)
    else:
        term = matches("asymmetric", categories(net, attr, levels, na), diff)
    return pairs_weighted_by(term, mutual=0, asymmetric=1)
