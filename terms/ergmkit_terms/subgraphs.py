"""Terms restricted to the ties within groups."""

from dataclasses import replace

from ergmkit.plugin import Attribute, BoundTerm, Categories, Levels, Network, categories
from ergmkit_terms import LIBRARY
from ergmkit_terms.arguments import without_attribute
from ergmkit_terms.homophily import level_names, matches


def on_subgraph(term: BoundTerm, gate: BoundTerm, stride: int = 0) -> BoundTerm:
    """`term` on the ties for which the symmetric, dyad-independent `gate` is not zero."""
    kernel = LIBRARY.kernel("on_subgraph", gate=gate, term=term, stride=stride)
    return replace(term, kernel=kernel.local(term.kernel.is_local))


def within(term: BoundTerm, groups: Categories, diff: bool = False) -> BoundTerm:
    """`term` on the ties within levels. With `diff`, its one statistic is split by level."""
    groups.require_single_valued()
    gate = matches("", groups, diff)
    if not term.independent:
        return on_subgraph(term, gate, stride=int(diff))
    return replace(term, kernel=LIBRARY.kernel("gated", gate=gate, term=term), node_types=None)


def optionally_within(
    net: Network, term: BoundTerm, attr: Attribute | None, diff: bool, levels: Levels, na: object
) -> BoundTerm:
    """R's `attr`, `diff` and `levels`: count only configurations whose nodes share a level."""
    if attr is None:
        without_attribute("attr", diff=diff, levels=levels, na=na)
        return term
    groups = categories(net, attr, levels, na)
    names = tuple(name for stem in term.names for name in level_names(stem, groups, diff))
    return replace(within(term, groups, diff), names=names)
