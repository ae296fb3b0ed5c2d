"""Interactions between dyad-independent terms."""

from functools import reduce

from ergmkit.plugin import (
    BoundTerm,
    ModelError,
    Network,
    TermsLike,
    define_term,
    require_few_statistics,
)
from ergmkit_terms import LIBRARY
from ergmkit_terms.operators.parts import Parts, bare_name, bind_parts, joined, joint_types


@define_term(examples=("absdiff('score'):nodefactor('team')",))
def Interact(net: Network, first: TermsLike, *others: TermsLike) -> list[BoundTerm]:
    """`a:b`, or `a @ b` in Python: the sum over ties of the product of two terms' dyadic values.

    Each statistic of `a` meets each of `b`, with `a` varying fastest. Both are dyad-independent.
    """
    sides: list[Parts] = [bind_parts(terms, net) for terms in (first, *others)]
    return list(reduce(_products, sides))


@define_term(examples=("absdiff('rank') * nodematch('flag')",))
def Cross(net: Network, first: TermsLike, *others: TermsLike) -> list[BoundTerm]:
    """`a*b`, which is short for `a + b + a:b`."""
    parts = list(bind_parts(first, net))
    for terms in others:
        more = bind_parts(terms, net)
        parts += [*more, *_products(parts, more)]
    return parts


def _products(left: Parts, right: Parts) -> Parts:
    for part in (*left, *right):
        if not part.independent:
            raise ModelError(
                f"{part.coef_names[0]} depends on other ties, so the product of its changes is the "
                "change in no statistic. To count it on some ties only, use F(~term, ~filter)."
            )
        if part.curve is not None:
            raise ModelError(f"{part.names[0]} is curved. Put Curve or Offset outside the product.")
    rows, columns = (
        [bare_name(part, name) for part in side for name in part.names] for side in (left, right)
    )
    require_few_statistics(len(rows) * len(columns))
    first, second = joined(left), joined(right)
    product = BoundTerm(
        tuple(f"{row}:{column}" for column in columns for row in rows),
        LIBRARY.kernel("multiplied_terms", first=first, second=second),
        independent=True,
        node_types=joint_types((first, second)),
        by_position=first.by_position or second.by_position,
        favors_alike=first.favors_alike or second.favors_alike,
    )
    return [product]
