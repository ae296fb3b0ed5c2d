"""Ties between nodes of the same category."""

from ergmkit.plugin import (
    Attribute,
    BoundTerm,
    Categories,
    Levels,
    Network,
    categories,
    define_term,
    require_few_statistics,
)
from ergmkit_terms import LIBRARY
from ergmkit_terms.arguments import flag, levels_or_keep


def level_names(stem: str, groups: Categories, diff: bool) -> tuple[str, ...]:
    """`stem.attribute`, or with `diff` one `stem.attribute.level` for each level."""
    if not flag("diff", diff):
        return (f"{stem}.{groups.name}",)
    require_few_statistics(len(groups.labels))
    return tuple(f"{stem}.{groups.name}.{name}" for name in groups.labels)


def matches(stem: str, groups: Categories, diff: bool) -> BoundTerm:
    names = level_names(stem, groups, diff)
    kernel = LIBRARY.kernel("shared_level", by_level=diff, start=groups.starts, level=groups.level)
    return BoundTerm(names, kernel, independent=True, node_types=groups.types, favors_alike=True)


@define_term(examples=('nodematch("team")', 'nodematch("team", diff=TRUE)'))
def nodematch(
    net: Network,
    attr: Attribute,
    diff: bool = False,
    keep: Levels = None,
    levels: Levels = None,
    *,
    na: object = None,
) -> BoundTerm:
    """The number of ties whose ends have the same level; with `diff`, one count for each level.

    With several attributes, all must match. Cells that hold sets, such as clubs, match if they
    have a member in common, and with `diff` the tie counts for each such member.

    Formula: Σ y_ij [x_i = x_j]
    """
    return matches("nodematch", categories(net, attr, levels_or_keep(levels, keep), na), diff)
